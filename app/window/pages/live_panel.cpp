#include "app/window/pages/live_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"

namespace fg {
namespace {

Note noteOn(const RunOutcome& outcome)
{
    const QString label = qtText(outcome.label);
    if (outcome.state == RunState::Complete) {
        return {.heading = "✓ " + label};
    }
    const bool failed = outcome.state == RunState::Failed;
    return {.tone = failed ? Tone::Bad : Tone::Warning,
            .heading = (failed ? "✕ " : "⚠ ") + label + ": " + qtText(nameOf(outcome.state)),
            .body = qtText(outcome.error)};
}

} // namespace

LivePanel::LivePanel(const Documents& documents, const Runner& runner) : documents_(&documents)
{
    arrange();
    timer_.setInterval(500ms);
    connect(&timer_, &QTimer::timeout, this, [this] {
        // Asking again would drop the answer, so a read slower than the timer would never be shown.
        if (!reader_.busy()) {
            read();
        }
    });
    connect(&runner, &Runner::statusChanged, this, &LivePanel::follow);
    connect(&runner, &Runner::runEnded, this, &LivePanel::addEnded);
    connect(&runner, &Runner::ended, &timer_, &QTimer::stop);
    connect(&runner, &Runner::ended, this, &LivePanel::read);
    connect(&reader_, &Background::failed, &timer_, &QTimer::stop);
    connect(&reader_, &Background::failed, this, &LivePanel::failed);
}

void LivePanel::arrange()
{
    ended_->setPlaceholderText("No run has ended yet.");
    auto* aside = new QWidget;
    aside->setFixedWidth(CardView::narrowest + 50);
    QVBoxLayout* column = makeColumn(8, aside);
    column->setContentsMargins(0, 4, 0, 4);
    column->addWidget(title_);
    column->addWidget(card_);
    column->addWidget(new Line("heading", Tone::Plain, ended_->accessibleName()));
    column->addWidget(ended_, 1);
    title_->setElideMode(Qt::ElideMiddle);

    QHBoxLayout* row = makeRow(18, this);
    row->addWidget(plots_, 1);
    row->addWidget(aside);
}

void LivePanel::reset()
{
    reader_.cancel();
    run_.reset();
    plots_->clear("A run is drawn here as it is measured.");
    title_->hide();
    card_->hide();
    ended_->setNotes({});
}

void LivePanel::showEvent(QShowEvent* /*event*/)
{
    read();
}

void LivePanel::follow(const Status& status)
{
    if (status.run && status.run != run_) {
        run_ = status.run;
        timer_.start();
        emit runBegan();
    }
}

void LivePanel::read()
{
    if (run_ && isVisible()) {
        reader_.request([file = documents_->evaluation(), run = *run_] { return readLiveView(file, run); },
                        [this](const LiveView& view) { showView(view); });
    }
}

void LivePanel::showView(const LiveView& view)
{
    plots_->setPlots(view.plots);
    showText(*title_, qtText(view.title));
    card_->setCard(view.card);
    card_->show();
}

void LivePanel::addEnded(const RunOutcome& outcome)
{
    ended_->add(noteOn(outcome));
}

} // namespace fg
