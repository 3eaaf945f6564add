#include "core/transfer/trace_laying.h"

#include "core/measure/text.h"

#include <algorithm>
#include <charconv>
#include <ctime>
#include <tuple>

namespace fg {
namespace {

std::string shortName(std::string_view host)
{
    host.remove_prefix(host.find('@') + 1);
    return lowerCase(host.substr(0, host.find('.')));
}

std::optional<Duration> clockAtZero(const RunNode& node)
{
    // A double has no room for it.
    const std::string fact = node.fact(fact::wallClockAtZero);
    const std::string_view text = fact;
    std::int64_t time = 0;
    std::from_chars(text.begin(), text.end(), time);
    return time > 0 ? std::optional(Duration(time)) : std::nullopt;
}

std::optional<Duration> clockAtZero(const Run& watch, const RankTrace& trace)
{
    if (const RunNode* own = nodeOfTrace(watch, trace); own != nullptr && clockAtZero(*own)) {
        return clockAtZero(*own);
    }
    std::vector<Duration> clocks;
    for (const RunNode& node : watch.nodes) {
        if (const std::optional<Duration> clock = clockAtZero(node)) {
            clocks.push_back(*clock);
        }
    }
    if (!clocks.empty()) {
        std::ranges::sort(clocks);
        return clocks[clocks.size() / 2];
    }
    std::tm parts{};
    const bool isKnown = strptime(watch.startedAt.c_str(), "%FT%T", &parts) != nullptr;
    return isKnown ? std::optional<Duration>(std::chrono::seconds(timegm(&parts))) : std::nullopt;
}

} // namespace

const RunNode* nodeOfTrace(const Run& watch, const RankTrace& trace)
{
    // The handler for TensorBoard names a file HOST_PID.TIME.pt.trace.json.
    const std::string host = shortName(trace.host.empty() ? trace.file.substr(0, trace.file.find('_')) : trace.host);
    const auto found = std::ranges::find_if(watch.nodes, [&](const RunNode& node) {
        return !host.empty() && (shortName(node.host) == host || shortName(node.fact(fact::hostname)) == host);
    });
    return found == watch.nodes.end() ? nullptr : &*found;
}

std::optional<RunTime> startOnAxisOf(const Run& watch, const RankTrace& trace)
{
    const std::optional<Duration> zero = trace.hasWallClock() ? clockAtZero(watch, trace) : std::nullopt;
    if (!zero) {
        return std::nullopt;
    }
    const RunTime start = trace.start - *zero;
    return start < watch.lead().timeline.duration && start > -trace.length() ? std::optional(start) : std::nullopt;
}

const Run* watchFor(const RankTrace& trace, const std::string& candidate, std::span<const Run> runs)
{
    const Run* best = nullptr;
    std::tuple<bool, bool, Duration> most;
    for (const Run& run : runs) {
        const std::optional<RunTime> start =
            isWatch(run) && !isProfilerRun(run) && !run.exclusion ? startOnAxisOf(run, trace) : std::nullopt;
        if (!start) {
            continue;
        }
        const Duration shared = std::min(*start + trace.length(), run.lead().timeline.duration) - std::max(*start, 0ns);
        if (const std::tuple merit(nodeOfTrace(run, trace) != nullptr, run.candidate == candidate, shared);
            merit > most) {
            best = &run;
            most = merit;
        }
    }
    return best;
}

} // namespace fg
