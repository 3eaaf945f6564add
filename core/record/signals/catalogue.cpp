#include "core/record/signals/catalogue.h"

#include "core/record/signals/endpoints.h"

#include <algorithm>
#include <vector>

namespace fg {

std::span<const ProbeKind> probeKinds()
{
    static const std::vector<ProbeKind> kinds = [] {
        std::vector<ProbeKind> all;
        for (const auto group :
             {systemProbeKinds, gpuProbeKinds, fileSystemProbeKinds, driveProbeKinds, endpointProbeKinds}) {
            std::ranges::copy(group(), std::back_inserter(all));
        }
        return all;
    }();
    return kinds;
}

const ProbeKind* probeOfSignal(std::string_view name)
{
    const std::string_view known = name.starts_with(sig::endpointPrefix) ? sig::endpointQueue : name;
    const std::span<const ProbeKind> kinds = probeKinds();
    const auto found = std::ranges::find_if(kinds, [&](const ProbeKind& probe) {
        return std::ranges::find(probe.signalKinds, known, &SignalKind::name) != probe.signalKinds.end();
    });
    return found == kinds.end() ? nullptr : &*found;
}

SignalKind signalKindOf(std::string_view name)
{
    if (const std::string_view prefix = sig::endpointPrefix; name.starts_with(prefix)) {
        return {.name = name, .label = name.substr(prefix.size())};
    }
    const ProbeKind* probe = probeOfSignal(name);
    return probe != nullptr ? *std::ranges::find(probe->signalKinds, name, &SignalKind::name)
                            : SignalKind{.name = name, .label = name};
}

} // namespace fg
