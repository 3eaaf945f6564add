#include "core/query/knee_card.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

namespace fg {
namespace {

Figure kneeFigure(const Curve& curve, const Choice& choice)
{
    const Knee& knee = curve.knee;
    const auto valueAt = [&](std::size_t point) { return choice.values.at(curve.points.at(point).value).text; };
    Figure figure{.label = choice.sweptKey + (knee.sought() ? " at knee" : " at peak"), .value = valueAt(knee.point)};
    if (knee.from != knee.to) {
        figure.comparison =
            knee.sought() ? fmt::format("unclear: {} to {}", valueAt(knee.from), valueAt(knee.to)) : "unclear";
    } else {
        figure.comparison = curve.points.at(knee.point).repeats > 1 ? "in every repeat" : "one repeat";
    }
    if (knee.state == Knee::State::NotReached) {
        figure.value = "≥ " + figure.value;
        figure.comparison = knee.from == knee.to ? "not reached" : figure.comparison;
    } else if (knee.state == Knee::State::AtOrBeforeFirst) {
        figure.value = "≤ " + figure.value;
    }
    return figure;
}

} // namespace

Card makeKneeCard(const Curve& curve, std::size_t place, const SweepView& view)
{
    const std::size_t values = view.choice.values.size();
    Card card{.candidate = place,
              .name = curve.candidate,
              .simulated = curve.simulated,
              .basis = plural(values, "value"),
              .complete = curve.points.size() == values};
    if (!card.complete) {
        card.basis = fmt::format("{} of {}", curve.points.size(), card.basis);
    }
    if (curve.points.empty()) {
        card.figures = {{.label = "knee", .value = "–", .comparison = "no complete run"}};
        return card;
    }
    const CurvePoint& point = curve.points.at(curve.knee.point);
    card.figures = {kneeFigure(curve, view.choice),
                    {.label = "throughput there",
                     .value = format(point.throughput.pooled, point.throughputUnit),
                     .worstNode = point.worstThroughput,
                     .comparison = point.rangeText(point.throughput, point.throughputUnit)},
                    {.label = "p99 there",
                     .value = point.p99Text(),
                     .fewSamples = point.fewSamples,
                     .worstNode = point.worstP99,
                     .comparison = point.rangeText(point.p99, Unit::Nanoseconds)}};
    if (point.throughputUnit == Unit::BytesPerSecond) {
        card.figures.push_back({.label = view.operation == "restore" ? "restore rate there" : "IOPS there",
                                .value = format(point.iops.pooled, Unit::PerSecond),
                                .comparison = point.rangeText(point.iops, Unit::PerSecond)});
    }
    return card;
}

} // namespace fg
