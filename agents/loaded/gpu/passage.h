#pragma once

#include "agents/engines/engine.h"
#include "agents/loaded/nvidia/cuda.h"

namespace fg {

/// All of a run's copies on one GPU. Few streams, so that none shares a hardware queue with a training step's kernel;
/// and one for each direction, so that a timed copy never waits behind one that is not.
struct CopyQueues {
    cuda::Queue toGpu;
    cuda::Queue fromGpu;
};

/// A slot's buffer on the GPU, and its twin in pinned host memory. It is made on the GPU that was entered.
class GpuBuffer : Immovable {
public:
    GpuBuffer(std::span<char> host, const CopyQueues& queues);

    /// What one takes of the GPU's memory.
    static Bytes sizeFor(Bytes host);

    [[nodiscard]] int gpu() const { return gpu_; }
    [[nodiscard]] std::span<char> host() const { return host_; }
    [[nodiscard]] cuda::Address address() const { return address_; }
    [[nodiscard]] std::size_t offsetOf(const char* inHost) const { return inHost - host_.data(); }

    // These copy between a part of the twin and the same part on the GPU, and sleep until that is done.
    void upload(std::span<const char> part) const;
    void download(std::span<char> part) const;

private:
    int gpu_ = cuda::entered();
    std::span<char> host_;
    const CopyQueues& queues_;
    cuda::Memory memory_;
    cuda::Address address_;
    cuda::Mark copied_{cuda::Mark::Use::SleptOn};
};

/// The way between files and one worker's buffers on GPUs. It is called for all slots at once. What no errno can say
/// it throws as Error.
class Passage : Immovable {
public:
    virtual ~Passage() = default;

    /// A read or a write, of the part of `buffer` whose twin the request names. Bytes, or the negated errno.
    virtual std::int32_t transfer(const IoRequest& request, const GpuBuffer& buffer) = 0;
    /// Any other operation.
    virtual std::int32_t perform(const IoRequest& request) { return performNow(request).value; }
    [[nodiscard]] virtual std::string detail() const = 0;
};

/// Through pinned host memory. A `dry` one reads from /dev/null, and copies as if it had got all.
std::unique_ptr<Passage> makeCudaPassage(bool dry);
/// `files` are those that are open from the start. The buffers outlive it.
std::unique_ptr<Passage> makeCufilePassage(std::span<const int> files, std::vector<const GpuBuffer*> buffers);

} // namespace fg
