#include "app/window/run/cue_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"

#include <QApplication>

#include <utility>

namespace fg {

CueBar::CueBar(const Runner& runner)
{
    setRole(*this, "box");
    setAccessibleName("Countdown");
    QHBoxLayout* row = makeRow(0, this);
    row->setContentsMargins(24, 10, 24, 10);
    row->addWidget(text_);
    hide();
    connect(&runner, &Runner::statusChanged, this, [this](const Status& status) { showCue(status.cue); });
    connect(&runner, &Runner::ended, this, [this] { showCue({}); });
}

void CueBar::showCue(const std::optional<Cue>& cue)
{
    setVisible(cue && cue->forOperator);
    if (!cue || !cue->forOperator) {
        stage_.reset();
        return;
    }
    text_->setText(qtText(cue->text));
    setAccessibleDescription(text_->text());
    if (std::exchange(stage_, cue->stage) != cue->stage) {
        constexpr std::array tones{Tone::Warning, Tone::Bad, Tone::Good};
        setTone(*this, tones.at(static_cast<std::size_t>(cue->stage)));
        QApplication::alert(window());
        QApplication::beep();
    }
}

} // namespace fg
