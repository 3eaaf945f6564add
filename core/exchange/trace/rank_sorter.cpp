#include "core/exchange/trace/rank_sorter.h"

#include <queue>

#include <algorithm>
#include <tuple>

namespace fg {
namespace {

using std::chrono::microseconds;

constexpr std::size_t mostLoose = 1U << 17U;
/// What a batch takes beside its bytes.
constexpr std::size_t batchOverhead = 96;

/// Gives each request to a strand that was idle when it began.
class Strands {
public:
    void add(const ScriptStep& step, microseconds end)
    {
        // One that has the file open is best, and then the earliest.
        const auto unfitness = [&](const Busy& each) {
            return each.until > step.at ? each.until.count() + 1 : std::int64_t{each.file != step.file};
        };
        auto strand = static_cast<std::size_t>(std::ranges::min_element(busy_, {}, unfitness) - busy_.begin());
        if (busy_.empty() || (busy_[strand].until > step.at && busy_.size() < mostStrandsOfARank)) {
            strand = busy_.size();
            busy_.emplace_back();
            lists_.emplace_back();
        }
        busy_[strand] = {end, step.file};
        lists_[strand].add(step);
    }

    std::vector<StepList> take() { return std::move(lists_); }

private:
    struct Busy {
        microseconds until{};
        std::uint32_t file = 0;
    };
    std::vector<Busy> busy_;
    std::vector<StepList> lists_;
};

struct BatchCursor {
    Unpacker unpacker;
    StepCoder coder;
    ScriptStep step;
};

std::vector<StepList> merged(std::vector<RankSorter::Batch> batches, microseconds zero)
{
    // The start and the end of a batch's next request, and which batch.
    using Head = std::tuple<microseconds, microseconds, std::size_t>;
    std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
    std::vector<BatchCursor> cursors;
    const auto advance = [&](std::size_t batch) {
        if (batches[batch].count-- == 0) {
            std::string().swap(batches[batch].bytes);
            return;
        }
        BatchCursor& cursor = cursors[batch];
        cursor.step = cursor.coder.unpack(cursor.unpacker);
        cursor.step.at -= zero;
        heads.emplace(cursor.step.at, cursor.step.at + microseconds(cursor.unpacker.number()), batch);
    };
    for (std::size_t batch = 0; batch < batches.size(); ++batch) {
        cursors.push_back({.unpacker = Unpacker(batches[batch].bytes)});
        advance(batch);
    }
    Strands strands;
    while (!heads.empty()) {
        const auto [start, end, batch] = heads.top();
        heads.pop();
        strands.add(cursors[batch].step, end);
        advance(batch);
    }
    return strands.take();
}

} // namespace

void RankSorter::add(std::uint64_t rank, const ScriptStep& step, microseconds end)
{
    if (loose_.empty() || loose_.back().rank != rank) {
        batches_.try_emplace(rank);
    }
    first_ = std::min(first_, step.at);
    last_ = std::max(last_, end);
    loose_.push_back({rank, step, end});
    if (loose_.size() == mostLoose) {
        packLoose();
    }
}

void RankSorter::packLoose()
{
    // Times are rounded. Of two requests with one start, the one that ended first came first.
    std::ranges::stable_sort(loose_, {},
                             [](const Loose& each) { return std::tuple(each.rank, each.step.at, each.end); });
    for (auto each = loose_.begin(); each != loose_.end();) {
        const std::uint64_t rank = each->rank;
        Packer packer;
        StepCoder coder;
        std::size_t count = 0;
        for (; each != loose_.end() && each->rank == rank; ++each, ++count) {
            coder.pack(each->step, packer);
            packer.number(static_cast<std::uint64_t>((each->end - each->step.at).count()));
        }
        tally_.hold(packer.bytes().size() + batchOverhead);
        batches_[rank].push_back({packer.bytes(), count});
    }
    loose_.clear();
}

std::vector<std::vector<StepList>> RankSorter::takeRanks()
{
    packLoose();
    std::vector<std::vector<StepList>> ranks;
    ranks.reserve(batches_.size());
    for (auto& [rank, batches] : batches_) {
        ranks.push_back(merged(std::move(batches), first_));
    }
    return ranks;
}

} // namespace fg
