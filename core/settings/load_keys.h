#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace fg {

/// The settings that ask for more of the same work as they rise. Of several lists, a curve follows the first of these.
inline constexpr auto loadKeys =
    std::to_array<std::string_view>({"rate", "queue_depth", "concurrency", "workers", "gpus", "readers"});

/// Whether a list of `key` is shown as a curve of latency against throughput. Training and checkpoints are judged by
/// neither, so each of their values stands alone, as does each of a list that changes what a query or an operation is.
constexpr bool makesCurve(std::string_view kind, std::string_view key)
{
    return kind == "block" ||
           (kind != "training" && kind != "checkpoint" && std::ranges::find(loadKeys, key) != loadKeys.end());
}

} // namespace fg
