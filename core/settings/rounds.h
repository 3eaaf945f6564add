#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

/// A run with `until_steady` gives up settling after this many rounds.
inline constexpr std::int64_t mostRounds = 25;

/// `steady_round`, rounded up to whole ticks. Zero without `until_steady`.
inline Duration roundLength(const WorkloadSettings& settings, Duration interval)
{
    return settings.isOn("until_steady") ? (settings.time("steady_round") + interval - 1ns) / interval * interval : 0ns;
}

/// The plan's warm-up, and all the rounds that may follow it.
inline Duration longestWarmup(const WorkloadSettings& settings, Duration interval)
{
    return settings.time("warmup") + (mostRounds * roundLength(settings, interval));
}

} // namespace fg
