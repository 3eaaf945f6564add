#pragma once

// The requests that carried the bytes of path.h, with the same subjects.
namespace fg::sig {

inline constexpr const char* pathReads = "path.reads";
inline constexpr const char* pathWrites = "path.writes";
/// Means, in nanoseconds.
inline constexpr const char* pathReadLatency = "path.read_latency";
inline constexpr const char* pathWriteLatency = "path.write_latency";

} // namespace fg::sig
