#pragma once

#include "core/conduct/recorder.h"
#include "core/record/steady.h"

namespace fg {

/// The rounds of a run with `until_steady`. It records their intervals and judges each round when all nodes have
/// reported it. What a node sends of the next round waits, since that may turn out to be measured time.
class Rounds {
public:
    struct Early {
        std::size_t place = 0;
        Interval interval;
    };

    Rounds(Recorder& recorder, std::size_t nodes, const Timeline& timeline, Duration round);

    void add(std::size_t place, Interval interval);
    /// Whether the run is steady, or has given up.
    [[nodiscard]] bool over() const { return over_; }
    /// The round in progress, from 1, or the last.
    [[nodiscard]] std::int64_t number() const { return std::ssize(settling_.rounds) + (over_ ? 0 : 1); }
    /// Of that round.
    [[nodiscard]] RunTime end() const { return number() * settling_.round; }
    /// What has come from beyond it, in order.
    std::vector<Early> takeEarly();

private:
    void closeRound();

    Recorder& recorder_;
    std::size_t nodes_;
    Timeline timeline_;
    Settling settling_;
    std::vector<Early> early_;
    double bytes_ = 0;
    /// The nodes that have reported all of this round.
    std::size_t through_ = 0;
    bool over_ = false;
};

} // namespace fg
