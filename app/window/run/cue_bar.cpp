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
    QVBoxLayout* column = makeColumn(2, this);
    column->setContentsMargins(24, 10, 24, 10);
    column->addWidget(text_);
    column->addWidget(run_);
    hide();
    connect(&runner, &Runner::statusChanged, this, &CueBar::showStatus);
    connect(&runner, &Runner::ended, this, [this] { showStatus({}); });
}

void CueBar::showStatus(const Status& status)
{
    const std::optional<Cue>& cue = status.cue;
    run_->setText(qtText(status.runLabel));
    setVisible(cue && cue->forOperator);
    if (!cue || !cue->forOperator) {
        stage_.reset();
        return;
    }
    text_->setText(qtText(cue->text));
    setAccessibleDescription(text_->text() + ". " + run_->text());
    if (std::exchange(stage_, cue->stage) != cue->stage) {
        constexpr std::array tones{Tone::Warning, Tone::Bad, Tone::Good};
        setTone(*this, tones.at(static_cast<std::size_t>(cue->stage)));
        QApplication::alert(window());
        QApplication::beep();
    }
}

} // namespace fg
