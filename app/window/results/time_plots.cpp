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

/// The title says "simulated" once, and the cards say of whom. The read-out has no room to repeat it.
std::vector<Series> plainlyNamed(std::vector<Series> series)
{
    constexpr std::string_view remark = " (simulated)";
    for (Series& one : series) {
        if (one.name.ends_with(remark)) {
            one.name.resize(one.name.size() - remark.size());
        }
    }
    return series;
}

} // namespace

QString originOf(std::span<const Series> series, std::span<const CandidateEntry> candidates)
{
    const auto simulated = std::ranges::count_if(series, [&](const Series& one) {
        return one.candidate < candidates.size() && candidates[one.candidate].simulated;
    });
    if (simulated == 0) {
        return {};
    }
    return simulated == std::ssize(series) ? ", simulated" : ", partly simulated";
}

QString operationOf(const Plots& plots)
{
    const QString operation = plots.operation.empty() ? "read" : qtText(plots.operation);
    return operation.left(1).toUpper() + operation.mid(1);
}

TimePlots::TimePlots()
{
    cursor_->setParent(this);
    QVBoxLayout* column = makeColumn(2, this);
    for (TimePlot* plot : {latency_, throughput_, stall_}) {
        column->addWidget(plot, 1);
    }
}

void TimePlots::setPlots(const Plots& plots, std::span<const CandidateEntry> candidates)
{
    const QString origin = originOf(plots.throughput, candidates);
    latency_->setTitle(operationOf(plots) + " p99" + origin);
    throughput_->setTitle(operationOf(plots) + " throughput" + origin);
    stall_->setTitle("GPU stall (emulated)" + origin);

    const QString nothing = "Nothing has been measured yet.";
    latency_->setEmptyText(nothing);
    throughput_->setEmptyText(nothing);
    const bool withoutGpus = plots.stall.empty() && !plots.throughput.empty();
    stall_->setEmptyText(withoutGpus ? "This workload has no GPUs. A training workload shows their stall." : nothing);
    stall_->setFolded(withoutGpus);
    stall_->setFocusPolicy(withoutGpus ? Qt::NoFocus : Qt::StrongFocus);

    cursor_->setStops(momentsOf(plots));
    latency_->plot(plainlyNamed(plots.p99), plots.from, plots.to);
    throughput_->plot(plainlyNamed(plots.throughput), plots.from, plots.to);
    stall_->plot(plainlyNamed(plots.stall), plots.from, plots.to);
}

void TimePlots::clear(const QString& reason)
{
    setPlots({}, {});
    for (TimePlot* plot : {latency_, throughput_, stall_}) {
        plot->setEmptyText(reason);
    }
}

} // namespace fg
