#include "core/query/run_telemetry.h"

#include "core/measure/text.h"
#include "core/query/telling.h"
#include "core/record/hardware_facts.h"
#include "core/record/mixes.h"
#include "core/record/signals/endpoints.h"
#include "core/record/watch_facts.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fg {
namespace {

constexpr std::string_view digits = "0123456789";

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::find(names, name) != names.end();
}

bool isPlainWord(std::string_view text)
{
    return text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_- ") == std::string_view::npos;
}

/// "eth0", "enp3s0f1np1", "nvme0n1", "sdb", "mlx5_0/1": a driver's stem and numbers, which nobody chose.
bool isKernelsName(std::string_view name)
{
    const std::string_view stem = name.substr(0, name.find_first_of(digits));
    const std::string_view rest = name.substr(stem.size());
    if (rest.find_first_not_of("0123456789cdfnpsv_/") != std::string_view::npos) {
        return false;
    }
    const bool lettered = (stem.starts_with("sd") || stem.starts_with("vd")) && stem.size() <= 4;
    return lettered || (!rest.empty() &&
                        isAmong(stem, {"eth",  "eno",         "ens",   "enp",   "ib",    "ibs",   "ibp",     "bond",
                                       "mlx",  "rxe",         "roceo", "roces", "rocep", "irdma", "bnxt_re", "efa_",
                                       "nvme", "nvme-subsys", "dm-",   "md",    "loop",  "gpu"}));
}

/// Only one kind of storage has it, so a sentence on "GETATTR" or on cancelled locks would tell which.
bool isOfOneFileSystem(const Signal& signal)
{
    return signal.name.starts_with("nfs.") || signal.name.starts_with("lustre.");
}

/// The subjects of these are operations, but for those of the mount itself.
bool isOperation(const Signal& signal)
{
    const std::string subject = lowerCase(signal.subject);
    return isOfOneFileSystem(signal) &&
           (signal.name.ends_with("ops") || signal.name.ends_with(".round_trip") || signal.name.ends_with(".queued")) &&
           isPlainWord(subject);
}

/// Without the bond or the interface that it belongs to, which somebody may have named.
std::string cardWithoutNames(std::string_view description)
{
    std::vector<std::string> parts;
    for (const std::string_view part : split(description, ',')) {
        if (part.starts_with("soft-RoCE on ")) {
            parts.emplace_back("soft-RoCE");
        } else if (!part.starts_with(" in ") || isKernelsName(part.substr(4))) {
            parts.emplace_back(part);
        }
    }
    return join(parts, ",");
}

bool isOfClientsHardware(std::string_view name)
{
    return isAmong(name, {fact::os, fact::cpuModel, fact::cpuGovernor, fact::gpus, fact::gpuDriver}) ||
           name.starts_with(fact::numaPrefix) || name.starts_with(fact::gpuPrefix) ||
           name.starts_with(fact::pciePrefix) || name.starts_with("gds.");
}

} // namespace

void setSecrecy(Run& run, Secrecy secrecy)
{
    for (RunNode& node : run.nodes) {
        if (secrecy == Secrecy::None) {
            node.facts.erase(secrecyFact);
        } else {
            node.facts[secrecyFact] = secrecy == Secrecy::Names ? "names" : "storage";
        }
    }
}

Secrecy secrecyOf(const Run& run)
{
    const std::string word = run.nodes.empty() ? "" : run.nodes.front().fact(secrecyFact);
    if (word.empty()) {
        return Secrecy::None;
    }
    return word == "names" ? Secrecy::Names : Secrecy::Storage;
}

RunTelemetry::RunTelemetry(const StoreReader& store, const Run& run)
    : reader_(store, run.id), secrecy_(secrecyOf(run)), nodes_(reader_.nodes())
{
    if (secrecy_ == Secrecy::None || nodes_.empty()) {
        return;
    }
    renameNodes(store, run);
    renameSubjects();
    if (secrecy_ == Secrecy::Storage) {
        for (const char* name : {"NFS", "Lustre"}) {
            replace_.add(name, "file system");
        }
        for (const char* name : {"NVMe-oF", "NVMe/TCP", "NVMe/RDMA", "NVMe/FC"}) {
            replace_.add(name, "fabric");
        }
    }
}

void RunTelemetry::renameNodes(const StoreReader& store, const Run& run)
{
    std::vector<std::size_t> places(run.nodes.size());
    std::iota(places.begin(), places.end(), 0);
    if (const std::optional<Run> whole = run.streams.size() > 1 ? store.run(run.id) : std::nullopt) {
        places = nodesOfStream(*whole, run.leadStream);
    }
    const std::vector<WatchedNode> stored = nodes_;
    std::size_t own = 0;
    std::size_t servers = 0;
    std::size_t others = 0;
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        WatchedNode& node = nodes_[place];
        std::string name;
        if (own < std::min(places.size(), run.nodes.size()) && places[own] == place) {
            name = run.nodes[own++].host;
        } else {
            // With a space, which no host has.
            name = node.isServer ? fmt::format("server {}", ++servers) : fmt::format("neighbour {}", ++others);
        }
        replace_.keep(name);
        node.host = std::move(name);
    }
    // Only now, as one node's stored name may be another's new one, which must stay.
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        hide(stored[place].host, nodes_[place].host);
    }
}

void RunTelemetry::hide(std::string_view name, std::string_view with)
{
    if (isTelling(name)) {
        replace_.add(name, with);
    }
}

void RunTelemetry::renameSubjects()
{
    for (const Signal& signal : reader_.allSignals()) {
        if (signal.name.starts_with(sig::endpointPrefix)) {
            const std::string_view metric = std::string_view(signal.name).substr(signal.name.find(':') + 1);
            hide(metric.substr(0, metric.find(':')), hiddenWord);
        }
        // That "nvme1" lost its connection tells the protocol.
        const bool tellsProtocol = secrecy_ == Secrecy::Storage && signal.name.starts_with("fabric.");
        if (signal.subject.empty() || (isKernelsName(signal.subject) && !tellsProtocol) || isOperation(signal)) {
            continue;
        }
        const auto [entry, isNew] =
            subjects_.try_emplace(signal.subject, fmt::format("(hidden {})", subjects_.size() + 1));
        if (isNew) {
            hide(signal.subject, entry->second);
            // An endpoint's name comes before its labels.
            hide(signal.subject.substr(0, signal.subject.find(' ')), hiddenWord);
        }
    }
}

std::string RunTelemetry::subject(const std::string& stored) const
{
    const auto alias = subjects_.find(stored);
    return alias == subjects_.end() ? stored : alias->second;
}

template <class Entry>
void RunTelemetry::cover(std::vector<Entry>& entries) const
{
    // A vendor's metrics bear its name.
    std::erase_if(entries, [&](const Entry& entry) {
        return entry.signal.name.starts_with(sig::endpointPrefix) ||
               (secrecy_ == Secrecy::Storage && isOfOneFileSystem(entry.signal));
    });
    for (Entry& entry : entries) {
        entry.signal.subject = subject(entry.signal.subject);
    }
}

std::optional<std::size_t> RunTelemetry::placeOf(std::string_view host) const
{
    const auto found = std::ranges::find(nodes_, host, &WatchedNode::host);
    return found == nodes_.end() ? std::nullopt : std::optional<std::size_t>(found - nodes_.begin());
}

/// Only those that are known to be safe, since a later probe may say anything.
Facts RunTelemetry::shownFacts(const Facts& stored) const
{
    Facts shown;
    std::size_t unnamed = 0;
    for (const auto& [name, value] : stored) {
        if (name.starts_with(fact::nicPrefix) || name.starts_with(fact::rdmaPrefix)) {
            const std::size_t dot = name.find('.') + 1;
            const std::string card =
                isKernelsName(name.substr(dot)) ? name.substr(dot) : fmt::format("(card {})", ++unnamed);
            shown[name.substr(0, dot) + card] = cardWithoutNames(value);
        } else if (isOfClientsHardware(name) ||
                   (secrecy_ == Secrecy::Names && isAmong(name, {fact::nfsTransport, fact::nfsConnections}))) {
            shown[name] = value;
        }
    }
    return shown;
}

NodeProfile RunTelemetry::profile(std::size_t node) const
{
    NodeProfile stored = reader_.profile(node);
    if (secrecy_ == Secrecy::None || node >= nodes_.size()) {
        return stored;
    }
    NodeProfile shown{.facts = nodes_[node].isServer ? Facts() : shownFacts(stored.facts)};
    if (const auto machine = stored.facts.find(fact::machineId); machine != stored.facts.end()) {
        shown.facts.insert(*machine);
    }
    if (stored.facts.contains(fact::simulatedRoot)) {
        shown.facts[fact::simulatedRoot] = hiddenWord;
    }
    for (const auto& [name, reason] : stored.notCollected) {
        const std::string probe = name.substr(0, name.find('.'));
        if (secrecy_ == Secrecy::Names || !isAmong(probe, {"nfs", "lustre", "fabrics"})) {
            shown.notCollected[probe] = "The reason is left out of this copy.";
        }
    }
    return shown;
}

std::shared_ptr<const RunGists> RunTelemetry::gists() const
{
    std::shared_ptr<const RunGists> stored = reader_.gists();
    if (secrecy_ == Secrecy::None || !stored) {
        return stored;
    }
    auto shown = std::make_shared<RunGists>(*stored);
    for (std::size_t place = 0; place < shown->nodes.size(); ++place) {
        NodeGists& node = shown->nodes[place];
        node.node = nodes_.at(place);
        cover(node.gists);
        std::ranges::sort(node.gists, {}, &Gist::signal);
        cover(node.changes);
        for (StateChange& change : node.changes) {
            for (std::string* state : {&change.from, &change.to}) {
                *state = isPlainWord(*state) ? *state : hiddenWord;
            }
        }
    }
    return shown;
}

NodeTracks RunTelemetry::tracks(std::size_t node, RunTime from, RunTime to, std::size_t mostValues) const
{
    NodeTracks found = reader_.tracks(node, from, to, mostValues);
    if (secrecy_ != Secrecy::None && node < nodes_.size()) {
        found.node = nodes_[node];
        cover(found.tracks);
        std::ranges::sort(found.tracks, {}, &Track::signal);
    }
    return found;
}

} // namespace fg
