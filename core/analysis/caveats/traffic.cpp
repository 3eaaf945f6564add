#include "core/analysis/caveats/rules.h"
#include "core/analysis/links.h"
#include "core/analysis/path_traffic.h"
#include "core/measure/units.h"
#include "core/record/fault_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/path.h"
#include "core/record/signals/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg::caveat {
namespace {

constexpr double kibibyte = 1024;

/// What a machine's part of the run moved, and the most that this can have come to beneath the file system.
struct OwnTraffic {
    double moved = 0;
    double mostRead = 0;
    double mostWritten = 0;

    void add(const Result& result, const Interval& node)
    {
        const bool direct = result.run.lead().setting("cache") == "direct";
        const double read = bytesOf(node, "read");
        const double written = bytesOf(node, "write");
        // Read-ahead, and the write-back of whole folios, can make megabytes of one small request.
        const double aroundRead = direct ? 0 : 4096 * kibibyte;
        // Journals, parity and copy-on-write read and write around even a direct one.
        const double aroundWrite = direct ? 32 * kibibyte : 4096 * kibibyte;
        double bookkeeping = 256 * kibibyte * completedIn(node, "fsync");
        for (const char* operation : {"open", "create", "rename", "delete", "stat", "list"}) {
            bookkeeping += 32 * kibibyte * completedIn(node, operation);
        }
        // What was in flight at the end completes uncounted.
        const double drained =
            static_cast<double>(node.flow.inFlight) * (read + written) / std::max(transfersIn(node), 1.0);
        const double ofWrites = aroundWrite * completedIn(node, "write");
        const double lateWriteBack = direct ? 0 : bytesOf(result.warmup, "write");
        moved += read + written;
        mostRead += (1.25 * read) + (aroundRead * completedIn(node, "read")) + ofWrites + bookkeeping + drained;
        mostWritten += (2 * written) + ofWrites + bookkeeping + drained + lateWriteBack;
    }
};

/// Agents on one machine see each other's traffic. Where that is not known, any of them may.
std::string machineOf(const RunNode& node)
{
    return node.fact(fact::boot);
}

struct Direction {
    const char* operation;
    const char* verb;
    /// Of Ethernet, and of RDMA.
    std::array<const char*, 2> traffic;
};

constexpr std::array directions{Direction{"read", "received", {sig::netRxBytes, sig::rdmaRxBytes}},
                                Direction{"write", "sent", {sig::netTxBytes, sig::rdmaTxBytes}}};
constexpr std::array speeds{sig::netSpeed, sig::rdmaSpeed};
constexpr double fullLink = 0.9;

Message fullLinkOn(const Result& result, std::size_t node, const NodeGists& seen, const Direction& direction)
{
    // Averages over a training run would hide the bursts of its checkpoints.
    const double burst = direction.operation == std::string_view("write") ? checkpointRate(result.nodes[node]) : 0;
    const double own =
        std::max(burst, bytesOf(result.nodes[node], direction.operation) / toSeconds(result.pooled.length));
    double all = 0;
    Message found;
    for (std::size_t kind = 0; kind < speeds.size(); ++kind) {
        for (const Gist& link : seen.named(direction.traffic.at(kind))) {
            const double carried = burst > 0 ? link.most : link.mean;
            const Gist* speed = seen.find(speeds.at(kind), link.signal.subject);
            all += carried;
            // A link that something else fills, such as the collective's, need not lead to the storage.
            if (!found && speed != nullptr && isCredibleSpeed(speed->most, link.mean) &&
                carried >= fullLink * speed->most && own >= carried / 2) {
                found =
                    fmt::format("{} {} {} on {}, which can carry {}, so this measures the link, and the storage may "
                                "have more to give. Use more nodes, or faster links.",
                                result.run.nodes[node].host, direction.verb, format(carried, Unit::BytesPerSecond),
                                link.signal.subject, format(speed->most, Unit::BytesPerSecond));
            }
        }
    }
    // What is more than all links carried came from a local drive, or from memory.
    return own <= 1.25 * all ? found : std::nullopt;
}

} // namespace

Message backgroundTraffic(const Result& result)
{
    const Run& run = result.run;
    // The counters cannot tell a mix's streams apart, and a fault has requests sent again.
    if (!result.seen || run.streams.size() > 1 || faultOf(run) || !accountsForItsBytes(run)) {
        return std::nullopt;
    }
    std::map<std::string, OwnTraffic> machines;
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        machines[machineOf(run.nodes[node])].add(result, result.nodes[node]);
    }
    const double seconds = toSeconds(result.pooled.length);
    // Bytes per second, of logs and the like.
    constexpr double harmless = 5e6;
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const OwnTraffic& own = machines.at(machineOf(run.nodes[node]));
        const double read = leastBytes(result, seenOn(result, node), sig::pathReadBytes);
        const double written = leastBytes(result, seenOn(result, node), sig::pathWriteBytes);
        const double foreign = std::max(read - own.mostRead, 0.0) + std::max(written - own.mostWritten, 0.0);
        if (foreign > std::max(harmless * seconds, 0.1 * own.moved)) {
            return fmt::format("The path on {} moved {}, and the run only {} of that, so something else used the "
                               "storage. Stop it, exclude this run, and run the plan again.",
                               run.nodes[node].host, format((read + written) / seconds, Unit::BytesPerSecond),
                               format(own.moved / seconds, Unit::BytesPerSecond));
        }
    }
    return std::nullopt;
}

Message linkBound(const Result& result)
{
    if (result.pooled.length <= 0ns || !accountsForItsBytes(result.run)) {
        return std::nullopt;
    }
    for (std::size_t node = 0; node < result.nodes.size(); ++node) {
        const NodeGists* seen = avoidsNetwork(result.run.nodes[node]) ? nullptr : seenOn(result, node);
        for (const Direction& direction : directions) {
            if (Message message = seen != nullptr ? fullLinkOn(result, node, *seen, direction) : std::nullopt) {
                return message;
            }
        }
    }
    return std::nullopt;
}

} // namespace fg::caveat
