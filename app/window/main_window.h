#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/runner.h"
#include "app/window/work/term_book.h"

#include <QFrame>

class QStackedWidget;

namespace fg {

class Banner;
class ClusterPage;
class ComparePage;
class DecidePage;
class EvidencePage;
class JobPage;
class OverviewPage;
class PlanPage;
class ReportPage;
class RunPage;
class Sidebar;
class StartPage;
class TransferDesk;

/// Wires the pages to each other, to the documents and to the runner.
class MainWindow : public QFrame {
    Q_OBJECT

public:
    MainWindow();

    /// A plan or an evaluation. It is read in the background; what goes wrong shows in the window.
    void open(const std::filesystem::path& file);
    /// Files and folders of any kinds, as if they were dropped.
    void take(const std::vector<std::filesystem::path>& files);
    /// Stops the agents, if any are running, and then closes. It does not ask.
    void stopAndClose();

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeMenu();
    void arrange();
    void addPage(const QString& name, QWidget* page);
    void wireFiles();
    void wireTransfers();
    void wirePages();
    void wireJobPage();
    void wireWork();
    void turnTo(QWidget* page);
    /// Says so, if a run is in the way of opening something else.
    bool refusedWhileRunning();
    /// Asks about unsaved terms, and then about an unsaved plan.
    void whenAllIsSettled(const Documents::Then& then);
    void tryThisMachine();
    void startNewEvaluation();
    void present(bool presenting);
    /// Without the names that a room must not see.
    void report(const QString& message);
    void askToStop();
    void showDocuments();
    void showEnding(const Ending& ending);

    Documents documents_;
    TermBook terms_;
    Runner runner_;
    Sidebar* sidebar_;
    Banner* banner_;
    TransferDesk* transfers_;
    QStackedWidget* pages_;
    StartPage* start_;
    OverviewPage* overview_;
    PlanPage* plan_;
    RunPage* run_;
    ComparePage* compare_;
    ClusterPage* cluster_;
    EvidencePage* evidence_;
    DecidePage* decide_;
    ReportPage* report_;
    JobPage* job_;
    bool closing_ = false;
};

} // namespace fg
