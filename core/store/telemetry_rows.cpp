#include "core/store/telemetry_rows.h"

#include "core/measure/error.h"

#include <algorithm>

namespace fg {

void telemetryDamaged(const Database& database, std::string_view cause)
{
    database.damaged(std::string("in its telemetry, ").append(cause));
}

std::int64_t PairTable::idOf(const Pair& pair)
{
    if (const auto known = ids_.find(pair); known != ids_.end()) {
        return known->second;
    }
    database_.run("INSERT OR IGNORE INTO pair (name, value) VALUES (?, ?)", pair.first, pair.second);
    return ids_[pair] = database_.number("SELECT id FROM pair WHERE name = ? AND value = ?", pair.first, pair.second);
}

const PairTable::Pair& PairTable::at(std::int64_t id)
{
    if (const auto known = pairs_.find(id); known != pairs_.end()) {
        return known->second;
    }
    Query row = database_.query("SELECT name, value FROM pair WHERE id = ?", id);
    if (!row.next()) {
        telemetryDamaged(database_, "a name is missing");
    }
    return pairs_[id] = {row.text(0), row.text(1)};
}

Signal PairTable::signalAt(std::int64_t id)
{
    const auto& [name, subject] = at(id);
    if (name.size() + subject.size() > longestSignal) {
        telemetryDamaged(database_, "a signal's name is too long");
    }
    return {name, subject};
}

Facts PairTable::factsAt(const PairIds& ids)
{
    Facts facts;
    for (const std::int64_t id : ids) {
        facts.insert(at(id));
    }
    return facts;
}

std::pair<RunTime, RunTime> BeatAxis::extentOf(const CodedBeat& beat) const
{
    const RunTime start = (beat.number * every) - origin;
    const Duration shortfall = std::min(beat.shortfall, every);
    return beat.number < 0 ? std::pair(start + shortfall, start + every) : std::pair(start, start + every - shortfall);
}

BeatAxis selectAxis(Database& database, RunId run)
{
    Query row = database.query("SELECT every_ns, origin_ns FROM watch WHERE run = ?", run);
    if (!row.next()) {
        return {};
    }
    const BeatAxis axis{Duration(row.number(0)), RunTime(row.number(1))};
    if (axis.every < 1ms || axis.every > 1h || axis.origin < -furthestTime || axis.origin > furthestTime) {
        telemetryDamaged(database, "a time is out of range");
    }
    return axis;
}

std::vector<WatchedRow> selectWatched(Database& database, RunId run, std::optional<std::size_t> only)
{
    const std::int64_t first = only ? static_cast<std::int64_t>(*only) : 0;
    Query row =
        database.query("SELECT node, host, is_server, fact_pairs, reason_pairs, signal_pairs, covered_ns, gists "
                       "FROM watched WHERE run = ? AND node BETWEEN ? AND ? ORDER BY node",
                       run, first, only ? first : INT64_MAX);
    std::vector<WatchedRow> rows;
    while (row.next()) {
        if (row.number(0) != first + std::ssize(rows)) {
            telemetryDamaged(database, "a node is missing");
        }
        try {
            rows.push_back({.node = {row.text(1), row.number(2) != 0},
                            .facts = idsInText(row.bytes(3), mostEntriesOfAProfile),
                            .reasons = idsInText(row.bytes(4), mostEntriesOfAProfile),
                            .signalIds = idsInText(row.bytes(5), mostSignalsOfANode),
                            .covered = Duration(row.number(6)),
                            .gists = std::string(row.bytes(7))});
        } catch (const BadInput&) {
            throw;
        } catch (const Error& error) {
            telemetryDamaged(database, error.what());
        }
    }
    return rows;
}

void storeWatched(Database& database, RunId run, std::size_t node, const WatchedRow& row)
{
    database.run("INSERT OR REPLACE INTO watched VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run, node, row.node.host,
                 row.node.isServer, textOfIds(row.facts), textOfIds(row.reasons), textOfIds(row.signalIds), row.covered,
                 row.gists);
}

void deleteTelemetry(Database& database, RunId run)
{
    for (const char* sql : {"DELETE FROM loose_beat WHERE run = ?", "DELETE FROM beat_block WHERE run = ?",
                            "DELETE FROM state_change WHERE run = ?", "DELETE FROM watched WHERE run = ?",
                            "DELETE FROM watch WHERE run = ?"}) {
        database.run(sql, run);
    }
}

std::vector<CodedBeat> beatsIn(const Database& database, std::string_view blob, std::int64_t last)
{
    try {
        return unpackBeats(blob, last);
    } catch (const Error& error) {
        telemetryDamaged(database, std::string("a block of beats cannot be unpacked: ") + error.what());
    }
}

void forEachBeat(Database& database, RunId run, std::size_t node, const BeatAxis& axis, std::int64_t from,
                 const std::function<bool(const CodedBeat&)>& take)
{
    const std::int64_t furthest = furthestTime / axis.every;
    std::int64_t before = -furthest - 1;
    for (const char* sql :
         {"SELECT last, beats FROM beat_block WHERE run = ? AND node = ? AND last >= ? ORDER BY last",
          "SELECT last, beats FROM loose_beat WHERE run = ? AND node = ? AND last >= ? ORDER BY last"}) {
        for (Query row = database.query(sql, run, node, from); row.next();) {
            for (const CodedBeat& beat : beatsIn(database, row.bytes(1), row.number(0))) {
                if (beat.number <= before || beat.number > furthest) {
                    telemetryDamaged(database, "a beat is out of order");
                }
                before = beat.number;
                if (beat.number >= from && !take(beat)) {
                    return;
                }
            }
        }
    }
}

std::optional<std::int64_t> selectLastBeat(Database& database, RunId run, std::size_t node)
{
    Query row = database.query("SELECT coalesce((SELECT max(last) FROM loose_beat WHERE run = ?1 AND node = ?2), "
                               "(SELECT max(last) FROM beat_block WHERE run = ?1 AND node = ?2))",
                               run, node);
    return row.next() && !row.isNull(0) ? std::optional(row.number(0)) : std::nullopt;
}

} // namespace fg
