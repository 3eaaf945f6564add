#include "core/exchange/torch/time_spans.h"

#include <algorithm>

namespace fg {
namespace {

template <class Visit>
void eachPart(const TimeSpans& united, TimeSpan within, Visit visit)
{
    for (auto span = std::ranges::upper_bound(united, within.from, {}, &TimeSpan::to);
         span != united.end() && span->from < within.to; ++span) {
        visit(TimeSpan{std::max(span->from, within.from), std::min(span->to, within.to)});
    }
}

} // namespace

void unite(TimeSpans& spans)
{
    if (!std::ranges::is_sorted(spans, {}, &TimeSpan::from)) {
        std::ranges::sort(spans, {}, &TimeSpan::from);
    }
    auto end = spans.begin();
    for (const TimeSpan span : spans) {
        if (end != spans.begin() && span.from <= (end - 1)->to) {
            (end - 1)->to = std::max((end - 1)->to, span.to);
        } else if (span.length() > 0ns) {
            *end++ = span;
        }
    }
    spans.erase(end, spans.end());
}

TimeSpans partsWithin(const TimeSpans& united, TimeSpan within)
{
    TimeSpans parts;
    eachPart(united, within, [&](TimeSpan part) { parts.push_back(part); });
    return parts;
}

Duration timeWithin(const TimeSpans& united, TimeSpan within)
{
    Duration time{};
    eachPart(united, within, [&](TimeSpan part) { time += part.length(); });
    return time;
}

} // namespace fg
