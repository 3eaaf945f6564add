#pragma once

#include "app/window/plan/plan_model.h"

#include <QStackedWidget>

class QLabel;
class QPushButton;

namespace fg {

class CheckPanel;
class Line;
class PlanForms;
class PlanSummary;
class PlanText;
class Runner;

/// What will be run: the plan as forms and as text, what it takes, and the checking and cleaning of its nodes.
class PlanPage : public QStackedWidget {
    Q_OBJECT

public:
    /// The plan cannot be changed while `runner` runs it.
    PlanPage(Documents& documents, Runner& runner);

    /// Opens the form of that one of the draft's workloads.
    void showWorkload(std::size_t index);

signals:
    void newEvaluationWanted();
    void planWanted();
    void runPageWanted();
    void failed(const QString& message);

protected:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QWidget* makeEmpty(bool hasRuns);
    QWidget* makeContent();
    QLayout* makeHeader();
    QWidget* makeTextSide();
    void wireButtons();
    void showDocuments();
    void showProblem();
    void goToProblem();
    void showButtons();

    Documents* documents_;
    Runner* runner_;
    PlanModel* model_;
    QLabel* title_;
    Line* place_;
    QLabel* unsaved_;
    QPushButton* saveAs_;
    QPushButton* reload_;
    QPushButton* undo_;
    QPushButton* redo_;
    QPushButton* save_;
    QPushButton* clean_;
    QPushButton* check_;
    QPushButton* run_;
    PlanSummary* summary_;
    CheckPanel* checkPanel_;
    PlanForms* forms_;
    PlanText* text_;
    QFrame* problemBar_;
    QLabel* problem_;
    QPushButton* goToProblem_;
    QWidget* nothingOpen_;
    QWidget* onlyRuns_;
    QWidget* content_;
};

} // namespace fg
