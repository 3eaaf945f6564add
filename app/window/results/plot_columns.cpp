#include "app/window/results/plot_columns.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"

namespace fg {

QString heatTitleOf(const Plots& plots, std::size_t line)
{
    const Series& series = plots.tail.at(line);
    // The operation is in the titles beside it, and the room goes to the name.
    const QString percentile = qtText(plots.tailMetric).section('.', 1);
    return qtText(series.name) + ": " + percentile + " by node" + (series.simulated ? ", simulated" : "");
}

PlotColumns::PlotColumns(TimeCursor& cursor) : cursor_(&cursor)
{
    makeRow(0, this);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void PlotColumns::addColumn()
{
    const Column column{new QWidget, new Swatch, new Line("heading", Tone::Plain),
                        new TimePlots(*cursor_, columns_.size()), new HeatPlot(*cursor_)};
    column.nodes->setObjectName("nodes");
    column.nodes->setLabelled(columns_.empty());
    column.whole->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* top = makeRow(6);
    top->addWidget(column.swatch);
    top->addWidget(column.name, 1);
    QVBoxLayout* figures = makeColumn(2, column.whole);
    figures->addLayout(top);
    figures->addWidget(column.plots, 3);
    figures->addWidget(column.nodes, 1);
    layout()->addWidget(column.whole);
    columns_.push_back(column);
}

void PlotColumns::setPlots(const Plots& plots, const std::string& stallBasis, bool withNodes)
{
    for (; columns_.size() > plots.tail.size(); columns_.pop_back()) {
        delete columns_.back().whole;
    }
    while (columns_.size() < plots.tail.size()) {
        addColumn();
    }
    for (std::size_t line = 0; line < columns_.size(); ++line) {
        const Column& column = columns_[line];
        column.swatch->setCandidate(plots.tail[line].candidate);
        column.name->setText(qtText(plots.tail[line].name));
        column.whole->setAccessibleName("Column of " + column.name->text());
        column.plots->setPlots(plots, stallBasis);
        column.nodes->setProperty("candidate", static_cast<uint>(plots.tail[line].candidate));
        column.nodes->setTitle(heatTitleOf(plots, line));
        column.nodes->setVisible(withNodes);
        dynamic_cast<QBoxLayout&>(*column.whole->layout()).setStretchFactor(column.plots, plots.stall.empty() ? 2 : 3);
    }
    shareWidth();
}

void PlotColumns::setPoints(const Plots& points)
{
    for (const Column& column : columns_) {
        column.plots->setPoints(points);
    }
}

void PlotColumns::setHeats(const std::vector<Heat>& heats)
{
    const Band range = heatRange(heats);
    for (std::size_t line = 0; line < columns_.size(); ++line) {
        columns_[line].nodes->setRange(range);
        columns_[line].nodes->plot(line < heats.size() ? heats[line] : Heat(), cursor_->extent().from,
                                   cursor_->extent().to);
    }
}

void PlotColumns::setMomentHeats(const std::vector<Heat>& heats)
{
    for (std::size_t line = 0; line < columns_.size(); ++line) {
        columns_[line].nodes->setMoment(line < heats.size() ? heats[line] : Heat());
    }
}

void PlotColumns::resizeEvent(QResizeEvent* /*event*/)
{
    shareWidth();
}

void PlotColumns::shareWidth()
{
    // Only the first has labels, and a second must take as many pixels in each.
    const int each = (width() - Chart::labelWidth()) / std::max(static_cast<int>(columns_.size()), 1);
    for (int index = 0; index < std::ssize(columns_); ++index) {
        dynamic_cast<QBoxLayout&>(*layout()).setStretch(index,
                                                        std::max(each, 1) + (index == 0 ? Chart::labelWidth() : 0));
    }
}

} // namespace fg
