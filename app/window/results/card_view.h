#pragma once

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "core/query/views.h"

#include <array>

namespace fg {

/// One candidate's figures, with what they rest on and what speaks against them. The figures stand side by side on a
/// wide card, and one above the other on a narrow one, so that no number is cut.
class CardView : public QFrame {
    Q_OBJECT

public:
    static constexpr int narrowest = 350;

    /// In pixels, for each figure.
    using Heights = std::array<int, 3>;

    CardView();

    void setCard(const Card& card);
    /// What the comparisons need as they wrap now.
    [[nodiscard]] Heights comparisonHeights() const;
    /// Leaves them at least this much, to stay level with other cards.
    void reserveForComparisons(const Heights& heights);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    struct FigureView {
        QFrame* rule = makeFrame("rule");
        Line* value = new Line("value", Tone::Plain);
        Line* label = new Line("small", Tone::Muted);
        QLabel* comparison = new Paragraph("small", Tone::Muted);
        Line* worstNode = new Line("small", Tone::Muted);

        void placeAsColumn(QGridLayout& grid, int index) const;
        void placeAsRow(QGridLayout& grid, int index) const;
        void setFigure(const Figure& figure) const;
    };

    [[nodiscard]] bool columnsFit() const;
    void arrange(bool wide);

    bool wide_ = false;
    /// Whether any figure has a comparison or a worst node.
    bool detailed_ = false;
    std::size_t candidate_ = 0;
    Swatch* swatch_ = new Swatch;
    Line* name_ = new Line("name", Tone::Plain);
    Line* simulated_ = new Line("tag", Tone::Warning);
    Line* basis_ = new Line("small", Tone::Muted);
    QGridLayout* grid_;
    std::array<FigureView, 3> figures_;
    Line* parts_ = new Line("small", Tone::Muted);
    Line* caveat_ = new Line("small", Tone::Warning);
};

} // namespace fg
