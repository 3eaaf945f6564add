#pragma once

#include "core/conduct/watcher.h"
#include "core/store/writer.h"

namespace fg {

inline constexpr Duration longestWatch = 168h;

/// The time in which a user's job is watched, from the choice of its first instant to the last beat.
class JobVigil : Immovable {
public:
    JobVigil(Cluster& cluster, std::size_t candidate, const NodeSet& own, StoreWriter& store, const Conduct& conduct);

    /// Opens the probes, reads the clocks, and gives the run its start: the next whole second that all can meet.
    /// Throws Error or Cancelled.
    void getReady(Run& run);
    /// For the run that has begun in the store. Returns why it ended too early, or nothing.
    std::string keep(const Run& run, std::optional<Duration> length);

private:
    struct Rates {
        double read = 0;
        double written = 0;
    };

    void take(const Cluster::Event& event);
    void show(RunTime now, std::optional<Duration> length);
    void tellOfMissingCounters();
    /// Empty while any of the job's nodes is with us.
    [[nodiscard]] std::string lossOfAll() const;

    Cluster& cluster_;
    const NodeSet& own_;
    StoreWriter& store_;
    const Conduct& conduct_;
    Watcher watcher_;
    std::vector<ClockOffset> clocks_;
    /// On our clock.
    Duration zero_{};
    /// For each of the job's nodes: its latest beat's, if its path has counters.
    std::vector<std::optional<Rates>> rates_;
    bool toldOfCounters_ = false;
};

} // namespace fg
