#pragma once

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "core/query/views.h"

#include <array>

namespace fg {

/// One candidate's figures, with what they rest on and what speaks against them. It leads to its run.
class CardView : public QFrame {
    Q_OBJECT

public:
    enum class Form : std::uint8_t {
        Card,
        /// With smaller notes to its figures.
        NarrowCard,
        /// The first figure alone.
        Brief,
        /// A row of a table, whose heading names the figures.
        Row,
    };
    /// In pixels at the ordinary size of text.
    static constexpr int roomy = 480;
    static constexpr int narrowest = 350;
    /// The shares of a row's width.
    static constexpr int nameWidth = 23;
    static constexpr int figureWidth = 29;

    /// What the figures' labels and their comparisons take, in pixels.
    using Heights = std::array<int, 2>;

    explicit CardView(Form form = Form::Card);

    void setCard(const Card& card);
    /// Whether it may be clicked.
    void setLeads(bool leads);
    /// What they need as they wrap now.
    [[nodiscard]] Heights heights() const;
    /// Leaves them at least this much, to stay level with other cards.
    void reserve(const Heights& heights);

signals:
    void runWanted(fg::RunId run, std::uint32_t stream);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct FigureView {
        Line* value = nullptr;
        QLabel* label = nullptr;
        QLabel* comparison = nullptr;
        Line* worstNode = nullptr;
    };

    void arrangeCard();
    void arrangeRow();
    void keepOnlyTheFirstFigure();
    void setCompliance(const Card& card);
    void setFigure(std::size_t index, const Figure& figure) const;

    Form form_;
    bool leads_ = false;
    std::size_t candidate_ = 0;
    RunId run_ = 0;
    std::uint32_t stream_ = 0;
    Swatch* swatch_ = new Swatch;
    Line* name_;
    Line* origin_;
    Line* basis_;
    QGridLayout* grid_ = nullptr;
    std::array<FigureView, 3> figures_;
    /// A row has none.
    QLabel* remarks_ = nullptr;
    Line* compliance_ = new Line("small", Tone::Muted);
    Line* caveat_ = new Line("small", Tone::Warning);
};

} // namespace fg
