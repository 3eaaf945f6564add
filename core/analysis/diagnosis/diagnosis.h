#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <vector>

namespace fg {

/// One episode of stall or long tail in a run, and its likely cause, in words.
struct Diagnosis {
    RunTime from{};
    RunTime to{};
    /// "Read p99 of 65 ms, against 0.8 ms as a rule".
    std::string symptom;
    /// "checkpoint_burst", "unexplained".
    std::string code;
    /// "Checkpoint burst".
    std::string cause;
    /// The signals behind it, a sentence each; for an unexplained one, what was ruled out and what was not collected.
    std::vector<std::string> evidence;
    std::string remedy;
    /// Where to look: a watched node, and one of its signals. Either can be empty.
    std::string host;
    std::string signal;
};

} // namespace fg
