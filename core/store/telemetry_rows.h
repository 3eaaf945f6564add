#pragma once

#include "core/store/beat_blob.h"
#include "core/store/sqlite.h"
#include "core/store/telemetry_text.h"

#include <functional>
#include <unordered_map>

namespace fg {

/// Of each kind: facts, and reasons for what was not collected.
inline constexpr std::size_t mostEntriesOfAProfile = 2048;
/// A signal's name and its subject together, in bytes.
inline constexpr std::size_t longestSignal = 4096;

/// A fact and its value, a probe and its reason, or a signal and its subject. Nodes and runs mostly have the same ones,
/// so a file holds each once.
class PairTable {
public:
    using Pair = std::pair<std::string, std::string>;

    explicit PairTable(Database& database) : database_(database) {}

    /// Stores it if it is new.
    std::int64_t idOf(const Pair& pair);
    const Pair& at(std::int64_t id);
    Signal signalAt(std::int64_t id);
    Facts factsAt(const PairIds& ids);

private:
    Database& database_;
    std::map<Pair, std::int64_t> ids_;
    std::unordered_map<std::int64_t, Pair> pairs_;
};

struct BeatAxis {
    Duration every = 1s;
    /// Where the run's ticks have their zero, on the axis of the beats.
    RunTime origin{};

    /// On the axis of the ticks. A short beat of warm-up began late, and any other ended early.
    [[nodiscard]] std::pair<RunTime, RunTime> extentOf(const CodedBeat& beat) const;
};

struct WatchedRow {
    WatchedNode node;
    PairIds facts;
    PairIds reasons;
    /// In the order in which they first had a value, which is that of the codes in beats and of the gists.
    PairIds signalIds;
    Duration covered{};
    std::string gists = "[]";
};

BeatAxis selectAxis(Database& database, RunId run);
/// All of a run's, in order, or only one.
std::vector<WatchedRow> selectWatched(Database& database, RunId run, std::optional<std::size_t> only = {});
void storeWatched(Database& database, RunId run, std::size_t node, const WatchedRow& row);
void deleteTelemetry(Database& database, RunId run);

std::vector<CodedBeat> beatsIn(const Database& database, std::string_view blob, std::int64_t last);
/// A node's beats in order, from the number `from` on, until `take` returns false.
void forEachBeat(Database& database, RunId run, std::size_t node, const BeatAxis& axis, std::int64_t from,
                 const std::function<bool(const CodedBeat&)>& take);
/// None for a node without beats.
std::optional<std::int64_t> selectLastBeat(Database& database, RunId run, std::size_t node);

[[noreturn]] void telemetryDamaged(const Database& database, std::string_view cause);

} // namespace fg
