#pragma once

#include "core/conduct/metrics_signals.h"

#include <filesystem>

namespace fg {

class StoreReader;

/// Of all nodes together. Each has an equal share.
inline constexpr std::size_t mostSeriesOfNodes = 100'000;

/// Makes the page of `/metrics` from an evaluation that is being written. It has the run that goes on and, so that a
/// scrape sees their last figures, the counters of those that have just ended.
class MetricsReader {
public:
    /// The runs that have ended by now are never shown. Both throw Error when the file cannot be read.
    explicit MetricsReader(std::filesystem::path evaluation);
    std::string page(Duration clock);

private:
    struct FollowedStream {
        Run run;
        Interval totals;
        std::int64_t totalled = 0;
        std::optional<std::int64_t> lastTick;
        Duration lastTickSeen{};
    };
    struct Followed {
        std::vector<FollowedStream> streams;
        RunState state = RunState::Running;
        Duration endSeen{};
        /// By watched node, once it has a beat: whether its probes read made-up files.
        std::map<std::size_t, bool> madeUp;
    };
    class Shares;

    void review(const StoreReader& store, Duration clock);
    static void addTotals(MetricsPage& page, const StoreReader& store, FollowedStream& stream, RunState state);
    static void addRecent(MetricsPage& page, const StoreReader& store, FollowedStream& stream, Duration clock,
                          Shares& shares);
    void addSignals(MetricsPage& page, const StoreReader& store, Followed& followed, Shares& shares) const;

    std::filesystem::path file_;
    RunId newest_ = 0;
    std::map<RunId, Followed> followed_;
    SignalMetrics signalMetrics_;
};

} // namespace fg
