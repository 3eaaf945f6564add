#include "agents/data/data_check.h"

#include "agents/data/buffers.h"
#include "agents/data/uncached_read.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr std::size_t writesKept = 256;
constexpr std::size_t mostReadBack = 256;
/// No run is so long, and a version from another run falls this near to ours once in a few thousand times.
constexpr Duration longestRun = 24h * 30;
constexpr std::string_view stale = "stale data, from before a write that had completed";

} // namespace

DataCheck::DataCheck(const Dataset& dataset, bool writes, std::uint64_t run, const ObjectReader* objects)
    : dataset_(&dataset),
      objects_(objects),
      shape_(dataset.shape),
      key_(dataset.key),
      run_(run),
      random_(run),
      recent_(writes ? writesKept : 0)
{
}

DataCheck::Write& DataCheck::entryFor(const Operation& operation)
{
    return recent_[scramble(addressOf(operation.file, operation.offset)) % writesKept];
}

void DataCheck::wrote(const Operation& write, RunTime made, RunTime finished)
{
    wroteUnsurely(finished - made);
    const std::uint64_t address = addressOf(write.file, write.offset);
    // A copy is the same before and after.
    if (originalOf(key_, address, shape_.reducibility) == address) {
        entryFor(write) = {write.file, write.offset, write.length, made, finished};
    }
}

DataCheck::Fault DataCheck::checkAge(const Operation& read, const char* data, RunTime sent)
{
    const Write& write = entryFor(read);
    const bool follows = write.file == read.file && write.offset == read.offset && write.finished <= sent;
    return follows && isIntact(data) ? checkVersion(write, read.offset, data) : std::nullopt;
}

DataCheck::Fault DataCheck::checkVersion(const Write& write, std::uint64_t offset, const char* sector)
{
    const std::uint64_t address = addressOf(write.file, offset);
    if (!isInPlace(sector, key_, address, shape_.reducibility) || !isIntact(sector)) {
        return wrongSector(write.file, offset, sector);
    }
    if (originalOf(key_, address, shape_.reducibility) != address) {
        return std::nullopt;
    }
    const RunTime made(static_cast<std::int64_t>(versionOf(sector) - run_));
    if (made < -longestRun || made > longestRun) {
        return fault(write.file, offset, stale);
    }
    if (write.made - made > suspect_.behind) {
        suspect_ = {write.made - made, write.file, offset};
    }
    return std::nullopt;
}

DataCheck::Fault DataCheck::readBack(const Write& write, char* page)
{
    const std::uint64_t offset = write.offset + (random_.below(write.length / sectorSize) * sectorSize);
    if (objects_ != nullptr) {
        return checkVersion(write, offset, objects_->readSector(Area::Dataset, write.file, offset, page));
    }
    const auto open = [&](int flags) { return dataset_->open(write.file, flags); };
    return checkVersion(write, offset,
                        readUncached(open, dataset_->pathOf(write.file), dataset_->startOf(write.file) + offset, page));
}

DataCheck::Fault DataCheck::readBack(std::span<DataCheck> workers, const std::function<bool()>& goOn)
{
    Duration longestWrite{};
    std::vector<std::pair<DataCheck*, const Write*>> writes;
    for (DataCheck& worker : workers) {
        longestWrite = std::max(longestWrite, worker.longestWrite_);
        for (const Write& write : worker.recent_) {
            if (write.finished != never) {
                writes.emplace_back(&worker, &write);
            }
        }
    }
    std::ranges::sort(writes, std::greater(), [](const auto& each) { return each.second->finished; });
    writes.resize(std::min(writes.size(), mostReadBack));
    const Buffers page(1, Bytes{largestDirectUnit});
    for (const auto& [worker, write] : writes) {
        if (Fault found = worker->readBack(*write, page.at(0))) {
            return found;
        }
        if (!goOn()) {
            break;
        }
    }
    for (const DataCheck& worker : workers) {
        if (worker.suspect_.behind > longestWrite) {
            return worker.fault(worker.suspect_.file, worker.suspect_.offset, stale);
        }
    }
    return std::nullopt;
}

std::string DataCheck::wrongSector(std::uint64_t file, std::uint64_t offset, const char* sector) const
{
    return fault(file, offset,
                 describeWrongSector(sector, dataset_->labelOf(file).key, addressOf(file, offset),
                                     shape_.files * shape_.largestFile().count));
}

std::string DataCheck::fault(std::uint64_t file, std::uint64_t offset, std::string_view what) const
{
    return fmt::format(
        "cannot trust {}: a read of the sector at offset {} returned {}. If something else changed the file, run "
        "`feedgauge clean` and run again; otherwise the storage is returning wrong data.",
        objects_ != nullptr ? objects_->pathOf(Area::Dataset, file) : dataset_->pathOf(file),
        dataset_->startOf(file) + offset, what);
}

} // namespace fg
