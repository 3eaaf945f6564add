#pragma once

// The signals of a candidate's path, from whichever probe has counters for it.
namespace fg::sig {

/// What left or reached the storage behind the path, below this node's caches, counted once. The subject is the
/// mount point or the device, so that nodes and probes that see the same counters name them alike.
inline constexpr const char* pathReadBytes = "path.read_bytes";
inline constexpr const char* pathWriteBytes = "path.write_bytes";

} // namespace fg::sig
