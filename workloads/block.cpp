#include "core/measure/random.h"
#include "core/settings/workload_settings.h"
#include "workloads/kinds.h"

#include <numeric>

namespace fg {
namespace {

class Block final : public Workload {
public:
    Block(const WorkloadSettings& settings, std::uint64_t seed, std::uint64_t worker)
        : random_(deriveSeed(seed, worker)),
          blockSize_(static_cast<std::uint32_t>(settings.count("block_size"))),
          depth_(static_cast<std::uint32_t>(settings.count("queue_depth"))),
          readPercent_(static_cast<std::uint8_t>(settings.count("read_percent"))),
          sequential_(settings.choice("pattern") == "sequential"),
          blocks_(settings.kind().dataset(settings).fileSize.count / blockSize_),
          freeSlots_(depth_)
    {
        const std::uint64_t workers = settings.count("workers");
        if (sequential_) {
            firstBlock_ = blocks_ * worker / workers;
            blocks_ = (blocks_ * (worker + 1) / workers) - firstBlock_;
            // Or every repeat would read the same beginning, which an appliance could keep in its cache.
            startAt_ = random_.below(blocks_);
        }
        if (const std::uint64_t rate = settings.count("rate"); rate != 0) {
            // A node's workers take turns, and each node has a phase of its own, so that requests don't come in
            // volleys.
            const double gap = 1e9 / static_cast<double>(rate);
            const double phase = static_cast<double>(Random(seed).below(1024)) / 1024;
            period_ = gap * static_cast<double>(workers);
            firstDue_ = Duration(static_cast<std::int64_t>(gap * (static_cast<double>(worker) + phase))) -
                        settings.time("warmup");
        }
        std::iota(freeSlots_.rbegin(), freeSlots_.rend(), 0);
    }

    [[nodiscard]] Needs needs() const override
    {
        Needs needs{.slotCount = depth_,
                    .bufferSize = Bytes{blockSize_},
                    .paced = paced(),
                    .fileIsOpen = true,
                    .readAheadHelps = sequential_};
        if (readPercent_ > 0) {
            needs.kinds.push_back(OpKind::Read);
        }
        if (readPercent_ < 100) {
            needs.kinds.push_back(OpKind::Write);
        }
        return needs;
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        for (const Completion& completion : completed) {
            freeSlots_.push_back(completion.slot);
        }
        while (!freeSlots_.empty() && (!paced() || nextDue() <= now)) {
            actions.operations.push_back(next(freeSlots_.back()));
            freeSlots_.pop_back();
        }
        if (paced()) {
            actions.backlog = {nextDue(), period_, readPercent_};
            actions.wakeAt = freeSlots_.empty() ? never : nextDue();
        }
    }

private:
    [[nodiscard]] bool paced() const { return period_ > 0; }

    [[nodiscard]] RunTime nextDue() const
    {
        return firstDue_ + Duration(static_cast<std::int64_t>(static_cast<double>(issued_) * period_));
    }

    Operation next(std::uint32_t slot)
    {
        const bool reads = readPercent_ == 100 || random_.below(100) < readPercent_;
        const std::uint64_t block =
            sequential_ ? firstBlock_ + ((startAt_ + issued_) % blocks_) : random_.below(blocks_);
        const RunTime due = paced() ? nextDue() : never;
        ++issued_;
        return {.kind = reads ? OpKind::Read : OpKind::Write,
                .slot = slot,
                .length = blockSize_,
                .offset = block * blockSize_,
                .due = due};
    }

    Random random_;
    std::uint32_t blockSize_;
    std::uint32_t depth_;
    std::uint8_t readPercent_;
    bool sequential_;
    std::uint64_t firstBlock_ = 0;
    std::uint64_t startAt_ = 0;
    std::uint64_t blocks_;
    double period_ = 0;
    RunTime firstDue_{};
    std::uint64_t issued_ = 0;
    std::vector<std::uint32_t> freeSlots_;
};

} // namespace

Workloads makeBlock(const WorkloadSettings& settings, std::uint64_t seed)
{
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        workers.push_back(std::make_unique<Block>(settings, seed, worker));
    }
    return workers;
}

} // namespace fg
