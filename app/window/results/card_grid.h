#pragma once

#include "app/window/results/card_view.h"

namespace fg {

/// Cards of one width, side by side. Where they would not fit in one row, they become the rows of a table.
class CardGrid : public QWidget {
    Q_OBJECT

public:
    CardGrid();

    void setCards(const std::vector<Card>& cards);
    /// Whether the cards may be clicked.
    void setLeads(bool leads);
    /// With their first figures alone, in one row however many they are.
    void setBrief(bool brief);
    /// While steady, it never gets lower, so that figures that change in a replay do not shake the plots.
    void setSteady(bool steady);

signals:
    void runWanted(fg::RunId run, std::uint32_t stream);

protected:
    bool event(QEvent* event) override;

private:
    [[nodiscard]] CardView::Form formThatFits() const;
    void rebuild();
    /// A text that wraps on one card gets the same room on all.
    void levelFigures();

    QBoxLayout* list_;
    QWidget* heading_;
    std::array<Line*, 3> labels_{};
    std::vector<Card> cards_;
    std::vector<CardView*> views_;
    CardView::Form form_ = CardView::Form::Card;
    /// The size of text that the views were made for.
    double scale_ = 1;
    CardView::Heights reserved_{};
    bool leads_ = false;
    bool brief_ = false;
    bool steady_ = false;
};

} // namespace fg
