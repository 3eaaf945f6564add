#pragma once

#include "app/window/plan/plan_model.h"
#include "core/plan/racks.h"

#include <QWidget>

#include <map>

class QButtonGroup;
class QLabel;
class QStackedWidget;
class QVBoxLayout;

namespace fg {

class TableForm;
class TableList;

/// The plan as forms, in tabs, with a last tab for the check.
class PlanForms : public QWidget {
public:
    PlanForms(PlanModel& model, Documents& documents, QWidget* check);

    void turnToCheck();
    /// Turns to the problem's tab. With `focus`, its field takes the keyboard. False if no form has it.
    bool turnToProblem(bool focus);
    void turnToWorkload(std::size_t index);
    void setLocked(bool locked);

private:
    QWidget* makeNodes();
    QWidget* makeCandidates();
    QWidget* makeWorkloads();
    QWidget* makeScenarios();
    QWidget* makeRequirements();
    QWidget* makeOtherTerms();
    QWidget* makeOptions();
    QWidget* makeList(const std::string& name, std::size_t fewEnoughToOpen, QWidget* above, const QString& adding,
                      const std::function<void()>& add);
    void addTable(const std::string& name, const std::vector<std::string>& lines);
    void addTerm(const TermTable& table);
    void askForTerm(QWidget& below);
    void askForWorkloads();
    void turnTo(int tab);
    void follow();
    void showRacks();

    PlanModel* model_;
    Documents* documents_;
    QButtonGroup* tabs_;
    QStackedWidget* sheets_;
    QLabel* paused_;
    QVBoxLayout* racks_ = nullptr;
    std::vector<Rack> shownRacks_;
    std::map<std::string, TableList*> lists_;
    std::map<std::string, TableForm*> forms_;
    /// Of the Terms tab: a heading and its list, out of sight while the plan has no such table.
    std::map<std::string, QWidget*> groups_;
    bool locked_ = false;
};

} // namespace fg
