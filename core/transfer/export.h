#pragma once

#include "core/record/run.h"

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>

namespace fg {

/// Which runs to write, and in how much detail. What is not given leaves none out.
struct ExportOptions {
    std::optional<std::string> candidate;
    std::optional<std::string> workload;
    std::optional<std::string> scale;
    std::optional<RunId> run;
    /// Each tick too, and each node too.
    bool ticks = false;
    bool nodes = false;
    /// A directory for a job to use in place of the candidate's path.
    std::optional<std::string> path;
};

/// Which of those a format has a use for.
struct HeededOptions {
    bool candidate = false;
    /// And the scale.
    bool workload = false;
    bool run = false;
    bool ticks = false;
    bool nodes = false;
    bool path = false;
};

struct ExportTask {
    std::filesystem::path evaluation;
    std::filesystem::path output;
    ExportOptions options;
    std::stop_token stop;
    /// It is told a share from 0 to 1.
    std::function<void(double)> progress = [](double /*share*/) {};
};

struct ExportFormat {
    /// For `--format`.
    std::string_view name;
    std::string_view title;
    std::string_view help;
    /// What a suggested name ends in.
    std::string_view ending;
    HeededOptions heeds;
    /// What it takes when no candidate is named.
    std::string_view withoutCandidate = "All";
    /// Makes the output whole or not at all, and never in the place of another file. Returns sentences for the user:
    /// what it holds, and what was left out. Throws BadInput, Error or Cancelled.
    std::vector<std::string> (*write)(const ExportTask&) = nullptr;
};

std::span<const ExportFormat> exportFormats();
/// A line for each.
std::string describeExportFormats();
/// In any letter case. Throws BadInput.
const ExportFormat& exportFormatNamed(std::string_view name);

/// Returns "Wrote FILE (SIZE).", and then the format's own sentences. Throws BadInput for an option that the format
/// does not heed.
std::vector<std::string> exportAs(const ExportFormat& format, const ExportTask& task);

/// Those of `runs` that the options ask for, with mixes split. Throws BadInput, which names what there is, if that
/// leaves none.
std::vector<Run> chosenRuns(std::vector<Run> runs, const ExportOptions& options);

} // namespace fg
