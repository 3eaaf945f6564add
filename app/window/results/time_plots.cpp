#include "app/window/results/time_plots.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"

#include <algorithm>

namespace fg {
namespace {

std::vector<double> momentsOf(const Plots& plots)
{
    std::vector<double> moments;
    for (const std::vector<Series>* figure : {&plots.p99, &plots.throughput, &plots.stall}) {
        for (const Series& series : *figure) {
            std::vector<double> own(series.points.size());
            std::ranges::transform(series.points, own.begin(), &Point::x);
            std::vector<double> both;
            std::ranges::set_union(moments, own, std::back_inserter(both));
            moments = std::move(both);
        }
    }
    return moments;
}

QString originOf(std::span<const Series> series)
{
    if (std::ranges::none_of(series, &Series::simulated)) {
        return {};
    }
    return std::ranges::all_of(series, &Series::simulated) ? ", simulated" : ", partly simulated";
}

QString capitalised(const std::string& words)
{
    const QString text = qtText(words);
    return text.left(1).toUpper() + text.mid(1);
}

} // namespace

QString titleOf(const std::string& operation, const QString& figure, std::span<const Series> series)
{
    return capitalised(operation) + " " + figure + originOf(series);
}

TimePlots::TimePlots()
{
    cursor_->setParent(this);
    QVBoxLayout* column = makeColumn(2, this);
    for (TimePlot* plot : {latency_, throughput_, stall_}) {
        column->addWidget(plot, 1);
    }
}

void TimePlots::setPlots(const Plots& plots)
{
    latency_->setTitle(titleOf(plots.operation, "p99", plots.p99));
    throughput_->setTitle(capitalised(plots.throughputLabel) + originOf(plots.throughput));
    throughput_->setUnit(plots.throughputUnit);
    stall_->setTitle("GPU stall (emulated)" + originOf(plots.throughput));

    const QString nothing = "Nothing has been measured yet.";
    latency_->setEmptyText(nothing);
    throughput_->setEmptyText(nothing);
    const bool withoutGpus = plots.stall.empty() && !plots.throughput.empty();
    stall_->setEmptyText(withoutGpus ? "This workload has no GPUs. A training workload shows their stall." : nothing);
    stall_->setFolded(withoutGpus);
    stall_->setFocusPolicy(withoutGpus ? Qt::NoFocus : Qt::StrongFocus);

    cursor_->setStops(momentsOf(plots));
    latency_->plot(plots.p99, plots.from, plots.to);
    throughput_->plot(plots.throughput, plots.from, plots.to);
    stall_->plot(plots.stall, plots.from, plots.to);
}

void TimePlots::clear(const QString& reason)
{
    setPlots({});
    for (TimePlot* plot : {latency_, throughput_, stall_}) {
        plot->setEmptyText(reason);
    }
}

} // namespace fg
