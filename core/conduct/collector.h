#pragma once

#include "core/conduct/clocks.h"
#include "core/conduct/reporting.h"
#include "core/store/writer.h"

namespace fg {

/// Starts the prepared nodes together and stores their intervals until each has finished. When the user stops or one
/// node fails, it ends all at one instant, so that the last tick can still be pooled.
class Collector {
public:
    Collector(Cluster& cluster, const NodeSet& nodes, StoreWriter& store, const Timeline& timeline);

    /// The outcome has no label.
    RunOutcome collect(RunId run, std::span<const ClockOffset> clocks, Tracker& tracker);

private:
    struct NodeState {
        std::int64_t nextTick = 0;
        /// How far its intervals reach.
        RunTime reached{};
        bool finished = false;
        bool hadErrors = false;
        std::string failure;
    };

    void start(std::span<const ClockOffset> clocks);
    void take(const Cluster::Event& event);
    void takeInterval(std::size_t place, const Interval& interval);
    void review(Duration heardUntil);
    void stopAll();
    [[nodiscard]] RunOutcome outcome() const;

    Cluster& cluster_;
    const NodeSet& nodes_;
    StoreWriter& store_;
    Timeline timeline_;
    std::uint64_t id_;
    std::vector<NodeState> states_;
    std::size_t unfinished_;
    /// Our clock at run time zero.
    Duration zero_{};
    /// How far ahead an order must lie to reach every node in time.
    Duration notice_{};
    std::optional<RunTime> stopAt_;
};

} // namespace fg
