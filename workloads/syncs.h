#pragma once

#include "workloads/workload.h"

#include <utility>

namespace fg {

/// When one worker syncs which file. A sync covers only the writes that have completed, so those are what is counted.
class Syncs {
public:
    /// `every` is 0 for no syncs before the end.
    Syncs(std::uint64_t files, std::uint32_t slotCount, std::uint64_t every)
        : every_(every), unsynced_(files), writingTo_(slotCount, noFile)
    {
    }

    void sent(const Operation& operation)
    {
        writingTo_[operation.slot] = operation.kind == OpKind::Write ? operation.file : noFile;
    }

    /// The sync that is to follow what has just completed, in the same slot.
    std::optional<Operation> after(const Completion& completion)
    {
        const std::uint64_t file = std::exchange(writingTo_[completion.slot], noFile);
        if (file == noFile || !completion.succeeded || ++unsynced_[file] != every_) {
            return std::nullopt;
        }
        unsynced_[file] = 0;
        return Operation{.kind = OpKind::Fsync, .slot = completion.slot, .file = file};
    }

    /// Once no write is in flight: each file that is not yet synced, one for each call.
    std::optional<std::uint64_t> nextAtEnd()
    {
        while (flushed_ < unsynced_.size()) {
            if (unsynced_[flushed_++] > 0) {
                return flushed_ - 1;
            }
        }
        return std::nullopt;
    }

private:
    static constexpr std::uint64_t noFile = UINT64_MAX;

    std::uint64_t every_;
    std::vector<std::uint64_t> unsynced_;
    std::vector<std::uint64_t> writingTo_;
    std::uint64_t flushed_ = 0;
};

} // namespace fg
