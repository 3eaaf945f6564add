#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/runner.h"

class QLabel;
class QPushButton;
class QTreeWidget;

namespace fg {

class Notes;

/// Checks or cleans every node of the draft, saved or not, or stops its agents, and says what to do about each
/// failure. All share a runner, so that they never overlap.
class CheckPanel : public QWidget {
public:
    explicit CheckPanel(Documents& documents);

    void start();
    /// Asks first.
    void clean();
    void stop() { runner_.stop(); }

private:
    void begin(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void askToClean(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void beginCleaning(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void beginStopping(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void showBusy(const QString& verdict, const QString& stopping);
    void showEnding(const Ending& ending);
    void showCleaned(const Ending& ending);
    void showStopped(const Ending& ending);
    void showProblems(const QStringList& lines);
    void showFindings();
    void fillTable();
    void inspect();
    void startOver();
    void showWhetherCurrent();

    Documents* documents_;
    Runner runner_;
    /// The check's thread fills it in, and it is read once that has ended.
    std::shared_ptr<std::vector<Finding>> findings_;
    /// Likewise, and null unless the panel is about a cleaning, or about stopping agents.
    std::shared_ptr<CleanOutcome> cleaned_;
    std::shared_ptr<StopOutcome> stopped_;
    std::optional<std::string> checkedText_;
    Plan checked_;
    std::vector<std::string> allowed_;
    QLabel* verdict_;
    QLabel* detail_;
    QLabel* outdated_;
    QPushButton* stop_;
    QPushButton* inspect_;
    Notes* remedies_;
    QTreeWidget* table_;
};

} // namespace fg
