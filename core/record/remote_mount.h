#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace fg {

/// Stands for the type of any such mount where the type itself must not be shown.
inline constexpr std::string_view remoteMount = "a network file system";

/// Whether a mount of this type asks a server, or a FUSE daemon. A bucket counts as one.
inline bool isRemoteMount(std::string_view type)
{
    constexpr auto prefixes =
        std::to_array<std::string_view>({"nfs", "cifs", "smb", "lustre", "gpfs", "beegfs", "ceph", "wekafs", "panfs",
                                         "9p", "virtiofs", "fuse", "s3", remoteMount});
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return type.starts_with(prefix); });
}

} // namespace fg
