#include "app/window/pages/run_page.h"

#include "app/window/pages/live_panel.h"
#include "app/window/pages/plan_summary.h"
#include "app/window/pages/progress_panel.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/text.h"

namespace fg {

RunPage::RunPage(Documents& documents, Runner& runner)
    : documents_(&documents),
      runner_(&runner),
      title_(new Line("headline", Tone::Plain)),
      destination_(new Line("text", Tone::Muted)),
      change_(makeButton("link", "Change…")),
      start_(makeButton("primary", "Start")),
      summary_(new PlanSummary),
      progress_(new ProgressPanel(runner)),
      live_(new LivePanel(documents, runner)),
      empty_(makeEmpty()),
      content_(makeContent())
{
    setAccessibleName("Run page");
    addWidget(empty_);
    addWidget(content_);
    setFocusProxy(start_);
    change_->setAccessibleName("Change the evaluation");

    connect(start_, &QPushButton::clicked, this, &RunPage::startOrStop);
    connect(change_, &QPushButton::clicked, this, &RunPage::changeEvaluation);
    connect(documents_, &Documents::changed, this, &RunPage::showDocuments);
    connect(documents_, &Documents::replaced, progress_, &ProgressPanel::reset);
    connect(documents_, &Documents::replaced, live_, &LivePanel::reset);
    connect(runner_, &Runner::started, this, &RunPage::showRunner);
    connect(runner_, &Runner::ended, this, &RunPage::showRunner);
    connect(runner_, &Runner::runEnded, documents_, &Documents::refresh);
    connect(runner_, &Runner::ended, documents_, &Documents::refresh);
    connect(live_, &LivePanel::runBegan, documents_, &Documents::refresh);
    connect(live_, &LivePanel::failed, this, &RunPage::failed);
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
        documents_->rereadPlan([this] { startPlan(); });
    }
}

void RunPage::startPlan()
{
    if (const std::optional<OpenPlan>& open = documents_->plan()) {
        runner_->start([plan = open->plan, file = documents_->evaluation()](const Conduct& conduct) {
            return runPlan(plan, file, conduct);
        });
    }
}

void RunPage::changeEvaluation()
{
    chooseDestination(*this, documents_->evaluation(),
                      [this](const std::filesystem::path& file) { documents_->setEvaluation(file); });
}

void RunPage::showDocuments()
{
    const std::optional<OpenPlan>& open = documents_->plan();
    setCurrentWidget(open || documents_->isDemo() ? content_ : empty_);
    title_->setText(documents_->title());
    destination_->setText("Runs go to " + shortPathText(documents_->evaluation()));
    change_->setVisible(open.has_value());
    summary_->setVisible(open.has_value());
    if (open) {
        summary_->setPlan(*open);
    }
    labelButton();
}

void RunPage::labelButton()
{
    const std::optional<OpenPlan>& open = documents_->plan();
    const bool partlyDone = open && open->left.held > 0 && open->left.runs > 0;
    const QString go = partlyDone ? "Resume" : "Start";
    start_->setText(runner_->running() ? "Stop" : go);
}

void RunPage::showRunner()
{
    const bool running = runner_->running();
    labelButton();
    setRole(*start_, running ? "button" : "primary");
    change_->setEnabled(!running);
    // The key that started the demo must not stop it by repeating.
    setFocusProxy(running ? nullptr : start_);
}

} // namespace fg
