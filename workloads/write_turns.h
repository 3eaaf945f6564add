#pragma once

#include <cstdint>
#include <vector>

namespace fg {

/// Gives one worker's writes their files, in turn, but passes over a file that still has a write in flight while
/// another has none. Many file systems take the writes to one file one at a time.
class WriteTurns {
public:
    WriteTurns(std::uint64_t files, std::uint32_t slotCount) : writesTo_(files), fileOf_(slotCount, none), idle_(files)
    {
    }

    std::uint64_t take(std::uint32_t slot)
    {
        do {
            last_ = last_ + 1 < writesTo_.size() ? last_ + 1 : 0;
        } while (idle_ > 0 && writesTo_[last_] > 0);
        idle_ -= writesTo_[last_]++ == 0 ? 1 : 0;
        return fileOf_[slot] = last_;
    }

    /// Whatever the slot had in flight has completed.
    void release(std::uint32_t slot)
    {
        if (fileOf_[slot] != none) {
            idle_ += --writesTo_[fileOf_[slot]] == 0 ? 1 : 0;
            fileOf_[slot] = none;
        }
    }

private:
    static constexpr std::uint64_t none = UINT64_MAX;

    std::vector<std::uint32_t> writesTo_;
    std::vector<std::uint64_t> fileOf_;
    std::uint64_t idle_;
    std::uint64_t last_ = 0;
};

} // namespace fg
