#include "workloads/offsets.h"

#include "core/settings/notations.h"
#include "workloads/shuffle.h"

namespace fg {

Offsets::Offsets(const WorkloadSettings& settings, std::uint64_t nodeSeed, std::uint64_t worker)
    : random_(deriveSeed(nodeSeed, worker)),
      pattern_(static_cast<Pattern>(settings.count("pattern"))),
      blockSize_(blockSizes(settings).back().size.count),
      files_(settings.kind().dataset(settings).files),
      blocksPerFile_(settings.kind().dataset(settings).fileSize.count / blockSize_),
      blocks_(files_ * blocksPerFile_),
      firstOwn_(blocks_ * worker / settings.count("workers")),
      ownBlocks_((blocks_ * (worker + 1) / settings.count("workers")) - firstOwn_),
      firstOwnFile_(files_ * worker / settings.count("workers")),
      nodeSeed_(nodeSeed),
      zipf_(blocks_, settings.decimal("zipf_skew")),
      hotBlocks_(std::max<std::uint64_t>(blocks_ * settings.count("hot_data_percent") / 100, 1)),
      hotRequestPercent_(hotBlocks_ < blocks_ ? settings.count("hot_request_percent") : 100)
{
    const std::uint64_t workers = settings.count("workers");
    const auto depth = static_cast<std::uint32_t>(settings.count("queue_depth"));
    const bool spreads = settings.count("read_percent") < 100 && files_ > 1;
    if (pattern_ == Pattern::Sequential) {
        layLanes(spreads ? std::clamp<std::uint64_t>(files_ / workers, 1, depth) : 1);
    }
    if (lanes_.size() > 1) {
        turns_.emplace(lanes_.size(), depth);
    } else if (spreads && pattern_ == Pattern::Random) {
        turns_.emplace(std::max<std::uint64_t>((files_ * (worker + 1) / workers) - firstOwnFile_, 1), depth);
    }
}

void Offsets::layLanes(std::uint64_t count)
{
    // Or every repeat would read the same beginning, which an appliance could keep in its cache.
    const std::uint64_t start = random_.below(ownBlocks_ / count);
    for (std::uint64_t lane = 0; lane < count; ++lane) {
        const std::uint64_t begin = firstOwn_ + (ownBlocks_ * lane / count);
        const std::uint64_t end = firstOwn_ + (ownBlocks_ * (lane + 1) / count);
        lanes_.push_back({begin * blockSize_, end * blockSize_, (begin + start) * blockSize_});
    }
}

void Offsets::placeInOrder(Operation& operation)
{
    Lane& lane = lanes_[turns_ ? turns_->take(operation.slot) : 0];
    const std::uint64_t perFile = blocksPerFile_ * blockSize_;
    if (const std::uint64_t left = perFile - (lane.at % perFile); left < operation.length) {
        lane.at += left;
    }
    if (lane.at + operation.length > lane.end) {
        lane.at = lane.begin;
    }
    operation.file = lane.at / perFile;
    operation.offset = lane.at % perFile;
    lane.at += operation.length;
}

void Offsets::placeByBlock(Operation& operation)
{
    const std::uint64_t block = nextBlock();
    operation.file = block % files_;
    operation.offset = offsetIn(block / files_, operation.length);
}

std::uint64_t Offsets::nextBlock()
{
    if (pattern_ == Pattern::Zipf) {
        return shuffled(zipf_.draw(random_), blocks_, nodeSeed_);
    }
    if (pattern_ == Pattern::Hotspot) {
        const bool hot = random_.below(100) < hotRequestPercent_;
        const std::uint64_t fromSpot =
            hot ? random_.below(hotBlocks_) : hotBlocks_ + random_.below(blocks_ - hotBlocks_);
        return (Random(nodeSeed_).below(blocks_) + fromSpot) % blocks_;
    }
    const std::uint64_t position = shuffledSoFar_++;
    return firstOwn_ +
           shuffled(position % ownBlocks_, ownBlocks_, deriveSeed(nodeSeed_ + firstOwn_, position / ownBlocks_));
}

} // namespace fg
