#pragma once

#include "agents/data/buffers.h"
#include "agents/load/side_meter.h"
#include "core/record/gpu_time.h"
#include "workloads/gpu_link.h"

#include <atomic>
#include <deque>

namespace fg {

/// Where the workload leaves its orders and the engine its news. Both are on the worker's thread. The driver is called
/// only from the engine, since the reporter waits for a worker that is in its workload.
struct StepDesk final : GpuLink {
    void batchIsRead(std::uint64_t batch) override { batchesRead.push_back(batch); }
    void queueStep() override { ++stepsOrdered; }
    std::optional<GpuArrival> takeArrival() override { return take(arrivals); }
    std::optional<GpuStep> takeStep() override { return take(steps); }

    /// Those whose arrival is not yet known.
    std::deque<std::uint64_t> batchesRead;
    std::uint64_t stepsOrdered = 0;
    std::deque<GpuArrival> arrivals;
    std::deque<GpuStep> steps;

private:
    template <typename News>
    static std::optional<News> take(std::deque<News>& from)
    {
        if (from.empty()) {
            return std::nullopt;
        }
        const News oldest = from.front();
        from.pop_front();
        return oldest;
    }
};

/// The run's start and end. The reporter ends the kernels through it, even while storage holds the worker, and with no
/// call of the driver. It also gives the GPUs' time the names of a measurement.
class StepSwitch final : public SideMeter {
public:
    void start(Duration zero) override { zero_ = zero; }
    void collect(RunTime /*end*/, bool last, Interval& interval) override
    {
        for (const auto& [from, to] :
             {std::pair{gpuBusyCounter, realGpuBusyCounter}, {gpuStallCounter, realGpuStallCounter}}) {
            if (const auto counter = interval.counters.extract(std::string(from))) {
                interval.counters[std::string(to)] = counter.mapped();
            }
        }
        if (last) {
            stop();
        }
    }

    [[nodiscard]] Duration zero() const { return zero_; }
    /// Kernels look at its first word.
    [[nodiscard]] std::span<char> page() const { return page_.all(); }
    void stop() const { std::atomic_ref(page().front()).store(1); }

private:
    Duration zero_{};
    Buffers page_{1, Bytes{pageSize}};
};

} // namespace fg
