#pragma once

#include "core/analysis/result.h"
#include "core/query/live_alerts.h"
#include "core/query/live_nodes.h"
#include "core/query/signal_alerts.h"
#include "core/query/views.h"

namespace fg {

struct LiveRequest {
    RunId run = 0;
    /// Of a mix. One that the run lacks means the first.
    std::uint32_t member = 0;
    /// Without figures, which nobody would see, only the alerts are kept up.
    bool figures = true;
    /// Without it, a node that freezes or falls silent alone raises no alert. It costs a read of each node's ticks.
    bool nodes = true;
};

struct LiveView {
    RunId run = 0;
    bool running = false;
    /// "small reads · rack · repeat 2".
    std::string title;
    /// The workloads of a mix, and the place of the one that is shown. Empty for any other run.
    std::vector<std::string> members;
    std::uint32_t member = 0;
    /// As far as any node has reported.
    RunTime now{};
    /// Of all the runs that this reader has followed, with their notes: the newest run first.
    std::vector<Alert> alerts;

    // These are empty unless figures were asked for.

    /// The run's own figures so far.
    Card card;
    /// The run from the start of its warm-up, last, after the other candidates' matched runs of the same repeat.
    Plots plots;
    NodesView nodes;
};

/// Reads a run again and again as it is written. It remembers what it has read, so a read costs what is new, however
/// long the run and however many others the file holds. For one thread at a time; it keeps no file open.
class LiveReader {
public:
    explicit LiveReader(std::filesystem::path evaluation) : file_(std::move(evaluation)) {}

    /// `clock` tells a node that has fallen silent. Throws BadInput or Error.
    LiveView read(const LiveRequest& request, Duration clock = monotonicNow());

private:
    /// One stream of the run.
    struct Member {
        explicit Member(const Run& run) : nodes(run), alerts(run) {}

        NodeWatch nodes;
        AlertWatch alerts;
        /// Of the ticks before `totalled`.
        Result totals;
        std::int64_t totalled = 0;
        /// The other candidates' lines, which do not change.
        std::optional<Plots> rivals;
    };

    /// Gives the run, as one for each of its members.
    std::vector<Run> advance(const StoreReader& store, RunId id, Duration clock);
    void leave(const StoreReader& store, Duration clock);
    [[nodiscard]] std::vector<Alert> alertsOf(const StoreReader& store, std::span<const Run> streams) const;
    void addFigures(LiveView& view, const StoreReader& store, const Run& run);

    std::filesystem::path file_;
    RunId run_ = 0;
    bool watchesNodes_ = true;
    Thresholds thresholds_;
    std::vector<Member> members_;
    SignalWatch telemetry_;
    std::vector<Alert> earlier_;
};

} // namespace fg
