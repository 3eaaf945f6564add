#include "app/window/results/time_plots.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "core/query/imported_marks.h"

#include <algorithm>

namespace fg {
namespace {

QString originOf(std::span<const Series> series)
{
    if (std::ranges::none_of(series, &Series::simulated)) {
        return {};
    }
    return std::ranges::all_of(series, &Series::simulated) ? ", simulated" : ", partly simulated";
}

std::vector<Mark> marksOf(const Plots& plots)
{
    std::vector<Mark> marks;
    for (const Event& event : plots.events) {
        if (event.kind == Event::Kind::Note) {
            marks.push_back({event.time, qtText(event.text)});
        }
    }
    return marks;
}

} // namespace

QString titleOf(const std::string& operation, const QString& figure, std::span<const Series> series)
{
    return (capitalised(qtText(operation)) + " " + figure).trimmed() + originOf(series);
}

std::vector<double> momentsOf(const Plots& plots)
{
    std::vector<double> moments;
    for (const std::vector<Series>* figure : {&plots.tail, &plots.throughput, &plots.stall}) {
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

TimePlots::TimePlots() : TimePlots(*new TimeCursor)
{
    cursor_->setParent(this);
}

TimePlots::TimePlots(TimeCursor& cursor, std::optional<std::size_t> only) : cursor_(&cursor), only_(only)
{
    QVBoxLayout* column = makeColumn(2, this);
    for (const auto& [plot, name] : {std::pair(latency_, "tail"), {throughput_, "throughput"}, {stall_, "stall"}}) {
        plot->setObjectName(name);
        plot->setLabelled(only.value_or(0) == 0);
        column->addWidget(plot, 1);
    }
}

std::vector<Series> TimePlots::own(const std::vector<Series>& all) const
{
    if (!only_) {
        return all;
    }
    return *only_ < all.size() ? std::vector{all[*only_]} : std::vector<Series>();
}

void TimePlots::draw(TimePlot& plot, const QString& title, const std::vector<Series>& all, const Plots& plots) const
{
    plot.setTitle(title + originOf(own(all.empty() ? plots.throughput : all)));
    plot.setEmptyText(areAllImported(plots.throughput) ? "The source does not give this over time."
                                                       : "Nothing has been measured yet.");
    plot.setExactPoints(plots.outlined ? std::optional(std::vector<Series>()) : std::nullopt);
    if (only_) {
        plot.setSharedScale(all);
    }
    plot.plot(own(all), plots.from, plots.to);
}

void TimePlots::setPlots(const Plots& plots, const std::string& stallBasis)
{
    outlined_ = plots.outlined;
    if (cursor_->parent() == this) {
        cursor_->setStops(momentsOf(plots));
    }
    throughput_->setUnit(plots.throughputUnit);
    latency_->setMarks(marksOf(plots));
    latency_->setLimits(plots.tailLimits);
    throughput_->setLimits(plots.throughputLimits);
    stall_->setLimits(plots.stallLimits);
    draw(*latency_, capitalised(qtText(plots.tailLabel)), plots.tail, plots);
    draw(*throughput_, capitalised(qtText(plots.throughputLabel)), plots.throughput, plots);
    draw(*stall_, qtText("GPU stall (" + stallBasis + ")"), plots.stall, plots);

    const bool withoutGpus = plots.stall.empty() && !plots.throughput.empty();
    if (withoutGpus) {
        stall_->setEmptyText("This workload has no GPUs. A training workload shows their stall.");
    }
    stall_->setFolded(withoutGpus);
    stall_->setHidden(withoutGpus && only_);
    stall_->setFocusPolicy(withoutGpus ? Qt::NoFocus : Qt::StrongFocus);
}

void TimePlots::setPoints(const Plots& points)
{
    if (outlined_) {
        latency_->setExactPoints(own(points.tail));
        throughput_->setExactPoints(own(points.throughput));
        stall_->setExactPoints(own(points.stall));
    }
}

void TimePlots::clear(const QString& reason)
{
    setPlots({}, "emulated");
    for (TimePlot* plot : {latency_, throughput_, stall_}) {
        plot->setEmptyText(reason);
    }
}

} // namespace fg
