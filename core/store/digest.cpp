#include "core/store/digest.h"

#include "core/measure/error.h"
#include "core/measure/packing.h"
#include "core/measure/text.h"
#include "core/record/mixes.h"
#include "core/store/reader.h"
#include "core/store/telemetry_rows.h"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>
#include <utility>

namespace fg {
namespace {

class Sha256 {
public:
    Sha256() { require(context_ ? EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) : 0); }

    void add(const Packer& piece)
    {
        require(EVP_DigestUpdate(context_.get(), piece.bytes().data(), piece.bytes().size()));
    }

    std::string firstHalf()
    {
        std::array<unsigned char, 32> sum{};
        require(EVP_DigestFinal_ex(context_.get(), sum.data(), nullptr));
        std::string text;
        for (const unsigned char byte : std::span(sum).first(sum.size() / 2)) {
            text += fmt::format("{:02x}", byte);
        }
        return text;
    }

private:
    static void require(int status)
    {
        if (status != 1) {
            throw Error("cannot work out a run's digest: OpenSSL offers no SHA-256. Check its configuration.");
        }
    }

    std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

void packTexts(Packer& out, std::initializer_list<std::string_view> texts)
{
    for (const std::string_view text : texts) {
        out.text(text);
    }
}

void packPairs(Packer& out, const Facts& pairs)
{
    out.number(pairs.size());
    for (const auto& [name, value] : pairs) {
        packTexts(out, {name, value});
    }
}

/// Without its number and its repeat's, which a merge may change.
Packer headOf(const Run& run)
{
    Packer out;
    const Sweep sweep = run.sweep.value_or(Sweep{});
    packTexts(out, {run.uuid, run.candidate, run.scale, run.source, nameOf(run.state), run.error, run.fingerprint,
                    run.startedAt, sweep.name, sweep.key});
    out.number(run.streams.size());
    for (const Stream& stream : run.streams) {
        packTexts(out, {stream.workload, stream.kind, stream.governingMetric, stream.path});
        for (const Duration time : {stream.timeline.warmup, stream.timeline.duration, stream.timeline.interval}) {
            out.signedNumber(time.count());
        }
        packPairs(out, stream.settings);
    }
    out.number(run.nodes.size());
    for (const RunNode& node : run.nodes) {
        packTexts(out, {node.host, node.rack});
        packPairs(out, node.facts);
    }
    return out;
}

Packer packed(const Interval& total)
{
    Packer out;
    for (const Duration time : {total.length, total.flow.oldest, total.flow.longestGap}) {
        out.signedNumber(time.count());
    }
    out.number(total.flow.inFlight);
    out.number(total.ops.size());
    for (const auto& [name, tally] : total.ops) {
        out.text(name);
        for (const std::uint64_t amount : {tally.count, tally.bytes, tally.errors, tally.unfinished}) {
            out.number(amount);
        }
        for (const Histogram* histogram : {&tally.latency, &tally.service, &tally.lateness}) {
            histogram->pack(out);
        }
    }
    out.number(total.counters.size());
    for (const auto& [name, amount] : total.counters) {
        out.text(name);
        out.number(amount);
    }
    return out;
}

/// Its first columns are text or blobs, and the rest are numbers or null.
struct Rows {
    const char* select;
    int texts;
    int columns;
};

constexpr std::array everyRow{
    Rows{"SELECT stream, span, node, tick, ticks, length_ns, in_flight, oldest_ns, first_completion_ns, "
         "last_completion_ns, longest_gap_ns FROM interval WHERE run = ? ORDER BY stream, span, node, tick",
         0, 11},
    Rows{"SELECT name, histograms, stream, span, node, tick, count, bytes, errors, unfinished, mean_ns, max_ns "
         "FROM series WHERE run = ? ORDER BY stream, span, node, tick, name",
         2, 12},
    Rows{"SELECT name, stream, span, node, tick, amount FROM counter WHERE run = ? "
         "ORDER BY stream, span, node, tick, name",
         1, 6},
    Rows{"SELECT stream, span, tick, peak FROM outline WHERE run = ? ORDER BY stream, span, tick", 0, 4},
    Rows{"SELECT beats, node, last FROM beat_block WHERE run = ? ORDER BY node, last", 1, 3},
    Rows{"SELECT beats, node, last FROM loose_beat WHERE run = ? ORDER BY node, last", 1, 3},
};

Packer packed(const Query& row, const Rows& rows)
{
    Packer out;
    out.number(static_cast<std::uint64_t>(rows.columns));
    for (int column = 0; column < rows.columns; ++column) {
        if (column < rows.texts) {
            out.text(row.bytes(column));
        } else {
            out.number(row.isNull(column) ? 0 : 1);
            out.signedNumber(row.number(column));
        }
    }
    return out;
}

/// By what its pairs say, as their numbers differ from file to file.
Packer packed(const WatchedRow& row, PairTable& pairs)
{
    Packer out;
    packTexts(out, {row.node.host, row.node.isServer ? "server" : "", row.gists});
    out.signedNumber(row.covered.count());
    for (const PairIds* ids : {&row.facts, &row.reasons, &row.signalIds}) {
        out.number(ids->size());
        for (const std::int64_t id : *ids) {
            packTexts(out, {pairs.at(id).first, pairs.at(id).second});
        }
    }
    return out;
}

/// All of it but the beats. A run without telemetry adds nothing.
void addTelemetry(Sha256& sum, Database& database, RunId run)
{
    constexpr Rows watch{"SELECT every_ns, origin_ns FROM watch WHERE run = ?", 0, 2};
    constexpr Rows changes{"SELECT name, subject, was, became, node, at_ns FROM state_change WHERE run = ? "
                           "ORDER BY node, place",
                           4, 6};
    for (const Rows& rows : {watch, changes}) {
        for (Query row = database.query(rows.select, run); row.next();) {
            sum.add(packed(row, rows));
        }
    }
    PairTable pairs(database);
    for (const WatchedRow& row : selectWatched(database, run)) {
        sum.add(packed(row, pairs));
    }
}

} // namespace

Digester::Digester(const StoreReader& store, std::stop_token stop)
    : store_(store), database_(*store.database_), stop_(std::move(stop))
{
}

std::string Digester::totalsOf(const Run& run) const
{
    Sha256 totals;
    totals.add(headOf(run));
    for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
        const std::int64_t end = store_.pooledEnd(run.id, stream);
        totals.add(packed(store_.merged(run.id, stream, std::nullopt, run.streams[stream].timeline.firstTick(), 0)));
        totals.add(packed(store_.merged(run.id, stream, std::nullopt, 0, end)));
        const std::size_t nodes = nodesOfStream(run, stream).size();
        for (std::size_t node = 0; node < nodes; ++node) {
            totals.add(packed(store_.merged(run.id, stream, node, 0, end)));
        }
    }
    addTelemetry(totals, database_, run.id);
    return totals.firstHalf();
}

Digest Digester::compute(const Run& run) const
{
    Sha256 ticks;
    ticks.add(headOf(run));
    for (const Rows& rows : everyRow) {
        Query row = database_.query(rows.select, run.id);
        while (row.next()) {
            if (stop_.stop_requested()) {
                throw Cancelled();
            }
            ticks.add(packed(row, rows));
        }
    }
    return {totalsOf(run), ticks.firstHalf()};
}

std::optional<Digest> Digester::recorded(RunId run) const
{
    Query row = database_.query("SELECT totals, ticks FROM digest WHERE run = ?", run);
    if (!row.next()) {
        return std::nullopt;
    }
    return Digest{printable(row.bytes(0), digestHalfLength), printable(row.bytes(1), digestHalfLength)};
}

Digest Digester::recordedOrComputed(const Run& run) const
{
    const std::optional<Digest> digest = recorded(run.id);
    return digest ? *digest : compute(run);
}

void recordDigest(Database& database, RunId run, const Digest& digest)
{
    database.run("INSERT OR REPLACE INTO digest VALUES (?, ?, ?)", run, digest.totals, digest.ticks);
}

std::map<RunId, Digest> digestsToPrint(const std::filesystem::path& evaluation)
{
    const StoreReader store(evaluation);
    const Digester digester(store);
    std::map<RunId, Digest> digests;
    for (const Run& run : store.runs()) {
        if (run.state == RunState::Running) {
            continue;
        }
        Digest& digest = digests[run.id] = digester.recordedOrComputed(run);
        const std::string recorded = std::exchange(digest.totals, digester.totalsOf(run));
        if (recorded != digest.totals && !run.exclusion) {
            throw BadInput(fmt::format("cannot report on {}: run {} has changed since it ended, as its digest shows. "
                                       "Get another copy of the file, or exclude each run that `feedgauge verify` "
                                       "finds changed.",
                                       evaluation.string(), run.id));
        }
    }
    return digests;
}

} // namespace fg
