#include "agents/load/sheet.h"

#include <sys/mman.h>

#include <utility>

namespace fg {
namespace {

constexpr std::size_t bucketBytes = Histogram::bucketCount * sizeof(std::uint64_t);

} // namespace

void CompletionTimes::reset(RunTime start, Duration interval)
{
    start_ = start;
    shift_ = static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(interval.count()) / cells_.size()));
    cells_.fill({});
}

void CompletionTimes::merge(const CompletionTimes& other)
{
    for (std::size_t at = 0; at < cells_.size(); ++at) {
        cells_[at].first = std::min(cells_[at].first, other.cells_[at].first);
        cells_[at].last = std::max(cells_[at].last, other.cells_[at].last);
    }
}

void CompletionTimes::describe(Flow& flow) const
{
    for (const Cell& cell : cells_) {
        if (cell.first == never) {
            continue;
        }
        if (flow.lastCompletion) {
            flow.longestGap = std::max(flow.longestGap, cell.first - *flow.lastCompletion);
        } else {
            flow.firstCompletion = cell.first;
        }
        flow.lastCompletion = cell.last;
    }
}

Buckets::~Buckets()
{
    if (counts_ != nullptr) {
        munmap(counts_, bucketBytes);
    }
}

void Buckets::allocate()
{
    void* memory = mmap(nullptr, bucketBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw std::bad_alloc();
    }
    madvise(memory, bucketBytes, MADV_NOHUGEPAGE);
    counts_ = static_cast<std::uint64_t*>(memory);
}

Histogram Buckets::take()
{
    if (counts_ == nullptr) {
        return {};
    }
    const std::span used(counts_, Histogram::bucketOf(static_cast<std::uint64_t>(max_.count())) + 1);
    Histogram histogram(used, std::exchange(sum_, 0), std::exchange(max_, 0ns));
    std::fill(std::ranges::find_if(used, std::identity()), used.end(), 0);
    return histogram;
}

Sheet::Sheet(const Needs& needs)
{
    for (const OpKind kind : needs.kinds) {
        row(kind).latency.allocate();
        if (needs.paced || kind >= OpKind::Step) {
            row(kind).service.allocate();
            row(kind).lateness.allocate();
        }
    }
}

} // namespace fg
