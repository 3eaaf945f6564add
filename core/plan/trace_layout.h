#pragma once

#include "core/exchange/trace/trace_file.h"

#include <span>
#include <unordered_map>

namespace fg {

/// The ranks that a node replays. Up to as many nodes as ranks, each has a block of neighbours. Further nodes begin
/// again at the first rank.
std::span<const std::vector<StepList>> ranksOn(const IoTrace& trace, std::size_t node, std::size_t nodes);

/// The trace's facts, with the most that any of so many nodes takes.
TraceFacts factsOn(const IoTrace& trace, std::size_t nodes);

/// Where the files that some ranks use lie on their node. Those that are read are in the dataset, whose files all have
/// one size. The others are new in each run.
class TraceLayout {
public:
    struct File {
        bool isRead = false;
        bool isWritten = false;
        /// In whole pages, without what is left out.
        std::uint64_t size = 0;
        /// Of the dataset's file or the new one that holds it, and where it begins there.
        std::uint64_t number = 0;
        std::uint64_t base = 0;
        /// Whether the stretches that no request touches are left out.
        bool isSqueezed = false;
    };

    explicit TraceLayout(std::span<const std::vector<StepList>> ranks);

    /// Gives the dataset's files this size, and returns how many it takes. `shared` lets small ones lie in one.
    std::uint64_t fitInto(std::uint64_t fileSize, bool shared);

    /// Null for one that these ranks neither read nor write.
    [[nodiscard]] const File* find(std::uint32_t file) const;
    /// Where a request lies in the file that holds it.
    [[nodiscard]] std::uint64_t offsetOf(const ScriptStep& step, const File& file) const;

    /// In the order of their first use.
    [[nodiscard]] std::span<const File> files() const { return files_; }
    /// With its widening.
    [[nodiscard]] std::uint64_t largestRequest() const { return largestRequest_; }

private:
    /// In granules. `begin` is `at` in a file that is squeezed.
    struct Stretch {
        std::uint32_t file = 0;
        std::uint32_t begin = 0;
        std::uint32_t end = 0;
        std::uint32_t at = 0;
    };

    void touch(const ScriptStep& step);
    void joinStretches();
    void squeeze();

    std::vector<File> files_;
    /// From the trace's numbers to places in `files_`.
    std::unordered_map<std::uint32_t, std::uint32_t> places_;
    std::vector<Stretch> stretches_;
    std::size_t joinAt_ = 1U << 16U;
    std::uint64_t largestRequest_ = 0;
};

/// The layout of one node, within the room that factsOn() gave.
TraceLayout layoutOn(const IoTrace& trace, std::size_t node, std::size_t nodes, const TraceFacts& room);

} // namespace fg
