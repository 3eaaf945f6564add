#include "core/analysis/path_traffic.h"

#include "core/measure/units.h"
#include "core/record/fault_facts.h"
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

std::optional<ReadsReached> leastReached(const Result& result)
{
    const Run& run = result.run;
    // A file system that compresses reads less than it gives.
    const std::string compression = run.lead().setting("compression_ratio");
    // A fault can take a device away, with its counters.
    if (!accountsForItsBytes(run) || run.state != RunState::Complete || faultOf(run) ||
        !(compression.empty() || compression == "1")) {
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

std::string cacheNote(const Result& result)
{
    std::string note = cacheNote(result.run);
    if (!accountsForItsBytes(result.run) || bytesOf(result.pooled, "read") == 0) {
        return note;
    }
    std::string proof = "Whether the reads reached the storage is unknown, as the path has no counters.";
    if (const std::optional<ReadsReached> reached = leastReached(result)) {
        proof = fmt::format(
            "The path's counters on {} saw {} for the {} that it read{}.", result.run.nodes[reached->node].host,
            format(reached->counted, Unit::Size), format(reached->read, Unit::Size),
            reached->counted >= leastCovered * reached->read ? ", so the reads did reach the storage" : "");
    } else if (const NodeGists* seen = seenOn(result, 0); seen != nullptr && !seen->named(sig::pathReadBytes).empty()) {
        proof = "Whether the reads reached the storage is unknown, as the path's counters cannot tell for this run.";
    } else if (seen == nullptr) {
        proof = "Whether the reads reached the storage is unknown, as no counters were collected.";
    }
    return note.insert(note.find(". ") + 2, proof + ' ');
}

} // namespace fg
