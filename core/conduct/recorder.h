#pragma once

#include "core/store/writer.h"

namespace fg {

/// Stores a stream's intervals. Agents count ticks from the end of the plan's warm-up and the store from the start of
/// the measured time, which differ by the rounds of settling. All arguments here are on the agents' axis.
class Recorder {
public:
    /// Until it is known better, the measured time is taken to begin at `origin`, a tick's start. `nodes`
    /// are the stream's among the run's, where it lacks some.
    Recorder(StoreWriter& store, const Timeline& timeline, RunTime origin, std::uint32_t stream = 0,
             std::vector<std::size_t> nodes = {});

    void add(std::size_t place, Interval interval);
    /// Renumbers what is stored. Every node must have reported the same ticks, all before both origins.
    void moveOrigin(RunTime origin);
    [[nodiscard]] RunTime origin() const { return origin_; }
    void addFacts(std::size_t place, const Facts& facts);
    void flush() { store_.flush(); }

private:
    [[nodiscard]] std::size_t nodeAt(std::size_t place) const { return nodes_.empty() ? place : nodes_[place]; }

    StoreWriter& store_;
    Timeline timeline_;
    RunTime origin_;
    /// The stored duration, which grows to cover a final flush.
    Duration covered_;
    std::uint32_t stream_;
    std::vector<std::size_t> nodes_;
};

} // namespace fg
