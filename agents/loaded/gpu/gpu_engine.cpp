#include "agents/loaded/gpu/gpu_engine.h"

#include "agents/data/sector_fill.h"
#include "agents/engines/far_memory.h"
#include "agents/engines/threads.h"
#include "agents/loaded/nvidia/cufile.h"
#include "agents/probes/cpu_clock.h"
#include "core/measure/hash.h"
#include "core/measure/units.h"
#include "core/record/gpu_io.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

/// A fetch from the GPU costs as much CPU as a small read, so a slot checks its first read, and then one in so many
/// reads or bytes.
constexpr std::uint64_t readsPerSample = 64;
constexpr std::uint64_t bytesPerSample = 16 * mib;

/// A thread for each slot, as in `sync`. Only the passage's own work is timed: new data goes to the GPU before that,
/// and a sector to check comes back after it.
class GpuEngine final : public Engine, public FarMemory {
public:
    using Queues = std::function<const CopyQueues&(std::uint32_t slot)>;

    /// `queuesFor` enters the slot's GPU.
    GpuEngine(const CrewSetup& setup, bool cufile, const Queues& queuesFor, GpuTallies& tallies)
        : tallies_(tallies), slots_(setup.slotCount)
    {
        const std::size_t stride = setup.buffers.size() / setup.bufferCount;
        std::vector<const GpuBuffer*> buffers;
        for (std::uint32_t slot = 0; slot < setup.bufferCount; ++slot) {
            const CopyQueues& queues = queuesFor(slot);
            buffers.push_back(&slots_[slot].buffer.emplace(setup.buffers.subspan(slot * stride, stride), queues));
        }
        pinned_.emplace(setup.buffers);
        // So that first use is not timed.
        for (const GpuBuffer* buffer : buffers) {
            buffer->upload(buffer->host());
        }
        passage_ = cufile ? makeCufilePassage(setup.files, std::move(buffers)) : makeCudaPassage(setup.dry);
        threads_ = makeThreadedEngine(setup.slotCount, [this](const IoRequest& request) { return perform(request); });
    }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        threads_->submit(requests, results);
    }
    void wait(Duration until, std::vector<IoResult>& results) override { threads_->wait(until, results); }

    [[nodiscard]] std::string detail() const override { return threads_->detail() + ", " + passage_->detail(); }
    [[nodiscard]] std::string whyFailed(std::uint32_t slot) const override { return slots_[slot].failure; }
    [[nodiscard]] std::optional<std::uint32_t> sampleOf(std::uint32_t slot) const override
    {
        return slots_[slot].sample;
    }

private:
    struct Slot {
        /// None for a slot that only holds a file.
        std::optional<GpuBuffer> buffer;
        std::string failure;
        std::optional<std::uint32_t> sample;
        /// Since the last sample, with each read counted as no less than its share.
        std::uint64_t unchecked = bytesPerSample;
        Random random{randomWord()};
    };

    IoResult perform(const IoRequest& request)
    {
        Slot& slot = slots_[request.slot];
        slot.failure.clear();
        try {
            cuda::enter((slot.buffer ? slot : slots_.front()).buffer->gpu());
            if (request.kind == OpKind::Read || request.kind == OpKind::Write) {
                return transfer(request, slot);
            }
            const Duration started = monotonicNow();
            const std::int32_t value = passage_->perform(request);
            return {request.slot, value, started, monotonicNow()};
        } catch (const std::exception& error) {
            slot.failure = error.what();
            return {request.slot, -EIO};
        }
    }

    IoResult transfer(const IoRequest& request, Slot& slot)
    {
        if (request.kind == OpKind::Write) {
            stage([&] { slot.buffer->upload({request.data, request.length}); });
        }
        const Duration started = monotonicNow();
        const std::int32_t moved = passage_->transfer(request, *slot.buffer);
        const IoResult result{request.slot, moved, started, monotonicNow()};
        if (moved > 0) {
            ++tallies_.calls;
            tallies_.bytes += moved;
            tallies_.written += request.kind == OpKind::Write ? moved : 0;
        }
        if (moved > 0 && request.kind == OpKind::Read) {
            takeSample({request.data, static_cast<std::size_t>(moved)}, slot);
        }
        return result;
    }

    void takeSample(std::span<char> read, Slot& slot)
    {
        const std::size_t begin = slot.buffer->offsetOf(read.data());
        // The rest of a short read keeps the sample of its beginning.
        slot.sample = begin == 0 ? std::nullopt : slot.sample;
        slot.unchecked += std::max<std::uint64_t>(read.size(), bytesPerSample / readsPerSample);
        if (slot.unchecked < bytesPerSample || read.size() < sectorSize || begin % sectorSize != 0) {
            return;
        }
        // Stale data is looked for in a read's first sector.
        const std::size_t within =
            slot.random.below(4) == 0 ? 0 : slot.random.below(read.size() / sectorSize) * sectorSize;
        stage([&] { slot.buffer->download(read.subspan(within, sectorSize)); });
        slot.sample = static_cast<std::uint32_t>(begin + within);
        slot.unchecked = 0;
        ++tallies_.samples;
    }

    void stage(const auto& copy)
    {
        const Duration before = timeOn(CLOCK_THREAD_CPUTIME_ID);
        copy();
        tallies_.stagingNanoseconds += (timeOn(CLOCK_THREAD_CPUTIME_ID) - before).count();
    }

    GpuTallies& tallies_;
    std::vector<Slot> slots_;
    std::optional<cuda::Pinned> pinned_;
    std::unique_ptr<Passage> passage_;
    // Last, so that they end while what they use still exists.
    std::unique_ptr<Engine> threads_;
};

} // namespace

GpuEngines::GpuEngines(const WorkloadSettings& settings, const Mount& mount, const Topology& topology)
    : cufile_(settings.choice("engine") == "cufile"), placement_(settings, cuda::driver().gpus, mount, topology)
{
    cuda::enter(placement_.gpuOf(0, 1, 0));
    meter_ = std::make_shared<GpuMeter>(settings, topology.root);
}

const CopyQueues& GpuEngines::queuesOf(int gpu, bool dry)
{
    cuda::enter(gpu);
    const std::scoped_lock lock(mutex_);
    if (!dry) {
        used_.insert(gpu);
    }
    return queues_[gpu];
}

std::unique_ptr<Engine> GpuEngines::make(const CrewSetup& setup, std::size_t worker)
{
    const auto queuesFor = [&](std::uint32_t slot) -> const CopyQueues& {
        return queuesOf(placement_.gpuOf(worker, setup.bufferCount, slot), setup.dry);
    };
    return std::make_unique<GpuEngine>(setup, cufile_, queuesFor, meter_->tallies());
}

void GpuEngines::requireRoom(const Workloads& workloads) const
{
    std::map<int, Bytes> needed;
    for (std::size_t worker = 0; worker < workloads.size(); ++worker) {
        const Needs needs = workloads[worker]->needs();
        for (std::uint32_t slot = 0; slot < needs.bufferCount(); ++slot) {
            needed[placement_.gpuOf(worker, needs.bufferCount(), slot)].count +=
                GpuBuffer::sizeFor(needs.bufferSize).count;
        }
    }
    for (const auto& [gpu, bytes] : needed) {
        std::size_t free = 0;
        std::size_t total = 0;
        cuda::enter(gpu);
        cuda::require(cuda::api().memGetInfo(&free, &total), "see how much GPU memory is free");
        if (bytes.count > free) {
            throw Error(fmt::format("cannot put the buffers on GPU {}: they need {} and {} is free. Lower the depth or "
                                    "the size of each request, or end what else uses the GPU.",
                                    gpu, format(bytes), format(Bytes{free})));
        }
    }
}

Facts GpuEngines::facts() const
{
    const std::scoped_lock lock(mutex_);
    Facts facts = placement_.facts(used_);
    facts.merge(meter_->facts());
    if (cufile_ && !cufile::library().version.empty()) {
        facts[fact::cufileVersion] = cufile::library().version;
    }
    if (cufile_ && cufile::library().standsIn) {
        facts[fact::gpuStandIn] = "cuFile";
    }
    return facts;
}

} // namespace fg
