#include "app/cli/sweep_table.h"

#include "app/cli/table.h"
#include "core/measure/units.h"

namespace fg {
namespace {

std::string markOf(const Knee& knee, std::size_t point)
{
    if (!knee.sought() || point < knee.from || point > knee.to) {
        return {};
    }
    if (point != knee.point) {
        return "  (or here)";
    }
    if (knee.state == Knee::State::Found) {
        return "◀ knee";
    }
    return knee.state == Knee::State::NotReached ? "not reached" : "◀ here or before";
}

} // namespace

std::string sweepTable(const SweepView& view, std::string_view indent)
{
    Table table({"Candidate", ">" + view.choice.sweptKey, ">Throughput", "Repeats", ">IOPS", ">Mean", ">p99", "Repeats",
                 "Worst node", "Knee"});
    for (const Curve& curve : view.curves) {
        for (std::size_t place = 0; place < curve.points.size(); ++place) {
            const CurvePoint& point = curve.points[place];
            table.add({place == 0 ? curve.candidate + (curve.simulated ? " (simulated)" : "") : "",
                       view.choice.values.at(point.value).text, format(point.throughput.pooled, point.throughputUnit),
                       point.rangeText(point.throughput, point.throughputUnit),
                       format(point.iops.pooled, Unit::PerSecond), format(point.meanLatency, Unit::Nanoseconds),
                       point.p99Text() + (point.fewSamples ? "*" : ""), point.rangeText(point.p99, Unit::Nanoseconds),
                       point.worstP99, markOf(curve.knee, place)});
        }
    }
    return table.text(indent);
}

} // namespace fg
