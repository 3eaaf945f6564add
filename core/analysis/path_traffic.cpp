#include "core/analysis/path_traffic.h"

#include "core/analysis/bucket_traffic.h"
#include "core/analysis/caveats/rules.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/fault_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/path.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// A probe reads its counters a little after each edge of the measured time.
constexpr Duration shortestTelling = 2s;
constexpr double leastCovered = 0.9;
/// Below this, one read-ahead before the measured time could hold it all.
constexpr double leastRead = 1 << 20;

/// Counters that see other reads too can show that reads fell short, but not that these ones arrived.
std::string_view conclusionFrom(const Result& result, const ReadsReached& reached)
{
    if (reached.counted < leastCovered * reached.read) {
        return "";
    }
    const Run& run = result.run;
    const std::string machine = run.nodes[reached.node].fact(fact::boot);
    double onMachine = 0;
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        onMachine += run.nodes[node].fact(fact::boot) == machine ? bytesOf(result.nodes[node], "read") : 0;
    }
    const bool foreign = reached.counted > 1.25 * onMachine && caveat::backgroundTraffic(result);
    return foreign || run.streams.size() > 1 || (!machine.empty() && reached.counted < leastCovered * onMachine)
               ? ", but they count others' reads too"
               : ", so the reads did reach the storage";
}

} // namespace

const NodeGists* seenOn(const Result& result, std::size_t node)
{
    if (!result.seen) {
        return nullptr;
    }
    const std::string& host = result.run.nodes.at(node).host;
    const std::vector<NodeGists>& watched = result.seen->nodes;
    // They are in the same order, unless a scenario left some nodes out of this stream.
    return node < watched.size() && watched[node].node.host == host ? &watched[node] : result.seen->of(host);
}

double leastBytes(const Result& result, const NodeGists* seen, std::string_view signal)
{
    double bytes = 0;
    if (seen != nullptr && result.pooled.length >= shortestTelling) {
        for (const Gist& gist : seen->named(signal)) {
            bytes += gist.mean * toSeconds(gist.covered);
        }
    }
    return bytes;
}

std::optional<double> countedBytes(const Result& result, const NodeGists* seen, std::string_view signal)
{
    const auto hasGaps = [&](const Gist& gist) {
        return toSeconds(gist.covered) < leastCovered * toSeconds(result.pooled.length);
    };
    if (seen == nullptr || seen->named(signal).empty() || result.pooled.length < shortestTelling ||
        std::ranges::any_of(seen->named(signal), hasGaps)) {
        return std::nullopt;
    }
    return leastBytes(result, seen, signal);
}

double bytesOf(const Interval& interval, std::string_view operation)
{
    const auto found = interval.ops.find(operation);
    return found == interval.ops.end() ? 0 : static_cast<double>(found->second.bytes);
}

bool accountsForItsBytes(const Run& run)
{
    const Stream& stream = run.lead();
    return stream.kind != "command" && stream.kind != "metadata" && !usesNullEngine(run) && !isStaged(run) &&
           stream.setting("local_first") != "true";
}

bool isCompressible(const Run& run)
{
    const std::string ratio = run.lead().setting("compression_ratio");
    return !ratio.empty() && ratio != "1";
}

std::optional<ReadsReached> leastReached(const Result& result)
{
    const Run& run = result.run;
    // A fault can take a device away, with its counters.
    if (!accountsForItsBytes(run) || run.state != RunState::Complete || faultOf(run) || isCompressible(run)) {
        return std::nullopt;
    }
    std::optional<ReadsReached> least;
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const double read = bytesOf(result.nodes[node], "read");
        const std::optional<double> counted = countedBytes(result, seenOn(result, node), sig::pathReadBytes);
        if (counted && read >= leastRead && (!least || *counted / read < least->counted / least->read)) {
            least = {node, read, *counted};
        }
    }
    return least;
}

bool isIdleDrive(const NodeGists& seen, const std::string& controller)
{
    // One that was never used has no signals of its own.
    const std::span<const Gist> disks = seen.named(sig::diskBusyPercent);
    return seen.node.isServer && !disks.empty() && std::ranges::none_of(disks, [&](const Gist& disk) {
               return disk.signal.subject.starts_with(controller + 'n') && disk.mean >= 1;
           });
}

std::string cacheNote(const Result& result)
{
    std::string note = cacheNote(result.run);
    if (!accountsForItsBytes(result.run) || bytesOf(result.pooled, "read") == 0 || isInBucket(result.run)) {
        return note;
    }
    const std::optional<ReadsReached> reached = leastReached(result);
    const bool served = caveat::cacheServed(result).has_value();
    if (served) {
        note = replaceAll(note, "page cache was ", "page cache was to be ");
    }
    std::string proof = "Whether the reads reached the storage is unknown, as the path has no counters.";
    if (reached) {
        proof = fmt::format("The path's counters on {} saw {} for the {} that it read{}.",
                            result.run.nodes[reached->node].host, format(reached->counted, Unit::Size),
                            format(reached->read, Unit::Size), served ? "" : conclusionFrom(result, *reached));
    } else if (served) {
        proof = "Yet reads came from memory.";
    } else if (const NodeGists* seen = seenOn(result, 0); seen != nullptr && !seen->named(sig::pathReadBytes).empty()) {
        proof = "Whether the reads reached the storage is unknown, as the path's counters cannot tell for this run.";
    } else if (seen == nullptr) {
        proof = "Whether the reads reached the storage is unknown, as no counters were collected.";
    }
    return note.insert(note.find(". ") + 2, proof + ' ');
}

} // namespace fg
