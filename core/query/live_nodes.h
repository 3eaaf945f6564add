#pragma once

#include "core/record/run.h"

#include <deque>

namespace fg {

class AlertWatch;
class StoreReader;

/// A node is frozen once requests have waited this long and nothing has completed.
inline constexpr Duration shortestFreeze = 1s;

/// From the least worrying to the most.
enum class NodeState : std::uint8_t { Ended, Starting, Idle, Working, Straggling, Silent, Frozen, Failing };

/// "working", "frozen".
std::string_view nameOf(NodeState state);

/// One node in its latest two seconds.
struct NodeTile {
    std::string host;
    NodeState state = NodeState::Starting;
    /// "working", "frozen for 4 s", "straggling: p99 is 5.2× the others'".
    std::string words;
    /// "1.90 ms" and "48.0 MiB/s"; "–" when not known.
    std::string p99 = "–";
    std::string rate = "–";

    bool operator==(const NodeTile&) const = default;
};

struct NodesView {
    /// What a tile's two figures are: "read p99 and read throughput".
    std::string figures;
    /// The worst first: "1 frozen (gpu17), 255 working".
    std::string summary;
    /// In the order of the run's nodes.
    std::vector<NodeTile> tiles;
};

/// "gpu01, gpu02, gpu03 and 9 more".
std::string someOf(const std::vector<std::string>& hosts);

/// Keeps each node's latest ticks of one stream.
class NodeWatch {
public:
    explicit NodeWatch(const Run& run) : nodes_(run.nodes.size()) {}

    /// Reads the ticks that are new, though of a long backlog only the end, and tells of freezes and silences.
    void advance(const StoreReader& store, const Run& run, Duration clock, AlertWatch& alerts);

    /// As far as any node has reported.
    [[nodiscard]] RunTime reached(const Run& run) const { return furthest_ - run.lead().timeline.warmup; }
    [[nodiscard]] NodesView view(const Run& run, Duration clock) const;

private:
    /// Its times count from the start of warm-up, as the end of warm-up can move.
    struct Node {
        void add(Interval tick, const Timeline& timeline);

        std::deque<Interval> latest;
        /// How many ticks lie before the next one to read.
        std::int64_t passed = 0;
        Duration reached{};
        std::optional<Duration> lastCompletion;
        /// For how long nothing has completed while something waited.
        Duration stuck{};
        /// By the watcher's clock.
        std::optional<Duration> heardAt;
    };

    /// For how long a report has been awaited, or zero while that is no cause for concern.
    [[nodiscard]] Duration silenceOf(const Node& node, const Run& run, Duration clock) const;
    [[nodiscard]] NodeTile tileOf(const Node& node, const Interval& recent, const Run& run, Duration clock) const;

    std::vector<Node> nodes_;
    Duration furthest_{};
};

} // namespace fg
