#pragma once

#include "app/window/run/alert_list.h"
#include "app/window/run/nodes_panel.h"
#include "app/window/run/note_field.h"
#include "app/window/work/documents.h"
#include "core/query/live.h"

#include <QElapsedTimer>
#include <QTimer>

namespace fg {

class CardView;
class Picker;
class TimePlots;

/// The current run, read from the evaluation as it is written: plots, nodes, card, alerts and notes.
class LivePanel : public QWidget {
    Q_OBJECT

public:
    /// `queue` gets its place between the card and the alerts.
    LivePanel(const Documents& documents, QWidget* queue);

    /// Before anything has run.
    void reset();
    /// Reads the status's run from now on, until it has ended.
    void follow(const Status& status);

signals:
    /// A run has appeared in the evaluation.
    void runBegan();
    void thresholdsWanted();
    /// The run cannot be read. It is tried again with the next one.
    void lost(const QString& message);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange(QWidget* queue);
    void clear(const QString& reason);
    void read();
    void showView(const LiveView& view);
    void showMembers(const LiveView& view);

    const Documents* documents_;
    TimePlots* plots_;
    NodesPanel* nodes_ = new NodesPanel;
    Line* title_ = new Line("heading", Tone::Plain);
    Picker* members_;
    CardView* card_;
    AlertList* alerts_ = new AlertList;
    NoteField* note_ = new NoteField;
    std::optional<RunId> run_;
    std::shared_ptr<LiveReader> live_;
    QElapsedTimer reading_;
    QTimer timer_;
    Background reader_;
};

} // namespace fg
