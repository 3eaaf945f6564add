#pragma once

#include "app/window/plan/plan_model.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace fg {

class TableCard;

/// A card for each table of one name, which opens on its form.
class TableList : public QWidget {
public:
    /// Cards start open while there are no more than `fewEnoughToOpen`.
    TableList(PlanModel& model, std::string name, std::size_t fewEnoughToOpen);

    /// Opens the card, and puts the focus in the key's field.
    void reveal(std::size_t index, std::string_view key);
    /// For another draft.
    void startOver();

private:
    void follow();

    PlanModel* model_;
    std::string name_;
    std::size_t fewEnoughToOpen_;
    std::vector<TableCard*> cards_;
    QVBoxLayout* column_;
    QLabel* rest_;
};

} // namespace fg
