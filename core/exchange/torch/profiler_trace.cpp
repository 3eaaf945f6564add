#include "core/exchange/torch/profiler_trace.h"

#include "core/exchange/torch/profiler_events.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <algorithm>

namespace fg {
namespace {

constexpr Duration longestTrace = 24h * 30;
constexpr std::int64_t slicesWithoutSteps = 60;

EventLengths lengthsOf(const TimeSpans& spans)
{
    if (spans.empty()) {
        return {};
    }
    std::vector<Duration> lengths(spans.size());
    std::ranges::transform(spans, lengths.begin(), &TimeSpan::length);
    std::ranges::sort(lengths);
    EventLengths all{.count = lengths.size(),
                     .median = (lengths[(lengths.size() - 1) / 2] + lengths[lengths.size() / 2]) / 2,
                     .longest = lengths.back()};
    for (const Duration length : lengths) {
        all.total = std::min(all.total, Duration::max() - length) + length;
    }
    return all;
}

/// The time that figures are shares of. The profiler's own start and end lie outside the steps.
TimeSpans coveredTime(const ProfilerEvents& events)
{
    TimeSpans covered = events.steps;
    covered.insert(covered.end(), events.waits.begin(), events.waits.end());
    if (events.steps.empty() && (!events.waits.empty() || !events.work.empty())) {
        std::optional<TimeSpan> whole = events.hostTime;
        for (const auto& [device, work] : events.work) {
            // A kernel whose time was lost is written with a time of zero.
            const auto first = std::ranges::upper_bound(work, whole ? whole->from - 24h : -1ns, {}, &TimeSpan::from);
            if (first != work.end()) {
                const TimeSpan known = whole.value_or(*first);
                whole = {std::min(known.from, first->from), std::max(known.to, work.back().to)};
            }
        }
        covered.push_back(whole.value_or(TimeSpan{}));
    }
    unite(covered);
    return covered;
}

/// A rank often touches GPU 0 for a moment, though it works on another.
void dropUnusedGpus(std::map<std::string, TimeSpans>& work, TimeSpan whole)
{
    Duration most{};
    for (const auto& [device, spans] : work) {
        most = std::max(most, timeWithin(spans, whole));
    }
    std::erase_if(work, [&](const auto& gpu) { return most == 0ns || timeWithin(gpu.second, whole) * 100 < most; });
}

/// Where each slice starts, and the last one ends.
std::vector<Duration> cutsOf(const TimeSpans& sortedSteps, TimeSpan whole)
{
    std::vector<Duration> cuts{whole.from};
    const std::size_t stepsInOne = ceilDivide(sortedSteps.size(), mostStallSlices);
    for (std::size_t step = stepsInOne; step < sortedSteps.size(); step += stepsInOne) {
        cuts.push_back(std::clamp(sortedSteps[step].from, whole.from, whole.to));
    }
    for (std::int64_t slice = 1; sortedSteps.empty() && slice < slicesWithoutSteps; ++slice) {
        cuts.push_back(whole.from + (whole.length() * slice / slicesWithoutSteps));
    }
    cuts.push_back(whole.to);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    return cuts;
}

/// The mean over the GPUs of the time in these spans in which each did nothing.
Duration idleIn(const TimeSpans& spans, const std::map<std::string, TimeSpans>& work)
{
    Duration idle{};
    for (const TimeSpan span : spans) {
        for (const auto& [device, busy] : work) {
            idle += span.length() - timeWithin(busy, span);
        }
    }
    return idle / std::ssize(work);
}

StallTimes timesIn(TimeSpan slice, const TimeSpans& covered, const ProfilerEvents& events, bool hasWaits)
{
    StallTimes times{.covered = timeWithin(covered, slice)};
    if (hasWaits) {
        times.wait = timeWithin(events.waits, slice);
    }
    if (!events.work.empty()) {
        times.idle = idleIn(partsWithin(covered, slice), events.work);
    }
    if (times.wait && times.idle) {
        times.stall = idleIn(partsWithin(events.waits, slice), events.work);
    }
    return times;
}

} // namespace

bool isProfilerTrace(const std::filesystem::path& path)
{
    try {
        // No trace has as much before its first mark, and another tool's JSON is not read to its end.
        std::stop_source enough;
        SourceStream stream(path, enough.get_token(), [&, blocks = 0](double) mutable {
            if (++blocks == 8) {
                enough.request_stop();
            }
        });
        return startsLikeATrace(stream);
    } catch (const std::exception&) {
        return false;
    }
}

RankTrace readProfilerTrace(const std::filesystem::path& path, const std::stop_token& stop,
                            const std::function<void(double)>& progress)
{
    SourceStream stream(path, stop, progress);
    ProfilerEvents events = readProfilerEvents(stream);
    for (auto& [device, work] : events.work) {
        unite(work);
    }
    const TimeSpans covered = coveredTime(events);
    if (covered.empty()) {
        stream.refuse(0, "the trace has no step, no DataLoader event and no work on a GPU. Record the training loop "
                         "with torch.profiler, with CPU and CUDA activities, and call its step() after each step.");
    }
    const TimeSpan whole{covered.front().from, covered.back().to};
    if (whole.length() > longestTrace) {
        stream.refuse(0, "the trace's events lie more than 30 days apart, so its times are damaged. Record it again.");
    }
    dropUnusedGpus(events.work, whole);

    RankTrace trace = std::move(events.head);
    trace.file = printable(path.filename().string(), 255);
    std::error_code unknown;
    trace.fileSize = Bytes{std::filesystem::file_size(path, unknown)};
    trace.gpus = events.work.size();
    trace.steps = lengthsOf(events.steps);
    trace.waits = lengthsOf(events.waits);
    trace.start = events.base + whole.from;

    unite(events.waits);
    std::ranges::sort(events.steps, {}, &TimeSpan::from);
    const std::vector<Duration> cuts = cutsOf(events.steps, whole);
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        const TimeSpan slice{cuts[cut - 1], cuts[cut]};
        trace.slices.push_back(
            {slice.from - whole.from, slice.to - whole.from, timesIn(slice, covered, events, trace.waits.count > 0)});
    }
    return trace;
}

} // namespace fg
