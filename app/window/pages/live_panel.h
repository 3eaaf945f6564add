#pragma once

#include "app/window/parts/notes.h"
#include "app/window/results/card_view.h"
#include "app/window/results/time_plots.h"
#include "app/window/work/documents.h"
#include "app/window/work/runner.h"
#include "core/query/live.h"

namespace fg {

/// The current run's plots and card, read from the evaluation as they are written, and the runs that have ended.
class LivePanel : public QWidget {
    Q_OBJECT

public:
    LivePanel(const Documents& documents, const Runner& runner);

    /// Before anything has run.
    void reset();

signals:
    /// A run has appeared in the evaluation.
    void runBegan();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void arrange();
    void follow(const Status& status);
    void read();
    void showView(const LiveView& view);
    void addEnded(const RunOutcome& outcome);

    const Documents* documents_;
    TimePlots* plots_ = new TimePlots;
    Line* title_ = new Line("heading", Tone::Plain);
    CardView* card_ = new CardView;
    Notes* ended_ = new Notes("Ended runs");
    std::optional<RunId> run_;
    QTimer timer_;
    Background reader_;
};

} // namespace fg
