#pragma once

#include "agents/load/worker.h"

#include <cmath>
#include <map>

namespace fg::test {

struct StorageModel {
    Duration latency{};
    /// Bytes per second, shared by all requests; 0 for no limit.
    double bandwidth = 0;
    RunTime freezeFrom = never;
    RunTime freezeUntil = never;
    /// How late each timer fires.
    Duration overshoot{};
    std::uint32_t longestTransfer = UINT32_MAX;
    /// Each read that is sent from here on fails.
    RunTime failFrom = never;
    /// What each request costs the submitting thread. The storage gets them all when the call ends.
    Duration submitCost{};
    /// The call returns only when its requests have completed.
    bool submitBlocks = false;
    Duration syncLatency{};
    /// A timer that is due in this stretch fires at its end, as when the agent loses its CPU.
    RunTime asleepFrom = never;
    RunTime asleepUntil = never;
    /// Of operations that move no data. Those that are left out take no time.
    std::map<OpKind, Duration> latencyOf;
    /// Each operation of this kind fails.
    std::optional<OpKind> failing;
};

/// Storage with exactly known behaviour, on a clock that moves only while the worker waits.
class SimulatedEngine final : public Engine {
public:
    SimulatedEngine(StorageModel model, Duration start) : model_(std::move(model)), now_(start), linkFree_(start) {}

    /// Called before the clock moves to the given time, while the worker is still waiting.
    std::function<void(Duration)> onWait;
    std::size_t largestBatch = 0;

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        const Duration handedOver = now_ + (model_.submitCost * static_cast<std::int64_t>(requests.size()));
        passTime(handedOver, results);
        largestBatch = std::max(largestBatch, requests.size());
        for (const IoRequest& request : requests) {
            const std::uint32_t length = std::min(request.length, model_.longestTransfer);
            const bool fails = (length > 0 && now_ >= model_.failFrom) || request.kind == model_.failing;
            const Duration done =
                request.kind == OpKind::Fsync ? now_ + model_.syncLatency : doneAt(request.kind, length);
            pending_.emplace(done, IoResult{request.slot, fails ? -EIO : static_cast<std::int32_t>(length)});
            passTime(model_.submitBlocks ? done : now_, results);
        }
    }
    void wait(Duration until, std::vector<IoResult>& results) override
    {
        Duration timer = until == never ? never : until + model_.overshoot;
        timer = timer >= model_.asleepFrom && timer < model_.asleepUntil ? model_.asleepUntil : timer;
        passTime(std::max(now_, std::min(timer, pending_.empty() ? never : pending_.begin()->first)), results);
    }
    [[nodiscard]] std::string detail() const override { return "simulated"; }
    [[nodiscard]] Duration now() const override { return now_; }

private:
    void passTime(Duration until, std::vector<IoResult>& results)
    {
        onWait(until);
        now_ = until;
        for (; !pending_.empty() && pending_.begin()->first <= now_; pending_.erase(pending_.begin())) {
            results.push_back(pending_.begin()->second);
        }
    }

    Duration doneAt(OpKind kind, std::uint32_t length)
    {
        Duration done = now_ + (length > 0 ? model_.latency : model_.latencyOf[kind]);
        if (model_.bandwidth > 0 && length > 0) {
            linkFree_ = std::max(linkFree_, now_) + Duration(std::llround(length * 1e9 / model_.bandwidth));
            done = std::max(done, linkFree_);
        }
        return done >= model_.freezeFrom && done < model_.freezeUntil ? model_.freezeUntil : done;
    }

    StorageModel model_;
    Duration now_;
    Duration linkFree_;
    std::multimap<Duration, IoResult> pending_;
};

struct Simulated {
    std::map<std::int64_t, Interval> ticks;
    /// Without warm-up.
    Interval total;
    std::string trouble;
    std::size_t largestBatch = 0;

    /// Takes the intervals that are over by `clock`.
    void collect(Load& load, Duration clock)
    {
        while (const std::optional<Interval> interval = load.collect(clock)) {
            ticks[interval->tick] = *interval;
            if (interval->tick >= 0) {
                total.append(*interval);
            }
        }
    }
};

inline double milliseconds(const Histogram& histogram, double percent)
{
    return toSeconds(histogram.percentile(percent).value_or(-1s)) * 1000;
}

/// A thousand reads a second, for ten seconds.
inline SettingTexts paced(const char* depth = "1")
{
    return {{"rate", "1000"}, {"queue_depth", depth}, {"warmup", "0s"}, {"duration", "10s"}};
}

/// The real workload, worker, meter and reporter, with one worker, on a simulated engine.
inline Simulated simulate(const char* kind, const SettingTexts& texts, const StorageModel& model,
                          RunTime stopAt = never, bool orderly = false)
{
    const WorkloadSettings settings(kind, texts);
    const Workloads workloads = makeWorkloads(settings, 7);
    const Timeline timeline{settings.time("warmup"), settings.time("duration"), 1s};
    Load load(workloads, timeline);
    load.start(0s);
    (load.*(orderly ? &Load::shortenTo : &Load::endAt))(stopAt, -timeline.warmup);

    Simulated simulated;
    SimulatedEngine engine(model, -timeline.warmup);
    engine.onWait = [&](Duration clock) { simulated.collect(load, clock); };
    const Needs needs = workloads[0]->needs();
    const Buffers buffers(needs.slotCount, needs.bufferSize);
    Worker worker(
        {.workload = *workloads[0], .engine = engine, .buffers = buffers, .load = load, .meter = load.meter(0)});
    while (worker.turn()) {
    }
    engine.onWait(engine.now() + 1ms);
    simulated.largestBatch = engine.largestBatch;
    simulated.trouble = load.trouble();
    return simulated;
}

} // namespace fg::test
