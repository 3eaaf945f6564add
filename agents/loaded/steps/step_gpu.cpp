#include "agents/loaded/steps/step_gpu.h"

#include "agents/loaded/steps/step_kernel.h"

namespace fg {
namespace {

int enterGpu(int index)
{
    cuda::enter(index);
    return index;
}

} // namespace

StepGpu::StepGpu(int index, Bytes room, const cuda::Pinned& stop)
    : index_(enterGpu(index)), stop_(stop.address()), room_(room), kernel_(stepPtx, stepKernelName)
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
        copied_.emplace_back(cuda::Mark::Use::Polled);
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
