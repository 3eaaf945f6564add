#pragma once

#include "core/measure/quantity.h"

#include <string_view>

namespace fg {

/// Of `cufile.bytes` and of `cufile.nvidia_fs_bytes`, the parts that were written.
inline constexpr std::string_view cufileWrittenCounter = "cufile.written_bytes";
inline constexpr std::string_view cufileNvidiaFsWrittenCounter = "cufile.nvidia_fs_written_bytes";

/// In a node's `engine.detail` when cuFile refused to pin a buffer.
inline constexpr std::string_view unregisteredBuffers = "unregistered buffers";

/// Whether nvidia-fs, which counts whole MiB, counted the bytes that went one way. Each way is asked by itself, since
/// some file systems have a direct path only for reads, and the sum would hide a small share of writes.
constexpr bool nvidiaFsCovers(double counted, double moved)
{
    return counted + mib >= 0.9 * moved;
}

} // namespace fg
