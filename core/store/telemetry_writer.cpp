#include "core/measure/text.h"
#include "core/store/telemetry.h"
#include "core/store/telemetry_rows.h"
#include "core/store/writer.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Each beat is stored as it comes, and this many are then packed together, which takes a third of the room.
constexpr std::size_t beatsOfABlock = 64;
static_assert(2 * beatsOfABlock <= mostBeatsOfABlob);

struct NodeState {
    WatchedRow row;
    NodeProfile profile;
    /// Into `row.signalIds`.
    std::map<Signal, std::size_t> places;
    std::int64_t lastBeat = INT64_MIN;
    std::size_t beatsUntilPacking = 0;
    std::size_t changes = 0;
};

void addEntries(Facts& to, const Facts& entries)
{
    for (const auto& [name, value] : entries) {
        if (to.size() < mostEntriesOfAProfile || to.contains(name)) {
            to[name] = value;
        }
    }
}

/// Leaves the sum of value times nanoseconds in the mean.
void addTo(Gist& gist, double value, Duration time)
{
    if (gist.covered == 0ns) {
        gist.first = gist.least = gist.most = value;
    }
    gist.mean += value * static_cast<double>(time.count());
    gist.least = std::min(gist.least, value);
    gist.most = std::max(gist.most, value);
    gist.last = value;
    gist.covered += time;
}

} // namespace

struct TelemetryWriter::State {
    StoreWriter& store;
    RunId run;
    PairTable pairs;
    BeatAxis axis;
    std::vector<NodeState> nodes;

    /// Within the store's transaction.
    Database& database()
    {
        store.begin();
        return *store.database_;
    }

    PairIds idsOf(const Facts& facts)
    {
        PairIds ids;
        ids.reserve(facts.size());
        for (const auto& entry : facts) {
            ids.push_back(pairs.idOf(entry));
        }
        return ids;
    }

    void describe(std::size_t node, const NodeProfile& more)
    {
        Database& into = database();
        NodeState& state = nodes.at(node);
        addEntries(state.profile.facts, more.facts);
        addEntries(state.profile.notCollected, more.notCollected);
        state.row.facts = idsOf(state.profile.facts);
        state.row.reasons = idsOf(state.profile.notCollected);
        storeWatched(into, run, node, state.row);
    }

    void noteDropped(std::size_t node, const char* what, std::size_t most)
    {
        if (!nodes[node].profile.notCollected.contains(what)) {
            describe(node, {.notCollected = {{what, fmt::format("Only a node's first {} {} are kept.", most, what)}}});
        }
    }

    std::optional<std::size_t> placeOf(std::size_t node, const Signal& signal)
    {
        NodeState& state = nodes[node];
        if (const auto known = state.places.find(signal); known != state.places.end()) {
            return known->second;
        }
        if (state.places.size() == mostSignalsOfANode) {
            noteDropped(node, "signals", mostSignalsOfANode);
            return std::nullopt;
        }
        state.row.signalIds.push_back(
            pairs.idOf({printable(signal.name, longestSignal / 16), printable(signal.subject, longestSignal / 8)}));
        return state.places[signal] = state.row.signalIds.size() - 1;
    }

    CodedBeat coded(std::size_t node, const Beat& beat)
    {
        const PairIds& ids = nodes[node].row.signalIds;
        const std::size_t had = ids.size();
        CodedBeat result{beat.number, axis.every - std::clamp(beat.length, 0ns, axis.every), std::vector(had, gapCode)};
        for (const auto& [signal, value] : beat.values) {
            if (const std::optional<std::size_t> place = placeOf(node, signal)) {
                result.codes.resize(ids.size(), gapCode);
                result.codes[*place] = codeOfValue(value);
            }
        }
        if (ids.size() > had) {
            storeWatched(database(), run, node, nodes[node].row);
        }
        return result;
    }

    void addChange(std::size_t node, const StateChange& change)
    {
        if (nodes[node].changes == mostChangesOfANode) {
            noteDropped(node, "changes", mostChangesOfANode);
            return;
        }
        database().run("INSERT INTO state_change VALUES (?, ?, ?, ?, ?, ?, ?, ?)", run, node, nodes[node].changes++,
                       std::clamp(change.at, -furthestTime, furthestTime), change.signal.name, change.signal.subject,
                       change.from, change.to);
    }

    void packLooseBeats(std::size_t node)
    {
        Database& into = database();
        std::vector<CodedBeat> beats;
        for (Query row =
                 into.query("SELECT last, beats FROM loose_beat WHERE run = ? AND node = ? ORDER BY last", run, node);
             row.next();) {
            beats.push_back(std::move(beatsIn(into, row.bytes(1), row.number(0)).front()));
        }
        if (!beats.empty()) {
            into.run("DELETE FROM loose_beat WHERE run = ? AND node = ?", run, node);
            into.run("INSERT INTO beat_block VALUES (?, ?, ?, ?)", run, node, beats.back().number,
                     Blob{packBeats(beats)});
        }
        nodes[node].beatsUntilPacking = beatsOfABlock;
    }

    /// From what is stored, as the measured time is known only now.
    void storeGists(std::size_t node, Duration measured)
    {
        WatchedRow& row = nodes[node].row;
        std::vector<Gist> gists(row.signalIds.size());
        forEachBeat(database(), run, node, axis, INT64_MIN, [&](const CodedBeat& beat) {
            const auto [start, end] = axis.extentOf(beat);
            const Duration time = std::min(end, measured) - std::max(start, 0ns);
            for (std::size_t place = 0; time > 0ns && place < beat.codes.size(); ++place) {
                if (beat.codes[place] != gapCode) {
                    addTo(gists.at(place), valueOfCode(beat.codes[place]), time);
                }
            }
            return end < measured;
        });
        row.covered = 0ns;
        for (Gist& gist : gists) {
            gist.mean /= static_cast<double>(std::max(gist.covered, 1ns).count());
            row.covered = std::max(row.covered, gist.covered);
        }
        row.gists = textOfGists(gists, row.covered);
        storeWatched(database(), run, node, row);
    }
};

TelemetryWriter::TelemetryWriter(StoreWriter& store, std::span<const WatchedNode> nodes, Duration every)
    : state_(std::make_unique<State>(store, store.run_, PairTable(*store.database_), BeatAxis{.every = every}))
{
    Database& database = state_->database();
    deleteTelemetry(database, state_->run);
    database.run("INSERT INTO watch VALUES (?, ?, 0)", state_->run, every);
    state_->nodes.reserve(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        // Staggered, or all nodes would be packed in the same second.
        state_->nodes.push_back(
            {.row = {.node = nodes[node]}, .beatsUntilPacking = beatsOfABlock + (node % beatsOfABlock)});
        storeWatched(database, state_->run, node, state_->nodes.back().row);
    }
}

TelemetryWriter::~TelemetryWriter() = default;

void TelemetryWriter::describe(std::size_t node, const NodeProfile& profile)
{
    state_->describe(node, profile);
}

void TelemetryWriter::add(std::size_t node, const Beat& beat)
{
    NodeState& state = state_->nodes.at(node);
    const std::int64_t furthest = furthestTime / state_->axis.every;
    // Whatever a node sends, the file must stay readable.
    if (beat.number <= state.lastBeat || beat.number < -furthest || beat.number > furthest) {
        return;
    }
    state.lastBeat = beat.number;
    Database& database = state_->database();
    const CodedBeat coded = state_->coded(node, beat);
    database.run("INSERT INTO loose_beat VALUES (?, ?, ?, ?)", state_->run, node, beat.number,
                 Blob{packBeats({&coded, 1})});
    for (const StateChange& change : beat.changes) {
        state_->addChange(node, change);
    }
    if (--state.beatsUntilPacking == 0) {
        state_->packLooseBeats(node);
    }
}

void TelemetryWriter::setOrigin(RunTime origin)
{
    state_->axis.origin = origin;
    state_->database().run("UPDATE watch SET origin_ns = ? WHERE run = ?", origin, state_->run);
}

void TelemetryWriter::finish(Duration measured)
{
    for (std::size_t node = 0; node < state_->nodes.size(); ++node) {
        state_->packLooseBeats(node);
        state_->storeGists(node, measured);
    }
}

} // namespace fg
