#include "app/window/main_window.h"

#include "app/window/file_menu.h"
#include "app/window/pages/cluster_page.h"
#include "app/window/pages/compare_page.h"
#include "app/window/pages/decide_page.h"
#include "app/window/pages/evidence_page.h"
#include "app/window/pages/job_page.h"
#include "app/window/pages/overview_page.h"
#include "app/window/pages/plan_page.h"
#include "app/window/pages/report_page.h"
#include "app/window/pages/run_page.h"
#include "app/window/pages/start_page.h"
#include "app/window/parts/banner.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/look.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/new_evaluation.h"
#include "app/window/plan/saving.h"
#include "app/window/report/pinning.h"
#include "app/window/run/cue_bar.h"
#include "app/window/sidebar.h"
#include "app/window/terms/settling.h"
#include "app/window/terms/thresholds_dialog.h"
#include "app/window/transfer/drop_catcher.h"
#include "app/window/transfer/transfer_desk.h"
#include "app/window/work/recent_files.h"
#include "plots/chart.h"
#include "plots/theme.h"

#include <QCloseEvent>
#include <QScreen>

namespace fg {

MainWindow::MainWindow()
    : terms_(documents_),
      runner_(*this),
      sidebar_(new Sidebar(makeMenu())),
      banner_(new Banner),
      transfers_(new TransferDesk(documents_, runner_)),
      pages_(new QStackedWidget),
      start_(new StartPage),
      overview_(new OverviewPage(documents_, runner_)),
      plan_(new PlanPage(documents_, runner_)),
      run_(new RunPage(documents_, runner_)),
      compare_(new ComparePage(documents_)),
      cluster_(new ClusterPage(documents_)),
      evidence_(new EvidencePage(documents_)),
      decide_(new DecidePage(documents_, terms_)),
      report_(new ReportPage(documents_, terms_)),
      job_(new JobPage(documents_, runner_))
{
    setRole(*this, "page");
    arrange();
    wireFiles();
    wireTransfers();
    wirePages();
    wireWork();
    wireJobPage();
    setStyleSheet(windowStyleSheet());
    showDocuments();
    turnTo(start_);
}

QWidget* MainWindow::makeMenu()
{
    const FilesChosen takeThem = std::bind_front(&MainWindow::take, this);
    const FileChosen takeIt = [this](const std::filesystem::path& file) { take({file}); };
    // An import or an export would show a room the names that it must not see, so their keys rest in a meeting.
    return makeFileMenu(
        *this, {{"&New evaluation…", Qt::CTRL | Qt::Key_N, [this] { startNewEvaluation(); }, true},
                {"&Open…", Qt::CTRL | Qt::Key_O, [this, takeIt] { choosePlanOrEvaluation(*this, takeIt); }, true},
                {"&Import results…", Qt::CTRL | Qt::Key_I,
                 [this, takeThem] { chooseSources(*this, "Import results", takeThem); }},
                {"Import a &folder…", Qt::CTRL | Qt::SHIFT | Qt::Key_I,
                 [this, takeIt] { chooseResultsFolder(*this, takeIt); }},
                {"&Add a job file or trace to the plan…", Qt::CTRL | Qt::Key_J,
                 [this, takeThem] { chooseSources(*this, "Add a fio job, DLIO workload or I/O trace", takeThem); }},
                {"&Export…", Qt::CTRL | Qt::Key_E, [this] { transfers_->exportEvaluation(); }},
                {"&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); }, true}});
}

void MainWindow::arrange()
{
    QVBoxLayout* column = makeColumn(0);
    column->addWidget(banner_);
    column->addWidget(transfers_);
    column->addWidget(new CueBar(runner_));
    column->addWidget(pages_, 1);
    QHBoxLayout* row = makeRow(0, this);
    row->addWidget(sidebar_);
    row->addLayout(column, 1);

    addPage("Start", start_);
    addPage("Overview", overview_);
    addPage("Plan", plan_);
    addPage("Run", run_);
    addPage("Compare", compare_);
    addPage("Cluster", cluster_);
    addPage("Evidence", evidence_);
    addPage("Decide", decide_);
    addPage("Report", report_);
    addPage("Your job", job_);
    setMinimumSize(1000, 560);
    resize(screen()->availableSize().boundedTo({1500, 940}));
}

void MainWindow::addPage(const QString& name, QWidget* page)
{
    sidebar_->addPage(name);
    pages_->addWidget(page);
}

void MainWindow::wireFiles()
{
    const FileChosen openIt = [this](const std::filesystem::path& file) { open(file); };
    const auto askForPlan = [this, openIt] { choosePlan(*this, openIt); };
    const auto askForEvaluation = [this, openIt] { chooseEvaluation(*this, openIt); };

    connect(start_, &StartPage::fileWanted, this, &MainWindow::open);
    connect(start_, &StartPage::planWanted, this, askForPlan);
    connect(plan_, &PlanPage::planWanted, this, askForPlan);
    connect(run_, &RunPage::planWanted, this, askForPlan);
    connect(start_, &StartPage::evaluationWanted, this, askForEvaluation);
    connect(overview_, &OverviewPage::evaluationWanted, this, askForEvaluation);
    connect(compare_, &ComparePage::evaluationWanted, this, askForEvaluation);
    connect(cluster_, &ClusterPage::evaluationWanted, this, askForEvaluation);
    connect(evidence_, &EvidencePage::evaluationWanted, this, askForEvaluation);
    connect(decide_, &DecidePage::evaluationWanted, this, askForEvaluation);
    connect(report_, &ReportPage::evaluationWanted, this, askForEvaluation);
    connect(decide_, &DecidePage::newEvaluationWanted, this, &MainWindow::startNewEvaluation);
    connect(start_, &StartPage::newEvaluationWanted, this, &MainWindow::startNewEvaluation);
    connect(overview_, &OverviewPage::newEvaluationWanted, this, &MainWindow::startNewEvaluation);
    connect(plan_, &PlanPage::newEvaluationWanted, this, &MainWindow::startNewEvaluation);
    connect(start_, &StartPage::demoWanted, this, &MainWindow::tryThisMachine);
    connect(run_, &RunPage::demoWanted, this, &MainWindow::tryThisMachine);
    connect(compare_, &ComparePage::demoWanted, this, &MainWindow::tryThisMachine);
}

void MainWindow::wireTransfers()
{
    const FilesChosen takeThem = std::bind_front(&MainWindow::take, this);
    new DropCatcher(*this, takeThem);
    connect(start_, &StartPage::importWanted, this,
            [this, takeThem] { chooseSources(*this, "Import results", takeThem); });
    connect(evidence_, &EvidencePage::sourcesWanted, transfers_, &TransferDesk::saveSources);
    connect(transfers_, &TransferDesk::documentWanted, this, &MainWindow::open);
    connect(transfers_, &TransferDesk::writingChanged, run_, &RunPage::setWrittenHere);
    connect(transfers_, &TransferDesk::failed, this, &MainWindow::report);
    connect(transfers_, &TransferDesk::claimsWanted, this, [this] {
        turnTo(decide_);
        decide_->showClaims();
    });
    connect(transfers_, &TransferDesk::stallWanted, this, [this] { turnTo(job_); });
    connect(transfers_, &TransferDesk::runWanted, this, [this](RunId run) {
        evidence_->show(run, 0);
        turnTo(evidence_);
    });
    connect(transfers_, &TransferDesk::workloadWanted, this, [this](std::size_t workload) {
        turnTo(plan_);
        plan_->showWorkload(workload);
    });
}

void MainWindow::wirePages()
{
    const auto turnToRun = [this] {
        banner_->hide();
        turnTo(run_);
    };
    connect(sidebar_, &Sidebar::pagePicked, this, [this](int page) {
        pages_->setCurrentIndex(page);
        // The arrow keys walk the agenda there, unless someone is walking the sidebar with them.
        if (pages_->currentWidget() == compare_ && !sidebar_->isAncestorOf(focusWidget())) {
            compare_->setFocus();
        }
    });
    connect(plan_, &PlanPage::runPageWanted, this, turnToRun);
    connect(compare_, &ComparePage::runPageWanted, this, turnToRun);
    connect(evidence_, &EvidencePage::runPageWanted, this, turnToRun);
    connect(report_, &ReportPage::runPageWanted, this, turnToRun);
    connect(run_, &RunPage::liveRunOpened, this, turnToRun);
    connect(overview_, &OverviewPage::busyChanged, run_, &RunPage::setWrittenHere);
    const auto turnToCompare = [this](const std::string& key) {
        compare_->turnTo({.key = key});
        turnTo(compare_);
    };
    connect(overview_, &OverviewPage::comparisonWanted, this, turnToCompare);
    connect(cluster_, &ClusterPage::comparisonWanted, this, turnToCompare);
    connect(cluster_, &ClusterPage::planPageWanted, this, [this] { turnTo(plan_); });
    connect(decide_, &DecidePage::comparisonWanted, this, turnToCompare);
    connect(decide_, &DecidePage::planPageWanted, this, [this](std::size_t workload) {
        turnTo(plan_);
        plan_->showWorkload(workload);
    });
    connect(compare_, &ComparePage::runWanted, this, [this](RunId run, std::uint32_t stream) {
        evidence_->show(run, stream);
        turnTo(evidence_);
    });
    connect(compare_, &ComparePage::presentingChanged, this, &MainWindow::present);
    const auto pin = [this](const Term& figure) { askToPin(*this, terms_, figure); };
    connect(compare_, &ComparePage::pinWanted, this, pin);
    connect(evidence_, &EvidencePage::pinWanted, this, pin);
    const auto thresholds = [this] { editThresholds(*this, terms_); };
    connect(run_, &RunPage::thresholdsWanted, this, thresholds);
    connect(evidence_, &EvidencePage::thresholdsWanted, this, thresholds);

    connect(start_, &StartPage::failed, this, &MainWindow::report);
    connect(overview_, &OverviewPage::failed, this, &MainWindow::report);
    connect(plan_, &PlanPage::failed, this, &MainWindow::report);
    connect(run_, &RunPage::failed, this, &MainWindow::report);
    connect(compare_, &ComparePage::failed, this, &MainWindow::report);
    connect(cluster_, &ClusterPage::failed, this, &MainWindow::report);
    connect(evidence_, &EvidencePage::failed, this, &MainWindow::report);
    connect(report_, &ReportPage::failed, this, &MainWindow::report);
    connect(decide_, &DecidePage::failed, this, &MainWindow::report);
    for (const Chart* chart : run_->findChildren<Chart*>()) {
        connect(chart, &Chart::failed, this, &MainWindow::report);
    }
}

void MainWindow::wireJobPage()
{
    connect(job_, &JobPage::failed, this, &MainWindow::report);
    connect(job_, &JobPage::workloadAdded, this, [this](std::size_t workload) {
        turnTo(plan_);
        plan_->showWorkload(workload);
    });
    connect(job_, &JobPage::networkEntered, this, [this] { turnTo(plan_); });
    // An evaluation with nothing to compare may hold a job that was watched.
    connect(&documents_, &Documents::evaluationOpened, job_, [this] {
        if (documents_.contents().choices.empty()) {
            job_->lookForJobs();
        }
    });
    connect(job_, &JobPage::hasJobs, this, [this] {
        if (pages_->currentWidget() == compare_) {
            turnTo(job_);
        }
    });
}

void MainWindow::wireWork()
{
    connect(&documents_, &Documents::planOpened, this, [this](const std::filesystem::path& file) {
        rememberFile(file);
        turnTo(plan_);
    });
    connect(&documents_, &Documents::evaluationOpened, this, [this](const std::filesystem::path& file) {
        rememberFile(file);
        turnTo(compare_);
    });
    connect(&documents_, &Documents::replaced, banner_, &Banner::hide);
    connect(&documents_, &Documents::changed, this, &MainWindow::showDocuments);
    connect(&documents_, &Documents::failed, this, &MainWindow::report);
    connect(&terms_, &TermBook::failed, this, &MainWindow::report);
    connect(&runner_, &Runner::started, banner_, &Banner::hide);
    connect(&runner_, &Runner::started, decide_, [this] { decide_->setPlanRunning(true); });
    connect(&runner_, &Runner::ended, decide_, [this] { decide_->setPlanRunning(false); });
    connect(&runner_, &Runner::runEnded, this, [this] { rememberFile(documents_.evaluation()); });
    connect(&runner_, &Runner::ended, this, &MainWindow::showEnding);
}

void MainWindow::open(const std::filesystem::path& file)
{
    if (!refusedWhileRunning()) {
        whenAllIsSettled([this, file] { documents_.open(file); });
    }
}

void MainWindow::take(const std::vector<std::filesystem::path>& files)
{
    banner_->hide();
    transfers_->take(files);
}

void MainWindow::stopAndClose()
{
    closing_ = true;
    if (runner_.running()) {
        turnTo(run_);
        runner_.stop();
    } else {
        close();
    }
}

void MainWindow::turnTo(QWidget* page)
{
    if (page != compare_) {
        compare_->stopPresenting();
    }
    pages_->setCurrentWidget(page);
    sidebar_->markPage(pages_->currentIndex());
    page->setFocus();
}

bool MainWindow::refusedWhileRunning()
{
    if (runner_.running()) {
        report("A plan is running. Stop it on Run, or let it finish, before you open something else.");
    }
    return runner_.running();
}

void MainWindow::whenAllIsSettled(const Documents::Then& then)
{
    whenTermsAreSettled(*this, terms_, [this, then] { whenEditsAreSettled(*this, documents_, then); });
}

void MainWindow::tryThisMachine()
{
    if (!refusedWhileRunning()) {
        whenAllIsSettled([this] {
            run_->startDemo();
            turnTo(run_);
        });
    }
}

void MainWindow::startNewEvaluation()
{
    if (!refusedWhileRunning()) {
        whenAllIsSettled([this] {
            auto* guide = new NewEvaluation(this);
            connect(guide, &NewEvaluation::created, &documents_, &Documents::open);
            guide->open();
        });
    }
}

void MainWindow::present(bool presenting)
{
    // The layout is that of a screen this high, so the text grows with the real one.
    constexpr double height = 640;
    setTextScale(presenting ? std::clamp(screen()->size().height() / height, 1.0, 4.0) : 1);
    setStyleSheet(windowStyleSheet());
    sidebar_->setHidden(presenting);
    banner_->hide();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::report(const QString& message)
{
    banner_->report(qtText(compare_->disguise().words(message.toStdString())));
}

void MainWindow::showDocuments()
{
    const QString title = documents_.title();
    setWindowTitle(title.isEmpty() ? "feedgauge" : literalWindowTitle(title) + " – feedgauge");
    sidebar_->setTitle(title);
    sidebar_->setCandidates(documents_.contents().candidates);
}

void MainWindow::showEnding(const Ending& ending)
{
    if (closing_) {
        close();
    } else if (ending.succeeded()) {
        // On any other page somebody may be typing.
        if (pages_->currentWidget() == run_) {
            turnTo(compare_);
        }
    } else if (!ending.error.isEmpty()) {
        report(ending.error);
    }
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ApplicationPaletteChange) {
        setStyleSheet(windowStyleSheet());
    }
    return QFrame::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (report_->isExporting() && !closing_) {
        event->ignore();
        report("The report is being exported. Close the window again when that is done.");
        return;
    }
    event->setAccepted(!runner_.running() && (closing_ || (!documents_.hasUnsavedEdits() && terms_.isSettled())));
    if (!event->isAccepted() && !closing_) {
        whenAllIsSettled([this] { runner_.running() ? askToStop() : stopAndClose(); });
    }
}

void MainWindow::askToStop()
{
    auto* question = new Question(this, {.heading = "Stop the run and close?",
                                         .body = "The agents are stopped, and what was measured is kept. Starting the "
                                                 "plan again runs what is missing.",
                                         .accept = "Stop and close",
                                         .decline = "Keep running"});
    connect(question, &QDialog::accepted, this, &MainWindow::stopAndClose);
    question->open();
}

} // namespace fg
