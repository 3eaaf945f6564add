#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/runner.h"

class QLabel;
class QPushButton;
class QTreeWidget;

namespace fg {

class Notes;

/// Tries the draft on every node, saved or not, and says what to do about each failure.
class CheckPanel : public QWidget {
public:
    explicit CheckPanel(Documents& documents);

    void start();
    void stop() { runner_.stop(); }

private:
    void begin(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void showEnding(const Ending& ending);
    void showFindings();
    void fillTable();
    void startOver();
    void showWhetherCurrent();

    Documents* documents_;
    Runner runner_;
    /// The check's thread fills it in, and it is read once that has ended.
    std::shared_ptr<std::vector<Finding>> findings_;
    std::optional<std::string> checkedText_;
    QLabel* verdict_;
    QLabel* detail_;
    QLabel* outdated_;
    QPushButton* stop_;
    Notes* remedies_;
    QTreeWidget* table_;
};

} // namespace fg
