#include "core/analysis/caveats/hardware.h"

#include "core/analysis/gds.h"
#include "core/analysis/path_traffic.h"
#include "core/analysis/stall_words.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/gpus.h"
#include "core/record/telemetry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg::caveat {
namespace {

/// In percent of the measured time.
constexpr double leastThrottled = 1;

Message hotOne(const NodeGists& seen, const Gist& gist, std::string_view temperature, std::string_view what)
{
    const Gist* heat = seen.find(temperature, gist.signal.subject);
    return fmt::format("{} on {} {}{}, so the figures depend on its cooling. Check the airflow, let it cool, exclude "
                       "this run, and run the plan again.",
                       gist.signal.subject, seen.node.host, what,
                       heat != nullptr ? fmt::format(", at up to {:.0f} °C", heat->most) : "");
}

Message throttledAmong(const NodeGists& seen, std::string_view throttled, std::string_view temperature)
{
    for (const Gist& gist : seen.named(throttled)) {
        if (gist.mean >= leastThrottled && !isIdleDrive(seen, gist.signal.subject)) {
            return hotOne(seen, gist, temperature, fmt::format("was throttled for {:.0f}% of the time", gist.mean));
        }
    }
    return std::nullopt;
}

/// The second bit of NVMe's critical warning. A drive counts its time above that temperature only in whole minutes.
bool warnsOfHeat(double warning)
{
    return std::fmod(std::floor(warning), 4) >= 2;
}

Message warningAmong(const NodeGists& seen)
{
    for (const Gist& gist : seen.named(sig::driveCriticalWarning)) {
        if (std::ranges::any_of(std::array{gist.first, gist.most, gist.last}, warnsOfHeat) &&
            !isIdleDrive(seen, gist.signal.subject)) {
            return hotOne(seen, gist, sig::driveTemperature, "warned of its temperature");
        }
    }
    return std::nullopt;
}

} // namespace

Message thermalThrottle(const Result& result)
{
    if (!result.seen || usesNullEngine(result.run)) {
        return std::nullopt;
    }
    // Emulated GPUs do not get hot, whatever the real ones beside them do.
    const bool usesGpus = result.run.lead().kind == "command" || onRealGpus(result.run);
    for (const NodeGists& seen : result.seen->nodes) {
        for (const Message& message :
             {throttledAmong(seen, sig::driveThrottledPercent, sig::driveTemperature), warningAmong(seen),
              usesGpus && !seen.node.isServer ? throttledAmong(seen, sig::gpuThrottledPercent, sig::gpuTemperature)
                                              : std::nullopt}) {
            if (message) {
                return message;
            }
        }
    }
    return std::nullopt;
}

Message gdsFallback(const Result& result)
{
    const GdsFinding finding = gdsOf(result);
    if (finding.path != GdsPath::Fallback) {
        return std::nullopt;
    }
    return fmt::format("{} So the direct path fell back to host memory. {}", finding.evidence, finding.remedy);
}

Message gdsUnproven(const Result& result)
{
    const GdsFinding finding = result.run.lead().setting("engine") == "cufile" ? gdsOf(result) : GdsFinding{};
    if (finding.path != GdsPath::Unproven) {
        return std::nullopt;
    }
    return fmt::format("{} So the direct path is unproven. {}", finding.evidence, finding.remedy);
}

} // namespace fg::caveat
