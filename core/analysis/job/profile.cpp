#include "core/analysis/job/profile.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

using Part = JobNodeFigures::Part;
using Counted = std::vector<const NodeTraffic*>;

/// A file system that nobody uses moves less.
constexpr double leastMoved = mib;

std::size_t knownIn(std::span<const double> values)
{
    return std::ranges::count_if(values, [](double value) { return !std::isnan(value); });
}

double meanOf(std::span<const double> values)
{
    return sumOf(values) / static_cast<double>(std::max<std::size_t>(knownIn(values), 1));
}

double peakOf(std::span<const double> values)
{
    double peak = 0;
    for (const double value : values) {
        peak = std::fmax(peak, value);
    }
    return peak;
}

/// A step is a gap when more than a tenth of the nodes have one.
template <class Pick>
StepValues sumOver(const Counted& nodes, std::size_t steps, Pick pick)
{
    StepValues sums(steps, 0);
    std::vector<std::size_t> missing(steps, 0);
    for (const NodeTraffic* node : nodes) {
        const StepValues& values = pick(*node);
        for (std::size_t step = 0; step < steps; ++step) {
            const bool isGap = step >= values.size() || std::isnan(values[step]);
            missing[step] += isGap ? 1 : 0;
            sums[step] += isGap ? 0 : values[step];
        }
    }
    for (std::size_t step = 0; step < steps; ++step) {
        sums[step] = 10 * missing[step] > nodes.size() ? NAN : sums[step];
    }
    return sums;
}

DirectedTraffic sumOver(const Counted& nodes, std::size_t steps, DirectedTraffic NodeTraffic::* direction)
{
    const auto sum = [&](StepValues DirectedTraffic::* part) {
        return sumOver(nodes, steps,
                       [&](const NodeTraffic& node) -> const StepValues& { return node.*direction.*part; });
    };
    return {sum(&DirectedTraffic::bytes), sum(&DirectedTraffic::requests), sum(&DirectedTraffic::waiting)};
}

/// From the first step to the last that has a tenth of the usual rate. Empty without any.
StepSpan activeSpan(std::span<const double> rates)
{
    // Not by bytes alone, or one burst of prefetching would set the bar for all the rest.
    StepValues weights(rates.size());
    std::ranges::transform(rates, weights.begin(), [](double rate) { return std::sqrt(rate); });
    const double least = weightedQuantile(rates, weights, 0.5) / 10;
    StepSpan span;
    for (std::size_t step = 0; step < rates.size(); ++step) {
        if (rates[step] > least) {
            span = {span.size() == 0 ? step : span.from, step + 1};
        }
    }
    return span;
}

StepSpan united(StepSpan one, StepSpan other)
{
    if (one.size() == 0 || other.size() == 0) {
        return one.size() == 0 ? other : one;
    }
    return {std::min(one.from, other.from), std::max(one.to, other.to)};
}

/// A job begins and ends in the middle of a step, which would lower the mean.
StepSpan withoutEdges(StepSpan span, std::size_t steps)
{
    if (span.size() < 5) {
        return span;
    }
    return {span.from + (span.from > 0 ? 1 : 0), span.to - (span.to < steps ? 1 : 0)};
}

/// The sum of `above` over that of `below`, in the steps that have both.
std::optional<double> ratioOf(std::span<const double> above, std::span<const double> below, StepValues& each)
{
    double top = 0;
    double bottom = 0;
    each.assign(above.size(), NAN);
    for (std::size_t step = 0; step < std::min(above.size(), below.size()); ++step) {
        if (!std::isnan(above[step]) && below[step] > 0) {
            top += above[step];
            bottom += below[step];
            each[step] = above[step] / below[step];
        }
    }
    return top > 0 ? std::optional(top / bottom) : std::nullopt;
}

DirectedFigures figuresOf(const DirectedTraffic& traffic, StepSpan span, double step)
{
    DirectedFigures figures{.bytes = sumOf(traffic.bytes) * step,
                            .sustained = meanOf(span.of(traffic.bytes)),
                            .peak = peakOf(traffic.bytes)};
    if (knownIn(traffic.requests) > 0) {
        figures.requests = sumOf(traffic.requests) * step;
    }
    StepValues each;
    figures.requestSize = ratioOf(traffic.bytes, traffic.requests, each);
    if (figures.requestSize) {
        figures.smallRequests = weightedQuantile(each, traffic.bytes, 0.1);
        figures.largeRequests = weightedQuantile(each, traffic.bytes, 0.9);
    }
    figures.latency = ratioOf(traffic.waiting, traffic.requests, each);
    if (figures.latency) {
        figures.worstLatency = peakOf(each);
    }
    return figures;
}

std::size_t writersOf(const WriteBurst& burst, const Counted& nodes)
{
    StepValues shares;
    for (const NodeTraffic* node : nodes) {
        shares.push_back(sumOf(burst.steps.of(node->write.bytes)));
    }
    return std::ranges::count_if(shares, [least = peakOf(shares) / 10](double share) { return share >= least; });
}

void judgeReading(JobCheckpoints& checkpoints, const JobProfile& profile)
{
    StepValues between = profile.reading;
    StepValues during;
    for (const WriteBurst& burst : checkpoints.series.bursts) {
        for (std::size_t step = burst.steps.from; step < burst.steps.to; ++step) {
            between[step] = NAN;
            // Its first and last steps are shared with the training.
            if (step > burst.steps.from && step + 1 < burst.steps.to) {
                during.push_back(profile.reading[step]);
            }
        }
    }
    const double usual = meanOf(profile.readSpan.of(between));
    if (usual > 0 && knownIn(during) > 0) {
        checkpoints.stopReading = meanOf(during) < usual / 2;
    }
    if (usual > 0 && checkpoints.stopReading.value_or(true)) {
        checkpoints.readingBetween = usual;
    }
}

std::optional<JobCheckpoints> checkpointsOf(const JobProfile& profile, const Counted& nodes)
{
    // Writing alone says nothing of when the job ran, as one checkpoint in two lumps would fill its own span.
    const bool reads = profile.read.bytes >= leastMoved && 4 * profile.readSpan.size() >= profile.jobSpan.size();
    JobCheckpoints found{
        findBursts(profile.writing, reads ? profile.readSpan : StepSpan{0, profile.steps}, profile.step)};
    if (found.series.bursts.empty()) {
        return std::nullopt;
    }
    const auto median = [&](auto figure) {
        StepValues values;
        std::ranges::transform(found.series.bursts, std::back_inserter(values), figure);
        return medianOf(values);
    };
    found.size = median(&WriteBurst::bytes);
    found.within =
        median([&](const WriteBurst& burst) { return static_cast<double>(burst.steps.size()) * profile.step; });
    found.writers = static_cast<std::size_t>(
        median([&](const WriteBurst& burst) { return static_cast<double>(writersOf(burst, nodes)); }));
    judgeReading(found, profile);
    return found;
}

WorkingSet workingSetOf(const JobProfile& profile, const Counted& nodes)
{
    if (profile.read.bytes < leastMoved) {
        return {};
    }
    const StepSpan span{profile.readSpan.from - std::min<std::size_t>(profile.readSpan.from, 2),
                        std::min(profile.readSpan.to + 1, profile.steps)};
    double kept = 0;
    double held = 0;
    std::set<std::string> fileSystems;
    for (const NodeTraffic* node : nodes) {
        const std::span<const double> cached = span.of(node->cached);
        const auto first = std::ranges::find_if(cached, [](double level) { return !std::isnan(level); });
        // What it wrote may have filled the cache too.
        kept +=
            (first == cached.end() ? 0 : peakOf(cached) - *first) - (sumOf(span.of(node->write.bytes)) * profile.step);
        if (node->fileSystem.empty() || fileSystems.insert(node->fileSystem).second || !node->used) {
            held += node->used.value_or(INFINITY);
        }
    }
    WorkingSet set{.most = std::min(profile.read.bytes, held + profile.write.bytes)};
    if (std::abs(kept - profile.read.bytes) <= 0.2 * profile.read.bytes) {
        // Nodes that share a file system may each have read the same files.
        set.least = std::min(*set.most, profile.read.bytes /
                                            static_cast<double>(fileSystems.size() == nodes.size() ? 1 : nodes.size()));
        set.isKnown = *set.least >= *set.most && 5 * profile.readSpan.to <= 4 * profile.steps;
    }
    return set;
}

/// Says of each node whether it counts.
Counted sortOut(const JobTraffic& traffic, JobProfile& profile)
{
    Counted counted;
    std::set<std::string> counters;
    for (const NodeTraffic& node : traffic.nodes) {
        Part part = Part::Counted;
        if (node.source == TrafficSource::None ||
            2 * knownIn(node.read.bytes) < std::max<std::size_t>(traffic.steps, 1)) {
            part = Part::Unseen;
        } else if (!node.counters.empty() && !counters.insert(node.counters).second) {
            part = Part::Twin;
        } else {
            profile.source = counted.empty() ? node.source : std::max(profile.source, node.source);
            profile.gpusPerNode = std::max(profile.gpusPerNode, node.gpus);
            profile.link =
                profile.link && node.link ? std::min(profile.link, node.link) : std::max(profile.link, node.link);
            counted.push_back(&node);
        }
        profile.nodesSeen += part == Part::Unseen ? 0 : 1;
        profile.nodes.push_back({node.host, node.source, part});
    }
    return counted;
}

} // namespace

std::optional<double> JobProfile::readPercentOfRequests() const
{
    if (!read.requests || !write.requests || *read.requests + *write.requests == 0) {
        return std::nullopt;
    }
    return 100 * *read.requests / (*read.requests + *write.requests);
}

JobProfile profileOf(const JobTraffic& traffic)
{
    JobProfile profile{.step = toSeconds(traffic.step), .steps = traffic.steps};
    const Counted counted = sortOut(traffic, profile);
    if (counted.empty()) {
        return profile;
    }
    const DirectedTraffic read = sumOver(counted, traffic.steps, &NodeTraffic::read);
    const DirectedTraffic write = sumOver(counted, traffic.steps, &NodeTraffic::write);
    profile.reading = read.bytes;
    profile.writing = write.bytes;
    profile.gaps = traffic.steps - knownIn(read.bytes);
    const double bytesRead = sumOf(read.bytes) * profile.step;
    const double bytesWritten = sumOf(write.bytes) * profile.step;
    profile.isIdle = bytesRead + bytesWritten < leastMoved;

    // A job that reads next to nothing may be between two checkpoints at either end.
    profile.readSpan = profile.jobSpan = {0, traffic.steps};
    if (100 * bytesRead > bytesWritten) {
        const StepSpan reading = activeSpan(read.bytes);
        profile.readSpan = withoutEdges(reading, traffic.steps);
        // A journal's writes must not stretch the job's time.
        profile.jobSpan = united(reading, 100 * bytesWritten > bytesRead ? activeSpan(write.bytes) : StepSpan{});
    }
    profile.read = figuresOf(read, profile.readSpan, profile.step);
    profile.write = figuresOf(write, profile.jobSpan, profile.step);
    for (std::size_t place = 0; place < traffic.nodes.size(); ++place) {
        if (JobNodeFigures& node = profile.nodes[place]; node.part != Part::Unseen) {
            node.read = figuresOf(traffic.nodes[place].read, profile.readSpan, profile.step);
            node.write = figuresOf(traffic.nodes[place].write, profile.jobSpan, profile.step);
        }
    }
    profile.checkpoints = checkpointsOf(profile, counted);
    profile.workingSet = workingSetOf(profile, counted);
    return profile;
}

} // namespace fg
