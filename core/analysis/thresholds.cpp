#include "core/analysis/thresholds.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {

std::optional<Duration> Thresholds::Latency::breachIn(const Interval& tick) const
{
    const auto tally = tick.ops.find(operation);
    const std::optional<Duration> p99 = tally == tick.ops.end() ? std::nullopt : tally->second.latency.percentile(99);
    return p99 > most ? p99 : std::nullopt;
}

std::string Thresholds::Latency::heading() const
{
    // As it was written, without the zeros of a measurement.
    std::string limit = replaceAll(spell(most), "us", "µs");
    limit.insert(limit.find_first_not_of("0123456789."), " ");
    return fmt::format("{} p99 over {}", operation == "read" ? "Read" : "Write", limit);
}

std::string Thresholds::hotDriveHeading() const
{
    return fmt::format("A drive over {:g} °C", driveCelsius);
}

std::string Thresholds::lowSpareHeading() const
{
    return fmt::format("Spare blocks under {:g}%", sparePercent);
}

std::vector<std::string> Thresholds::headings() const
{
    std::vector<std::string> all;
    std::ranges::transform(latencies, std::back_inserter(all), &Latency::heading);
    if (driveCelsius > 0) {
        all.push_back(hotDriveHeading());
    }
    if (sparePercent > 0) {
        all.push_back(lowSpareHeading());
    }
    if (gdsFallback) {
        all.emplace_back(gdsFallbackHeading);
    }
    return all;
}

Thresholds thresholdsIn(const Terms& terms)
{
    const Term alerts = termIn(terms, "alerts");
    Thresholds thresholds{.driveCelsius = alerts.number("drive_temperature").value_or(0),
                          .sparePercent = alerts.number("spare").value_or(0),
                          .gdsFallback = alerts.text("gds_fallback") == "on"};
    for (const std::string operation : {"read", "write"}) {
        if (const double most = alerts.number(operation + "_p99").value_or(0); most > 0) {
            thresholds.latencies.push_back({operation, Duration(std::llround(most))});
        }
    }
    return thresholds;
}

} // namespace fg
