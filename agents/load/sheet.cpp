#include "agents/load/sheet.h"

#include <utility>

namespace fg {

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

Histogram Buckets::take()
{
    Histogram histogram(counts_, std::exchange(sum_, 0), std::exchange(max_, 0ns));
    std::ranges::fill(counts_, 0);
    return histogram;
}

Sheet::Sheet(const Needs& needs)
{
    for (const OpKind kind : needs.kinds) {
        row(kind).latency.allocate();
        if (needs.paced) {
            row(kind).service.allocate();
        }
    }
}

} // namespace fg
