#include "core/record/interval.h"

namespace fg {
namespace {

void addAmounts(Interval& to, const Interval& from)
{
    for (const auto& [name, tally] : from.ops) {
        to.ops[name].merge(tally);
    }
    for (const auto& [name, amount] : from.counters) {
        to.counters[name] += amount;
    }
    Flow& flow = to.flow;
    flow.oldest = std::max(flow.oldest, from.flow.oldest);
    flow.longestGap = std::max(flow.longestGap, from.flow.longestGap);
    flow.lastCompletion = std::max(flow.lastCompletion, from.flow.lastCompletion);
    if (from.flow.firstCompletion) {
        flow.firstCompletion = std::min(flow.firstCompletion.value_or(never), *from.flow.firstCompletion);
    }
}

} // namespace

void Tally::merge(const Tally& other)
{
    count += other.count;
    bytes += other.bytes;
    errors += other.errors;
    unfinished += other.unfinished;
    latency.merge(other.latency);
    service.merge(other.service);
    lateness.merge(other.lateness);
}

void Interval::pool(const Interval& other)
{
    length = std::max(length, other.length);
    flow.inFlight += other.flow.inFlight;
    addAmounts(*this, other);
}

void Interval::append(const Interval& later)
{
    length += later.length;
    flow.inFlight = later.flow.inFlight;
    if (flow.lastCompletion && later.flow.firstCompletion) {
        flow.longestGap = std::max(flow.longestGap, *later.flow.firstCompletion - *flow.lastCompletion);
    }
    addAmounts(*this, later);
}

} // namespace fg
