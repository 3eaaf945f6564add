#pragma once

#include "core/record/interval.h"
#include "core/terms/term.h"

namespace fg {

/// When a run raises an alert. What is turned off is absent, or zero.
struct Thresholds {
    struct Latency {
        /// "read".
        std::string operation;
        Duration most{};

        /// The tick's p99, if that is over the limit.
        [[nodiscard]] std::optional<Duration> breachIn(const Interval& tick) const;
        /// "Read p99 over 2 ms".
        [[nodiscard]] std::string heading() const;
        bool operator==(const Latency&) const = default;
    };

    std::vector<Latency> latencies;
    double driveCelsius = 0;
    double sparePercent = 0;
    bool gdsFallback = false;

    /// Each that is on, as an alert's heading has it.
    [[nodiscard]] std::vector<std::string> headings() const;
    [[nodiscard]] std::string hotDriveHeading() const;
    [[nodiscard]] std::string lowSpareHeading() const;
    bool operator==(const Thresholds&) const = default;
};

inline constexpr std::string_view gdsFallbackHeading = "GPUDirect fell back";

/// With the defaults for what the terms do not say.
Thresholds thresholdsIn(const Terms& terms);

} // namespace fg
