#pragma once

#include "agents/loaded/nvidia/cuda.h"
#include "agents/loaded/steps/event_clock.h"
#include "workloads/gpu_link.h"

#include <deque>

namespace fg {

/// One GPU's part in training: a queue for copies, and one for steps, which overlap. Steps and arrivals are numbered
/// from 0, and of each at most `mostPending` may be unread. Times are the host's. Only making and destroying it wait.
class StepGpu : Immovable {
public:
    static constexpr std::size_t mostPending = GpuLink::mostStepsQueued;

    /// Copies fill `room` round and round; without any there are none. Kernels end early once the first word of `stop`
    /// is not zero.
    StepGpu(int index, Bytes room, const cuda::Pinned& stop);

    /// Gives a mark that passes when the buffer is free again. It is the same one for each `buffer`.
    const cuda::Mark& copy(std::span<const char> data, std::size_t buffer);
    [[nodiscard]] bool hasPassed(const cuda::Mark& mark) const;

    /// It arrives when all copies so far have.
    void markArrival(std::uint64_t number);
    [[nodiscard]] std::optional<Duration> arrival(std::uint64_t number);

    /// The next step waits until that GPU has ended, or begun, this one.
    void awaitEnd(const StepGpu& other, std::uint64_t step) const { await(other.ends_[step % mostPending]); }
    void awaitBegin(const StepGpu& other, std::uint64_t step) const { await(other.begins_[step % mostPending]); }
    void queueStep(std::uint64_t step, Duration length);
    [[nodiscard]] std::optional<GpuStep> ended(std::uint64_t step);

private:
    void await(const cuda::Mark& mark) const;
    void launch(Duration length);

    /// First, since what follows is made on the GPU that it enters.
    int index_;
    cuda::Address stop_;
    Bytes room_;
    std::uint64_t filled_ = 0;
    std::optional<cuda::Memory> memory_;
    cuda::Kernel kernel_;
    EventClock<cuda::Queue, cuda::Mark> clock_;
    std::deque<cuda::Mark> copied_;
    std::array<cuda::Mark, mostPending> arrivals_;
    std::array<cuda::Mark, mostPending> begins_;
    std::array<cuda::Mark, mostPending> ends_;
    // Last, so that their work is over while what it uses still exists.
    cuda::Queue copies_;
    cuda::Queue steps_;
};

} // namespace fg
