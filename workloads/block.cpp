#include "core/settings/notations.h"
#include "workloads/arrivals.h"
#include "workloads/kinds.h"
#include "workloads/offsets.h"
#include "workloads/syncs.h"

#include <bit>

namespace fg {
namespace {

Needs needsOf(const WorkloadSettings& settings)
{
    Needs needs{.slotCount = static_cast<std::uint32_t>(settings.count("queue_depth")),
                .alignment = Bytes{mib},
                .paced = settings.isSet("rate"),
                .filesAreOpen = true,
                .outlastsDuration = settings.outlastsDuration(),
                .readAheadHelps = settings.choice("pattern") == "sequential"};
    for (const SizeShare& share : blockSizes(settings)) {
        needs.bufferSize = share.size;
        needs.alignment = Bytes{std::uint64_t{1} << std::countr_zero(needs.alignment.count | share.size.count)};
    }
    if (settings.count("read_percent") > 0) {
        needs.kinds.push_back(OpKind::Read);
    }
    if (settings.count("read_percent") < 100) {
        needs.kinds.push_back(OpKind::Write);
    }
    if (settings.isSet("fsync_every") || needs.outlastsDuration) {
        needs.kinds.push_back(OpKind::Fsync);
    }
    return needs;
}

// Aligned, so that no two workers write to one cache line.
class alignas(64) Block final : public Workload {
public:
    Block(const WorkloadSettings& settings, std::uint64_t seed, std::uint64_t worker)
        : needs_(needsOf(settings)),
          random_(deriveSeed(seed + 1, worker)),
          readPercent_(static_cast<std::uint8_t>(settings.count("read_percent"))),
          offsets_(settings, seed, worker)
    {
        for (const SizeShare& share : blockSizes(settings)) {
            lengths_.insert(lengths_.end(), share.percent, static_cast<std::uint32_t>(share.size.count));
        }
        mixed_ = lengths_.front() != lengths_.back();
        if (needs_.paced) {
            arrivals_.emplace(settings, operationsPerSecond(settings), seed, worker);
        }
        if (needs_.uses(OpKind::Fsync)) {
            syncs_.emplace(settings.kind().dataset(settings).files, needs_.slotCount, settings.count("fsync_every"));
        }
    }

    [[nodiscard]] Needs needs() const override { return needs_; }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        if (freeSlots_.capacity() == 0) {
            // Not in the constructor: memory from the worker's own thread lies apart from the other workers'.
            for (std::uint32_t slot = needs_.slotCount; slot > 0; --slot) {
                freeSlots_.push_back(slot - 1);
            }
        }
        for (const Completion& completion : completed) {
            offsets_.completed(completion.slot);
            if (const std::optional<Operation> sync = syncs_ ? syncs_->after(completion) : std::nullopt) {
                actions.operations.push_back(*sync);
            } else {
                freeSlots_.push_back(completion.slot);
            }
        }
        if (end_ != never) {
            flush(actions);
            return;
        }
        for (; !freeSlots_.empty() && (!arrivals_ || arrivals_->next() <= now); freeSlots_.pop_back()) {
            describeNext(freeSlots_.back(), actions.operations.emplace_back());
        }
        if (arrivals_) {
            actions.backlog = {arrivals_->next(), arrivals_->periodNanoseconds(), readPercent_, freeSlots_.empty()};
            actions.wakeAt = freeSlots_.empty() ? never : arrivals_->next();
        }
    }

    void finish(RunTime end) override { end_ = end; }

private:
    void describeNext(std::uint32_t slot, Operation& operation)
    {
        const bool reads = readPercent_ == 100 || random_.below(100) < readPercent_;
        operation.kind = reads ? OpKind::Read : OpKind::Write;
        operation.slot = slot;
        operation.length = lengths_[mixed_ ? random_.below(100) : 0];
        offsets_.place(operation);
        if (arrivals_) {
            operation.due = arrivals_->next();
            arrivals_->advance();
        }
        if (syncs_) {
            syncs_->sent(operation);
        }
    }

    void flush(Actions& actions)
    {
        actions.wakeAt = never;
        actions.backlog.until = end_;
        drained_ = drained_ || freeSlots_.size() == needs_.slotCount;
        while (drained_ && !freeSlots_.empty()) {
            const std::optional<std::uint64_t> file = syncs_->nextAtEnd();
            if (!file) {
                break;
            }
            actions.operations.push_back({.kind = OpKind::Fsync, .slot = freeSlots_.back(), .file = *file});
            freeSlots_.pop_back();
        }
        actions.done = freeSlots_.size() == needs_.slotCount;
    }

    Needs needs_;
    Random random_;
    std::uint8_t readPercent_;
    /// A hundred of them, each size as often as its percentage.
    std::vector<std::uint32_t> lengths_;
    bool mixed_ = false;
    Offsets offsets_;
    std::optional<Arrivals> arrivals_;
    std::optional<Syncs> syncs_;
    std::vector<std::uint32_t> freeSlots_;
    RunTime end_ = never;
    bool drained_ = false;
};

} // namespace

Workloads makeBlock(const WorkloadSettings& settings, std::uint64_t seed, const Job& /*job*/)
{
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        workers.push_back(std::make_unique<Block>(settings, seed, worker));
    }
    return workers;
}

} // namespace fg
