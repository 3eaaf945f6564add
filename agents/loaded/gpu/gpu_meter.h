#pragma once

#include "agents/load/side_meter.h"
#include "core/record/run.h"

#include <atomic>

namespace fg {

/// What a run's GPU engines have done so far.
struct GpuTallies {
    std::atomic<std::uint64_t> calls = 0;
    std::atomic<std::uint64_t> bytes = 0;
    std::atomic<std::uint64_t> written = 0;
    std::atomic<std::uint64_t> samples = 0;
    std::atomic<std::uint64_t> stagingNanoseconds = 0;
};

/// Gives the counters of core/record/gpu_io.h, and holds a run to `require_direct`.
class GpuMeter final : public SideMeter {
public:
    /// `root` stands before /proc. Throws Error if proof is demanded that nothing on the node could give.
    GpuMeter(const WorkloadSettings& settings, const std::string& root);

    [[nodiscard]] GpuTallies& tallies() { return tallies_; }
    [[nodiscard]] Facts facts() const;

    void start(Duration zero) override;
    void collect(RunTime end, bool last, Interval& interval) override;
    /// Judges the few transfers since start() as far as they can be.
    void judgeTrial();

private:
    enum class Witness : std::uint8_t { Nothing, NvidiaFs, Statistics };
    using Counts = decltype(Interval::counters);

    /// Empty where it counts no bytes.
    [[nodiscard]] Counts nvidiaFsCounts() const;
    [[nodiscard]] Counts countsSoFar() const;
    Counts takeRise();
    void judge(const Interval& counted, bool isAll) const;

    bool cufile_;
    bool demandsProof_;
    std::string nvidiaFsFile_;
    Witness witness_ = Witness::Nothing;
    GpuTallies tallies_;
    Counts reported_;
    /// The counters of the ticks after warm-up.
    Interval measured_;
};

} // namespace fg
