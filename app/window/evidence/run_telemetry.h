#pragma once

#include "app/window/evidence/signal_plots.h"

namespace fg {

class CellsView;

/// Every signal of a run, and the chosen one over time.
class RunTelemetryView : public QWidget {
    Q_OBJECT

public:
    explicit RunTelemetryView(TimeCursor& cursor);

    /// Without a host, of all nodes.
    void read(const RunAspect& aspect, const std::optional<std::string>& host);
    /// The chosen signal stays, for the next run that has it.
    void clear();
    [[nodiscard]] SignalPlots& plots() const { return *plots_; }

signals:
    void nodesRead(const std::vector<fg::WatchedNode>& nodes);
    void failed(const QString& message);

private:
    void adopt(SignalTable table);
    void choose(std::size_t row);

    TimeCursor* cursor_;
    RunAspect aspect_;
    std::vector<SignalChoice> rows_;
    SignalChoice chosen_;
    QLabel* caption_;
    CellsView* table_;
    SignalPlots* plots_;
    Background reader_;
};

} // namespace fg
