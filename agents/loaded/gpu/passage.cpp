#include "agents/loaded/gpu/passage.h"

namespace fg {
namespace {

/// What a GPU shows to another device at once. cuFile copies within the GPU for a buffer that begins elsewhere.
constexpr std::uint64_t gpuPage = 64 * kib;

class CudaPassage final : public Passage {
public:
    explicit CudaPassage(bool dry) : dry_(dry) {}

    std::int32_t transfer(const IoRequest& request, const GpuBuffer& buffer) override
    {
        if (request.kind == OpKind::Write) {
            buffer.download({request.data, request.length});
            return performNow(request).value;
        }
        const std::int32_t got = performNow(request).value;
        if (got > 0 || dry_) {
            buffer.upload({request.data, dry_ ? request.length : static_cast<std::uint32_t>(got)});
        }
        return got;
    }

    [[nodiscard]] std::string detail() const override { return "pinned host memory"; }

private:
    bool dry_;
};

} // namespace

GpuBuffer::GpuBuffer(std::span<char> host, const CopyQueues& queues)
    : host_(host),
      queues_(queues),
      memory_(sizeFor(Bytes{host.size()})),
      address_(ceilDivide(memory_.address(), gpuPage) * gpuPage)
{
}

Bytes GpuBuffer::sizeFor(Bytes host)
{
    return Bytes{(ceilDivide(host.count, gpuPage) + 1) * gpuPage};
}

void GpuBuffer::upload(std::span<const char> part) const
{
    cuda::enter(gpu_);
    queues_.toGpu.copyToGpu(address_ + offsetOf(part.data()), part);
    copied_.record(queues_.toGpu);
    copied_.await();
}

void GpuBuffer::download(std::span<char> part) const
{
    cuda::enter(gpu_);
    queues_.fromGpu.copyFromGpu(part, address_ + offsetOf(part.data()));
    copied_.record(queues_.fromGpu);
    copied_.await();
}

std::unique_ptr<Passage> makeCudaPassage(bool dry)
{
    return std::make_unique<CudaPassage>(dry);
}

} // namespace fg
