#pragma once

#include "workloads/workload.h"
#include "workloads/write_turns.h"
#include "workloads/zipf.h"

namespace fg {

/// Where one `block` worker's requests go. The dataset is a row of blocks of the largest size in the mix.
class Offsets {
public:
    Offsets(const WorkloadSettings& settings, std::uint64_t nodeSeed, std::uint64_t worker);

    /// Gives a read or a write, which has its length, a file and an offset.
    void place(Operation& operation)
    {
        if (pattern_ == Pattern::Random) {
            operation.file = files_ > 1 ? randomFile(operation) : 0;
            operation.offset = offsetIn(random_.below(blocksPerFile_), operation.length);
        } else if (pattern_ == Pattern::Sequential) {
            placeInOrder(operation);
        } else {
            placeByBlock(operation);
        }
    }

    void completed(std::uint32_t slot)
    {
        if (turns_) {
            turns_->release(slot);
        }
    }

private:
    /// In the order of the setting's choices.
    enum class Pattern : std::uint8_t { Random, Sequential, Shuffled, Zipf, Hotspot };

    /// A stretch of the dataset that is gone through in order, again and again. In bytes, without the files' tails.
    struct Lane {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        std::uint64_t at = 0;
    };

    std::uint64_t randomFile(const Operation& operation)
    {
        return operation.kind == OpKind::Read ? random_.below(files_) : firstOwnFile_ + turns_->take(operation.slot);
    }
    std::uint64_t offsetIn(std::uint64_t block, std::uint32_t length)
    {
        return (block * blockSize_) + (length == blockSize_ ? 0 : random_.below(blockSize_ / length) * length);
    }
    void layLanes(std::uint64_t count);
    void placeInOrder(Operation& operation);
    void placeByBlock(Operation& operation);
    std::uint64_t nextBlock();

    Random random_;
    Pattern pattern_;
    std::uint64_t blockSize_;
    std::uint64_t files_;
    std::uint64_t blocksPerFile_;
    std::uint64_t blocks_;

    // The worker's own part.
    std::uint64_t firstOwn_;
    std::uint64_t ownBlocks_;
    std::uint64_t firstOwnFile_;
    std::vector<Lane> lanes_;
    /// Among its own files, or its lanes. None when there is no choice.
    std::optional<WriteTurns> turns_;
    std::uint64_t shuffledSoFar_ = 0;

    // What is popular is the same for all of a node's workers.
    std::uint64_t nodeSeed_;
    Zipf zipf_;
    std::uint64_t hotBlocks_;
    std::uint64_t hotRequestPercent_;
};

} // namespace fg
