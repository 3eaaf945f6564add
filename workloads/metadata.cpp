#include "core/settings/metadata.h"

#include "workloads/kinds.h"
#include "workloads/shuffle.h"

namespace fg {
namespace {

/// The order within a round. Creating comes between the two others that change names, as when a file is replaced.
constexpr std::array roundOrder{OpKind::Stat,   OpKind::Open,   OpKind::List,  OpKind::Lock,
                                OpKind::Delete, OpKind::Create, OpKind::Rename};
/// It keeps the file that is locked open.
constexpr std::uint32_t lockSlot = 1;
/// Not `never`, which would tell the worker to wait for a completion.
constexpr RunTime afterAnyRun = never - 1ns;

/// One process that makes one call after another. Its files lie in a ring, and each round replaces the next of them.
/// Every name follows from the round's number, so it needs no memory per file.
class alignas(64) Metadata final : public Workload {
public:
    Metadata(const WorkloadSettings& settings, std::uint64_t seed, const Job& job, std::uint64_t worker)
        : seed_(seed),
          worker_(worker),
          workers_(settings.count("workers")),
          member_((job.node * workers_) + worker),
          members_(job.nodes * workers_),
          population_(populationOf(settings)),
          datasetFiles_(settings.count("dataset_files")),
          firstDatasetFile_(job.sharesDataset ? (job.node + 1) % job.nodes * datasetFiles_ : 0),
          hold_(settings.time("lock_hold"))
    {
        std::ranges::copy_if(roundOrder, std::back_inserter(kinds_),
                             [&](OpKind kind) { return hasOperation(settings, nameOf(kind)); });
        listEvery_ = kinds_.size() > 1 ? settings.count("list_every") : 1;
        namesPerRound_ = (does(OpKind::Create) ? 1 : 0) + (does(OpKind::Rename) ? 1 : 0);
        const bool shared = settings.choice("folders") == "shared";
        home_.area = shared ? Area::Shared : Area::Own;
        const std::uint64_t sharedFolder = does(OpKind::Lock) ? 1 : 0;
        home_.folder = static_cast<std::uint16_t>(shared ? sharedFolder : worker);
        lock_ = {.area = Area::Shared, .slot = lockSlot, .file = member_ % settings.count("lock_files")};
        if (does(OpKind::Lock)) {
            add(OpKind::Create, lock_);
        }
    }

    [[nodiscard]] Needs needs() const override
    {
        using enum OpKind;
        return {.slotCount = does(Lock) ? lockSlot + 1 : 1,
                .bufferSize = Bytes{4 * kib},
                .kinds = {Create, Stat, Open, Close, List, Rename, Delete, Lock, Unlock, OpKind::Metadata},
                .laneCount = 1};
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        for (const Completion& completion : completed) {
            complete(now, completion, actions);
        }
        actions.wakeAt = now < idleUntil_ ? idleUntil_ : never;
        if (inFlight_ || now < idleUntil_) {
            return;
        }
        while (next_ == planned_.size()) {
            plan();
        }
        inFlight_ = true;
        actions.operations.push_back(planned_[next_]);
        if (counts(planned_[next_].kind)) {
            actions.beginnings.push_back({OpKind::Metadata, 0, now});
        }
    }

private:
    [[nodiscard]] bool does(OpKind kind) const { return std::ranges::find(kinds_, kind) != kinds_.end(); }
    /// As in mdtest, the close that goes with a create is not a second operation.
    static bool counts(OpKind kind) { return kind != OpKind::Close && kind != OpKind::Unlock; }

    void complete(RunTime now, const Completion& completion, Actions& actions)
    {
        const OpKind kind = planned_[next_++].kind;
        inFlight_ = false;
        if (!completion.succeeded) {
            // What follows would fail for the lack of a file, and hide the cause.
            idleUntil_ = afterAnyRun;
            return;
        }
        if (counts(kind)) {
            actions.timings.push_back({.kind = OpKind::Metadata, .took = completion.took, .lane = 0});
        }
        idleUntil_ = kind == OpKind::Lock ? now + hold_ : now;
    }

    void plan()
    {
        planned_.clear();
        next_ = 0;
        if (made_ < population_) {
            addWithClose(OpKind::Create, ownFile(made_++, 0));
            return;
        }
        for (const OpKind kind : kinds_) {
            planInRound(kind);
        }
        ++round_;
    }

    void planInRound(OpKind kind)
    {
        switch (kind) {
        case OpKind::Stat:
            add(kind, nextToLookUp(population_ / 3));
            break;
        case OpKind::Open:
            addWithClose(kind, nextToLookUp(2 * population_ / 3));
            break;
        case OpKind::List:
            if ((round_ + member_ + 1) % listEvery_ == 0) {
                add(kind, home_);
            }
            break;
        case OpKind::Lock:
            add(kind, lock_);
            add(OpKind::Unlock, lock_);
            break;
        case OpKind::Delete:
            add(kind, ownFile(round_, 0));
            break;
        case OpKind::Create:
            addWithClose(kind, ownFile(round_, 1));
            break;
        default:
            add(OpKind::Rename, ownFile(round_, namesPerRound_ - 1));
            planned_.back().offset = ownFile(round_, namesPerRound_).file;
        }
    }

    /// The file that is replaced in `round`, under the name that it has after that many changes in that round.
    [[nodiscard]] Operation ownFile(std::uint64_t round, std::uint64_t changes) const
    {
        const std::uint64_t version = (round / population_ * namesPerRound_) + changes;
        Operation operation = home_;
        operation.file = (((version * population_) + (round % population_)) * members_) + member_;
        return operation;
    }

    /// Every pass over the dataset has the same order, so that a file comes again as late as it can.
    Operation nextToLookUp(std::uint64_t roundsAhead)
    {
        if (datasetFiles_ == 0) {
            return ownFile(round_ + roundsAhead, 0);
        }
        const std::uint64_t position = ((lookups_++ * workers_) + worker_) % datasetFiles_;
        return {.file = firstDatasetFile_ + shuffled(position, datasetFiles_, seed_)};
    }

    void add(OpKind kind, Operation operation)
    {
        operation.kind = kind;
        planned_.push_back(operation);
    }

    void addWithClose(OpKind kind, const Operation& operation)
    {
        add(kind, operation);
        add(OpKind::Close, operation);
    }

    std::uint64_t seed_;
    std::uint64_t worker_;
    std::uint64_t workers_;
    /// Among the workers of all nodes.
    std::uint64_t member_;
    std::uint64_t members_;
    std::uint64_t population_;
    std::uint64_t datasetFiles_;
    std::uint64_t firstDatasetFile_;
    Duration hold_;
    std::vector<OpKind> kinds_;
    std::uint64_t listEvery_ = 1;
    std::uint64_t namesPerRound_ = 0;
    Operation home_;
    Operation lock_;

    std::uint64_t made_ = 0;
    std::uint64_t round_ = 0;
    std::uint64_t lookups_ = 0;
    std::vector<Operation> planned_;
    std::size_t next_ = 0;
    bool inFlight_ = false;
    RunTime idleUntil_ = RunTime::min();
};

} // namespace

Workloads makeMetadata(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
{
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        workers.push_back(std::make_unique<Metadata>(settings, seed, job, worker));
    }
    return workers;
}

} // namespace fg
