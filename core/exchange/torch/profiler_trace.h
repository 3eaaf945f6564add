#pragma once

#include "core/record/measured_stall.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace fg {

/// By the start of its content. It throws nothing, and also takes a trace that is cut off, so that reading can say so.
bool isProfilerTrace(const std::filesystem::path& path);

/// Streams a trace of PyTorch's profiler, plain or gzip. It leaves `sha256` empty. `progress` is told the share that
/// has been read. Throws BadInput or Cancelled.
RankTrace readProfilerTrace(const std::filesystem::path& path, const std::stop_token& stop = {},
                            const std::function<void(double)>& progress = {});

} // namespace fg
