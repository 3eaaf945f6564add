#include "core/conduct/metrics_signals.h"

#include "core/measure/text.h"
#include "core/record/signals/catalogue.h"
#include "core/record/signals/endpoints.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

constexpr MetricFamily endpointValue{"endpoint_value", "A metric of an endpoint that the plan names, in its own unit."};

struct BaseUnit {
    /// The ending that a signal's name may have, and the one that takes its place.
    std::string_view own;
    std::string_view ending;
    double divisor = 1;
};

constexpr auto baseUnits = std::to_array<BaseUnit>({{"_ns", "_seconds", 1e9},
                                                    {"_bytes", "_bytes_per_second"},
                                                    {"", "_per_second"},
                                                    {"_percent", "_ratio", 100},
                                                    {"", ""},
                                                    {"_bytes", "_bytes"},
                                                    {"", "_celsius"},
                                                    {"", "_watts"}});
static_assert(baseUnits.size() == static_cast<std::size_t>(Unit::Watts) + 1);

} // namespace

SignalMetrics::SignalMetrics()
{
    for (const ProbeKind& probe : probeKinds()) {
        for (const SignalKind& kind : probe.signalKinds) {
            const BaseUnit& unit = baseUnits.at(static_cast<std::size_t>(kind.unit));
            std::string stem = replaceAll(kind.name, ".", "_");
            stem.resize(stem.size() - (stem.ends_with(unit.own) ? unit.own.size() : 0));
            known_[kind.name] = {fmt::format("signal_{}{}", stem, unit.ending),
                                 fmt::format("{}: {}. The signal {}.", probe.title, kind.label, kind.name),
                                 unit.divisor};
        }
    }
}

void SignalMetrics::add(MetricsPage& page, const std::string& labels, const Signal& signal, double value) const
{
    const std::string all = labels + metricLabel("subject", signal.subject);
    if (const std::string_view prefix = sig::endpointPrefix; signal.name.starts_with(prefix)) {
        page.add(endpointValue, all + metricLabel("metric", signal.name.substr(prefix.size())), value);
    } else if (const auto named = known_.find(signal.name); named != known_.end()) {
        page.add({named->second.name, named->second.help}, all, value / named->second.divisor);
    }
}

} // namespace fg
