#pragma once

#include "core/exchange/foreign.h"
#include "core/exchange/source_file.h"
#include "core/record/document.h"
#include "core/record/measured_stall.h"

#include <functional>
#include <span>
#include <stop_token>

namespace fg {

/// Of one import, folders included.
inline constexpr std::size_t mostSourceFiles = 20'000;
inline constexpr Bytes largestImport{512 * mib};
inline constexpr int deepestFolder = 16;
inline constexpr std::size_t mostImportedRuns = 1000;

/// Other tools' results, read but not yet stored.
struct ImportPreview {
    /// The files of one tool, and what they hold.
    struct Batch {
        std::vector<SourceFile> files;
        ForeignResults results;
    };
    /// One of PyTorch's profiler.
    struct Trace {
        RankTrace figures;
        /// The file, or nothing if it is too large to keep.
        std::string bytes;
    };
    std::vector<Batch> batches;
    std::vector<Trace> traces;
    /// Sentences: what was left out, and why.
    std::vector<std::string> notes;
};

struct ImportRequest {
    /// It is added if the evaluation lacks it.
    std::string candidate;
    /// What to call the runs, where their own names will not do. Empty keeps those.
    std::string workload;
    /// The watched job that traces belong to, where the clocks are not to decide.
    std::optional<RunId> run;
};

struct ImportOutcome {
    std::vector<RunId> added;
    std::size_t alreadyThere = 0;
    std::size_t claimsAdded = 0;
    std::size_t claimsAlreadyThere = 0;
    /// Sentences: the preview's notes, and what the runs match or how they differ from the evaluation's.
    std::vector<std::string> notes;
};

/// Reads files, and all results below folders, and stores nothing. Throws BadInput or Cancelled. `progress` is told a
/// share from 0 to 1.
ImportPreview previewImport(std::span<const std::filesystem::path> sources, const std::stop_token& stop = {},
                            const std::function<void(double)>& progress = {});
/// A table of its runs, one of its claims, its doubts and its notes.
doc::Blocks blocksOf(const ImportPreview& preview);

/// Stores all or nothing, and makes the evaluation if there is none. Throws BadInput, Error or Cancelled.
ImportOutcome importInto(const std::filesystem::path& evaluation, const ImportPreview& preview,
                         const ImportRequest& request, const std::stop_token& stop = {},
                         const std::function<void(double)>& progress = {});
/// A sentence or two, without the notes.
std::string describe(const ImportOutcome& outcome);

} // namespace fg
