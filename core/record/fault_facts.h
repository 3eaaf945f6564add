#pragma once

#include "core/record/run.h"

namespace fg {

/// The fault of a run that tests failure, as the facts of its first node hold it. They name no host and no command.
struct StoredFault {
    enum class By : std::uint8_t { Operator, Commands, Interface };

    By by = By::Operator;
    /// As planned.
    RunTime at{};
    Duration lasts{};
    std::optional<Duration> recoverWithin;
    /// As its agent timed them. Nobody knows an operator's.
    std::optional<RunTime> began;
    std::optional<RunTime> ended;

    [[nodiscard]] RunTime from() const { return began.value_or(at); }
    [[nodiscard]] RunTime until() const { return std::max(ended.value_or(at + lasts), from()); }
};

Facts factsOf(const StoredFault& fault);
/// None for a run without one.
std::optional<StoredFault> faultOf(const Run& run);

} // namespace fg
