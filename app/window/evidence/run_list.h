#pragma once

#include "app/window/work/background.h"
#include "core/query/evidence.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace fg {

class CellsView;

/// Every run, to search, sort and choose from. It appears at once, and its figures follow.
class RunListView : public QWidget {
    Q_OBJECT

public:
    RunListView();

    /// Reads the list again. `chosen` or `noneChosen` follows, unless there are no runs.
    void read(const std::filesystem::path& evaluation);
    void forget();
    /// For the next read().
    void prefer(RunKey run);
    [[nodiscard]] const RunList& list() const { return list_; }

signals:
    void chosen(fg::RunKey run);
    /// The search leaves no run to choose.
    void noneChosen();
    void foundNothing();
    void failed(const QString& message);

private:
    void adopt(RunList list);
    /// What is done to the chosen run must be done to one in sight. True if the choice had to change, and was told.
    bool keepChoiceListed();
    void readTotals();
    void fill();
    void showCount();

    std::filesystem::path evaluation_;
    RunList list_;
    RunTotals totals_;
    std::optional<RunKey> chosen_;
    bool scrollToChosen_ = false;
    QLineEdit* search_;
    QLabel* count_;
    CellsView* view_;
    Background lister_;
    Background totaller_;
};

} // namespace fg
