#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

namespace fg {

/// The [[workload]] that replays a trace.
struct TraceTable {
    /// From the file's.
    std::string name;
    /// Without the heading: comments, and keys with their values.
    std::vector<std::string> lines;
    /// Sentences: what the trace holds, and what is left out or changed.
    std::string summary;

    /// With the heading.
    [[nodiscard]] std::string text() const;
};

/// The table names the file from `planFolder` if it lies below that, and else by its whole path, as it does for an
/// empty folder. Throws BadInput and Cancelled.
TraceTable traceTableFor(const std::filesystem::path& file, const std::filesystem::path& planFolder,
                         std::stop_token stop = {}, std::function<void(double)> progress = {});

} // namespace fg
