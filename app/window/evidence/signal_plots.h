#pragma once

#include "app/window/work/background.h"
#include "core/query/evidence_signals.h"

#include <QWidget>

class QLabel;

namespace fg {

class TimeCursor;
class TimePlot;
struct Mark;

/// What Evidence has chosen of a run.
struct RunAspect {
    std::filesystem::path evaluation;
    RunFocus focus;
    std::optional<RunKey> beside;
};

/// A figure of the workload above a signal of one node, on one cursor.
class SignalPlots : public QWidget {
    Q_OBJECT

public:
    explicit SignalPlots(TimeCursor& cursor);

    void read(const RunAspect& aspect, const SignalChoice& choice);
    void clear();
    /// For the workload's figure.
    void setMarks(std::vector<Mark> marks);

signals:
    void failed(const QString& message);

private:
    void plot(const SignalFigures& figures);

    TimeCursor* cursor_;
    TimePlot* workload_;
    TimePlot* signal_;
    /// In the signal's place, where a reason can be of any length.
    QLabel* absence_;
    QLabel* key_;
    Background reader_;
};

} // namespace fg
