#include "core/query/heat.h"

#include "core/query/tail.h"
#include "core/query/tick_range.h"
#include "core/record/imported.h"
#include "core/store/schema.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace fg {
namespace {

constexpr std::int64_t mostRows = 25'000;
/// More would share the pixels of any screen.
constexpr std::int64_t mostColumns = 2'000;

/// How time is cut. Warm-up has no roll-ups, so where ticks are joined it is one column.
struct Columns {
    std::int64_t span = 1;
    /// Ticks, and one more than there are columns.
    std::vector<std::int64_t> edges;

    [[nodiscard]] std::size_t size() const { return edges.size() - 1; }
    [[nodiscard]] std::size_t of(std::int64_t tick) const
    {
        return static_cast<std::size_t>(std::ranges::upper_bound(edges, tick) - edges.begin()) - 1;
    }
};

/// `lines` are read side by side, and each has no finer time than `grain`.
Columns columnsFor(std::int64_t from, std::int64_t to, std::int64_t lines, std::int64_t grain)
{
    Columns columns;
    for (const std::int64_t span : rollUpSpans) {
        const std::int64_t count = (to - from) / columns.span;
        if (columns.span < grain || count > mostColumns || count * lines > mostRows) {
            columns.span = span;
        }
    }
    const std::int64_t span = columns.span;
    columns.edges = {from < 0 ? from : from - (from % span)};
    while (columns.edges.back() < to) {
        const std::int64_t last = columns.edges.back();
        columns.edges.push_back(last < 0 && span > 1 ? 0 : last + span);
    }
    return columns;
}

/// Gives `take` each column that has something.
template <class Take>
void readLine(const StoreReader& store, const Run& run, std::optional<std::size_t> node, const Columns& columns,
              std::string_view operation, const Take& take)
{
    const auto takeMerged = [&](std::size_t column) {
        const Interval sum =
            store.merged(run.id, run.leadStream, node, columns.edges[column], columns.edges[column + 1]);
        if (sum.length > 0ns) {
            take(column, sum);
        }
    };
    const bool joined = columns.span > 1;
    std::size_t next = 0;
    if (joined && columns.edges.front() < 0) {
        takeMerged(next++);
    }
    for (const Interval& row :
         store.rows(run.id, run.leadStream, node, columns.span, columns.edges[next], columns.edges.back(), operation)) {
        next = columns.of(row.tick);
        take(next++, row);
    }
    // A run that is going on, or was interrupted, lacks its last roll-up.
    if (joined && next < columns.size()) {
        takeMerged(next);
    }
}

Heat emptyHeat(const Run& run, const Timeline& timeline, const Columns& columns)
{
    Heat heat{.candidate = run.candidate + (isImported(run) ? " (imported)" : ""),
              .simulated = run.simulated(),
              .joined = columns.span > 1};
    for (const std::int64_t tick : columns.edges) {
        heat.edges.push_back(toSeconds(std::min(timeline.startOf(tick), timeline.duration)));
    }
    return heat;
}

std::vector<float> hostRow(const StoreReader& store, std::span<const Run* const> runs, const std::string& host,
                           const Metric& metric, const Columns& columns)
{
    const Duration interval = runs.back()->lead().timeline.interval;
    std::vector<float> values(columns.size(), NAN);
    std::vector<Interval> sums(runs.size() > 1 ? columns.size() : 0);
    const auto take = [&](std::size_t column, const Interval& row) {
        const double tail = tailOf(metric, row, interval);
        // Another repeat's completions would hide that this one was frozen.
        if (sums.empty() || tail > metric.of(row).value_or(0)) {
            values[column] = std::fmax(values[column], static_cast<float>(tail));
        }
        if (!sums.empty()) {
            sums[column].append(row);
        }
    };
    for (const Run* run : runs) {
        if (const auto node = std::ranges::find(run->nodes, host, &RunNode::host); node != run->nodes.end()) {
            readLine(store, *run, node - run->nodes.begin(), columns, metric.operation(), take);
        }
    }
    for (std::size_t column = 0; column < sums.size(); ++column) {
        values[column] = std::fmax(values[column], static_cast<float>(metric.of(sums[column]).value_or(NAN)));
    }
    return values;
}

/// Six to a decade, at round numbers that lie about evenly on a logarithmic scale. Band 0 starts at 1 ns.
double bandStart(int band)
{
    constexpr std::array starts{1.0, 1.5, 2.0, 3.0, 5.0, 7.0};
    const std::ptrdiff_t decade = band / std::ssize(starts);
    return starts.at(band % starts.size()) * std::pow(10.0, static_cast<double>(decade));
}

int bandOf(Duration latency)
{
    int band = 0;
    while (bandStart(band + 1) <= static_cast<double>(latency.count())) {
        ++band;
    }
    return band;
}

std::string bandStartText(int band)
{
    constexpr std::array units{"ns", "µs", "ms", "s"};
    const int unit = std::min(band / 18, 3);
    return fmt::format("{:g} {}", bandStart(band - (18 * unit)), units.at(unit));
}

/// Percent by band. The histogram tells ranks and not counts, so each band's end is found by bisection.
std::map<int, float> sharesOf(const Histogram& latency)
{
    const std::uint64_t count = latency.count();
    const auto at = [&](std::uint64_t rank) {
        return *latency.percentile(100 * (static_cast<double>(rank) - 0.5) / static_cast<double>(count));
    };
    std::map<int, float> shares;
    for (std::uint64_t below = 0; below < count;) {
        const int band = bandOf(at(below + 1));
        const double end = bandStart(band + 1);
        std::uint64_t within = below + 1;
        for (std::uint64_t beyond = count + 1; beyond - within > 1;) {
            const std::uint64_t middle = within + ((beyond - within) / 2);
            (static_cast<double>(at(middle).count()) < end ? within : beyond) = middle;
        }
        shares[band] = static_cast<float>(100 * static_cast<double>(within - below) / static_cast<double>(count));
        below = within;
    }
    return shares;
}

} // namespace

Heat nodeHeat(const StoreReader& store, std::span<const Run* const> repeats, const Metric& metric,
              std::int64_t fromTick, std::int64_t toTick)
{
    std::vector<const Run*> runs;
    std::int64_t grain = 1;
    std::int64_t lines = 0;
    for (const Run* run : repeatsInStep(repeats)) {
        if (store.grain(run->id).node > 0 && !hasOnlyTotals(*run)) {
            runs.push_back(run);
            grain = std::max(grain, store.grain(run->id).node);
            lines += std::ssize(run->nodes);
        }
    }
    if (runs.empty()) {
        return {.unit = metric.unit()};
    }
    const Timeline timeline = timelineOf(runs);
    fromTick = std::max(fromTick, timeline.firstTick());
    toTick = std::min(toTick, timeline.endTick());
    if (metric.unit() == Unit::Nanoseconds && metric.operation() != "fsync") {
        toTick = std::min(toTick, endOfWork(*runs.back()));
    }
    if (toTick <= fromTick) {
        return {.unit = metric.unit()};
    }
    const Columns columns = columnsFor(fromTick, toTick, lines, grain);
    Heat heat = emptyHeat(*runs.back(), timeline, columns);
    heat.unit = metric.unit();
    std::set<std::string> seen;
    for (const Run* run : runs) {
        for (const RunNode& node : run->nodes) {
            if (seen.insert(node.host).second) {
                heat.rows.push_back(node.host);
                std::ranges::copy(hostRow(store, runs, node.host, metric, columns), std::back_inserter(heat.values));
            }
        }
    }
    return heat;
}

Heat latencyHeat(const StoreReader& store, const Run& run, const std::string& operation, std::int64_t fromTick,
                 std::int64_t toTick)
{
    const Timeline& timeline = run.lead().timeline;
    fromTick = std::max(fromTick, timeline.firstTick());
    toTick = std::min(toTick, timeline.endTick());
    if (toTick <= fromTick || hasOnlyTotals(run)) {
        return {.unit = Unit::Percent, .shares = true};
    }
    const Columns columns = columnsFor(fromTick, toTick, 1, store.grain(run.id).pool);
    Heat heat = emptyHeat(run, timeline, columns);
    heat.unit = Unit::Percent;
    heat.shares = true;
    std::vector<std::map<int, float>> shares(columns.size());
    std::set<int> used;
    readLine(store, run, std::nullopt, columns, operation, [&](std::size_t column, const Interval& row) {
        if (const auto tally = row.ops.find(operation); tally != row.ops.end() && tally->second.latency.count() > 0) {
            shares[column] = sharesOf(tally->second.latency);
            used.insert({shares[column].begin()->first, shares[column].rbegin()->first});
        }
    });
    if (used.empty()) {
        return heat;
    }
    // At least a decade, so that the axis has a scale to show.
    const int lowest = std::max(*used.begin() - 1, 0);
    for (int band = std::max(*used.rbegin() + 1, lowest + 6); band >= lowest; --band) {
        heat.rows.push_back(bandStartText(band) + " to " + bandStartText(band + 1));
        for (std::map<int, float>& column : shares) {
            heat.values.push_back(column.empty() ? NAN : column[band]);
        }
    }
    return heat;
}

} // namespace fg
