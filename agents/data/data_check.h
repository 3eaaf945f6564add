#pragma once

#include "agents/data/dataset.h"
#include "agents/data/object_reader.h"
#include "agents/data/sectors.h"
#include "workloads/workload.h"

namespace fg {

/// Checks one worker's reads: that they hold this dataset's sectors, from the right place, and are not older than
/// the worker's latest writes. What is wrong comes back as a message that names the file and the offset.
///
/// A write's version tells when it was made. Writes that overlap in time may land in either order, so data is stale
/// only if it is from before this run, or older than ours by more than any write on the node took.
class alignas(64) DataCheck {
public:
    using Fault = std::optional<std::string>;

    /// `run` is random, and the same for all workers of the run. `objects` is for a dataset in a bucket.
    DataCheck(const Dataset& dataset, bool writes, std::uint64_t run, const ObjectReader* objects = nullptr);

    [[nodiscard]] std::uint64_t versionAt(RunTime time) const
    {
        return run_ + static_cast<std::uint64_t>(time.count());
    }
    /// `made` is the time in its version.
    void wrote(const Operation& write, RunTime made, RunTime finished);
    /// A write that took this long may have landed, wholly or in part.
    void wroteUnsurely(Duration took) { longestWrite_ = std::max(longestWrite_, took); }

    Fault checkRead(const Operation& read, const char* data, RunTime sent)
    {
        const SectorLabel label = dataset_->labelOf(read.file);
        // Word 0 of one sector in every stretch, and now and then that sector's checksum.
        for (std::uint32_t begin = 0; begin < read.length; begin += stretch) {
            const std::uint32_t sectors = std::min(read.length - begin, stretch) / sectorSize;
            const std::uint64_t within = begin + (random_.below(sectors) * sectorSize);
            if (!isInPlace(data + within, label.key, label.address + read.offset + within, shape_.reducibility) ||
                (++checked_ % checksumEvery == 0 && recent_.empty() && !isIntact(data + within))) [[unlikely]] {
                return wrongSector(read.file, read.offset + within, data + within);
            }
        }
        return recent_.empty() ? std::nullopt : checkAge(read, data, sent);
    }

    /// After the run: reads the workers' latest writes from the storage, while `goOn` says so, which is called after
    /// each one that is right. Then judges what looked stale during the run.
    static Fault readBack(std::span<DataCheck> workers, const std::function<bool()>& goOn);

private:
    static constexpr std::uint32_t stretch = 256 * kib;
    static constexpr std::uint64_t checksumEvery = 16;

    struct Write {
        std::uint64_t file = 0;
        std::uint64_t offset = 0;
        std::uint32_t length = 0;
        RunTime made{};
        RunTime finished = never;
    };

    [[nodiscard]] std::uint64_t addressOf(std::uint64_t file, std::uint64_t offset) const
    {
        return dataset_->labelOf(file).address + offset;
    }
    Write& entryFor(const Operation& operation);
    Fault checkAge(const Operation& read, const char* data, RunTime sent);
    Fault checkVersion(const Write& write, std::uint64_t offset, const char* sector);
    Fault readBack(const Write& write, char* page);
    [[nodiscard]] std::string wrongSector(std::uint64_t file, std::uint64_t offset, const char* sector) const;
    [[nodiscard]] std::string fault(std::uint64_t file, std::uint64_t offset, std::string_view what) const;

    const Dataset* dataset_;
    const ObjectReader* objects_;
    DatasetShape shape_;
    std::uint64_t key_;
    std::uint64_t run_;
    Random random_;
    std::uint64_t checked_ = 0;

    /// By a hash of the address, so that a later write pushes an earlier one out. Empty for a worker that only reads;
    /// a read that races a write may see half of each, so only then are checksums checked.
    std::vector<Write> recent_;
    Duration longestWrite_{};
    /// The read that fell furthest behind a write of ours.
    struct {
        Duration behind{};
        std::uint64_t file = 0;
        std::uint64_t offset = 0;
    } suspect_;
};

} // namespace fg
