#pragma once

#include "core/settings/footprints.h"

namespace fg {

/// The most that a workload holds at once on a node's local disk. `source` is the user's dataset, if it has one.
inline Amount localAmount(const WorkloadSettings& settings, std::uint64_t nodes, Amount source)
{
    const Footprint footprint = settings.footprint(nodes);
    Amount amount{footprint.localBytes, footprint.localFolders};
    if (settings.isOn("staging")) {
        amount += source;
        amount.files += settings.dataset().files * (footprint.sharing == Sharing::None ? 1 : nodes);
    }
    return amount;
}

} // namespace fg
