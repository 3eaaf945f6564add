#pragma once

#include "app/window/plan/plan_model.h"

#include <QWidget>

class QAction;
class QLabel;
class QLineEdit;

namespace fg {

/// One key of a table: its label, its field, its help, and its problem when it has one.
class FieldRow : public QWidget {
public:
    FieldRow(PlanModel& model, TableRef table);

    /// `entry` and `problem` are null when there is none.
    void present(Field field, const OutlineEntry* entry, const PlanProblem* problem);
    [[nodiscard]] const std::string& key() const { return field_.key; }

    bool eventFilter(QObject* watched, QEvent* event) override;

protected:
    void changeEvent(QEvent* event) override;

private:
    bool takeKey(const QKeyEvent& key);
    void offerChoices();

    PlanModel* model_;
    TableRef table_;
    Field field_;
    QLabel* label_;
    QLineEdit* edit_;
    QAction* chooser_;
    QLabel* help_;
    QLabel* problem_;
};

} // namespace fg
