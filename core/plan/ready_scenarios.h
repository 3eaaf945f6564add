#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fg {

/// What `preset` stands for in a [[scenario]].
struct ReadyScenario {
    struct Workload {
        std::string_view name;
        /// A workload's preset.
        std::string_view preset;
    };

    std::string_view preset;
    /// Unless the plan gives another.
    std::string_view name;
    std::string_view question;
    std::string_view help;
    Workload workload;
    /// A failure has none.
    Workload beside;
    bool splitsNodes = false;

    [[nodiscard]] std::string_view kind() const { return beside.preset.empty() ? "failure" : "interference"; }
};

std::span<const ReadyScenario> readyScenarios();

/// In any letter case. Null if there is none.
const ReadyScenario* readyScenarioNamed(std::string_view preset);

/// As a [[scenario]] that names only its workloads' presets, and gives the same runs.
std::string asToml(const ReadyScenario& ready);

} // namespace fg
