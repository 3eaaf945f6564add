#pragma once

#include "app/window/results/card_view.h"

namespace fg {

/// Cards of one width, in as few and as even rows as fit.
class CardGrid : public QWidget {
public:
    CardGrid();

    void setCards(const std::vector<Card>& cards);

protected:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] int columnsThatFit() const;
    void arrange();
    /// A comparison that wraps on one card gets the same room on all.
    void levelFigures();

    QGridLayout* grid_;
    std::vector<CardView*> views_;
    int columns_ = 0;
};

} // namespace fg
