#include "core/store/series_rows.h"

#include "core/measure/error.h"
#include "core/store/allowance.h"
#include "core/store/histogram_blob.h"

#include <algorithm>

namespace fg {
namespace {

std::uint64_t amountAt(const Query& row, int column)
{
    const std::int64_t amount = row.number(column);
    if (amount < 0) {
        throw Error("an amount is negative");
    }
    return static_cast<std::uint64_t>(amount);
}

Duration timeAt(const Query& row, int column)
{
    return std::clamp<Duration>(Duration(row.number(column)), -longestStoredTime, longestStoredTime);
}

/// It keeps every bucket from the first used one to the last, however few bytes name them.
std::size_t bytesOf(const Histogram& histogram)
{
    const auto bucketOf = [](Duration time) { return Histogram::bucketOf(static_cast<std::uint64_t>(time.count())); };
    return sizeof(std::uint64_t) * (bucketOf(histogram.max()) - bucketOf(histogram.percentile(0).value_or(0ns)));
}

Tally tallyAt(const Database& database, const Query& row)
{
    Tally tally{amountAt(row, 2), amountAt(row, 3), amountAt(row, 4), amountAt(row, 5)};
    unpackHistograms(row.bytes(6), tally);
    if (tally.latency.count() != tally.count + tally.unfinished) {
        throw Error("a histogram contradicts its count");
    }
    countUnpacked(database.file(), bytesOf(tally.latency) + bytesOf(tally.service) + bytesOf(tally.lateness));
    return tally;
}

IntervalRow intervalAt(const Query& row, const SeriesKey& key)
{
    Interval interval{.stream = key.stream, .tick = row.number(0), .length = timeAt(row, 2)};
    interval.flow = {.inFlight = amountAt(row, 3), .oldest = timeAt(row, 4), .longestGap = timeAt(row, 7)};
    if (!row.isNull(5) && !row.isNull(6)) {
        interval.flow.firstCompletion = timeAt(row, 5);
        interval.flow.lastCompletion = timeAt(row, 6);
    }
    if (interval.length <= 0ns || row.number(1) < 1) {
        throw Error("an interval has no length");
    }
    if (interval.tick < -mostTicksOfAStream || interval.tick > mostTicksOfAStream ||
        row.number(1) > (key.span > 0 ? key.span : mostTicksOfAStream)) {
        throw Error("an interval's ticks are out of range");
    }
    return {std::move(interval), row.number(1)};
}

Interval& startingAt(std::vector<IntervalRow>& rows, std::int64_t tick)
{
    const auto found =
        std::ranges::lower_bound(rows, tick, {}, [](const IntervalRow& row) { return row.interval.tick; });
    if (found == rows.end() || found->interval.tick != tick) {
        throw Error("a series has no interval");
    }
    return found->interval;
}

} // namespace

void insertInterval(Database& database, const SeriesKey& key, const IntervalRow& row)
{
    const Interval& interval = row.interval;
    const Flow& flow = interval.flow;
    const auto insert = [&](const char* sql, const auto&... values) {
        database.run(sql, key.run, key.stream, key.span, key.node, interval.tick, values...);
    };
    insert("INSERT INTO interval VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row.ticks, interval.length,
           flow.inFlight, flow.oldest, flow.firstCompletion, flow.lastCompletion, flow.longestGap);
    for (const auto& [name, tally] : interval.ops) {
        const Histogram& latency = tally.latency;
        insert("INSERT INTO series VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", name, tally.count, tally.bytes,
               tally.errors, tally.unfinished, latency.mean(), latency.percentile(100), Blob{packHistograms(tally)});
    }
    for (const auto& [name, amount] : interval.counters) {
        insert("INSERT INTO counter VALUES (?, ?, ?, ?, ?, ?, ?)", name, amount);
    }
}

void shiftTicks(Database& database, RunId run, std::uint32_t stream, std::int64_t ticks, Duration interval)
{
    // By way of span 0, since SQLite checks keys row by row, and a tick would meet one that has yet to move.
    database.run("UPDATE interval SET span = 0, tick = tick + ?1, first_completion_ns = first_completion_ns + ?1 * ?2, "
                 "last_completion_ns = last_completion_ns + ?1 * ?2 WHERE run = ?3 AND stream = ?4 AND span = 1",
                 ticks, interval, run, stream);
    for (const char* sql : {"UPDATE series SET span = 0, tick = tick + ? WHERE run = ? AND stream = ? AND span = 1",
                            "UPDATE counter SET span = 0, tick = tick + ? WHERE run = ? AND stream = ? AND span = 1"}) {
        database.run(sql, ticks, run, stream);
    }
    for (const char* sql : {"UPDATE interval SET span = 1 WHERE run = ? AND stream = ? AND span = 0",
                            "UPDATE series SET span = 1 WHERE run = ? AND stream = ? AND span = 0",
                            "UPDATE counter SET span = 1 WHERE run = ? AND stream = ? AND span = 0"}) {
        database.run(sql, run, stream);
    }
}

std::int64_t selectEnd(Database& database, const SeriesKey& key)
{
    Query row = database.query("SELECT tick + ticks, (SELECT interval_ns FROM stream WHERE run = ?1 AND stream = ?2) "
                               "FROM interval WHERE run = ?1 AND stream = ?2 AND span = ?3 AND node = ?4 AND tick >= 0 "
                               "ORDER BY tick DESC LIMIT 1",
                               key.run, key.stream, key.span, key.node);
    if (!row.next()) {
        return 0;
    }
    const std::int64_t end = row.number(0);
    if (end < 1 || end > mostTicksOfAStream || Duration(row.number(1)) > 2 * longestStoredTime / end) {
        database.damaged("an interval's ticks are out of range");
    }
    return end;
}

std::vector<IntervalRow> selectIntervals(Database& database, const SeriesKey& key, std::int64_t from, std::int64_t to,
                                         std::optional<std::string_view> only)
{
    const auto forEach = [&](const char* sql, const auto& take, const auto&... more) {
        Query row = database.query(sql, key.run, key.stream, key.span, key.node, from, to, more...);
        while (row.next()) {
            try {
                take(row);
            } catch (const BadInput&) {
                throw;
            } catch (const Error& error) {
                database.damaged(error.what());
            }
        }
    };
    std::vector<IntervalRow> rows;
    forEach(
        "SELECT tick, ticks, length_ns, in_flight, oldest_ns, first_completion_ns, last_completion_ns, longest_gap_ns "
        "FROM interval WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ? ORDER BY tick",
        [&](const Query& row) { rows.push_back(intervalAt(row, key)); });
    forEach(
        "SELECT tick, name, count, bytes, errors, unfinished, histograms "
        "FROM series WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ? "
        "AND name = coalesce(?, name)",
        [&](const Query& row) { startingAt(rows, row.number(0)).ops[row.text(1)] = tallyAt(database, row); }, only);
    forEach("SELECT tick, name, amount "
            "FROM counter WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ?",
            [&](const Query& row) { startingAt(rows, row.number(0)).counters[row.text(1)] = amountAt(row, 2); });
    return rows;
}

} // namespace fg
