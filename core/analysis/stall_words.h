#pragma once

#include "core/analysis/metric.h"
#include "core/record/run.h"

// Stall always says how it came about. A Metric does not know its run, and speaks of emulated GPUs.
namespace fg {

/// A profiler's trace gives "measured" stall too. This tells ours apart.
inline constexpr std::string_view measuredByCuda = "measured by CUDA";

/// Whether it trained with `real_gpus`.
bool onRealGpus(const Run& run);

/// "emulated" or "measured by CUDA".
std::string stallBasisOf(const Run& run);
/// "emulated GPU" or "real GPU".
std::string gpuNounOf(const Run& run);
/// As Metric::label() and Metric::phrase(), for this run: "GPU stall, measured by CUDA", "measured GPU stall".
std::string labelOf(const Metric& metric, const Run& run);
std::string phraseOf(const Metric& metric, const Run& run);
/// The phrase where no run is meant: "GPU stall".
std::string plainPhraseOf(const Metric& metric);

/// Which kinds of GPUs some runs had, for words that cover them all.
struct GpuKinds {
    void add(const Run& run);
    /// "emulated", "measured by CUDA", "emulated or measured by CUDA". The first also without any GPUs.
    [[nodiscard]] std::string basis() const;
    /// "emulated", "real", "emulated and real".
    [[nodiscard]] std::string adjective() const;

    bool emulated = false;
    bool real = false;
};

/// The one that counts and has the most GPUs. Null if none has any.
const Run* runWithMostGpus(std::span<const Run> runs);

} // namespace fg
