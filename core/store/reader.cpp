#include "core/store/reader.h"

#include "core/record/mixes.h"
#include "core/record/scenario_facts.h"
#include "core/store/margin_rows.h"
#include "core/store/opening.h"
#include "core/store/run_rows.h"
#include "core/store/schema.h"
#include "core/store/series_rows.h"
#include "core/store/writer_lock.h"

#include <algorithm>

namespace fg {
namespace {

std::map<RunId, Grain> selectGrains(Database& database)
{
    std::map<RunId, Grain> grains;
    const auto isSpan = [](std::int64_t span) { return std::ranges::count(rollUpSpans, span) > 0; };
    Query row = database.query("SELECT run, pool_grain, node_grain FROM slim");
    while (row.next()) {
        const Grain grain{row.number(1), row.number(2)};
        if ((grain.pool != 1 && !isSpan(grain.pool)) || (grain.node != 0 && !isSpan(grain.node))) {
            database.damaged("a slim run has no such roll-ups");
        }
        grains[row.number(0)] = grain;
    }
    return grains;
}

void append(std::vector<std::int64_t>& ticks, Query rows)
{
    while (rows.next()) {
        ticks.push_back(rows.number(0));
    }
}

std::vector<Interval> intervalsOf(std::vector<IntervalRow> rows)
{
    std::vector<Interval> intervals;
    intervals.reserve(rows.size());
    for (IntervalRow& row : rows) {
        intervals.push_back(std::move(row.interval));
    }
    return intervals;
}

/// Callers count among a stream's own nodes, as splitMixes() gives them, and the file among all of the run's.
std::int64_t keyOf(Database& database, RunId run, std::uint32_t stream, std::optional<std::size_t> node)
{
    if (!node) {
        return pooledNode;
    }
    const auto place = static_cast<std::int64_t>(*node);
    // Only a scenario's two streams can have nodes of their own, and then every node is idle in one of them.
    if (database.number("SELECT count(*) FROM fact WHERE run = ? AND node = 0 AND name IN (?, ?)", run,
                        factOfStream(0, fact::scenarioIdle), factOfStream(1, fact::scenarioIdle)) == 0) {
        return place;
    }
    Query row = database.query("SELECT node FROM node WHERE run = ?1 AND NOT EXISTS (SELECT 1 FROM fact WHERE run = ?1 "
                               "AND fact.node = node.node AND name = ?2) ORDER BY node LIMIT 1 OFFSET ?3",
                               run, factOfStream(stream, fact::scenarioIdle), place);
    return row.next() ? row.number(0) : INT32_MAX;
}

constexpr std::array<std::int64_t, 4> spansByLevel{1, rollUpSpans[0], rollUpSpans[1], wholeSpan};

/// Adds [from, to) to `sum`: the roll-ups of this level that lie inside it, and finer ones for what those leave.
void gather(Database& database, SeriesKey key, std::size_t level, std::int64_t from, std::int64_t to, Interval& sum)
{
    key.span = spansByLevel.at(level);
    for (const IntervalRow& row : selectIntervals(database, key, from, to)) {
        if (row.interval.tick >= from && row.interval.tick + row.ticks <= to) {
            if (level > 0 && from < row.interval.tick) {
                gather(database, key, level - 1, from, row.interval.tick, sum);
            }
            sum.append(row.interval);
            from = row.interval.tick + row.ticks;
        }
    }
    if (level > 0 && from < to) {
        gather(database, key, level - 1, from, to, sum);
    }
}

/// Like gather(): the outlines of the roll-ups of this level that lie inside [from, to), and finer ones either side.
void trace(Database& database, SeriesKey key, std::size_t level, std::int64_t from, std::int64_t to,
           std::vector<std::int64_t>& ticks)
{
    if (level == 0) {
        append(ticks, database.query("SELECT tick FROM interval WHERE run = ? AND stream = ? AND span = 1 AND node = ? "
                                     "AND tick >= ? AND tick < ? ORDER BY tick",
                                     key.run, key.stream, key.node, from, to));
        return;
    }
    key.span = spansByLevel.at(level);
    std::int64_t first = to;
    std::int64_t end = to;
    if (Query row = database.query("SELECT min(tick), max(tick + ticks) FROM interval WHERE run = ?1 AND stream = ?2 "
                                   "AND span = ?3 AND node = ?4 AND tick >= ?5 AND tick < ?6 AND tick + ticks <= ?6",
                                   key.run, key.stream, key.span, key.node, from, to);
        row.next() && !row.isNull(0)) {
        first = row.number(0);
        end = std::max(first, row.number(1));
    }
    trace(database, key, level - 1, from, first, ticks);
    append(ticks, database.query("SELECT tick FROM outline WHERE run = ? AND stream = ? AND span = ? AND tick >= ? "
                                 "AND tick < ? ORDER BY tick",
                                 key.run, key.stream, key.span, first, end));
    trace(database, key, level - 1, end, to, ticks);
}

} // namespace

StoreReader::StoreReader(const std::filesystem::path& file) : hasWriter_(WriterLock::isHeld(file))
{
    Opening opening = openToRead(file, hasWriter_);
    database_ = std::move(opening.database);
    // The margin may be written while we are open, so it is read at once, under the lock.
    load();
}

void StoreReader::load()
{
    database_->script("BEGIN");
    requireReadable(*database_);
    exclusions_ = selectExclusions(*database_);
    grains_ = selectGrains(*database_);
    notes_ = selectNotes(*database_);
    bookmarks_ = selectBookmarks(*database_);
}

StoreReader::~StoreReader() = default;

std::string StoreReader::title() const
{
    Query row = database_->query("SELECT title FROM evaluation");
    return row.next() ? row.text(0) : "";
}

std::vector<std::string> StoreReader::candidates() const
{
    std::vector<std::string> names;
    Query row = database_->query("SELECT name FROM candidate ORDER BY id");
    while (row.next()) {
        names.push_back(row.text(0));
    }
    return names;
}

std::vector<Run> StoreReader::runs() const
{
    std::vector<Run> runs = selectRuns(*database_, exclusions_);
    for (Run& run : runs) {
        run.state = shown(run.state);
    }
    return runs;
}

std::optional<Run> StoreReader::run(RunId id) const
{
    std::vector<Run> found = selectRuns(*database_, exclusions_, id);
    if (found.empty()) {
        return std::nullopt;
    }
    found.front().state = shown(found.front().state);
    return std::move(found.front());
}

std::map<RunId, RunState> StoreReader::states() const
{
    std::map<RunId, RunState> states;
    Query row = database_->query("SELECT id, state FROM run");
    while (row.next()) {
        states[row.number(0)] = shown(runStateNamed(row.bytes(1)).value_or(RunState::Failed));
    }
    return states;
}

RunState StoreReader::shown(RunState stored) const
{
    return stored == RunState::Running && !hasWriter_ ? RunState::Interrupted : stored;
}

std::string StoreReader::planOf(RunId run) const
{
    Query row = database_->query("SELECT text FROM plan JOIN run ON run.plan = plan.id WHERE run.id = ?", run);
    return row.next() ? std::string(row.bytes(0)) : "";
}

Grain StoreReader::grain(RunId run) const
{
    return isSlim(run) ? grains_.at(run) : Grain{};
}

std::vector<Interval> StoreReader::ticks(RunId run, std::uint32_t stream, std::optional<std::size_t> node) const
{
    return rows(run, stream, node, 1, INT32_MIN, INT32_MAX);
}

std::int64_t StoreReader::pooledEnd(RunId run, std::uint32_t stream) const
{
    return selectEnd(*database_, {run, stream, isSlim(run) ? wholeSpan : 1, pooledNode});
}

std::optional<std::int64_t> StoreReader::lastPooledTick(RunId run, std::uint32_t stream) const
{
    Query row = database_->query("SELECT tick FROM interval WHERE run = ? AND stream = ? AND span = 1 AND node = ? AND "
                                 "tick BETWEEN ? AND ? ORDER BY tick DESC LIMIT 1",
                                 run, stream, pooledNode, INT32_MIN, INT32_MAX);
    return row.next() ? std::optional(row.number(0)) : std::nullopt;
}

Interval StoreReader::merged(RunId run, std::uint32_t stream, std::optional<std::size_t> node, std::int64_t from,
                             std::int64_t to) const
{
    Interval sum{.stream = stream, .tick = from};
    const SeriesKey key{run, stream, wholeSpan, keyOf(*database_, run, stream, node)};
    const std::int64_t step = node ? grain(run).node : grain(run).pool;
    if (step == 1) {
        gather(*database_, key, spansByLevel.size() - 1, from, to, sum);
        return sum;
    }
    if (from >= to) {
        return sum;
    }
    const auto add = [&](std::int64_t first, std::int64_t last) {
        for (const IntervalRow& row : selectIntervals(*database_, key, first, last)) {
            sum.append(row.interval);
        }
    };
    if (from < 0) {
        add(INT32_MIN, 0);
    }
    if (const std::int64_t end = pooledEnd(run, stream); to > 0 && from < end) {
        if (step == 0 || (from <= 0 && to >= end)) {
            add(0, 1);
        } else {
            // On whole roll-ups only, so that gather() never comes down to the outline's ticks.
            gather(*database_, key, rollUpSpans.size(), std::max<std::int64_t>(from, 0) / step * step,
                   (std::min(to, end) + step - 1) / step * step, sum);
        }
    }
    return sum;
}

std::vector<Interval> StoreReader::rows(RunId run, std::uint32_t stream, std::optional<std::size_t> node,
                                        std::int64_t span, std::int64_t from, std::int64_t to, Only only) const
{
    return intervalsOf(
        selectIntervals(*database_, {run, stream, span, keyOf(*database_, run, stream, node)}, from, to, only));
}

std::vector<std::int64_t> StoreReader::outline(RunId run, std::uint32_t stream, std::int64_t span, std::int64_t from,
                                               std::int64_t to) const
{
    const auto level = std::ranges::upper_bound(rollUpSpans, span) - rollUpSpans.begin();
    std::vector<std::int64_t> ticks;
    trace(*database_, {run, stream, span, pooledNode}, grain(run).pool > 1 ? 0 : level, from, to, ticks);
    return ticks;
}

std::vector<Interval> StoreReader::ticksAt(RunId run, std::uint32_t stream, std::span<const std::int64_t> ticks,
                                           Only only) const
{
    std::vector<Interval> found;
    found.reserve(ticks.size());
    for (std::size_t at = 0; at < ticks.size();) {
        const std::int64_t from = ticks[at];
        std::int64_t to = from;
        for (; at < ticks.size() && ticks[at] == to; ++at) {
            ++to;
        }
        std::ranges::move(rows(run, stream, std::nullopt, 1, from, to, only), std::back_inserter(found));
    }
    return found;
}

std::vector<std::int64_t> StoreReader::ticksWith(RunId run, std::uint32_t stream, std::string_view counter,
                                                 std::int64_t span, std::int64_t from, std::int64_t to) const
{
    std::vector<std::int64_t> ticks;
    append(ticks, database_->query("SELECT tick FROM counter WHERE run = ? AND stream = ? AND span = ? AND node = ? "
                                   "AND tick >= ? AND tick < ? AND name = ? AND amount > 0 ORDER BY tick",
                                   run, stream, span, pooledNode, from, to, counter));
    return ticks;
}

} // namespace fg
