#pragma once

#include "core/exchange/trace/trace_tally.h"

#include <map>

namespace fg {

/// Darshan lists requests by file, with the writes before the reads. This puts each rank's back in the order of time,
/// without ever holding many of them unpacked.
class RankSorter {
public:
    explicit RankSorter(TraceTally& tally) : tally_(tally) {}

    void add(std::uint64_t rank, const ScriptStep& step, std::chrono::microseconds end);
    [[nodiscard]] std::size_t rankCount() const { return batches_.size(); }
    /// From the first start to the last end.
    [[nodiscard]] std::chrono::microseconds span() const { return last_ - first_; }
    /// With times from the first start. Requests that overlapped get strands of their own.
    std::vector<std::vector<StepList>> takeRanks();

    /// Some of a rank's requests, sorted, each packed with the time that it took.
    struct Batch {
        std::string bytes;
        std::size_t count = 0;
    };

private:
    struct Loose {
        std::uint64_t rank = 0;
        ScriptStep step;
        std::chrono::microseconds end{};
    };

    void packLoose();

    TraceTally& tally_;
    std::vector<Loose> loose_;
    /// By rank.
    std::map<std::uint64_t, std::vector<Batch>> batches_;
    std::chrono::microseconds first_ = longestTrace;
    std::chrono::microseconds last_{};
};

} // namespace fg
