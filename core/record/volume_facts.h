#pragma once

#include <string>

namespace fg {

/// A node's mount of a volume, with a file system that takes itself for the only user.
struct VolumeMount {
    /// Equal wherever the same blocks are mounted: "naa.6001405f00d/part1".
    std::string volume;
    /// Equal for the mounts that one kernel keeps in step.
    std::string instance;
    std::string type;
    std::string source;
    std::string point;
};

/// What a check without a path finds. No run stores them.
namespace fact {

/// With a number after it. The value has the fields of a VolumeMount, a line each.
inline constexpr std::string_view volumePrefix = "volume.";
/// Stands before the name of a volume that a copy of it would keep.
inline constexpr std::string_view mayBeCopy = "~";

} // namespace fact
} // namespace fg
