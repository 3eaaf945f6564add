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
    /// All write their shards side by side into one file, once.
    bool oneFile = false;
    /// With one file: this Saver's place among those of all nodes that write to it, and their number.
    std::uint64_t saver = 0;
    std::uint64_t savers = 1;
    /// The data comes from the checkpoint of the same number that another Saver has put in the local area.
    bool copiesLocal = false;
};

/// Which checkpoint a file that a Saver writes belongs to, and what the file is renamed to.
std::uint64_t checkpointOf(std::uint64_t file);
std::uint64_t finishedName(std::uint64_t file);

/// Saves checkpoints, one at a time. Each rank creates a file, writes its shard, syncs, closes and renames the file,
/// and syncs the folder. When all have, they delete the checkpoint before, which is not timed with the save.
/// After a failed operation it sends nothing more, and that save stays unfinished.
///
/// One file is renamed by the Saver that is done last. They find out which that is by a knock-out: the two of a pair
/// claim the same name, and the one that comes second goes on for both. So nobody waits or polls, and the slowest
/// needs only one create for each doubling of their number.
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
    [[nodiscard]] Script renameScript(std::uint32_t rank) const;
    /// False when this Saver has no more part in the knock-out.
    bool playOn(const Completion& last, Actions& actions);
    void startAlone(const Script& script, Actions& actions);

    SaveOrders orders_;
    Ranks ranks_;
    /// Of the latest, from 1 on.
    std::uint64_t number_ = 0;
    RunTime since_{};
    bool saving_ = false;
    /// In the knock-out: how many Savers this one stands for, or 0 once it is over; and the name that it is claiming.
    std::uint64_t standsFor_ = 0;
    std::optional<std::uint64_t> claim_;
};

} // namespace fg
