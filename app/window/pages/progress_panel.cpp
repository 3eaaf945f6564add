#include "app/window/pages/progress_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

namespace fg {
namespace {

constexpr int steps = 1000;

QString tallyOf(const PlanOutcome& outcome)
{
    const auto counts = std::to_array<std::pair<std::size_t, const char*>>({
        {outcome.completed, " completed"},
        {outcome.held, " already in the evaluation"},
        {outcome.failed, " failed"},
        {outcome.left, " still to do"},
    });
    QStringList parts;
    for (const auto& [count, words] : counts) {
        if (count > 0) {
            parts << qtText(parts.isEmpty() ? plural(count, "run") : std::to_string(count)) + words;
        }
    }
    return parts.isEmpty() ? QString() : parts.join(", ") + ".";
}

} // namespace

ProgressPanel::ProgressPanel(const Runner& runner, const Follower& follower)
{
    setRole(*bar_, "progress");
    bar_->setAccessibleName("Progress");
    bar_->setTextVisible(false);
    bar_->setMaximum(steps);
    left_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    QHBoxLayout* row = makeRow(12);
    row->addWidget(activity_);
    row->addWidget(detail_, 1);
    row->addWidget(left_);
    QVBoxLayout* column = makeColumn(8, this);
    column->addLayout(row);
    column->addWidget(bar_);
    column->addWidget(notice_);
    notice_->hide();

    connect(&runner, &Runner::started, this, &ProgressPanel::begin);
    connect(&runner, &Runner::noticed, this, &ProgressPanel::addNotice);
    connect(&runner, &Runner::stopping, this, [this] {
        stopping_ = true;
        say("Stopping", Tone::Plain, "Waiting for the agents. What was measured is kept.");
    });
    connect(&runner, &Runner::statusChanged, this, &ProgressPanel::showStatus);
    connect(&runner, &Runner::ended, this, &ProgressPanel::showEnding);
    connect(&follower, &Follower::began, this, &ProgressPanel::begin);
    connect(&follower, &Follower::statusChanged, this, &ProgressPanel::showStatus);
    connect(&follower, &Follower::ended, this, &ProgressPanel::showWriterGone);
    connect(&follower, &Follower::lost, this, [this] { say("✕ Not following", Tone::Bad, {}); });
}

void ProgressPanel::begin()
{
    stopping_ = false;
    bar_->setValue(0);
    notice_->hide();
    say("Starting", Tone::Plain, {});
}

void ProgressPanel::reset()
{
    bar_->setValue(0);
    notice_->hide();
    say("Ready", Tone::Plain, "Only what the evaluation does not hold yet is run.");
}

void ProgressPanel::say(const QString& activity, Tone tone, const QString& detail)
{
    activity_->setText(activity);
    setTone(*activity_, tone);
    detail_->setText(detail);
    left_->clear();
}

void ProgressPanel::addNotice(const QString& notice)
{
    constexpr qsizetype mostShown = 3;
    QStringList notices = notice_->isHidden() ? QStringList() : notice_->text().split('\n');
    notices << notice;
    showText(*notice_, notices.last(std::min(notices.size(), mostShown)).join('\n'));
}

void ProgressPanel::showStatus(const Status& status)
{
    if (stopping_) {
        return;
    }
    say(qtText(status.activity), status.motion == Motion::Frozen ? Tone::Bad : Tone::Plain, qtText(status.runLabel));
    bar_->setValue(qRound(status.fraction * steps));
    if (status.runNumber > 0) {
        left_->setText(QString("Run %1 of %2 · %3 left")
                           .arg(status.runNumber)
                           .arg(status.runCount)
                           .arg(qtText(formatClock(status.left))));
    }
}

void ProgressPanel::showEnding(const Ending& ending)
{
    const QString tally = tallyOf(ending.outcome);
    if (ending.succeeded()) {
        bar_->setValue(steps);
        say("✓ Finished", Tone::Good, tally);
    } else if (ending.outcome.stopped) {
        say("Stopped", Tone::Warning, tally);
    } else {
        say("✕ Failed", Tone::Bad, tally.isEmpty() ? ending.error : tally);
    }
}

void ProgressPanel::showWriterGone(std::size_t runsLeft)
{
    const QString left = runsLeft > 0 ? ", with " + qtText(plural(runsLeft, "run")) + " not begun." : ".";
    say("Ended", runsLeft > 0 ? Tone::Warning : Tone::Plain, "The other feedgauge has closed the evaluation" + left);
}

} // namespace fg
