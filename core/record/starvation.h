#pragma once

#include <string_view>

namespace fg {

/// How much longer than `busiestWorkerCounter` some worker was running or ready to run: it waited at least this long
/// for a CPU. Absent where that is under a hundredth of the tick, or the kernel does not say.
inline constexpr std::string_view starvedCounter = "agent.starved_ns";

} // namespace fg
