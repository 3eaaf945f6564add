#pragma once

#include <array>
#include <string_view>

namespace fg {

/// The settings that ask for more of the same work as they rise. Of several lists, a curve follows the first of these.
inline constexpr auto loadKeys =
    std::to_array<std::string_view>({"rate", "queue_depth", "concurrency", "workers", "gpus", "readers"});

} // namespace fg
