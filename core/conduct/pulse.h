#pragma once

#include "core/conduct/conduct.h"

namespace fg {

/// What the nodes' latest intervals say, in a few words for the progress line.
class Pulse {
public:
    explicit Pulse(const Run& run);

    /// `end` is the interval's, on the axis of its completion times.
    void add(std::size_t place, const Interval& interval, RunTime end);
    /// The node has finished, so it neither works nor waits.
    void forget(std::size_t place);

    [[nodiscard]] Motion motion() const;
    /// "Measuring (48.0 MiB/s, 12.3k IOPS)". News of a freeze comes first, where a narrow terminal cannot cut it off.
    [[nodiscard]] std::string describe(const std::string& phase) const;

private:
    struct Beat {
        bool known = false;
        double operationsPerSecond = 0;
        double bytesPerSecond = 0;
        std::uint64_t waiting = 0;
        /// For how long nothing has completed while something waited.
        Duration quiet{};
        std::optional<RunTime> lastCompletion;

        [[nodiscard]] bool isFrozen() const { return waiting > 0 && quiet >= 1s; }
    };

    [[nodiscard]] std::string freezeText() const;

    const Run& run_;
    bool simulated_;
    std::vector<Beat> beats_;
};

} // namespace fg
