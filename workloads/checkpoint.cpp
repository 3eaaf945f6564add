#include "core/settings/checkpoint.h"

#include "workloads/kinds.h"
#include "workloads/saver.h"

namespace fg {
namespace {

/// One worker's ranks.
struct Share {
    RankLayout layout;
    /// Among the node's.
    std::uint64_t firstRank = 0;
    std::uint64_t worker = 0;
};

/// Begins a checkpoint at time zero, or at each multiple of `every`. One that is due while the last is still under
/// way begins when that is done.
class Checkpoints : public Workload {
public:
    explicit Checkpoints(const WorkloadSettings& settings)
        : every_(settings.time("every")),
          due_(every_ > 0ns ? -(settings.time("warmup") / every_) * every_ : 0ns),
          end_(settings.time("duration"))
    {
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) final
    {
        for (const Completion& completion : completed) {
            complete(now, completion, actions);
        }
        // However late it is, a run has one checkpoint that counts.
        if (!busy() && due_ <= now && (now < end_ || due_ <= 0ns)) {
            start(now, actions);
            due_ = every_ > 0ns ? (floorDivide(now.count(), every_.count()) + 1) * every_ : never;
        }
        actions.wakeAt = busy() ? never : std::min(due_, end_);
        // A single checkpoint ends its run, however short, so that throughput is its own.
        actions.done = !busy() && (now >= end_ || due_ == never);
    }

    void finish(RunTime end) final { end_ = end; }

private:
    virtual void start(RunTime now, Actions& actions) = 0;
    virtual void complete(RunTime now, const Completion& completion, Actions& actions) = 0;
    [[nodiscard]] virtual bool busy() const = 0;

    Duration every_;
    RunTime due_;
    RunTime end_;
};

SaveOrders toCandidate(const WorkloadSettings& settings, const Share& share, const Job& job)
{
    const bool shared = settings.choice("layout") == "shared";
    return {.layout = share.layout,
            .area = shared ? Area::Shared : Area::Own,
            .firstRank = (job.node * settings.count("ranks")) + share.firstRank,
            .oneFile = shared,
            .saver = (job.node * settings.count("workers")) + share.worker,
            .savers = job.nodes * settings.count("workers"),
            .copiesLocal = settings.isOn("local_first")};
}

class Saves final : public Checkpoints {
public:
    Saves(const WorkloadSettings& settings, const SaveOrders& orders) : Checkpoints(settings), candidate_(orders)
    {
        if (orders.copiesLocal) {
            SaveOrders local{orders.layout, Area::Local, OpKind::Pause, orders.lane + 1, orders.firstRank};
            local.layout.firstSlot = candidate_.slotCount();
            local_.emplace(local);
        }
    }

    [[nodiscard]] Needs needs() const override
    {
        Needs needs{.outlastsDuration = true, .slotsAreProcesses = true};
        candidate_.addTo(needs);
        if (local_) {
            local_->addTo(needs);
        }
        return needs;
    }

private:
    void start(RunTime now, Actions& actions) override
    {
        since_ = now;
        if (!candidate_.failed()) {
            (local_ ? *local_ : candidate_).start(now, actions);
        }
    }

    void complete(RunTime now, const Completion& completion, Actions& actions) override
    {
        if (candidate_.owns(completion.slot)) {
            candidate_.complete(now, completion, actions);
        } else if (local_ && local_->complete(now, completion, actions)) {
            candidate_.start(since_, actions);
        }
    }

    [[nodiscard]] bool busy() const override { return candidate_.busy() || (local_ && local_->busy()); }

    Saver candidate_;
    std::optional<Saver> local_;
    RunTime since_{};
};

class Restores final : public Checkpoints {
public:
    Restores(const WorkloadSettings& settings, const Share& share, const Job& job)
        : Checkpoints(settings),
          share_(share),
          ranks_(share.layout),
          oneFile_(settings.choice("layout") == "shared"),
          // The next node wrote them, so they cannot be in this one's cache.
          firstFile_(job.sharesDataset ? (job.node + 1) % job.nodes * settings.kind().dataset(settings).files : 0)
    {
    }

    [[nodiscard]] Needs needs() const override
    {
        return {.slotCount = share_.layout.slotCount(),
                .bufferSize = std::min(share_.layout.request, share_.layout.shard),
                .kinds = {OpKind::Open, OpKind::Read, OpKind::Close, OpKind::Restore},
                .laneCount = 1,
                .outlastsDuration = true,
                .slotsAreProcesses = true};
    }

private:
    [[nodiscard]] Script scriptOf(std::uint64_t rank) const
    {
        const std::uint64_t file = firstFile_ + (oneFile_ ? 0 : rank);
        return {{.kind = OpKind::Open, .file = file},
                {.kind = OpKind::Read, .file = file, .offset = oneFile_ ? rank * share_.layout.shard.count : 0},
                {.kind = OpKind::Close, .file = file}};
    }

    void start(RunTime now, Actions& actions) override
    {
        if (!ranks_.failed()) {
            since_ = now;
            actions.beginnings.push_back({OpKind::Restore, 0, now});
            ranks_.start([this](std::uint32_t rank) { return scriptOf(share_.firstRank + rank); }, actions);
        }
    }

    void complete(RunTime now, const Completion& completion, Actions& actions) override
    {
        ranks_.complete(completion, actions);
        if (!ranks_.busy() && !ranks_.failed()) {
            actions.timings.push_back({.kind = OpKind::Restore, .took = now - since_, .lane = 0});
        }
    }

    [[nodiscard]] bool busy() const override { return ranks_.busy(); }

    Share share_;
    Ranks ranks_;
    bool oneFile_;
    std::uint64_t firstFile_;
    RunTime since_{};
};

} // namespace

Workloads makeCheckpoint(const WorkloadSettings& settings, std::uint64_t /*seed*/, const Job& job)
{
    const auto firstRankOf = [&](std::uint64_t worker) {
        return worker * settings.count("ranks") / settings.count("workers");
    };
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        const Share share{{.ranks = static_cast<std::uint32_t>(firstRankOf(worker + 1) - firstRankOf(worker)),
                           .depth = static_cast<std::uint32_t>(settings.count("rank_depth")),
                           .shard = rankShard(settings, job.nodes),
                           .request = settings.size("request_size")},
                          firstRankOf(worker),
                          worker};
        if (settings.choice("mode") == "restore") {
            workers.push_back(std::make_unique<Restores>(settings, share, job));
        } else {
            workers.push_back(std::make_unique<Saves>(settings, toCandidate(settings, share, job)));
        }
    }
    return workers;
}

} // namespace fg
