#pragma once

#include "app/window/parts/notes.h"
#include "app/window/results/card_grid.h"
#include "app/window/results/plot_columns.h"
#include "core/query/comparison.h"
#include "plots/percentile_plot.h"
#include "plots/scale_plot.h"

namespace fg {

/// One comparison: the finding, the cards, the plots, and what to bear in mind.
class CompareSheet : public QWidget {
public:
    struct Arrangement {
        bool columns = false;
        /// The place of the candidate whose nodes are shown beside overlaid plots. None when there is one node.
        std::optional<std::size_t> nodesOf;
        /// Notes take the place of the figures beside the plots. They also fill a place that those leave free.
        bool notes = false;
        bool presenting = false;
        bool briefCards = false;
    };

    CompareSheet();

    [[nodiscard]] TimeCursor& time() const { return *cursor_; }
    [[nodiscard]] CardGrid& cards() const { return *cards_; }
    /// As they are drawn.
    [[nodiscard]] const Plots& plots() const { return plots_; }

    void setView(const CompareView& view);
    void arrange(const Arrangement& arrangement);

    // These follow the cursor, and leave the rest of the view as it is.
    void setExcerpt(const Excerpt& excerpt);
    void setPlots(const Plots& plots);
    void setPoints(const Plots& points);
    void setHeats(const std::vector<Heat>& heats);
    void setMomentHeats(const std::vector<Heat>& heats);

private:
    /// Among the lines, that of the candidate whose nodes are shown.
    [[nodiscard]] std::size_t lineOfNodes() const;
    void showHeats();

    TimeCursor* cursor_ = new TimeCursor;
    Arrangement arrangement_;
    Plots plots_;
    std::string stallBasis_ = "emulated";
    /// Those at the cursor, which new lines would lose.
    Plots points_;
    /// None until they have been read.
    std::optional<std::vector<Heat>> heats_;
    bool hasScaling_ = false;
    QLabel* differences_ = new Paragraph("badge", Tone::Warning);
    QLabel* finding_ = new Paragraph("headline", Tone::Plain);
    CardGrid* cards_ = new CardGrid;
    TimePlots* overlaid_ = new TimePlots(*cursor_);
    PlotColumns* columns_ = new PlotColumns(*cursor_);
    QWidget* aside_ = new QWidget;
    PercentilePlot* percentiles_ = new PercentilePlot;
    ScalePlot* scaling_ = new ScalePlot;
    HeatPlot* nodes_ = new HeatPlot(*cursor_);
    QWidget* notesPanel_ = new QWidget;
    Notes* notes_ = new Notes("Bear in mind");
};

} // namespace fg
