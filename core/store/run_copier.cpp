#include "core/store/run_copier.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/store/digest.h"
#include "core/store/last_plan.h"
#include "core/store/run_rows.h"
#include "core/store/telemetry.h"
#include "core/store/telemetry_rows.h"

#include <array>

namespace fg {
namespace {

constexpr std::int64_t rowsAtOnce = 256;

struct Table {
    const char* select;
    const char* insert;
};

// A slim copy takes a few ticks first, and may then find room for them all.
constexpr std::array tables{
    Table{
        "SELECT tick, ticks, length_ns, in_flight, oldest_ns, first_completion_ns, last_completion_ns, longest_gap_ns "
        "FROM interval WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ?",
        "INSERT OR IGNORE INTO interval VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    Table{"SELECT tick, name, count, bytes, errors, unfinished, mean_ns, max_ns, histograms "
          "FROM series WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ?",
          "INSERT OR IGNORE INTO series VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    Table{"SELECT tick, name, amount "
          "FROM counter WHERE run = ? AND stream = ? AND span = ? AND node = ? AND tick >= ? AND tick < ?",
          "INSERT OR IGNORE INTO counter VALUES (?, ?, ?, ?, ?, ?, ?)"},
};

constexpr std::array beatTables{
    Table{"SELECT node, last, beats FROM beat_block WHERE run = ?", "INSERT INTO beat_block VALUES (?, ?, ?, ?)"},
    Table{"SELECT node, last, beats FROM loose_beat WHERE run = ?", "INSERT INTO loose_beat VALUES (?, ?, ?, ?)"},
};

} // namespace

RunCopier::RunCopier(const StoreReader& from, Database& to, std::stop_token stop)
    : reader_(from), from_(*from.database_), to_(to), stop_(std::move(stop))
{
}

void RunCopier::copyIdentity()
{
    Query row = from_.query("SELECT uuid FROM evaluation");
    const std::string uuid = row.next() ? row.text(0) : randomUuid();
    const std::int64_t plan = to_.number("INSERT INTO plan (text) VALUES (?) RETURNING id", selectLastPlan(from_));
    to_.run("INSERT INTO evaluation VALUES (?, ?, ?)", uuid, reader_.title(), plan);
}

RunId RunCopier::copyHead(const Run& run, std::optional<RunId> id)
{
    if (id) {
        deleteRun(to_, *id);
    }
    const std::string plan = reader_.planOf(run.id);
    to_.run("INSERT OR IGNORE INTO plan (text) VALUES (?)", plan);
    to_.run("INSERT OR IGNORE INTO candidate (name) VALUES (?)", run.candidate);
    id = insertRun(to_, run, to_.number("SELECT id FROM plan WHERE text = ?", plan), id);
    copyWatched(run.id, *id);
    recordDigest(to_, *id, Digester(reader_, stop_).recordedOrComputed(run));
    return *id;
}

void RunCopier::copyWatched(RunId run, RunId into)
{
    // Reading the gists checks them and the changes.
    if (!TelemetryReader(reader_, run).gists()) {
        return;
    }
    const BeatAxis axis = selectAxis(from_, run);
    to_.run("INSERT INTO watch VALUES (?, ?, ?)", into, axis.every, axis.origin);
    PairTable theirs(from_);
    PairTable ours(to_);
    std::size_t node = 0;
    for (WatchedRow& row : selectWatched(from_, run)) {
        for (PairIds* ids : {&row.facts, &row.reasons, &row.signalIds}) {
            for (std::int64_t& id : *ids) {
                id = ours.idOf(theirs.at(id));
            }
        }
        storeWatched(to_, into, node++, row);
    }
    Query row =
        from_.query("SELECT node, place, at_ns, name, subject, was, became FROM state_change WHERE run = ?", run);
    while (row.next()) {
        to_.run("INSERT INTO state_change VALUES (?, ?, ?, ?, ?, ?, ?, ?)", into, row);
    }
}

void RunCopier::copyBeats(RunId run, RunId into)
{
    for (const Table& table : beatTables) {
        for (Query row = from_.query(table.select, run); row.next();) {
            if (stop_.stop_requested()) {
                throw Cancelled();
            }
            beatsIn(from_, row.bytes(2), row.number(1));
            to_.run(table.insert, into, row);
        }
    }
}

bool RunCopier::copyLine(const SeriesKey& key, RunId into, const GoOn& goOn, std::int64_t from, std::int64_t to)
{
    while (from < to) {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        std::int64_t until = to;
        if (Query next = from_.query("SELECT tick FROM interval WHERE run = ? AND stream = ? AND span = ? AND node = ? "
                                     "AND tick >= ? AND tick < ? ORDER BY tick LIMIT 1 OFFSET ?",
                                     key.run, key.stream, key.span, key.node, from, to, rowsAtOnce);
            next.next()) {
            until = std::max(from + 1, next.number(0));
        }
        const std::size_t checked = selectIntervals(from_, key, from, until).size();
        for (const Table& table : tables) {
            Query row = from_.query(table.select, key.run, key.stream, key.span, key.node, from, until);
            while (row.next()) {
                to_.run(table.insert, into, key.stream, key.span, key.node, row);
            }
        }
        if (!goOn(checked)) {
            return false;
        }
        from = until;
    }
    return true;
}

void RunCopier::copyOutlines(const SeriesKey& key, RunId into)
{
    Query row = from_.query("SELECT tick, peak FROM outline WHERE run = ? AND stream = ? AND span = ?", key.run,
                            key.stream, key.span);
    while (row.next()) {
        to_.run("INSERT OR IGNORE INTO outline VALUES (?, ?, ?, ?, ?)", into, key.stream, key.span, row.number(0),
                row.number(1));
    }
}

std::int64_t RunCopier::endOf(const SeriesKey& key) const
{
    return selectEnd(from_, key);
}

} // namespace fg
