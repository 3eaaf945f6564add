#pragma once

#include "core/exchange/trace/step_list.h"
#include "core/settings/trace.h"

#include <filesystem>
#include <stop_token>

namespace fg {

/// Of a trace's steps, packed. A request at a random place takes about six bytes, and one in sequence two.
inline constexpr Bytes largestPackedTrace{200 * mib};
inline constexpr std::size_t mostTracedFiles = 1'000'000;
inline constexpr std::size_t mostTracedRanks = 65'536;
inline constexpr std::size_t mostStrandsOfARank = 64;

/// The reads and writes of a job. Its files are only numbers, so no name in it can ever be opened.
struct IoTrace {
    /// "Darshan DXT", "fio iolog, version 3".
    std::string format;
    TraceFacts facts;
    /// Those that read or wrote, in the order of their numbers. Each has a strand for every request that it had in
    /// flight at once, and each strand reads or writes.
    std::vector<std::vector<StepList>> ranks;
    /// Sentences: what was left out, and reasons for doubt.
    std::vector<std::string> notes;
};

/// By its first lines. It throws nothing, and also takes Darshan's other forms, so that reading can say what to do.
bool isIoTrace(const std::filesystem::path& file);

/// Darshan DXT text or a fio iolog, plain or gzip. `progress` gets the share that has been read. Throws BadInput, which
/// names the file and the line, and Cancelled.
IoTrace readIoTrace(const std::filesystem::path& file, std::stop_token stop = {},
                    std::function<void(double)> progress = {});

} // namespace fg
