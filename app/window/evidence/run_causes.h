#pragma once

#include "app/window/evidence/signal_plots.h"
#include "core/query/evidence_causes.h"

namespace fg {

class CellsView;
class Notes;

/// A run's episodes of stall or long tail, and for the chosen one its evidence, in words and over time.
class RunCausesView : public QWidget {
    Q_OBJECT

public:
    explicit RunCausesView(TimeCursor& cursor);

    void setCauses(const RunCauses& causes);
    void read(const RunAspect& aspect);
    void clear();

signals:
    void failed(const QString& message);

private:
    void choose(std::size_t episode);
    void draw();

    std::optional<RunAspect> aspect_;
    std::vector<Diagnosis> diagnoses_;
    std::size_t chosen_ = 0;
    QLabel* caption_;
    CellsView* table_;
    Notes* evidence_;
    SignalPlots* plots_;
};

} // namespace fg
