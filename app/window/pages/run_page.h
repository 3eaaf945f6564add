#pragma once

#include "app/window/work/documents.h"
#include "app/window/work/follower.h"
#include "app/window/work/runner.h"

#include <QStackedWidget>

class QPushButton;

namespace fg {

class Line;
class LivePanel;
class PlanSummary;
class ProgressPanel;
class QueueList;

/// What will be run, and is it going well? It also follows an evaluation that another process writes, and has the
/// documents refreshed as runs begin and end, whichever page is in sight.
class RunPage : public QStackedWidget {
    Q_OBJECT

public:
    RunPage(Documents& documents, Runner& runner);

    /// Into a new evaluation.
    void startDemo();
    /// Whether something else in this window is writing the evaluation, and must not be taken for another process.
    void setWrittenHere(bool written);

signals:
    void demoWanted();
    void planWanted();
    void thresholdsWanted();
    /// The evaluation that was just opened is being written, so this page is the one to show.
    void liveRunOpened();
    void failed(const QString& message);

private:
    QWidget* makeEmpty();
    QWidget* makeContent();
    void wireRunner();
    void wireFollower();
    void forget();
    void startOrStop();
    void resumeDemo();
    void startPlan(const Plan& plan, const std::vector<std::string>& allowedCommands);
    void changeEvaluation();
    void showStatus(const Status& status);
    void showState();
    void reportLoss(const QString& message);

    Documents* documents_;
    Runner* runner_;
    Follower follower_;
    /// Whether another process has been seen writing this evaluation.
    bool followed_ = false;
    bool lossReported_ = false;
    Line* title_;
    Line* destination_;
    QPushButton* change_;
    QPushButton* start_;
    PlanSummary* summary_;
    ProgressPanel* progress_;
    QueueList* queue_;
    LivePanel* live_;
    QWidget* empty_;
    QWidget* mistaken_;
    QWidget* content_;
};

} // namespace fg
