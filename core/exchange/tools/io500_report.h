#pragma once

#include "core/exchange/source_file.h"

#include <optional>
#include <vector>

namespace fg::tools {

struct Io500Phase {
    /// With hyphens: "ior-easy-write".
    std::string name;
    /// GiB/s for IOR's phases, and thousands of operations per second for the others.
    double score = 0;
    std::optional<double> seconds;
    bool isValid = true;
    // Only result.txt gives these.
    std::string whyInvalid;
    std::string start;
    std::vector<std::string> command;
};

/// One pass through all phases.
struct Io500Report {
    std::string version;
    std::vector<Io500Phase> phases;
    double bandwidth = 0;
    double metadata = 0;
    double score = 0;
    bool isValid = true;
    /// Old versions print GiB/s so.
    bool saysGigabytes = false;
    std::optional<double> processes;
    std::vector<std::size_t> sources;
};

bool looksLikeIo500(const SourceFile& file);
/// Of result_summary.txt, result.txt or a terminal. At least one. Throws BadInput.
std::vector<Io500Report> readIo500Reports(const SourceFile& file);

} // namespace fg::tools
