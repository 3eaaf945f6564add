#include "core/plan/trace_layout.h"

#include "core/settings/open_files.h"

#include <algorithm>
#include <utility>

namespace fg {
namespace {

constexpr std::uint64_t granule = 64 * kib;
static_assert(furthestOffset / granule <= UINT32_MAX);
/// Below this a file keeps its offsets, however little of it is used.
constexpr std::uint64_t smallFile = 256 * mib;

/// Lays files one after another into the dataset's.
struct Filling {
    std::uint64_t fileSize = 0;
    std::uint64_t count = 0;
    std::uint64_t filled = fileSize;

    /// Returns where it begins in the last of them.
    std::uint64_t add(std::uint64_t size, bool mayShare)
    {
        if (!mayShare || filled + size > fileSize) {
            ++count;
            filled = 0;
        }
        return std::exchange(filled, filled + size);
    }
};

/// One for each file that a node reads, unless a few large ones would make that far too much to write.
std::uint64_t datasetFilesFor(const std::vector<std::vector<std::uint64_t>>& sizesByNode, std::uint64_t fileSize)
{
    std::uint64_t apart = 0;
    std::uint64_t together = 0;
    for (const std::vector<std::uint64_t>& sizes : sizesByNode) {
        Filling filling{fileSize};
        std::ranges::for_each(sizes, [&](std::uint64_t size) { filling.add(size, true); });
        apart = std::max<std::uint64_t>(apart, sizes.size());
        together = std::max(together, filling.count);
    }
    return apart <= 2 * together || apart <= gib / fileSize ? apart : together;
}

} // namespace

TraceLayout::TraceLayout(std::span<const std::vector<StepList>> ranks)
{
    for (const std::vector<StepList>& rank : ranks) {
        for (const StepList& strand : rank) {
            strand.forEach([this](const ScriptStep& step) { touch(step); });
        }
    }
    squeeze();
    std::uint64_t made = 0;
    for (File& file : files_) {
        file.number = file.isRead ? 0 : made++;
    }
}

void TraceLayout::touch(const ScriptStep& step)
{
    if (!step.movesData()) {
        return;
    }
    const auto [entry, isNew] = places_.try_emplace(step.file, static_cast<std::uint32_t>(files_.size()));
    File& file = isNew ? files_.emplace_back() : files_[entry->second];
    const std::uint64_t end = roundUp(step.offset + step.length, directStepUnit);
    (step.action == StepAction::Read ? file.isRead : file.isWritten) = true;
    file.size = std::max(file.size, end);
    largestRequest_ =
        std::max(largestRequest_, std::min(end - (step.offset / directStepUnit * directStepUnit), largestStep));

    const Stretch stretch{entry->second, static_cast<std::uint32_t>(step.offset / granule),
                          static_cast<std::uint32_t>(ceilDivide(end, granule))};
    if (Stretch* last = stretches_.empty() ? nullptr : &stretches_.back();
        last != nullptr && last->file == stretch.file && last->begin <= stretch.begin && stretch.begin <= last->end) {
        last->end = std::max(last->end, stretch.end);
        return;
    }
    stretches_.push_back(stretch);
    if (stretches_.size() >= joinAt_) {
        joinStretches();
        joinAt_ = std::max(joinAt_, 2 * stretches_.size());
    }
}

void TraceLayout::joinStretches()
{
    std::ranges::sort(stretches_, {},
                      [](const Stretch& each) { return (std::uint64_t{each.file} << 32U) | each.begin; });
    std::size_t kept = 0;
    for (const Stretch& each : stretches_) {
        if (Stretch* last = kept == 0 ? nullptr : &stretches_[kept - 1];
            last != nullptr && last->file == each.file && each.begin <= last->end) {
            last->end = std::max(last->end, each.end);
        } else {
            stretches_[kept++] = each;
        }
    }
    stretches_.resize(kept);
}

/// A trace of a device, or one rank's part of a shared file, would otherwise need all of it written first.
void TraceLayout::squeeze()
{
    joinStretches();
    std::vector<std::uint32_t> used(files_.size());
    for (Stretch& stretch : stretches_) {
        stretch.at = used[stretch.file];
        used[stretch.file] += stretch.end - stretch.begin;
    }
    for (std::size_t place = 0; place < files_.size(); ++place) {
        File& file = files_[place];
        file.isSqueezed = file.size > smallFile && used[place] * granule <= file.size / 2;
        file.size = file.isSqueezed ? used[place] * granule : file.size;
    }
}

std::uint64_t TraceLayout::fitInto(std::uint64_t fileSize, bool shared)
{
    Filling filling{fileSize};
    for (File& file : files_) {
        if (file.isRead) {
            file.base = filling.add(file.size, shared);
            file.number = filling.count - 1;
        }
    }
    return filling.count;
}

const TraceLayout::File* TraceLayout::find(std::uint32_t file) const
{
    const auto entry = places_.find(file);
    return entry == places_.end() ? nullptr : &files_[entry->second];
}

std::uint64_t TraceLayout::offsetOf(const ScriptStep& step, const File& file) const
{
    if (!file.isSqueezed) {
        return file.base + step.offset;
    }
    const std::pair sought(static_cast<std::uint32_t>(&file - files_.data()),
                           static_cast<std::uint32_t>(step.offset / granule));
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(
        stretches_, sought, {}, [](const Stretch& each) { return std::pair(each.file, each.begin); }));
    return file.base + step.offset - ((stretch.begin - stretch.at) * granule);
}

std::span<const std::vector<StepList>> ranksOn(const IoTrace& trace, std::size_t node, std::size_t nodes)
{
    const std::size_t ranks = trace.ranks.size();
    const std::size_t parts = std::min(nodes, ranks);
    const std::size_t first = node % parts * ranks / parts;
    return std::span(trace.ranks).subspan(first, (((node % parts) + 1) * ranks / parts) - first);
}

TraceFacts factsOn(const IoTrace& trace, std::size_t nodes)
{
    TraceFacts most = trace.facts;
    // By node: the sizes of the files that it reads.
    std::vector<std::vector<std::uint64_t>> read;
    for (std::size_t node = 0; node < std::min(nodes, trace.ranks.size()); ++node) {
        std::uint64_t strands = 0;
        for (const std::vector<StepList>& rank : ranksOn(trace, node, nodes)) {
            strands += rank.size();
        }
        const TraceLayout layout(ranksOn(trace, node, nodes));
        std::vector<std::uint64_t>& sizes = read.emplace_back();
        std::uint64_t newBytes = 0;
        for (const TraceLayout::File& file : layout.files()) {
            if (file.isRead) {
                sizes.push_back(file.size);
                most.datasetFileSize = std::max(most.datasetFileSize, file.size);
            } else {
                newBytes += file.size;
            }
        }
        most.strands = std::max(most.strands, strands);
        most.largestRequest = std::max(most.largestRequest, layout.largestRequest());
        most.newFiles = std::max(most.newFiles, layout.files().size() - sizes.size());
        most.newBytes = std::max(most.newBytes, newBytes);
    }
    most.datasetFiles = datasetFilesFor(read, most.datasetFileSize);
    return most;
}

TraceLayout layoutOn(const IoTrace& trace, std::size_t node, std::size_t nodes, const TraceFacts& room)
{
    TraceLayout layout(ranksOn(trace, node, nodes));
    if (layout.fitInto(room.datasetFileSize, false) > room.datasetFiles) {
        layout.fitInto(room.datasetFileSize, true);
    }
    return layout;
}

} // namespace fg
