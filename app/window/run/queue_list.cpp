#include "app/window/run/queue_list.h"

#include "app/window/parts/text.h"

#include <QAbstractTextDocumentLayout>
#include <QScrollBar>
#include <QTextBlock>
#include <QTimer>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

/// Of those done and of those to come. A plan can have ten thousand.
constexpr std::size_t mostListed = 100;

Note noteOn(const RunOutcome& outcome)
{
    const QString label = qtText(outcome.label);
    if (outcome.state == RunState::Complete) {
        return {.tone = outcome.error.empty() ? Tone::Good : Tone::Warning,
                .heading = "✓ Done: " + label,
                .body = qtText(outcome.error)};
    }
    if (outcome.state == RunState::Failed) {
        return {.tone = Tone::Bad, .heading = "✕ Failed: " + label, .body = qtText(outcome.error)};
    }
    return {.tone = Tone::Warning,
            .heading = (outcome.state == RunState::Cancelled ? "⚠ Cancelled: " : "⚠ Interrupted: ") + label,
            .body = qtText(outcome.error)};
}

/// Whatever went wrong stays listed.
std::vector<Note> withoutTheOldestDone(const std::vector<Note>& ended)
{
    const auto done = static_cast<std::size_t>(std::ranges::count(ended, Tone::Good, &Note::tone));
    if (done <= mostListed) {
        return ended;
    }
    std::size_t skipped = done - mostListed;
    std::vector<Note> notes{{.tone = Tone::Good, .heading = QString("✓ Done: %1 more, earlier").arg(skipped)}};
    for (const Note& note : ended) {
        if (note.tone == Tone::Good && skipped > 0) {
            --skipped;
        } else {
            notes.push_back(note);
        }
    }
    return notes;
}

} // namespace

QueueList::QueueList() : Notes("Queue")
{
    setPlaceholderText("Nothing is waiting to run.");
}

void QueueList::reset()
{
    ended_.clear();
    running_.clear();
    toCome_.clear();
    list();
}

void QueueList::addEnded(const RunOutcome& outcome)
{
    ended_.push_back(noteOn(outcome));
    running_.clear();
    list();
}

void QueueList::setRunning(const std::string& label)
{
    if (std::exchange(running_, label) != label) {
        list();
    }
}

void QueueList::setToCome(const std::vector<QueuedRun>& runs)
{
    std::vector<Note> notes;
    for (const QueuedRun& run : std::span(runs).first(std::min(runs.size(), mostListed))) {
        notes.push_back({.tone = Tone::Muted, .heading = "○ To come: " + qtText(run.label)});
    }
    if (runs.size() > mostListed) {
        notes.push_back({.tone = Tone::Muted, .heading = QString("○ To come: %1 more").arg(runs.size() - mostListed)});
    }
    if (notes != toCome_) {
        toCome_ = std::move(notes);
        list();
    }
}

void QueueList::list()
{
    // Changes come in bursts.
    if (std::exchange(due_, true)) {
        return;
    }
    QTimer::singleShot(0, this, [this] {
        due_ = false;
        std::vector<Note> notes = withoutTheOldestDone(ended_);
        const QString lastEnded = notes.empty() ? QString() : notes.back().heading;
        if (!running_.empty()) {
            notes.push_back({.heading = "▶ Running: " + qtText(running_)});
        }
        notes.insert(notes.end(), toCome_.begin(), toCome_.end());
        const int readersPlace = verticalScrollBar()->value();
        setNotes(std::move(notes));
        const QTextBlock top =
            document()->find(lastEnded, document()->characterCount() - 1, QTextDocument::FindBackward).block();
        const double place = top.isValid() ? document()->documentLayout()->blockBoundingRect(top).top() : 0;
        // Asking for the size lays the text out, without which the bar has no range yet.
        std::ignore = document()->size();
        verticalScrollBar()->setValue(hasFocus() || underMouse() ? readersPlace : qRound(place));
    });
}

} // namespace fg
