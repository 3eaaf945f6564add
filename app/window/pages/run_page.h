#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/runner.h"

#include <QStackedWidget>

class QPushButton;

namespace fg {

class Line;
class LivePanel;
class PlanSummary;
class ProgressPanel;

/// What will be run, and is it going well?
class RunPage : public QStackedWidget {
    Q_OBJECT

public:
    RunPage(Documents& documents, Runner& runner);

    /// Into a new evaluation.
    void startDemo();

signals:
    void demoWanted();
    void planWanted();
    void failed(const QString& message);

private:
    QWidget* makeEmpty();
    QWidget* makeContent();
    void startOrStop();
    void resumeDemo();
    void startPlan();
    void changeEvaluation();
    void showDocuments();
    void showRunner();
    void labelButton();

    Documents* documents_;
    Runner* runner_;
    Line* title_;
    Line* destination_;
    QPushButton* change_;
    QPushButton* start_;
    PlanSummary* summary_;
    ProgressPanel* progress_;
    LivePanel* live_;
    QWidget* empty_;
    QWidget* content_;
};

} // namespace fg
