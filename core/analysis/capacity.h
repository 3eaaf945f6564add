#pragma once

#include "core/measure/bisection.h"

#include <span>
#include <string>

namespace fg {

/// What one candidate's trials in a search show. Counts are of GPUs per node, and scores are percent busy.
struct Capacity {
    enum class State : std::uint8_t {
        /// One more GPU falls short.
        Found,
        /// No trial fell short.
        AtLeast,
        /// One GPU falls short.
        None,
        /// The ends of the bracket have not met, or no trial is complete.
        Unfinished,
    };

    std::string candidate;
    bool simulated = false;
    Scores scores;
    Bisection::Bracket bracket;

    [[nodiscard]] State state() const;
    /// "12 GPUs: 92.1% busy; 13: 85.0%", "at least 64 GPUs: 99.0% busy", "not even one GPU: 45.0% busy".
    [[nodiscard]] std::string answer() const;
    /// "unclear: 11 to 13" when trials disagree, and otherwise empty.
    [[nodiscard]] std::string doubt() const;
};

std::string_view nameOf(Capacity::State state);

/// Rounded down, so that what falls short never looks as if it were enough: "89.9%".
std::string busyText(double percent);

/// "GPUs per node kept at least 90% busy: 12 on A; at least 64 on B."
std::string capacityFinding(std::span<const Capacity> capacities, double busy);

} // namespace fg
