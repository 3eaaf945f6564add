#pragma once

#include "core/analysis/gds.h"
#include "core/record/document.h"
#include "core/record/gpu_trials.h"

namespace fg {

/// Whether one part of the way to the GPUs works on a node.
struct GpuCheck {
    enum class Outcome : std::uint8_t { Pass, Fail, Lacking };

    /// "NVML", "cufile reads".
    std::string name;
    Outcome outcome = Outcome::Fail;
    /// What was seen, or the cause and the next step.
    std::string detail;
};

/// "pass", "fail", "lacking".
std::string_view nameOf(GpuCheck::Outcome outcome);

struct GpuTest {
    [[nodiscard]] bool allPass() const;

    std::string host;
    std::string path;
    bool simulated = false;
    std::vector<GpuCheck> checks;
    /// The worst of the complete runs of `cufile`. NotUsed without any.
    GdsFinding gpudirect;
    /// By label. Only those that are known.
    std::vector<std::pair<std::string, std::string>> versions;
    std::vector<std::string> untried;
};

/// With `requireDirect`, a proven direct path is a check of its own. Throws BadInput or Error.
GpuTest judgeGpuTrials(const GpuTrials& trials, bool requireDirect);

/// In words, for the terminal or the window.
doc::Blocks pageOf(const GpuTest& test);

} // namespace fg
