#pragma once

#include "workloads/ranks.h"

namespace fg {

struct SaveOrders {
    RankLayout layout;
    /// The files go to its folder 0.
    Area area = Area::Own;
    /// What is timed, from start() until the slowest rank's shard is durable, and where.
    OpKind timing = OpKind::Save;
    std::uint32_t lane = 0;
    /// Among the ranks that write to the area.
    std::uint64_t firstRank = 0;
    /// All write their shards side by side into one file. No rank can know when the others are done with it, so it is
    /// neither renamed nor deleted.
    bool oneFile = false;
    /// The data comes from the checkpoint of the same number that another Saver has put in the local area.
    bool copiesLocal = false;
};

/// Saves checkpoints, one at a time. Each rank creates a file, writes its shard, syncs, closes and renames the file,
/// and syncs the folder. When all have, they delete the checkpoint before, which is not timed with the save.
/// After a failed operation it sends nothing more, and that save stays unfinished.
class Saver {
public:
    explicit Saver(const SaveOrders& orders);

    /// From the layout's first slot on.
    [[nodiscard]] std::uint32_t slotCount() const { return orders_.layout.slotCount(); }
    /// Adds what it sends and times to the kinds, and makes room for its slots, its lane and its requests.
    void addTo(Needs& needs) const;

    /// Only while not busy. The save is timed from `since`.
    void start(RunTime since, Actions& actions);
    [[nodiscard]] bool owns(std::uint32_t slot) const { return ranks_.owns(slot); }
    /// For a slot that it owns. True when that made the checkpoint durable.
    bool complete(RunTime now, const Completion& completion, Actions& actions);

    /// Until the checkpoint is durable.
    [[nodiscard]] bool saving() const { return saving_ && busy(); }
    /// Until the one before is deleted too.
    [[nodiscard]] bool busy() const { return ranks_.busy(); }
    [[nodiscard]] bool failed() const { return ranks_.failed(); }

private:
    [[nodiscard]] std::uint64_t fileOf(std::uint64_t checkpoint, std::uint32_t rank) const;
    [[nodiscard]] Script saveScript(std::uint32_t rank) const;

    SaveOrders orders_;
    Ranks ranks_;
    /// Of the latest, from 1 on.
    std::uint64_t number_ = 0;
    RunTime since_{};
    bool saving_ = false;
};

} // namespace fg
