#include "core/measure/error.h"
#include "core/store/allowance.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"
#include "core/store/telemetry_rows.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

/// In all tracks together, however many are asked for: two beats far apart must not take gigabytes.
constexpr std::size_t mostValuesAtOnce = 8'000'000;

/// A node's signals. The next node most often has the same, which are then not looked up and sorted again.
class SignalList {
public:
    explicit SignalList(Database& database) : pairs_(database) {}

    /// Each with its place among the codes, sorted.
    const std::vector<std::pair<Signal, std::size_t>>& of(const PairIds& ids)
    {
        if (ids != ids_) {
            ids_ = ids;
            sorted_.clear();
            sorted_.reserve(ids.size());
            for (const std::int64_t id : ids) {
                sorted_.emplace_back(pairs_.signalAt(id), sorted_.size());
            }
            std::ranges::sort(sorted_);
        }
        return sorted_;
    }

private:
    PairTable pairs_;
    PairIds ids_;
    std::vector<std::pair<Signal, std::size_t>> sorted_;
};

std::vector<Gist> gistsOf(const Database& database, const WatchedRow& row, SignalList& list)
{
    std::vector<Gist> stored;
    try {
        stored = gistsInText(row.gists, row.covered, row.signalIds.size());
    } catch (const Error& error) {
        telemetryDamaged(database, error.what());
    }
    std::vector<Gist> gists;
    gists.reserve(stored.size());
    for (const auto& [signal, place] : list.of(row.signalIds)) {
        if (place < stored.size() && stored[place].covered > 0ns) {
            gists.emplace_back(std::move(stored[place])).signal = signal;
            countUnpacked(database.file(), sizeof(Gist) + signal.name.size() + signal.subject.size());
        }
    }
    return gists;
}

void addChanges(Database& database, RunId run, RunGists& gists)
{
    const RunTime origin = selectAxis(database, run).origin;
    Query row = database.query("SELECT node, at_ns, name, subject, was, became FROM state_change WHERE run = ? "
                               "ORDER BY node, at_ns, place",
                               run);
    while (row.next()) {
        const auto node = static_cast<std::size_t>(row.number(0));
        const RunTime at(row.number(1));
        if (node >= gists.nodes.size() || gists.nodes[node].changes.size() == mostChangesOfANode ||
            at < -furthestTime || at > furthestTime) {
            telemetryDamaged(database, "a change is out of range");
        }
        gists.nodes[node].changes.push_back({at - origin, {row.text(2), row.text(3)}, row.text(4), row.text(5)});
    }
}

/// The number of the beat that holds this time of the ticks' axis.
std::int64_t beatAt(const BeatAxis& axis, RunTime time)
{
    const RunTime onBeats = time + axis.origin;
    return (onBeats / axis.every) - (onBeats % axis.every < 0ns ? 1 : 0);
}

/// Means over groups of beats, weighted by time.
class Means {
public:
    Means(std::size_t groups, std::size_t width) : width_(width), sums_(groups * width) {}

    void add(std::size_t group, const CodedBeat& beat, Duration length)
    {
        const double weight = static_cast<double>(std::max(length, 1ns).count());
        for (std::size_t place = 0; place < std::min(width_, beat.codes.size()); ++place) {
            if (beat.codes[place] != gapCode) {
                Sum& sum = sums_[(group * width_) + place];
                const double value = valueOfCode(beat.codes[place]);
                // As differences from the first, so that one value, or many equal ones, come out exactly.
                sum.first = sum.weight == 0 ? value : sum.first;
                sum.beyond += (value - sum.first) * weight;
                sum.weight += weight;
            }
        }
    }

    [[nodiscard]] std::vector<double> of(std::size_t place) const
    {
        std::vector<double> values;
        values.reserve(sums_.size() / width_);
        for (std::size_t at = place; at < sums_.size(); at += width_) {
            const Sum& sum = sums_[at];
            values.push_back(sum.weight > 0 ? sum.first + (sum.beyond / sum.weight) : std::nan(""));
        }
        return values;
    }

private:
    struct Sum {
        double first = 0;
        double beyond = 0;
        double weight = 0;
    };

    std::size_t width_;
    std::vector<Sum> sums_;
};

} // namespace

TelemetryReader::TelemetryReader(const StoreReader& store, RunId run) : store_(store), run_(run) {}

std::vector<WatchedNode> TelemetryReader::nodes() const
{
    std::vector<WatchedNode> nodes;
    Query row = store_.database_->query("SELECT host, is_server FROM watched WHERE run = ? ORDER BY node", run_);
    while (row.next()) {
        nodes.push_back({row.text(0), row.number(1) != 0});
    }
    return nodes;
}

Duration TelemetryReader::every() const
{
    return selectAxis(*store_.database_, run_).every;
}

NodeProfile TelemetryReader::profile(std::size_t node) const
{
    const std::vector<WatchedRow> rows = selectWatched(*store_.database_, run_, node);
    if (rows.empty()) {
        return {};
    }
    PairTable pairs(*store_.database_);
    return {pairs.factsAt(rows.front().facts), pairs.factsAt(rows.front().reasons)};
}

std::vector<Signal> TelemetryReader::allSignals() const
{
    Database& database = *store_.database_;
    std::set<std::int64_t> ids;
    for (const WatchedRow& row : selectWatched(database, run_)) {
        ids.insert(row.signalIds.begin(), row.signalIds.end());
    }
    PairTable pairs(database);
    std::set<Signal> all;
    for (const std::int64_t id : ids) {
        all.insert(pairs.signalAt(id));
    }
    for (Query row = database.query("SELECT name, subject FROM state_change WHERE run = ?", run_); row.next();) {
        all.insert({row.text(0), row.text(1)});
    }
    return {all.begin(), all.end()};
}

std::shared_ptr<const RunGists> TelemetryReader::gists() const
{
    Database& database = *store_.database_;
    const std::vector<WatchedRow> rows = selectWatched(database, run_);
    if (rows.empty()) {
        return nullptr;
    }
    auto gists = std::make_shared<RunGists>();
    gists->nodes.reserve(rows.size());
    SignalList list(database);
    for (const WatchedRow& row : rows) {
        gists->nodes.push_back({.node = row.node, .gists = gistsOf(database, row, list)});
    }
    addChanges(database, run_, *gists);
    return gists;
}

NodeTracks TelemetryReader::tracks(std::size_t node, RunTime from, RunTime to, std::size_t mostValues) const
{
    Database& database = *store_.database_;
    const std::vector<WatchedRow> rows = selectWatched(database, run_, node);
    const BeatAxis axis = selectAxis(database, run_);
    from = std::clamp(from, -2 * furthestTime, 2 * furthestTime);
    to = std::clamp(to, from, 2 * furthestTime);
    NodeTracks result{.node = rows.empty() ? WatchedNode{} : rows.front().node, .start = from, .step = axis.every};

    std::int64_t first = INT64_MAX;
    forEachBeat(database, run_, node, axis, INT64_MIN, [&](const CodedBeat& beat) {
        first = std::max(beat.number, beatAt(axis, from));
        return false;
    });
    const std::int64_t last =
        std::min(selectLastBeat(database, run_, node).value_or(INT64_MIN), beatAt(axis, to - 1ns));
    if (rows.empty() || rows.front().signalIds.empty() || from == to || first > last) {
        return result;
    }
    const PairIds& ids = rows.front().signalIds;
    const auto most = static_cast<std::int64_t>(std::clamp<std::size_t>(mostValues, 1, mostValuesAtOnce / ids.size()));
    const std::int64_t beatsOfAValue = ((last - first) / most) + 1;
    Means means(static_cast<std::size_t>((last - first) / beatsOfAValue) + 1, ids.size());
    forEachBeat(database, run_, node, axis, first, [&](const CodedBeat& beat) {
        if (beat.number <= last) {
            means.add(static_cast<std::size_t>((beat.number - first) / beatsOfAValue), beat,
                      axis.every - beat.shortfall);
        }
        return beat.number < last;
    });
    result.start = (first * axis.every) - axis.origin;
    result.step = beatsOfAValue * axis.every;
    result.tracks.reserve(ids.size());
    SignalList list(database);
    for (const auto& [signal, place] : list.of(ids)) {
        result.tracks.push_back({signal, means.of(place)});
    }
    return result;
}

std::optional<RunTime> TelemetryReader::reached(std::size_t node) const
{
    Database& database = *store_.database_;
    const BeatAxis axis = selectAxis(database, run_);
    std::optional<RunTime> end;
    if (const std::optional<std::int64_t> last = selectLastBeat(database, run_, node)) {
        forEachBeat(database, run_, node, axis, *last, [&](const CodedBeat& beat) {
            end = axis.extentOf(beat).second;
            return false;
        });
    }
    return end;
}

} // namespace fg
