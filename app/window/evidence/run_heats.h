#pragma once

#include "app/window/work/background.h"
#include "core/query/evidence.h"
#include "core/terms/term.h"

#include <QWidget>

class QLabel;

namespace fg {

class HeatPlot;
class TimeCursor;
struct Mark;

/// A run's nodes and its latencies over time, on one cursor.
class RunHeatsView : public QWidget {
    Q_OBJECT

public:
    explicit RunHeatsView(TimeCursor& cursor);

    /// Reads the focus' window, in as fine ticks as it allows.
    void read(const std::filesystem::path& evaluation, const RunFocus& focus);
    void clear();
    void setNotes(std::span<const RunNote> notes);
    void setAlerts(std::vector<Mark> marks);

signals:
    void pinWanted(const fg::Term& figure);
    void failed(const QString& message);

private:
    void plot(const RunHeats& heats);
    void pin(const char* shows);

    TimeCursor* cursor_;
    HeatPlot* nodes_;
    HeatPlot* latency_;
    QLabel* caption_;
    /// The whole run, which stands in while a window is read.
    std::optional<std::pair<RunFocus, RunHeats>> whole_;
    std::optional<RunFocus> shown_;
    std::filesystem::path evaluation_;
    Background reader_;
    Background pinner_;
};

} // namespace fg
