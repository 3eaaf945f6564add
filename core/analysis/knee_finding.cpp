#include "core/analysis/curve.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using enum Knee::State;

std::string clauseOf(const Curve& curve, std::span<const std::string> values)
{
    const Knee& knee = curve.knee;
    if (knee.state == TooFewValues) {
        return fmt::format("unknown on {} (under three values)", curve.candidate);
    }
    const auto valueAt = [&](std::size_t point) { return values[curve.points.at(point).value]; };
    const std::string value = valueAt(knee.point);
    if (knee.from != knee.to) {
        return "unclear on " + curve.candidate +
               (knee.sought() ? fmt::format(" ({} to {})", valueAt(knee.from), valueAt(knee.to)) : "");
    }
    if (knee.state == NotReached || knee.state == AtOrBeforeFirst) {
        return fmt::format("{} {} on {}", knee.state == NotReached ? "not reached by" : "at or before", value,
                           curve.candidate);
    }
    const CurvePoint& point = curve.points.at(knee.point);
    return fmt::format("at {} on {} ({})", value, curve.candidate,
                       format(point.throughput.pooled, point.throughputUnit));
}

bool restsOnOneRepeat(const Curve& curve)
{
    return curve.knee.state != TooFewValues && !curve.points.empty() && curve.points.at(curve.knee.point).repeats < 2;
}

} // namespace

std::string kneeFinding(std::span<const Curve> curves, std::string_view key, std::span<const std::string> values)
{
    std::vector<std::string> clauses;
    for (const Curve& curve : curves) {
        if (!curve.points.empty()) {
            clauses.push_back(clauseOf(curve, values));
        }
    }
    const auto allAre = [&](Knee::State state) {
        return std::ranges::all_of(curves, [&](const Curve& curve) { return curve.knee.state == state; });
    };
    if (clauses.empty()) {
        return "No run has completed here, so there is no curve.";
    }
    if (allAre(NullEngine)) {
        return "The null engine touches no storage, so these curves show the client alone.";
    }
    if (allAre(TooFewValues)) {
        return fmt::format("A knee needs complete runs at three or more values of {}.", key);
    }
    const std::string earlier = join(std::span(clauses).first(clauses.size() - 1), ", ");
    return fmt::format("Along {}, {} is {}{}.{}", key, allAre(NotALoad) ? "the highest throughput" : "the knee",
                       earlier.empty() ? "" : earlier + " and ", clauses.back(),
                       std::ranges::any_of(curves, restsOnOneRepeat) ? " One repeat cannot rule out noise." : "");
}

} // namespace fg
