#include "core/conduct/metrics_reader.h"

#include "core/conduct/metrics_families.h"
#include "core/measure/version.h"
#include "core/record/bucket_facts.h"
#include "core/record/gpu_time.h"
#include "core/record/mixes.h"
#include "core/record/watch_facts.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fg {
namespace {

/// Ticks and beats that are shorter are taken together, so that a scrape each second misses none.
constexpr Duration recentTime = 1s;
/// Beyond the tick or beat that is awaited. Older figures are not given as the present ones.
constexpr Duration longestSilence = 5s;
constexpr Duration afterlife = 30s;
constexpr std::size_t mostRunsShown = 8;

std::string sourceLabels(const Run& run, bool simulated)
{
    return metricLabel("candidate", run.candidate) + metricLabel("simulated", simulated ? "true" : "false");
}

std::string runLabels(const Run& run)
{
    return metricLabel("run", std::to_string(run.id)) + metricLabel("workload", run.lead().workload) +
           metricLabel("scale", run.scale) + sourceLabels(run, run.simulated());
}

double secondsIn(const Interval& interval, std::string_view counter)
{
    const auto found = interval.counters.find(counter);
    return found == interval.counters.end() ? NAN : static_cast<double>(found->second) / 1e9;
}

Interval together(const std::vector<Interval>& ticks)
{
    Interval sum;
    for (const Interval& tick : ticks) {
        sum.append(tick);
    }
    return sum;
}

void addRates(MetricsPage& page, const family::Recent& families, const std::string& labels, const Interval& recent)
{
    for (const auto& [operation, tally] : recent.ops) {
        const std::string own = labels + metricLabel("op", operation);
        if (!repeatsOtherSeries(operation)) {
            page.add(families.operations, own, static_cast<double>(tally.count) / toSeconds(recent.length));
            page.add(families.bytes, own, static_cast<double>(tally.bytes) / toSeconds(recent.length));
        }
        if (const std::optional<Duration> p99 = tally.latency.percentile(99)) {
            page.add(families.p99, own, toSeconds(*p99));
        }
    }
}

} // namespace

/// Keeps each node to its share of the page.
class MetricsReader::Shares {
public:
    explicit Shares(std::size_t nodes) : each_(mostSeriesOfNodes / std::max<std::size_t>(nodes, 1)) {}

    bool take(const std::string& host, std::size_t series)
    {
        std::size_t& used = used_[host];
        const bool fits = used + series <= each_;
        (fits ? used : leftOut_) += series;
        return fits;
    }
    [[nodiscard]] std::size_t leftOut() const { return leftOut_; }

private:
    std::size_t each_;
    std::map<std::string, std::size_t> used_;
    std::size_t leftOut_ = 0;
};

MetricsReader::MetricsReader(std::filesystem::path evaluation) : file_(std::move(evaluation))
{
    const std::map<RunId, RunState> states = StoreReader(file_).states();
    newest_ = states.empty() ? 0 : states.rbegin()->first;
}

void MetricsReader::review(const StoreReader& store, Duration clock)
{
    for (const auto& [id, state] : store.states()) {
        if (id > newest_ || state == RunState::Running || followed_.contains(id)) {
            Followed& followed = followed_[id];
            followed.endSeen = std::exchange(followed.state, state) == RunState::Running ? clock : followed.endSeen;
            newest_ = std::max(newest_, id);
        }
    }
    std::size_t count = followed_.size();
    std::erase_if(followed_, [&](const auto& entry) {
        const bool isOneTooMany = count-- > mostRunsShown;
        return entry.second.state != RunState::Running && (isOneTooMany || clock - entry.second.endSeen > afterlife);
    });
    for (auto& [id, followed] : followed_) {
        if (const std::optional<Run> whole = followed.streams.empty() ? store.run(id) : std::nullopt) {
            for (Run& run : splitMixes({*whole})) {
                followed.streams.push_back({.run = std::move(run), .lastTickSeen = clock});
            }
        }
    }
}

void MetricsReader::addTotals(MetricsPage& page, const StoreReader& store, FollowedStream& stream, RunState state)
{
    const Run& run = stream.run;
    if (const std::int64_t end = store.pooledEnd(run.id, run.leadStream); end > stream.totalled) {
        stream.totals.append(store.merged(run.id, run.leadStream, std::nullopt, stream.totalled, end));
        stream.totalled = end;
    }
    const std::string labels = runLabels(run);
    page.add(family::measuring, labels, state == RunState::Running && stream.totalled > 0 ? 1 : 0);
    page.add(family::failed, labels, state == RunState::Failed ? 1 : 0);
    page.add(family::measuredTime, labels, toSeconds(stream.totals.length));
    page.add(family::gpuBusy, labels, secondsIn(stream.totals, gpuBusyCounter));
    page.add(family::gpuStall, labels, secondsIn(stream.totals, gpuStallCounter));
    page.add(family::realGpuBusy, labels, secondsIn(stream.totals, realGpuBusyCounter));
    page.add(family::realGpuStall, labels, secondsIn(stream.totals, realGpuStallCounter));
    for (const auto& [operation, tally] : stream.totals.ops) {
        const std::string own = labels + metricLabel("op", operation);
        // A sum over "op" must not count a bucket's reads twice.
        if (!repeatsOtherSeries(operation)) {
            page.add(family::operations, own, static_cast<double>(tally.count));
            page.add(family::bytes, own, static_cast<double>(tally.bytes));
            page.add(family::errors, own, static_cast<double>(tally.errors));
        }
        page.add(family::latency, own, tally.latency);
    }
}

void MetricsReader::addRecent(MetricsPage& page, const StoreReader& store, FollowedStream& stream, Duration clock,
                              Shares& shares)
{
    const Run& run = stream.run;
    const std::string labels = runLabels(run);
    const Duration interval = run.lead().timeline.interval;
    const std::optional<std::int64_t> last = store.lastPooledTick(run.id, run.leadStream);
    stream.lastTickSeen = std::exchange(stream.lastTick, last) == last ? stream.lastTickSeen : clock;
    page.add(family::runInfo,
             labels + metricLabel("repeat", std::to_string(run.repeat)) + metricLabel("kind", run.lead().kind) +
                 metricLabel("nodes", std::to_string(run.nodes.size())),
             1);
    page.add(family::tickAge, labels, toSeconds(clock - stream.lastTickSeen));
    if (!last || clock - stream.lastTickSeen > interval + longestSilence) {
        return;
    }
    const std::int64_t first = *last - ((recentTime - 1ns) / interval);
    const auto recentOf = [&](std::optional<std::size_t> node) {
        return together(store.rows(run.id, run.leadStream, node, 1,
                                   *last < 0 ? first : std::max<std::int64_t>(first, 0), *last + 1));
    };
    const Interval pool = recentOf(std::nullopt);
    addRates(page, family::ofAllNodes, labels, pool);
    page.add(family::inFlight, labels, static_cast<double>(pool.flow.inFlight));
    page.add(family::oldest, labels, toSeconds(pool.flow.oldest));
    const double stall = secondsIn(pool, stallCounterIn(pool));
    page.add(pool.counters.contains(realGpuBusyCounter) ? family::realStallRatio : family::stallRatio, labels,
             stall / (stall + secondsIn(pool, busyCounterIn(pool))));

    // Without the run's number, a long plan on many nodes does not fill Prometheus with series.
    const std::string common = metricLabel("workload", run.lead().workload) + sourceLabels(run, run.simulated());
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        if (const Interval own = recentOf(node); shares.take(run.nodes[node].host, 3 * own.ops.size())) {
            addRates(page, family::ofOneNode, common + metricLabel("host", run.nodes[node].host), own);
        }
    }
}

void MetricsReader::addSignals(MetricsPage& page, const StoreReader& store, Followed& followed, Shares& shares) const
{
    const FollowedStream& lead = followed.streams.front();
    const TelemetryReader telemetry(store, lead.run.id);
    const std::vector<WatchedNode> nodes = telemetry.nodes();
    if (nodes.empty()) {
        return;
    }
    const bool simulated =
        std::ranges::any_of(followed.streams, [](const FollowedStream& each) { return each.run.simulated(); });
    const Duration every = telemetry.every();
    const Duration window = every < recentTime ? recentTime : 1ns;
    const RunTime oldest =
        lead.lastTick ? (*lead.lastTick * lead.run.lead().timeline.interval) - every - longestSilence : RunTime::min();
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const std::optional<RunTime> reached = telemetry.reached(node);
        if (!reached || *reached < oldest) {
            continue;
        }
        if (!followed.madeUp.contains(node)) {
            followed.madeUp[node] = telemetry.profile(node).facts.contains(fact::simulatedRoot);
        }
        const std::string labels =
            sourceLabels(lead.run, simulated || followed.madeUp[node]) + metricLabel("host", nodes[node].host);
        for (const Track& track : telemetry.tracks(node, *reached - window, *reached, 1).tracks) {
            if (!track.values.empty() && std::isfinite(track.values.back()) && shares.take(nodes[node].host, 1)) {
                signalMetrics_.add(page, labels, track.signal, track.values.back());
            }
        }
    }
}

std::string MetricsReader::page(Duration clock)
{
    MetricsPage page;
    std::size_t leftOut = 0;
    {
        const StoreReader store(file_);
        review(store, clock);
        for (auto& [id, followed] : followed_) {
            std::size_t nodes = 0;
            for (FollowedStream& stream : followed.streams) {
                addTotals(page, store, stream, followed.state);
                nodes = std::max(nodes, stream.run.nodes.size());
            }
            if (followed.state == RunState::Running && !followed.streams.empty()) {
                Shares shares(std::max(nodes, TelemetryReader(store, id).nodes().size()));
                for (FollowedStream& stream : followed.streams) {
                    addRecent(page, store, stream, clock, shares);
                }
                addSignals(page, store, followed, shares);
                leftOut += shares.leftOut();
            }
        }
    }
    const std::string version = nameAndVersion();
    page.add(family::buildInfo, metricLabel("version", version.substr(version.find(' ') + 1)), 1);
    page.add(family::leftOut, "", static_cast<double>(leftOut));
    return page.text();
}

} // namespace fg
