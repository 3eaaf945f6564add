#pragma once

#include "core/conduct/clocks.h"
#include "core/conduct/watch_intake.h"
#include "core/conduct/watch_list.h"
#include "core/store/telemetry.h"

namespace fg {

/// Has a run's nodes and servers watched, and stores what they see. Nothing that it meets fails the run. Its times are
/// on the agents' axis, where zero is the end of the plan's warm-up.
class Watcher : Immovable {
public:
    Watcher(Cluster& cluster, std::size_t candidate, const NodeSet& own);

    /// Has the probes opened while the run is prepared, since some take seconds.
    void getReady();
    /// Has them closed again, for a run that will not start.
    void callOff();
    /// Of the nodes that are not the run's own. Throws Cancelled.
    void measureClocks();

    /// The run has begun in the store. This writes there, so it comes before the instant of the start is chosen.
    void begin(StoreWriter& store, const Run& run, RunTime from, Duration every);
    /// `clocks` are those of the run's own nodes, which hold it already. `zero` is on our clock.
    void start(std::span<const ClockOffset> clocks, Duration zero, RunTime until);
    /// In place of start(), for a run whose agents report it again.
    void join(Duration zero);
    void follow(Duration zero) { zero_ = zero; }

    /// All that are watched.
    [[nodiscard]] const NodeSet& nodes() const { return nodes_; }
    /// What a report said, and of which node, by its place in the store.
    struct Heard {
        std::size_t place = 0;
        /// It differs in every run, so it is not stored with the node's profile.
        std::string wallClockAtZero;
        std::optional<Beat> beat;
    };
    Heard take(const Cluster::Event& event);
    void setOrigin(RunTime origin);
    void endAt(RunTime end);
    /// The run reached so far. Waits briefly for the last beats, and says why a node lacks any.
    void conclude(RunTime end);

private:
    struct Post {
        WatchOrder order;
        ClockOffset clock;
        /// None for a node that was never asked.
        std::optional<WatchIntake> intake;
    };

    /// Empty while the node is with us.
    [[nodiscard]] std::string whyAway(const Post& post) const;
    [[nodiscard]] bool isAwaited(const Post& post) const;
    void markSimulated();
    void noteLack(std::size_t place, const std::string& reason);

    Cluster& cluster_;
    /// In the store's order.
    std::vector<Post> posts_;
    NodeSet nodes_;
    /// For each of `nodes_`, its place among the posts.
    std::vector<std::size_t> places_;
    /// The run's store, until the run is marked as simulated.
    StoreWriter* unmarked_ = nullptr;
    std::optional<TelemetryWriter> store_;
    std::string uuid_;
    Duration zero_{};
    Duration every_{};
    std::optional<RunTime> origin_;
    std::optional<RunTime> end_;
    /// On our clock: when a beat last came that was not yet of the run's end.
    Duration lastProgress_{};
};

} // namespace fg
