#include "core/record/signals/endpoints.h"

#include "core/record/signals/catalogue.h"

#include <array>

namespace fg {
namespace {

constexpr std::array endpointSignals{
    SignalKind{sig::endpointQueue, "Queue depth", Unit::Number, "the metric that the plan names as queue"},
    SignalKind{sig::endpointQueueLimit, "Queue limit", Unit::Number, "the plan's queue_limit"},
};

constexpr std::array probes{
    ProbeKind{"endpoints", "Endpoints",
              "An [[endpoint]] in the plan, whose metrics are signals too. curl for https, and getent for a name.",
              "On a real Prometheus's own page. Untried on a vendor's appliance.", endpointSignals},
};

} // namespace

std::span<const ProbeKind> endpointProbeKinds()
{
    return probes;
}

} // namespace fg
