#include "core/query/alerts.h"

#include "core/analysis/gds.h"
#include "core/query/live_alerts.h"
#include "core/query/signal_alerts.h"
#include "core/record/imported.h"

#include <algorithm>

namespace fg {

std::optional<Alert> fallbackAlertOf(const Result& result, const Thresholds& thresholds)
{
    GdsFinding gds = gdsOf(result);
    if (!thresholds.gdsFallback || gds.path != GdsPath::Fallback) {
        return std::nullopt;
    }
    return Alert{.kind = Alert::Kind::Fault,
                 .code = "gds_fallback",
                 .heading = std::string(gdsFallbackHeading),
                 .detail = std::move(gds.evidence)};
}

std::vector<Alert> alertsOf(const StoreReader& store, const Result& result, const Thresholds& thresholds)
{
    if (isImported(result.run)) {
        return {};
    }
    AlertWatch ticks(result.run);
    while (!ticks.advance(store, result.run, thresholds)) {
    }
    SignalWatch telemetry;
    telemetry.advance(store, result.run, thresholds);
    std::vector<Alert> alerts = ticks.alerts();
    std::ranges::move(telemetry.alerts(), std::back_inserter(alerts));
    if (std::optional<Alert> fallback = fallbackAlertOf(result, thresholds)) {
        alerts.push_back(std::move(*fallback));
    }
    std::ranges::stable_sort(alerts, {}, &Alert::at);
    return alerts;
}

} // namespace fg
