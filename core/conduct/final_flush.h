#pragma once

#include "core/conduct/recorder.h"

namespace fg {

/// Records the intervals of a run with `fsync_at_end`, whose nodes end at different times. A node whose flush is over
/// is recorded as idle until the slowest ends, so that every tick pools and the totals run through that flush.
class FinalFlush {
public:
    /// The flush begins at the timeline's duration, which may still change.
    FinalFlush(Recorder& recorder, std::size_t nodes, const Timeline& timeline);

    void add(std::size_t place, Interval interval);
    /// The node's last interval ended with its flush, and not by a stop.
    void flushed(std::size_t place);
    /// Pads the nodes that have flushed with the whole ticks that another has reported.
    void catchUp();
    /// After the last interval of all.
    void finish();

private:
    struct Node {
        /// Its last interval, while it is not known how long that tick will be.
        std::optional<Interval> last;
        std::int64_t nextTick = 0;
        RunTime reached{};
        Duration longestGap{};
        bool flushed = false;
    };

    void pad(std::size_t place, RunTime until);

    Recorder& recorder_;
    const Timeline& timeline_;
    std::vector<Node> nodes_;
    RunTime furthest_{};
};

} // namespace fg
