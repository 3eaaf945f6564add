#include "core/store/schema.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/store/capacity.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace fg {
namespace {

constexpr std::int64_t applicationId = 0x46474155; // "FGAU"

// Each entry takes a file from the version of its index to the next. docs/store.md describes the result.
constexpr std::array migrations{R"sql(
CREATE TABLE evaluation (uuid TEXT NOT NULL, title TEXT NOT NULL, plan INTEGER REFERENCES plan);
CREATE TABLE plan (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE candidate (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE run (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    plan INTEGER REFERENCES plan,
    candidate INTEGER NOT NULL REFERENCES candidate,
    scale TEXT NOT NULL,
    repeat INTEGER NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    error TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    started_at TEXT NOT NULL
);
CREATE TABLE exclusion (run INTEGER PRIMARY KEY REFERENCES run, reason TEXT NOT NULL);
CREATE TABLE sweep (run INTEGER PRIMARY KEY REFERENCES run, name TEXT NOT NULL, key TEXT NOT NULL);
CREATE TABLE stream (
    run INTEGER REFERENCES run, stream INTEGER,
    workload TEXT NOT NULL, kind TEXT NOT NULL, governing_metric TEXT NOT NULL, path TEXT NOT NULL,
    warmup_ns INTEGER NOT NULL, duration_ns INTEGER NOT NULL, interval_ns INTEGER NOT NULL,
    PRIMARY KEY (run, stream)
) WITHOUT ROWID;
CREATE TABLE setting (
    run INTEGER REFERENCES run, stream INTEGER, name TEXT, value TEXT NOT NULL,
    PRIMARY KEY (run, stream, name)
) WITHOUT ROWID;
CREATE TABLE node (
    run INTEGER REFERENCES run, node INTEGER, host TEXT NOT NULL, rack TEXT NOT NULL,
    PRIMARY KEY (run, node)
) WITHOUT ROWID;
CREATE TABLE fact (
    run INTEGER REFERENCES run, node INTEGER, name TEXT, value TEXT NOT NULL,
    PRIMARY KEY (run, node, name)
) WITHOUT ROWID;
CREATE TABLE interval (
    run INTEGER REFERENCES run, stream INTEGER, span INTEGER, node INTEGER, tick INTEGER,
    ticks INTEGER NOT NULL, length_ns INTEGER NOT NULL, in_flight INTEGER NOT NULL, oldest_ns INTEGER NOT NULL,
    first_completion_ns INTEGER, last_completion_ns INTEGER, longest_gap_ns INTEGER NOT NULL,
    PRIMARY KEY (run, stream, span, node, tick)
) WITHOUT ROWID;
CREATE TABLE series (
    run INTEGER NOT NULL REFERENCES run, stream INTEGER NOT NULL, span INTEGER NOT NULL, node INTEGER NOT NULL,
    tick INTEGER NOT NULL, name TEXT NOT NULL,
    count INTEGER NOT NULL, bytes INTEGER NOT NULL, errors INTEGER NOT NULL, unfinished INTEGER NOT NULL,
    mean_ns INTEGER, max_ns INTEGER, histograms BLOB NOT NULL,
    UNIQUE (run, stream, span, node, tick, name)
);
CREATE TABLE counter (
    run INTEGER REFERENCES run, stream INTEGER, span INTEGER, node INTEGER, tick INTEGER, name TEXT,
    amount INTEGER NOT NULL,
    PRIMARY KEY (run, stream, span, node, tick, name)
) WITHOUT ROWID;
CREATE TABLE outline (
    run INTEGER REFERENCES run, stream INTEGER, span INTEGER, tick INTEGER, peak INTEGER NOT NULL,
    PRIMARY KEY (run, stream, span, tick)
) WITHOUT ROWID;
CREATE TABLE slim (run INTEGER PRIMARY KEY REFERENCES run, pool_grain INTEGER NOT NULL, node_grain INTEGER NOT NULL);
CREATE TABLE digest (run INTEGER PRIMARY KEY REFERENCES run, totals TEXT NOT NULL, ticks TEXT NOT NULL);
CREATE TABLE note (
    uuid TEXT NOT NULL UNIQUE, run INTEGER NOT NULL REFERENCES run, at_ns INTEGER NOT NULL, text TEXT NOT NULL,
    written_at TEXT NOT NULL
);
CREATE TABLE bookmark (uuid TEXT PRIMARY KEY, place INTEGER NOT NULL, note TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE bookmark_view (
    bookmark TEXT REFERENCES bookmark, name TEXT, value TEXT NOT NULL,
    PRIMARY KEY (bookmark, name)
) WITHOUT ROWID;
CREATE TABLE term (
    id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, set_at TEXT NOT NULL,
    last_run INTEGER NOT NULL
);
CREATE TABLE term_value (
    term TEXT NOT NULL REFERENCES term (uuid), name TEXT NOT NULL, value TEXT NOT NULL,
    UNIQUE (term, name)
);
CREATE TABLE planned_term (
    title TEXT NOT NULL, place INTEGER NOT NULL, term TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (title, place, name)
);
CREATE TABLE watch (run INTEGER PRIMARY KEY REFERENCES run, every_ns INTEGER NOT NULL, origin_ns INTEGER NOT NULL);
CREATE TABLE pair (id INTEGER PRIMARY KEY, name TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (name, value));
CREATE TABLE watched (
    run INTEGER NOT NULL REFERENCES run, node INTEGER NOT NULL, host TEXT NOT NULL, is_server INTEGER NOT NULL,
    fact_pairs TEXT NOT NULL, reason_pairs TEXT NOT NULL,
    signal_pairs TEXT NOT NULL, covered_ns INTEGER NOT NULL, gists TEXT NOT NULL,
    UNIQUE (run, node)
);
CREATE TABLE state_change (
    run INTEGER REFERENCES run, node INTEGER, place INTEGER,
    at_ns INTEGER NOT NULL, name TEXT NOT NULL, subject TEXT NOT NULL, was TEXT NOT NULL, became TEXT NOT NULL,
    PRIMARY KEY (run, node, place)
) WITHOUT ROWID;
CREATE TABLE beat_block (
    run INTEGER NOT NULL REFERENCES run, node INTEGER NOT NULL, last INTEGER NOT NULL, beats BLOB NOT NULL,
    UNIQUE (run, node, last)
);
CREATE TABLE loose_beat (
    run INTEGER NOT NULL REFERENCES run, node INTEGER NOT NULL, last INTEGER NOT NULL, beats BLOB NOT NULL,
    UNIQUE (run, node, last)
);
CREATE TABLE source (
    sha256 TEXT NOT NULL UNIQUE, name TEXT NOT NULL, candidate TEXT NOT NULL, size INTEGER NOT NULL,
    content BLOB NOT NULL
);

CREATE VIEW runs AS
SELECT run.id AS run, candidate.name AS candidate, workload, kind, scale,
       iif(tool.value IS NULL, (SELECT count(*) FROM node WHERE node.run = run.id),
           (SELECT value + 0 FROM fact WHERE fact.run = run.id AND node = 0 AND name = 'import.nodes')) AS nodes,
       repeat, state, error, started_at, fingerprint,
       exclusion.reason AS excluded,
       EXISTS (SELECT 1 FROM fact WHERE fact.run = run.id AND (name, value) IN
               (VALUES ('mount.type', 'fuse.feedgauge-simulated'), ('engine', 'null'))) AS simulated,
       iif(tool.value IS NULL,
           (SELECT total(length_ns) / 1e9 FROM interval
            WHERE interval.run = run.id AND stream = 0 AND span = iif(slim.run IS NULL, 1, -1) AND node = -1
                  AND tick >= 0),
           (SELECT value + 0.0 FROM fact WHERE fact.run = run.id AND node = 0 AND name = 'import.seconds')) AS seconds,
       sweep.name AS sweep, sweep.key AS swept_key,
       (SELECT value FROM setting WHERE setting.run = run.id AND stream = 0 AND name = sweep.key) AS swept_value,
       slim.run IS NOT NULL AS slim, run.source, tool.value AS tool
FROM run JOIN candidate ON candidate.id = run.candidate
         LEFT JOIN stream ON stream.run = run.id AND stream.stream = 0
         LEFT JOIN exclusion ON exclusion.run = run.id
         LEFT JOIN sweep ON sweep.run = run.id
         LEFT JOIN slim ON slim.run = run.id
         LEFT JOIN fact AS tool ON tool.run = run.id AND tool.node = 0 AND tool.name = 'import.tool';
CREATE VIEW imported_figures AS
SELECT run, candidate, workload, state, tool, job, host, substr(figure, 1, instr(figure, '.') - 1) AS operation,
       substr(figure, instr(figure, '.') + 1) AS statistic, value + 0.0 AS value
FROM runs JOIN (SELECT run, NULL AS job, NULL AS host, substr(name, 15) AS figure, value
                FROM fact WHERE node = 0 AND name GLOB 'import.figure.*'
                UNION ALL
                SELECT own.run, substr(part.value, 1, instr(part.value, char(10)) - 1),
                       nullif(substr(part.value, instr(part.value, char(10)) + 1), ''), substr(own.name, 19), own.value
                FROM fact AS own JOIN fact AS part
                     ON part.run = own.run AND part.node = 0 AND part.name = substr(own.name, 1, 17)
                WHERE own.node = 0 AND own.name GLOB 'import.part.?????.*') USING (run);
CREATE VIEW ticks AS
SELECT run, stream, host, tick, length_ns / 1e9 AS seconds, name AS operation, coalesce(count, 0) AS count,
       coalesce(bytes, 0) AS bytes, coalesce(errors, 0) AS errors, mean_ns, max_ns, in_flight, oldest_ns,
       (SELECT source FROM run WHERE id = interval.run) AS source
FROM interval JOIN node USING (run, node) LEFT JOIN series USING (run, stream, span, node, tick)
WHERE span = 1;
CREATE VIEW totals AS
SELECT run, candidate, workload, scale, repeat, state, simulated, name AS operation, sum(count) AS count,
       sum(bytes) AS bytes, sum(errors) AS errors, sum(count) / seconds AS iops, sum(bytes) / seconds AS bytes_per_s,
       max(max_ns) AS max_ns, source
FROM runs JOIN series USING (run)
WHERE stream = 0 AND span = iif(slim, -1, 1) AND node = -1 AND tick >= 0 AND tool IS NULL
GROUP BY run, name
UNION ALL
SELECT run, runs.candidate, runs.workload, scale, repeat, runs.state, simulated, operation,
       CAST(max(value) FILTER (WHERE statistic = 'count') AS INTEGER),
       CAST(max(value) FILTER (WHERE statistic = 'bytes') AS INTEGER),
       CAST(max(value) FILTER (WHERE statistic = 'errors') AS INTEGER), max(value) FILTER (WHERE statistic = 'iops'),
       max(value) FILTER (WHERE statistic = 'throughput'),
       CAST(max(value) FILTER (WHERE statistic = 'max') AS INTEGER), source
FROM runs JOIN imported_figures USING (run)
WHERE job IS NULL AND operation != 'gpu'
GROUP BY run, operation;
CREATE VIEW emulated_stall AS
SELECT run, candidate, workload, scale, repeat, state, simulated,
       100 * total(amount * (name = 'gpu.stall_ns')) / total(amount) AS stall_percent, source
FROM runs JOIN counter USING (run)
WHERE span = iif(slim, -1, 1) AND node = -1 AND tick >= 0 AND name IN ('gpu.stall_ns', 'gpu.busy_ns')
GROUP BY run
UNION ALL
SELECT run, runs.candidate, runs.workload, scale, repeat, runs.state, simulated, value, source
FROM runs JOIN imported_figures USING (run)
WHERE operation = 'gpu';
CREATE VIEW notes AS
SELECT run, candidate, workload, scale, repeat, at_ns / 1e9 AS at_seconds, text, written_at
FROM note JOIN runs USING (run)
ORDER BY run, at_ns;
CREATE VIEW bookmarks AS
SELECT row_number() OVER (ORDER BY place, uuid) AS number, note,
       (SELECT group_concat(name || '=' || value, ' ') FROM bookmark_view WHERE bookmark = uuid) AS shows
FROM bookmark
ORDER BY number;
CREATE VIEW terms AS
SELECT id AS term, kind, name AS key, value, set_at, last_run
FROM term JOIN term_value ON term_value.term = uuid
ORDER BY id, name;
CREATE VIEW hosts AS
SELECT run, host, iif(is_server, 'server', 'client') AS role FROM watched;
CREATE VIEW facts AS
SELECT run, host, name, value FROM fact JOIN node USING (run, node)
UNION ALL
SELECT run, host, name, pair.value FROM watched, json_each(fact_pairs) AS entry JOIN pair ON pair.id = entry.value;
CREATE VIEW not_collected AS
SELECT run, host, name AS probe, pair.value AS reason
FROM watched, json_each(reason_pairs) AS entry JOIN pair ON pair.id = entry.value;
CREATE VIEW gists AS
SELECT run, host, name AS signal, pair.value AS subject, coalesce(atom, gist.value ->> 0) AS mean,
       coalesce(atom, gist.value ->> 1) AS min, coalesce(atom, gist.value ->> 2) AS max,
       coalesce(atom, gist.value ->> 3) AS first, coalesce(atom, gist.value ->> 4) AS last,
       coalesce(gist.value ->> 5, covered_ns) / 1e9 AS seconds
FROM watched, json_each(watched.gists) AS gist JOIN pair ON pair.id = signal_pairs ->> gist.key
WHERE gist.type != 'null';
CREATE VIEW changes AS
SELECT run, host, (at_ns - origin_ns) / 1e9 AS at_seconds, name AS signal, subject, was, became
FROM state_change JOIN watched USING (run, node) JOIN watch USING (run)
ORDER BY run, at_ns, node, place;
)sql"};

constexpr auto currentVersion = static_cast<std::int64_t>(migrations.size());

std::int64_t checkedVersion(Database& database)
{
    const std::int64_t version = database.number("PRAGMA user_version");
    if (database.number("PRAGMA application_id") != applicationId || version < 1) {
        throw BadInput(fmt::format("cannot use {}: it is not a feedgauge evaluation. Name a file that `feedgauge run` "
                                   "has written.",
                                   database.file().string()));
    }
    if (version > currentVersion) {
        throw BadInput(fmt::format("cannot use {}: it comes from a newer version of feedgauge (format {}; this one "
                                   "reads up to {}). Upgrade feedgauge.",
                                   database.file().string(), version, currentVersion));
    }
    return version;
}

/// The statement that makes each table and view, by its name, as SQLite keeps it.
std::map<std::string_view, std::string_view> ownDefinitions()
{
    static_assert(currentVersion == 1, "a migration may alter what an earlier one made");
    std::map<std::string_view, std::string_view> definitions;
    for (const std::string_view statement : split(migrations.front(), ';')) {
        if (const std::size_t start = statement.find("CREATE"); start != std::string_view::npos) {
            definitions[split(statement.substr(start), ' ').at(2)] = statement.substr(start);
        }
    }
    return definitions;
}

/// Triggers and views never run here. But a table can be given columns that compute, an index can hide rows, and a
/// changed view would show other figures to someone with sqlite3 than we do.
void requireOwnSchema(Database& database)
{
    static const auto own = ownDefinitions();
    std::set<std::string> found;
    std::string added;
    // Those without SQL are the indexes of keys, and ANALYZE leaves the others.
    Query row = database.query("SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND "
                               "NOT (name GLOB 'sqlite_stat[1-4]' AND sql GLOB 'CREATE TABLE sqlite_stat[1-4](*')");
    while (row.next()) {
        const std::string type = printable(row.bytes(0), 10);
        const std::string name = row.text(1);
        const auto definition = own.find(name);
        if (definition == own.end() || type == "trigger") {
            added = type + ' ' + quote(name);
        } else if (definition->second == row.bytes(2)) {
            found.insert(name);
        } else {
            database.damaged(fmt::format("{} has been redefined", quote(name)));
        }
    }
    for (const auto& [name, definition] : own) {
        if (!found.contains(std::string(name))) {
            database.damaged(fmt::format("{} is missing", quote(name)));
        }
    }
    // Last, as it may be one of ours under another name, which nobody should drop.
    if (!added.empty()) {
        throw BadInput(fmt::format("cannot use {}: someone has added the {} to the evaluation. Drop that with sqlite3, "
                                   "or use an earlier copy of it.",
                                   database.file().string(), added));
    }
}

} // namespace

void requireReadable(Database& database)
{
    static_assert(currentVersion == 1, "readers need a way to see an older file through the migrations");
    checkedVersion(database);
    requireOwnSchema(database);
    requireWithinCapacity(database);
}

void bringUpToDate(Database& database)
{
    const bool empty = database.number("PRAGMA page_count") == 0;
    for (std::int64_t version = empty ? 0 : checkedVersion(database); version < currentVersion; ++version) {
        database.script(fmt::format("BEGIN; {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    migrations.at(static_cast<std::size_t>(version)), applicationId, version + 1));
    }
    requireReadable(database);
}

} // namespace fg
