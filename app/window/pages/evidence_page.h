#pragma once

#include "app/window/work/documents.h"
#include "core/terms/term.h"

#include <QStackedWidget>

namespace fg {

class RunListView;
class RunSheet;

/// Can I trust this run, and why was it slow? It reads the evaluation only while it is in sight.
class EvidencePage : public QStackedWidget {
    Q_OBJECT

public:
    explicit EvidencePage(Documents& documents);

    using QStackedWidget::show;
    /// Chooses that run, now or when the page next comes into sight.
    void show(RunId run, std::uint32_t stream);

signals:
    void evaluationWanted();
    void runPageWanted();
    void thresholdsWanted();
    void sourcesWanted(fg::RunId run);
    void pinWanted(const fg::Term& figure);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeRuns();
    void forget();
    void follow();

    Documents* documents_;
    RunListView* list_;
    RunSheet* sheet_;
    QWidget* runs_;
    QWidget* noRuns_;
    bool stale_ = false;
};

} // namespace fg
