#pragma once

#include "workloads/workload.h"

#include <utility>

namespace fg {

/// When one worker syncs which file. A sync covers only the writes that have completed, so those are what is counted.
class Syncs {
public:
    /// `every` is 0 for no syncs before the end.
    Syncs(std::uint64_t files, std::uint32_t slotCount, std::uint64_t every)
        : every_(every), files_(files), writingTo_(slotCount, noFile)
    {
        // Writes go to the files in turn. With equal counts there would be no sync for long, and then a volley.
        for (std::uint64_t file = 0; file < files; ++file) {
            files_[file].counted = every * file / files;
        }
    }

    void sent(const Operation& operation)
    {
        writingTo_[operation.slot] = operation.kind == OpKind::Write ? operation.file : noFile;
    }

    /// The sync that is to follow what has just completed, in the same slot.
    std::optional<Operation> after(const Completion& completion)
    {
        const std::uint64_t file = std::exchange(writingTo_[completion.slot], noFile);
        if (file == noFile || !completion.succeeded) {
            return std::nullopt;
        }
        files_[file].dirty = true;
        if (++files_[file].counted != every_) {
            return std::nullopt;
        }
        files_[file] = {};
        return Operation{.kind = OpKind::Fsync, .slot = completion.slot, .file = file};
    }

    /// Once no write is in flight: each file that is not yet synced, one for each call.
    std::optional<std::uint64_t> nextAtEnd()
    {
        while (flushed_ < files_.size()) {
            if (files_[flushed_++].dirty) {
                return flushed_ - 1;
            }
        }
        return std::nullopt;
    }

private:
    static constexpr std::uint64_t noFile = UINT64_MAX;

    struct File {
        std::uint64_t counted = 0;
        bool dirty = false;
    };

    std::uint64_t every_;
    std::vector<File> files_;
    std::vector<std::uint64_t> writingTo_;
    std::uint64_t flushed_ = 0;
};

} // namespace fg
