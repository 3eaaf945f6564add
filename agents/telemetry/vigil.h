#pragma once

#include "agents/telemetry/probe.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace fg {

/// What the reporter and the probes' threads share during one Watch. Nobody holds its mutex while a probe is called.
/// Probes are read at moments: moment `n` ends beat `n - 1` and begins beat `n`.
struct Vigil : Immovable {
    /// Values, and the beats that they stand for.
    struct Reading {
        std::int64_t first = 0;
        std::int64_t last = 0;
        std::vector<std::pair<Signal, double>> values;
    };
    /// One probe's part.
    struct Seat {
        enum class Stage : std::uint8_t { Opening, Open, Gone };

        Stage stage = Stage::Opening;
        /// It has done with all moments before this.
        std::int64_t next = INT64_MIN;
        /// It has missed a moment and has not been on time since, so that nothing waits for it.
        bool lags = false;
        /// It has done with the last moment.
        bool isThrough = false;
        std::deque<Reading> readings;
        /// The beats for which it had a reading.
        std::int64_t beats = 0;
        /// What its first failed reading threw.
        std::string trouble;
    };

    Vigil(ProbeScene where, std::size_t probes) : scene(std::move(where)), seats(probes) {}

    /// On the agent's clock.
    [[nodiscard]] Duration timeOf(std::int64_t moment) const
    {
        return zero + std::min(timeline->startOf(moment), timeline->duration);
    }
    /// How long after its moment a reading may end. Its middle may be half as late.
    [[nodiscard]] Duration grace() const { return std::min<Duration>(timeline->interval * 3 / 5, 5s); }

    const ProbeScene scene;
    const Duration began = monotonicNow();
    std::mutex mutex;
    std::condition_variable changed;
    /// Its ticks are the beats. None while the probes wait for a run.
    std::optional<Timeline> timeline;
    Duration zero{};
    bool isOver = false;
    std::vector<Seat> seats;
    // Not yet sent.
    NodeProfile news;
    std::vector<StateChange> changes;
};

} // namespace fg
