#include "core/settings/kinds.h"
#include "workloads/kinds.h"
#include "workloads/shuffle.h"
#include "workloads/steps.h"

namespace fg {
namespace {

/// Works as PyTorch's DataLoader does: a GPU's readers take its batches in turn, and each fetches a whole batch.
class Training final : public Workload {
public:
    Training(const WorkloadSettings& settings, std::uint64_t seed)
        : seed_(seed),
          dataset_(settings.kind().dataset(settings)),
          stride_(sampleStride(settings).count),
          readSize_(std::min(settings.count("read_size"), stride_)),
          batchSize_(settings.count("batch_size")),
          readersPerGpu_(settings.count("readers")),
          readers_(settings.count("gpus") * readersPerGpu_),
          steps_(settings.count("gpus"), readersPerGpu_, settings.count("prefetch"), settings.time("step_time"),
                 settings.time("warmup"))
    {
        for (std::size_t slot = 0; slot < readers_.size(); ++slot) {
            readers_[slot] = {.batch = slot % readersPerGpu_, .position = slot};
        }
    }

    [[nodiscard]] Needs needs() const override
    {
        return {.slotCount = static_cast<std::uint32_t>(readers_.size()),
                .bufferSize = Bytes{readSize_},
                .kinds = {OpKind::Read, OpKind::Open, OpKind::Close, OpKind::Step},
                .slotsAreProcesses = true};
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        steps_.advanceTo(now);
        steps_.catchUp(actions);
        for (const Completion& completion : completed) {
            complete(readers_[completion.slot], completion.succeeded);
        }
        steps_.catchUp(actions);
        for (const Completion& completion : completed) {
            issue(completion.slot, actions);
        }
        if (fetchLimit_ != steps_.fetchLimit()) {
            fetchLimit_ = steps_.fetchLimit();
            for (std::uint32_t slot = 0; slot < readers_.size(); ++slot) {
                issue(slot, actions);
            }
        }
        steps_.publish(busyReaders_ > 0, actions);
    }

private:
    struct Reader {
        std::uint64_t batch = 0;
        /// In the endless sequence of shuffled epochs. Readers stride through it, so what each reads does not depend
        /// on how fast the storage is.
        std::uint64_t position = 0;
        std::uint64_t samplesRead = 0;
        std::uint64_t file = 0;
        std::uint64_t offset = 0;
        bool open = false;
        bool busy = false;
    };

    [[nodiscard]] OpKind nextKind(const Reader& reader) const
    {
        if (!reader.open) {
            return OpKind::Open;
        }
        return reader.offset < dataset_.fileSize.count ? OpKind::Read : OpKind::Close;
    }

    [[nodiscard]] std::uint64_t nextLength(const Reader& reader) const
    {
        return std::min(readSize_, stride_ - (reader.offset % stride_));
    }

    void issue(std::uint32_t slot, Actions& actions)
    {
        Reader& reader = readers_[slot];
        if (reader.busy || reader.batch >= steps_.fetchLimit()) {
            return;
        }
        const OpKind kind = nextKind(reader);
        if (kind == OpKind::Open) {
            const std::uint64_t epoch = reader.position / dataset_.files;
            reader.file = shuffled(reader.position % dataset_.files, dataset_.files, deriveSeed(seed_, epoch));
            reader.offset = 0;
        }
        reader.busy = true;
        ++busyReaders_;
        actions.operations.push_back(
            {.kind = kind,
             .slot = slot,
             .length = static_cast<std::uint32_t>(kind == OpKind::Read ? nextLength(reader) : 0),
             .file = reader.file,
             .offset = reader.offset});
    }

    /// A failed open or read is tried again, so that the GPUs never compute on data that did not come.
    void complete(Reader& reader, bool succeeded)
    {
        reader.busy = false;
        --busyReaders_;
        const OpKind kind = nextKind(reader);
        if (kind == OpKind::Close) {
            reader.open = false;
            reader.position += readers_.size();
        } else if (succeeded && kind == OpKind::Open) {
            reader.open = true;
        } else if (succeeded) {
            reader.offset += nextLength(reader);
            reader.samplesRead += reader.offset % stride_ == 0 ? 1 : 0;
        }
        if (reader.samplesRead == batchSize_ && nextKind(reader) != OpKind::Close) {
            steps_.batchReady(reader.batch);
            reader.batch += readersPerGpu_;
            reader.samplesRead = 0;
        }
    }

    std::uint64_t seed_;
    DatasetShape dataset_;
    std::uint64_t stride_;
    std::uint64_t readSize_;
    std::uint64_t batchSize_;
    std::uint64_t readersPerGpu_;
    std::vector<Reader> readers_;
    std::uint64_t busyReaders_ = 0;
    std::uint64_t fetchLimit_ = 0;
    Steps steps_;
};

} // namespace

Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& /*job*/)
{
    Workloads workers;
    workers.push_back(std::make_unique<Training>(settings, seed));
    return workers;
}

} // namespace fg
