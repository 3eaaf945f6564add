#include "agents/loaded/steps/stepping_engine.h"

#include "agents/loaded/steps/step_gpu.h"
#include "core/settings/kinds.h"
#include "core/settings/training.h"

#include <utility>

namespace fg {
namespace {

/// How often a read that waits for its buffer is looked after.
constexpr Duration lookForBuffers = 20us;

class SteppingEngine final : public Engine {
public:
    SteppingEngine(std::unique_ptr<Engine> inner, const EngineSetup& setup, const WorkloadSettings& training,
                   StepDesk& desk, std::shared_ptr<const StepSwitch> stepSwitch)
        : desk_(desk),
          switch_(std::move(stepSwitch)),
          stepTime_(training.time("step_time")),
          buffers_(copiesToRealGpus(training) ? loaderSlots(training) : 0),
          inner_(std::move(inner))
    {
        cuda::enter(0);
        pinned_.emplace_back(switch_->page());
        if (!buffers_.empty()) {
            pinned_.emplace_back(setup.buffers);
        }
        for (std::uint64_t gpu = 0; gpu < training.count("gpus"); ++gpu) {
            gpus_.emplace_back(static_cast<int>(gpu), roomForBatches(training), pinned_.front());
        }
        std::vector<std::size_t> counts(gpus_.size());
        for (std::uint32_t slot = 0; slot < buffers_.size(); ++slot) {
            const std::uint32_t gpu = gpuOfSlot(training, slot);
            buffers_[slot] = {.gpu = &gpus_[gpu], .number = counts[gpu]++};
        }
    }

    ~SteppingEngine() override { switch_->stop(); }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        giveOrders();
        const std::size_t before = results.size();
        waiting_.insert(waiting_.end(), requests.begin(), requests.end());
        inner_->submit(sendable(), results);
        bringNews(std::span(results).subspan(before));
        hasNews_ = !desk_.arrivals.empty() || !desk_.steps.empty();
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        giveOrders();
        const std::size_t before = results.size();
        if (!waiting_.empty()) {
            inner_->submit(sendable(), results);
        }
        if (!std::exchange(hasNews_, false) && results.size() == before) {
            inner_->wait(waiting_.empty() ? until : std::min(until, now() + lookForBuffers), results);
        }
        bringNews(std::span(results).subspan(before));
    }

    void lockBuffers() override { inner_->lockBuffers(); }
    [[nodiscard]] std::string detail() const override { return inner_->detail(); }
    [[nodiscard]] std::string whyFailed(std::uint32_t slot) const override { return inner_->whyFailed(slot); }

private:
    /// One of the loader's.
    struct Buffer {
        StepGpu* gpu = nullptr;
        /// Among that GPU's.
        std::size_t number = 0;
        /// Null unless a read is in flight.
        const char* reading = nullptr;
        /// Null once its last copy is known to be over.
        const cuda::Mark* copied = nullptr;
        bool heldBack = false;
        /// Of a read that was held back: the wait was not the storage's latency.
        Duration sent{};
    };

    /// Takes from what is waiting all but the reads whose buffers are still being copied.
    std::span<const IoRequest> sendable()
    {
        sending_.clear();
        std::size_t kept = 0;
        for (const IoRequest& request : waiting_) {
            if (request.kind != OpKind::Read || request.slot >= buffers_.size() || beginRead(request)) {
                sending_.push_back(request);
            } else {
                waiting_[kept++] = request;
            }
        }
        waiting_.resize(kept);
        return sending_;
    }

    bool beginRead(const IoRequest& request)
    {
        Buffer& buffer = buffers_[request.slot];
        if (buffer.copied != nullptr && !buffer.gpu->hasPassed(*buffer.copied)) {
            buffer.heldBack = true;
            return false;
        }
        buffer.copied = nullptr;
        buffer.reading = request.data;
        buffer.sent = std::exchange(buffer.heldBack, false) ? now() : 0ns;
        return true;
    }

    void endRead(IoResult& result)
    {
        Buffer& buffer = buffers_[result.slot];
        result.started = result.started == 0ns ? buffer.sent : result.started;
        const char* data = std::exchange(buffer.reading, nullptr);
        if (result.value > 0) {
            buffer.copied = &buffer.gpu->copy({data, static_cast<std::size_t>(result.value)}, buffer.number);
        }
    }

    void giveOrders()
    {
        for (; stepsQueued_ < desk_.stepsOrdered; ++stepsQueued_) {
            queueStep(stepsQueued_);
        }
        for (; marked_ - arrived_ < std::min(desk_.batchesRead.size(), StepGpu::mostPending); ++marked_) {
            for (StepGpu& gpu : gpus_) {
                gpu.markArrival(marked_);
            }
        }
    }

    /// The GPUs meet by way of the first: it waits for all to end the last step, and they wait for it to begin.
    void queueStep(std::uint64_t step)
    {
        StepGpu& first = gpus_.front();
        for (std::size_t other = 1; step > 0 && other < gpus_.size(); ++other) {
            first.awaitEnd(gpus_[other], step - 1);
        }
        first.queueStep(step, stepTime_);
        for (std::size_t other = 1; other < gpus_.size(); ++other) {
            gpus_[other].awaitBegin(first, step);
            gpus_[other].queueStep(step, stepTime_);
        }
    }

    void bringNews(std::span<IoResult> results)
    {
        for (IoResult& result : results) {
            if (result.slot < buffers_.size() && buffers_[result.slot].reading != nullptr) {
                endRead(result);
            }
        }
        while (arrived_ < marked_ && takeArrival()) {
        }
        while (stepsEnded_ < stepsQueued_ && takeStep()) {
        }
    }

    bool takeArrival()
    {
        Duration last = Duration::min();
        for (StepGpu& gpu : gpus_) {
            const std::optional<Duration> at = gpu.arrival(arrived_);
            if (!at) {
                return false;
            }
            last = std::max(last, *at);
        }
        desk_.arrivals.push_back({desk_.batchesRead.front(), last - switch_->zero()});
        desk_.batchesRead.pop_front();
        ++arrived_;
        return true;
    }

    bool takeStep()
    {
        Duration last = Duration::min();
        Duration longest{};
        for (StepGpu& gpu : gpus_) {
            const std::optional<GpuStep> ran = gpu.ended(stepsEnded_);
            if (!ran) {
                return false;
            }
            last = std::max(last, ran->end);
            longest = std::max(longest, ran->end - ran->begin);
        }
        desk_.steps.push_back({last - longest - switch_->zero(), last - switch_->zero()});
        ++stepsEnded_;
        return true;
    }

    StepDesk& desk_;
    std::shared_ptr<const StepSwitch> switch_;
    Duration stepTime_;
    std::vector<Buffer> buffers_;
    std::vector<IoRequest> waiting_;
    std::vector<IoRequest> sending_;
    /// From the last submit, so that a wait which follows it must first give the workload a turn.
    bool hasNews_ = false;
    std::uint64_t marked_ = 0;
    std::uint64_t arrived_ = 0;
    std::uint64_t stepsQueued_ = 0;
    std::uint64_t stepsEnded_ = 0;
    // In this order, so that the kernels are over before memory is unpinned or freed, which would wait for them.
    std::unique_ptr<Engine> inner_;
    std::deque<cuda::Pinned> pinned_;
    std::deque<StepGpu> gpus_;
};

} // namespace

Bytes roomForBatches(const WorkloadSettings& training)
{
    if (!copiesToRealGpus(training)) {
        return {};
    }
    return std::max(Bytes{2 * training.count("batch_size") * sampleStride(training).count}, training.size("read_size"));
}

std::unique_ptr<Engine> makeSteppingEngine(std::unique_ptr<Engine> inner, const EngineSetup& setup,
                                           const WorkloadSettings& training, StepDesk& desk,
                                           std::shared_ptr<const StepSwitch> stepSwitch)
{
    return std::make_unique<SteppingEngine>(std::move(inner), setup, training, desk, std::move(stepSwitch));
}

} // namespace fg
