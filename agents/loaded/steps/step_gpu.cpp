#include "agents/loaded/steps/step_gpu.h"

namespace fg {
namespace {

/// One thread counts down the step by the GPU's nanosecond timer. A jump of that timer is time in which another process
/// had the GPU, and counts for at most 100 us, so that a step on a shared GPU takes longer, as real work would. After
/// each millisecond it looks at the word that says to stop.
constexpr const char* stepPtx = R"(
.version 6.0
.target sm_50
.address_size 64

.visible .entry feedgauge_step(.param .u64 length, .param .u64 stop)
{
    .reg .pred %yes;
    .reg .b32 %word;
    .reg .b64 %left, %look, %flag, %before, %now, %passed;

    ld.param.u64 %left, [length];
    ld.param.u64 %flag, [stop];
    mov.u64 %look, %left;
    mov.u64 %before, %globaltimer;
COUNT:
    mov.u64 %now, %globaltimer;
    sub.u64 %passed, %now, %before;
    mov.u64 %before, %now;
    min.u64 %passed, %passed, 100000;
    sub.s64 %left, %left, %passed;
    setp.le.s64 %yes, %left, 0;
    @%yes bra DONE;
    setp.gt.s64 %yes, %left, %look;
    @%yes bra COUNT;
    sub.s64 %look, %left, 1000000;
    ld.volatile.u32 %word, [%flag];
    setp.eq.u32 %yes, %word, 0;
    @%yes bra COUNT;
DONE:
    ret;
}
)";

int enterGpu(int index)
{
    cuda::enter(index);
    return index;
}

} // namespace

StepGpu::StepGpu(int index, Bytes room, const cuda::Pinned& stop)
    : index_(enterGpu(index)), stop_(stop.address()), room_(room), kernel_(stepPtx, "feedgauge_step")
{
    if (room.count > 0) {
        memory_.emplace(room);
    }
    // The driver loads a kernel at its first launch, which takes milliseconds.
    launch(0ns);
    steps_.finish();
}

const cuda::Mark& StepGpu::copy(std::span<const char> data, std::size_t buffer)
{
    cuda::enter(index_);
    filled_ = filled_ + data.size() > room_.count ? 0 : filled_;
    copies_.copyToGpu(memory_->address() + filled_, data);
    filled_ += data.size();
    while (copied_.size() <= buffer) {
        copied_.emplace_back();
    }
    copied_[buffer].record(copies_);
    return copied_[buffer];
}

bool StepGpu::hasPassed(const cuda::Mark& mark) const
{
    cuda::enter(index_);
    return mark.passed();
}

void StepGpu::markArrival(std::uint64_t number)
{
    cuda::enter(index_);
    arrivals_[number % mostPending].record(copies_);
}

std::optional<Duration> StepGpu::arrival(std::uint64_t number)
{
    const cuda::Mark& mark = arrivals_[number % mostPending];
    if (!hasPassed(mark)) {
        return std::nullopt;
    }
    clock_.keepUp();
    return clock_.timeOf(mark);
}

void StepGpu::await(const cuda::Mark& mark) const
{
    cuda::enter(index_);
    cuda::require(cuda::api().streamWaitEvent(steps_.handle(), mark.handle(), 0), "have one GPU wait for another");
}

void StepGpu::launch(Duration length)
{
    auto nanoseconds = static_cast<std::uint64_t>(length.count());
    std::array<void*, 2> arguments{&nanoseconds, &stop_};
    kernel_.launch(steps_, arguments);
}

void StepGpu::queueStep(std::uint64_t step, Duration length)
{
    cuda::enter(index_);
    begins_[step % mostPending].record(steps_);
    launch(length);
    ends_[step % mostPending].record(steps_);
}

std::optional<GpuStep> StepGpu::ended(std::uint64_t step)
{
    const cuda::Mark& end = ends_[step % mostPending];
    if (!hasPassed(end)) {
        return std::nullopt;
    }
    clock_.keepUp();
    const Duration at = clock_.timeOf(end);
    return GpuStep{at - end.since(begins_[step % mostPending]), at};
}

} // namespace fg
