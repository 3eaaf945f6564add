#pragma once

#include "core/query/overview.h"

#include <QTableWidget>

namespace fg {

/// Workloads and scales down the side, candidates along the top. A click or Enter opens a row.
class StandingsTable : public QTableWidget {
    Q_OBJECT

public:
    StandingsTable();

    /// Keeps the current cell, and the place to which it is scrolled.
    void setOverview(const Overview& overview);
    [[nodiscard]] QSize sizeHint() const override;

signals:
    void rowOpened(const std::string& choiceKey);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void open(int row);
    void fitColumns();

    std::vector<std::string> keys_;
};

} // namespace fg
