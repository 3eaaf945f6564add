#pragma once

#include "core/record/run.h"

namespace fg {

/// Tells one node's file systems apart. A disk can be mounted in several places, but other sources, such as "tmpfs" and
/// "/dev/fuse", are the same for file systems that have nothing in common. Empty where it is not known.
inline std::string fileSystemOf(const RunNode& node)
{
    const std::string source = node.fact(fact::mountSource);
    return source.starts_with("/dev/") && source != "/dev/fuse" ? source : node.fact(fact::mountPoint);
}

} // namespace fg
