#include "agents/load/save_check.h"

#include "agents/data/buffers.h"
#include "agents/data/sector_fill.h"
#include "agents/data/uncached_read.h"
#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "workloads/saver.h"

#include <fcntl.h>
#include <fmt/core.h>

namespace fg {
namespace {

/// For each node. Few, since a slower node may still be saving.
constexpr std::size_t mostReadBack = 64;

} // namespace

void SaveCheck::wrote(const Operation& write, const char* data)
{
    // The checkpoint before is about to be deleted.
    if (checkpointOf(write.file) != checkpoint_) {
        checkpoint_ = checkpointOf(write.file);
        writes_ = 0;
        std::swap(samples_, earlier_);
        samples_.clear();
        samples_.reserve(mostReadBack);
    }
    // Each write so far is equally likely to stand in any place, since reading back may stop early.
    const std::uint64_t place = random_.below(++writes_);
    if (samples_.size() < mostReadBack) {
        samples_.push_back(place < samples_.size() ? samples_[place] : Sample{});
    }
    if (place < mostReadBack) {
        const std::uint64_t within = random_.below(write.length / sectorSize) * sectorSize;
        samples_[place] = {write.area, write.folder, write.file, write.offset + within,
                           hash64({data + within, sectorSize})};
    }
}

void SaveCheck::readBack(const Sample& sample, const Folder& area, char* page)
{
    const std::string unfinished = fmt::format("{}/{}", sample.folder, sample.file);
    const std::string finished = fmt::format("{}/{}", sample.folder, finishedName(sample.file));
    // In this order, as another node may rename a shared file at any moment.
    const auto open = [&](int flags) {
        Descriptor file = area.tryOpen(unfinished.c_str(), flags);
        return file ? std::move(file) : area.openBelow(finished, flags);
    };
    const std::string path = area.pathOf(finished);
    compare(sample, readUncached(open, path, sample.offset, page), path);
}

std::vector<SaveCheck::Sample> SaveCheck::readable(const ObjectReader* objects) const
{
    std::vector<Sample> samples = samples_;
    std::erase_if(samples, [&](const Sample& each) { return objects != nullptr && objects->isUploading(each.file); });
    return samples.empty() ? earlier_ : samples;
}

void SaveCheck::compare(const Sample& sample, const char* sector, const std::string& path)
{
    if (hash64({sector, sectorSize}) != sample.hash) {
        throw Error(fmt::format("cannot trust {}: the sector at offset {} does not hold what the checkpoint wrote "
                                "there. The storage is losing writes or returning wrong data; check it, then run "
                                "again.",
                                path, sample.offset));
    }
}

void SaveCheck::readBack(std::span<const SaveCheck> workers, Areas areas, const std::function<bool()>& goOn,
                         const ObjectReader* objects)
{
    const Buffers page(1, Bytes{largestDirectUnit});
    std::vector<std::vector<Sample>> byWorker(workers.size());
    std::ranges::transform(workers, byWorker.begin(), [&](const SaveCheck& each) { return each.readable(objects); });
    std::size_t done = 0;
    for (std::size_t place = 0; place < mostReadBack; ++place) {
        for (const std::vector<Sample>& samples : byWorker) {
            if (place >= samples.size()) {
                continue;
            }
            const Sample& sample = samples[place];
            if (objects != nullptr) {
                compare(sample, objects->readSector(sample.area, sample.file, sample.offset, page.at(0)),
                        objects->pathOf(sample.area, sample.file));
            } else {
                readBack(sample, *areas[static_cast<std::size_t>(sample.area)], page.at(0));
            }
            if (!goOn() || ++done == mostReadBack) {
                return;
            }
        }
    }
}

} // namespace fg
