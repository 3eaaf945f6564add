#pragma once

#include "core/record/interval.h"
#include "workloads/workload.h"

#include <atomic>

namespace fg {

/// When a tick's completions came, closely enough to find the longest gap between two even when several workers share
/// the node: the first and the last in each of 256 cells. Only gaps that lie within one cell go unseen.
class CompletionTimes {
public:
    void reset(RunTime start, Duration interval);
    void add(RunTime time)
    {
        Cell& cell = cells_[static_cast<std::uint64_t>((time - start_).count()) >> shift_];
        cell.first = std::min(cell.first, time);
        cell.last = time;
    }
    void merge(const CompletionTimes& other);
    void describe(Flow& flow) const;

private:
    struct Cell {
        RunTime first = never;
        RunTime last = RunTime::min();
    };

    RunTime start_{};
    unsigned shift_ = 0;
    std::array<Cell, 256> cells_;
};

/// A histogram's counts, laid out flat so that recording never allocates. Only the pages in use take memory.
class Buckets : Immovable {
public:
    ~Buckets();

    void allocate();
    void record(Duration value)
    {
        const auto nanoseconds = static_cast<std::uint64_t>(value.count());
        ++counts_[Histogram::bucketOf(nanoseconds)];
        sum_ += nanoseconds;
        max_ = std::max(max_, value);
    }
    /// Leaves it empty.
    Histogram take();

private:
    std::uint64_t* counts_ = nullptr;
    std::uint64_t sum_ = 0;
    Duration max_{};
};

/// What one worker writes down during one tick.
struct alignas(64) Sheet {
    static constexpr std::int64_t unused = INT64_MIN;

    struct Row {
        std::uint64_t bytes = 0;
        std::uint64_t errors = 0;
        Buckets latency;
        Buckets service;
        Buckets lateness;
    };

    explicit Sheet(const Needs& needs);
    Row& row(OpKind kind) { return rows[static_cast<std::size_t>(kind)]; }

    /// Set by the worker when it takes the sheet, and set back by the reporter when it has emptied it.
    std::atomic<std::int64_t> tick = unused;
    std::atomic<Sheet*> next = nullptr;
    std::array<Row, opNames.size()> rows;
    CompletionTimes completions;
    Duration flight{};
    // As of the worker's last turn in the tick.
    Backlog backlog;
    std::optional<GpuClock> gpus;
};

} // namespace fg
