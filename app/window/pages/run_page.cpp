#include "app/window/pages/run_page.h"

#include "app/window/pages/live_panel.h"
#include "app/window/pages/plan_summary.h"
#include "app/window/pages/progress_panel.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/text.h"
#include "app/window/plan/before_running.h"
#include "app/window/run/queue_list.h"

#include <utility>

namespace fg {

RunPage::RunPage(Documents& documents, Runner& runner)
    : documents_(&documents),
      runner_(&runner),
      title_(new Line("headline", Tone::Plain)),
      destination_(new Line("text", Tone::Muted)),
      change_(makeButton("link", "Change…")),
      start_(makeButton("primary", "Start")),
      summary_(new PlanSummary),
      progress_(new ProgressPanel(runner, follower_)),
      queue_(new QueueList),
      live_(new LivePanel(documents, queue_)),
      empty_(makeEmpty()),
      mistaken_(new EmptyPage("The plan has a mistake", "Correct it on Plan, and it can be run from here.")),
      content_(makeContent())
{
    setAccessibleName("Run page");
    addWidget(empty_);
    addWidget(mistaken_);
    addWidget(content_);
    setFocusProxy(start_);
    change_->setAccessibleName("Change the evaluation");

    connect(start_, &QPushButton::clicked, this, &RunPage::startOrStop);
    connect(change_, &QPushButton::clicked, this, &RunPage::changeEvaluation);
    connect(documents_, &Documents::changed, this, &RunPage::showState);
    connect(documents_, &Documents::replaced, this, &RunPage::forget);
    connect(live_, &LivePanel::lost, this, &RunPage::reportLoss);
    connect(live_, &LivePanel::thresholdsWanted, this, &RunPage::thresholdsWanted);
    connect(live_, &LivePanel::failed, this, &RunPage::failed);
    wireRunner();
    wireFollower();
}

void RunPage::wireRunner()
{
    connect(runner_, &Runner::started, this, [this] {
        lossReported_ = false;
        follower_.setPaused(true);
        live_->reset();
        showState();
    });
    connect(runner_, &Runner::statusChanged, this, &RunPage::showStatus);
    connect(runner_, &Runner::queueChanged, queue_, &QueueList::setToCome);
    connect(runner_, &Runner::runEnded, queue_, &QueueList::addEnded);
    connect(runner_, &Runner::runEnded, documents_, &Documents::refresh);
    connect(runner_, &Runner::ended, this, [this] {
        follower_.setPaused(false);
        documents_->refresh();
        showState();
    });
    connect(live_, &LivePanel::runBegan, this, [this] {
        if (runner_->running()) {
            documents_->refresh();
        }
    });
}

void RunPage::wireFollower()
{
    connect(&follower_, &Follower::began, this, [this](bool already) {
        followed_ = true;
        lossReported_ = false;
        queue_->reset();
        live_->reset();
        showState();
        if (already) {
            emit liveRunOpened();
        }
    });
    connect(&follower_, &Follower::statusChanged, this, &RunPage::showStatus);
    connect(&follower_, &Follower::queueChanged, queue_, &QueueList::setToCome);
    connect(&follower_, &Follower::runEnded, queue_, &QueueList::addEnded);
    connect(&follower_, &Follower::runsChanged, documents_, &Documents::refresh);
    connect(&follower_, &Follower::ended, this, &RunPage::showState);
    connect(&follower_, &Follower::lost, this, &RunPage::showState);
    connect(&follower_, &Follower::lost, this, &RunPage::reportLoss);
}

void RunPage::forget()
{
    followed_ = lossReported_ = false;
    progress_->reset();
    queue_->reset();
    live_->reset();
    follower_.watch(documents_->evaluation());
}

void RunPage::setWrittenHere(bool written)
{
    follower_.setPaused(written || runner_->running());
}

QWidget* RunPage::makeEmpty()
{
    auto* empty = new EmptyPage("No plan is open", "Open a plan to run it on your nodes, or measure this machine.");
    connect(empty->addButton("Open a plan…"), &QPushButton::clicked, this, &RunPage::planWanted);
    connect(empty->addButton("Try this machine"), &QPushButton::clicked, this, &RunPage::demoWanted);
    return empty;
}

QWidget* RunPage::makeContent()
{
    destination_->setElideMode(Qt::ElideMiddle);
    start_->setMinimumWidth(120);
    QHBoxLayout* where = makeRow(6);
    where->addWidget(destination_);
    where->addWidget(change_);
    where->addStretch();
    QVBoxLayout* names = makeColumn(2);
    names->addWidget(title_);
    names->addLayout(where);
    QHBoxLayout* top = makeRow(24);
    top->addLayout(names, 1);
    top->addWidget(start_);

    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(14, content);
    column->setContentsMargins(24, 16, 20, 10);
    column->addLayout(top);
    column->addWidget(summary_);
    column->addWidget(progress_);
    column->addWidget(live_, 1);
    return makeScrolling(content);
}

void RunPage::startDemo()
{
    documents_->beginDemo();
    resumeDemo();
}

void RunPage::resumeDemo()
{
    runner_->start([file = documents_->evaluation()](const Conduct& conduct) {
        // If this fails, so does creating the evaluation, with a better message.
        std::error_code ignored;
        std::filesystem::create_directories(file.parent_path(), ignored);
        return runDemo(file, conduct);
    });
}

void RunPage::startOrStop()
{
    if (runner_->running()) {
        runner_->stop();
    } else if (documents_->isDemo()) {
        resumeDemo();
    } else {
        whenReadyToRun(*this, *documents_, std::bind_front(&RunPage::startPlan, this));
    }
}

void RunPage::startPlan(const Plan& plan, const std::vector<std::string>& allowedCommands)
{
    runner_->start([plan, allowedCommands, file = documents_->evaluation(),
                    planFile = documents_->draft() ? documents_->draft()->file : ""](Conduct conduct) {
        conduct.allowedCommands = allowedCommands;
        conduct.planFile = planFile;
        return runPlan(plan, file, conduct);
    });
}

void RunPage::changeEvaluation()
{
    chooseDestination(*this, documents_->evaluation(),
                      [this](const std::filesystem::path& file) { documents_->setEvaluation(file); });
}

void RunPage::showStatus(const Status& status)
{
    queue_->setRunning(status.runLabel);
    live_->follow(status);
}

void RunPage::showState()
{
    const std::optional<OpenPlan>& open = documents_->plan();
    const bool canRun = open || documents_->isDemo();
    const bool running = runner_->running();
    const bool following = follower_.following();
    QWidget* nothing = documents_->draft() ? mistaken_ : empty_;
    setCurrentWidget(canRun || followed_ ? content_ : nothing);
    title_->setText(documents_->title());
    const QString file = shortPathText(documents_->evaluation());
    destination_->setText(following ? "Another feedgauge is writing " + file + ". Stop it there."
                                    : (canRun ? "Runs go to " : "The runs are in ") + file);
    change_->setVisible(open && !running && !following);
    // While it runs, the progress line says as much, and the nodes need the room.
    summary_->setVisible(open && !running && !following);
    if (open) {
        summary_->setPlan(*open);
    }
    if (!running && !following) {
        queue_->setRunning({});
        if (open) {
            queue_->setToCome(open->left.queue);
        }
    }

    const QString go = open && open->left.held > 0 && open->left.runs > 0 ? "Resume" : "Start";
    start_->setVisible(running || (canRun && !following));
    start_->setText(running ? "Stop" : go);
    setRole(*start_, running ? "button" : "primary");
    // The key that started the demo must not stop it by repeating.
    setFocusProxy(running || start_->isHidden() ? nullptr : start_);
}

void RunPage::reportLoss(const QString& message)
{
    // Both the follower and the live view find it out.
    if (!std::exchange(lossReported_, true)) {
        emit failed(message);
    }
}

} // namespace fg
