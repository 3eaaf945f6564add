#pragma once

#include "agents/load/crew.h"
#include "agents/probes/topology.h"
#include "core/settings/workload_settings.h"

namespace fg {

struct PinChoice {
    Pinning pinning;
    /// Why these CPUs, or why none.
    std::string reason;

    [[nodiscard]] Facts facts() const;
};

/// What `pin` comes to for this many workers on the storage behind `mount`, where the agent may use the `allowed` CPUs.
/// Throws Error for a list with others.
PinChoice choosePinning(const WorkloadSettings& settings, std::size_t workers, const Mount& mount,
                        std::span<const unsigned> allowed, const Topology& topology = {});

} // namespace fg
