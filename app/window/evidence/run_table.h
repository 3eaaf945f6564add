#pragma once

#include "app/window/evidence/cells_view.h"
#include "app/window/work/background.h"
#include "core/query/evidence.h"

class QLabel;

namespace fg {

/// A table of one run, under a sentence that sums it up.
class RunTable : public QWidget {
    Q_OBJECT

public:
    RunTable(const QString& name, CellsView::Text text);

    void setTable(CaptionedCells table);
    /// `reading` runs on another thread.
    void read(std::function<CaptionedCells()> reading);
    void clear();

signals:
    void failed(const QString& message);

private:
    QLabel* caption_;
    CellsView* view_;
    Background reader_;
};

} // namespace fg
