#pragma once

#include "core/conduct/recorder.h"

namespace fg {

/// Records the intervals of a run that outlasts its duration, for a final flush or a checkpoint. A node that is done
/// is recorded as idle until the slowest is, so that every tick pools and the totals run through to the end.
class Overtime {
public:
    /// Overtime begins at the timeline's duration, which may still change.
    Overtime(Recorder& recorder, std::size_t nodes, const Timeline& timeline);

    void add(std::size_t place, Interval interval);
    /// The node's last interval ended with its work, and not by a stop.
    void done(std::size_t place);
    /// Stores the facts of a node that is done, when its overtime was a flush.
    void recordFlush(std::size_t place);
    /// Pads the nodes that are done with the whole ticks that another has reported.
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
        bool done = false;
    };

    void pad(std::size_t place, RunTime until);

    Recorder& recorder_;
    const Timeline& timeline_;
    std::vector<Node> nodes_;
    RunTime furthest_{};
};

} // namespace fg
