#pragma once

#include <array>
#include <string_view>

namespace fg {

/// What a plan's `without` may name. A test holds the catalogue of probes to this list.
inline constexpr auto probeNames = std::to_array<std::string_view>(
    {"cpu", "network", "rdma", "nfs", "lustre", "disks", "nvme", "fabrics", "gds", "gpus", "dcgm", "endpoints"});

} // namespace fg
