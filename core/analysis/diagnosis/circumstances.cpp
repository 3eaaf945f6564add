#include "core/analysis/diagnosis/circumstances.h"

#include "core/analysis/result.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

/// Of the level that a signal must reach.
constexpr double clearlyLower = 0.85;
constexpr int mostBeatOverEpisode = 4;

std::optional<SignalReading> readingOf(const NodeEvidence& node, const Gist* during)
{
    if (during == nullptr) {
        return std::nullopt;
    }
    const Gist* calm = node.calm.find(during->signal.name, during->signal.subject);
    return SignalReading{&node, during, calm != nullptr ? std::optional(calm->mean) : std::nullopt};
}

Gist gistOf(const Track& track, std::size_t first, std::size_t end, Duration step)
{
    Gist gist{.signal = track.signal, .least = HUGE_VAL, .most = -HUGE_VAL};
    double count = 0;
    for (std::size_t at = first; at < std::min(end, track.values.size()); ++at) {
        if (const double value = track.values[at]; std::isfinite(value)) {
            gist.mean += (value - gist.mean) / ++count;
            gist.least = std::min(gist.least, value);
            gist.most = std::max(gist.most, value);
            gist.covered += step;
        }
    }
    return gist;
}

} // namespace

std::string SignalReading::where() const
{
    return subject().empty() ? host() : fmt::format("{} on {}", subject(), host());
}

std::optional<SignalReading> SignalReading::beside(std::string_view name) const
{
    return readingOf(*node, node->during.find(name, subject()));
}

RunTime Circumstances::to() const
{
    const Timeline& timeline = run.lead().timeline;
    return std::max(timeline.endOf(episode.to - 1), from());
}

bool Circumstances::concerns(const NodeEvidence& node) const
{
    const WatchedNode& which = node.during.node;
    return which.isServer ? !isStaged(run)
                          : std::ranges::find(run.nodes, which.host, &RunNode::host) != run.nodes.end();
}

std::vector<SignalReading> Circumstances::readings(std::string_view name) const
{
    std::vector<SignalReading> found;
    for (const NodeEvidence& node : watched) {
        const std::span<const Gist> gists = node.during.named(name);
        if (!gists.empty() && concerns(node)) {
            std::ranges::transform(gists, std::back_inserter(found),
                                   [&](const Gist& gist) { return *readingOf(node, &gist); });
        }
    }
    return found;
}

std::string Circumstances::against(std::optional<double> calmValue, Unit unit) const
{
    if (!calmValue) {
        return "";
    }
    return fmt::format(", against {} {}", format(*calmValue, unit),
                       episode.calmFrom < episode.from ? "before" : "after");
}

bool Circumstances::reached(const SignalReading& reading, double level) const
{
    return reading.during->mean >= level && reading.calm.value_or(0) < clearlyLower * level;
}

NodeGists gistsWithin(const NodeTracks& tracks, RunTime from, RunTime to, bool onlyWhole)
{
    NodeGists gists{.node = tracks.node};
    if (tracks.step <= 0ns || tracks.step > mostBeatOverEpisode * (to - from)) {
        return gists;
    }
    const auto place = [&](RunTime time, bool up) {
        const Duration since = std::max(time - tracks.start, 0ns);
        return static_cast<std::size_t>((since + (up ? tracks.step - 1ns : 0ns)) / tracks.step);
    };
    const std::size_t first = place(from, onlyWhole);
    const std::size_t end = place(to, !onlyWhole);
    for (const Track& track : tracks.tracks) {
        Gist gist = gistOf(track, first, end, tracks.step);
        if (gist.covered == 0ns) {
            continue;
        }
        // An episode begins and ends somewhere within its first and its last beat.
        if (const Gist inner = onlyWhole ? Gist{} : gistOf(track, first + 1, end - 1, tracks.step);
            inner.covered > 0ns) {
            gist.mean = inner.mean;
        }
        gists.gists.push_back(std::move(gist));
    }
    return gists;
}

TimeSpent timeSpentOn(const Interval& interval, std::span<const std::string_view> operations)
{
    TimeSpent spent;
    for (const std::string_view operation : operations) {
        if (const auto found = interval.ops.find(operation); found != interval.ops.end()) {
            // Paced work also waits for its turn, which is a consequence.
            const Tally& tally = found->second;
            const Histogram& times = tally.service.count() > 0 ? tally.service : tally.latency;
            spent.nanoseconds += static_cast<double>(times.sum());
            spent.count += static_cast<double>(times.count());
            spent.longest = std::max(spent.longest, static_cast<double>(times.max().count()));
            spent.bytes += static_cast<double>(tally.bytes);
        }
    }
    return spent;
}

TimeSpent timeOnData(const Interval& interval)
{
    return timeSpentOn(interval, std::to_array<std::string_view>({"read", "write"}));
}

TimeSpent timeOnMetadata(const Interval& interval)
{
    // Not closes, which either cost nothing or flush data.
    return timeSpentOn(interval,
                       std::to_array<std::string_view>({"open", "create", "stat", "list", "rename", "delete", "lock"}));
}

double bytesPerSecondIn(const Interval& interval)
{
    return interval.length > 0ns ? timeOnData(interval).bytes / toSeconds(interval.length) : 0;
}

} // namespace fg
