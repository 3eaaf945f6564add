#pragma once

#include "app/window/plan/field_row.h"

class QPushButton;
class QVBoxLayout;

namespace fg {

/// The fields of one table, which follow the model.
class TableForm : public QWidget {
public:
    TableForm(PlanModel& model, TableRef table);

    /// Or the first, if it has no such field.
    void focusField(std::string_view key);

private:
    void follow();
    /// Keeps the rows that stay, as the user may be typing in one.
    void arrangeRows(const std::vector<Field>& fields);

    PlanModel* model_;
    TableRef table_;
    std::vector<FieldRow*> rows_;
    QVBoxLayout* column_;
    /// For a problem of the table that no field has.
    QLabel* problem_;
    QPushButton* more_;
    bool showsAll_ = false;
};

} // namespace fg
