#include "app/window/run/alert_list.h"

#include "app/window/parts/text.h"

#include <QScrollBar>

namespace fg {
namespace {

Note noteOn(const Alert& alert)
{
    const QString heading = qtText(alert.heading);
    const QString body = qtText(alert.detail) + QChar::LineSeparator + qtText(alert.source);
    if (alert.kind == Alert::Kind::Note) {
        return {Tone::Plain, "✎ " + heading, body};
    }
    return alert.kind == Alert::Kind::Fault ? Note{Tone::Bad, "✕ " + heading, body}
                                            : Note{Tone::Warning, "⚠ " + heading, body};
}

} // namespace

AlertList::AlertList() : Notes("Alerts and notes")
{
    setPlaceholderText("No alerts. Slow reads or writes, freezes, errors, hot drives and lost paths are listed here.");
}

void AlertList::setAlerts(const std::vector<Alert>& alerts)
{
    // An alert that lasts changes with every tick, which must not take a selection from under the user's hand.
    if (hasFocus() && textCursor().hasSelection()) {
        return;
    }
    std::vector<Note> notes;
    notes.reserve(alerts.size());
    for (const Alert& alert : alerts) {
        notes.push_back(noteOn(alert));
    }
    const int place = verticalScrollBar()->value();
    setNotes(std::move(notes));
    // Asking for the size lays the text out, without which the bar has no range yet.
    std::ignore = document()->size();
    verticalScrollBar()->setValue(place);
}

} // namespace fg
