#include "core/store/run_rows.h"

#include "core/measure/text.h"
#include "core/record/mixes.h"
#include "core/store/series_rows.h"
#include "core/store/telemetry_rows.h"

#include <utility>

namespace fg {
namespace {

// A mix has at most 8 streams, and an import at most 10,000 nodes.
constexpr std::size_t mostStreamsOfARun = 16;
constexpr std::size_t mostNodesOfARun = 10'000;
constexpr std::int64_t highestRepeat = 1'000'000;

void insertStream(Database& database, RunId run, std::size_t index, const Stream& stream)
{
    const Timeline& timeline = stream.timeline;
    database.run("INSERT INTO stream VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run, index, stream.workload, stream.kind,
                 stream.governingMetric, stream.path, timeline.warmup, timeline.duration, timeline.interval);
    for (const auto& [name, value] : stream.settings) {
        database.run("INSERT INTO setting VALUES (?, ?, ?, ?)", run, index, name, value);
    }
}

void insertNode(Database& database, RunId run, std::size_t index, const RunNode& node)
{
    database.run("INSERT INTO node VALUES (?, ?, ?, ?)", run, index, node.host, node.rack);
    for (const auto& [name, value] : node.facts) {
        database.run("INSERT INTO fact VALUES (?, ?, ?, ?)", run, index, name, value);
    }
}

Facts readPairs(Query rows)
{
    Facts pairs;
    while (rows.next()) {
        pairs[rows.text(0)] = rows.text(1);
    }
    return pairs;
}

/// Other tables find a stream or a node by its place.
void requireNext(const Database& database, std::int64_t number, std::size_t place, std::size_t most,
                 const std::string& noun)
{
    if (place == most) {
        database.damaged("a run has more than " + plural(most, noun));
    }
    if (std::cmp_not_equal(number, place)) {
        database.damaged("a run's " + noun + " is missing");
    }
}

bool isWhole(const Run& run)
{
    for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
        if (nodesOfStream(run, stream).empty()) {
            return false;
        }
    }
    return !run.streams.empty();
}

std::vector<Stream> selectStreams(Database& database, RunId run)
{
    std::vector<Stream> streams;
    Query row = database.query("SELECT workload, kind, governing_metric, path, warmup_ns, duration_ns, interval_ns, "
                               "stream FROM stream WHERE run = ? ORDER BY stream",
                               run);
    while (row.next()) {
        requireNext(database, row.number(7), streams.size(), mostStreamsOfARun, "stream");
        const Timeline timeline{Duration(row.number(4)), Duration(row.number(5)), Duration(row.number(6))};
        const auto within = [](Duration time, Duration least) { return time >= least && time <= longestStoredTime; };
        if (!within(timeline.warmup, 0s) || !within(timeline.duration, 1ms) || !within(timeline.interval, 1ms) ||
            timeline.endTick() - timeline.firstTick() > mostTicksOfAStream) {
            database.damaged("a run's times are out of range");
        }
        streams.push_back({.workload = row.text(0),
                           .kind = row.text(1),
                           .settings = readPairs(database.query(
                               "SELECT name, value FROM setting WHERE run = ? AND stream = ?", run, streams.size())),
                           .governingMetric = row.text(2),
                           .path = row.text(3),
                           .timeline = timeline});
    }
    return streams;
}

std::vector<RunNode> selectNodes(Database& database, RunId run)
{
    std::vector<RunNode> nodes;
    Query row = database.query("SELECT host, rack, node FROM node WHERE run = ? ORDER BY node", run);
    while (row.next()) {
        requireNext(database, row.number(2), nodes.size(), mostNodesOfARun, "node");
        nodes.push_back(
            {row.text(0), row.text(1),
             readPairs(database.query("SELECT name, value FROM fact WHERE run = ? AND node = ?", run, nodes.size()))});
    }
    return nodes;
}

} // namespace

RunId insertRun(Database& database, const Run& run, std::int64_t plan, std::optional<RunId> id)
{
    id = database.number("INSERT INTO run VALUES (?, ?, ?, (SELECT id FROM candidate WHERE name = ?), ?, ?, "
                         "?, ?, ?, ?, ?) RETURNING id",
                         id, run.uuid, plan, run.candidate, run.scale, run.repeat, run.source, nameOf(run.state),
                         run.error, run.fingerprint, run.startedAt);
    if (run.sweep) {
        database.run("INSERT INTO sweep VALUES (?, ?, ?)", id, run.sweep->name, run.sweep->key);
    }
    for (std::size_t index = 0; index < run.streams.size(); ++index) {
        insertStream(database, *id, index, run.streams[index]);
    }
    for (std::size_t index = 0; index < run.nodes.size(); ++index) {
        insertNode(database, *id, index, run.nodes[index]);
    }
    return *id;
}

void deleteRun(Database& database, RunId run)
{
    deleteTelemetry(database, run);
    for (const char* sql :
         {"DELETE FROM interval WHERE run = ?", "DELETE FROM series WHERE run = ?", "DELETE FROM counter WHERE run = ?",
          "DELETE FROM outline WHERE run = ?", "DELETE FROM slim WHERE run = ?", "DELETE FROM fact WHERE run = ?",
          "DELETE FROM node WHERE run = ?", "DELETE FROM setting WHERE run = ?", "DELETE FROM stream WHERE run = ?",
          "DELETE FROM sweep WHERE run = ?", "DELETE FROM digest WHERE run = ?", "DELETE FROM run WHERE id = ?"}) {
        database.run(sql, run);
    }
}

std::vector<Run> selectRuns(Database& database, const std::map<RunId, std::string>& exclusions,
                            std::optional<RunId> only)
{
    std::vector<Run> runs;
    Query row = database.query("SELECT run.id, uuid, candidate.name, scale, repeat, source, state, error, fingerprint, "
                               "started_at, sweep.name, sweep.key FROM run "
                               "LEFT JOIN candidate ON candidate.id = run.candidate "
                               "LEFT JOIN sweep ON sweep.run = run.id WHERE run.id BETWEEN ? AND ? ORDER BY run.id",
                               only.value_or(INT64_MIN), only.value_or(INT64_MAX));
    while (row.next()) {
        const RunId id = row.number(0);
        if (id < 1 || id > INT32_MAX || (!runs.empty() && id <= runs.back().id) || row.number(4) < 0 ||
            row.number(4) > highestRepeat) {
            database.damaged("a run's number or its repeat's is out of range");
        }
        const std::optional<RunState> state = runStateNamed(row.bytes(6));
        Run run{.id = id,
                .uuid = row.text(1),
                .candidate = row.text(2),
                .scale = row.text(3),
                .repeat = static_cast<int>(row.number(4)),
                .source = row.text(5),
                .state = state.value_or(RunState::Failed),
                .error = row.text(7),
                .fingerprint = row.text(8),
                .startedAt = row.text(9),
                .streams = selectStreams(database, id),
                .nodes = selectNodes(database, id),
                .exclusion = exclusions.contains(id) ? std::optional(exclusions.at(id)) : std::nullopt,
                .sweep = row.isNull(10) ? std::nullopt : std::optional(Sweep{row.text(10), row.text(11)})};
        if (!state || row.isNull(2) || !isWhole(run)) {
            database.damaged("a part of run " + std::to_string(id) + " is missing");
        }
        runs.push_back(std::move(run));
    }
    return runs;
}

} // namespace fg
