#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fg::lab {

inline constexpr Duration untilReprogrammed = std::chrono::hours(24 * 365);

/// How the simulated appliance treats some paths. `feedgauge-appliance --help` describes each field.
struct Behaviour {
    std::string only;
    Duration readLatency{};
    Duration writeLatency{};
    Duration readLatencyUnderWrites{};
    Duration syncLatency{};
    Duration openLatency{};
    double tailShare = 0;
    Duration tailLatency{};
    /// Per second.
    std::optional<Bytes> bandwidth;
    Duration freeze{};
    bool failReads = false;
    bool failWrites = false;
    bool corruptReads = false;
    bool zeroReads = false;
    bool misplaceReads = false;
    bool dropWrites = false;
    std::optional<Bytes> longestTransfer;
    bool refuseDirect = false;
    bool readOnly = false;
    std::optional<Bytes> freeSpace;
    std::optional<Bytes> reportedSpace;
    bool log = false;
};

/// One line, such as "read-latency=2ms + only=node4 read-latency=50ms". The parser throws BadInput.
std::string spell(std::span<const Behaviour> behaviours);
std::vector<Behaviour> parseBehaviours(std::string_view line);

/// A line of help for each setting.
std::string describeBehaviour();

} // namespace fg::lab
