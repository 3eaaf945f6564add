#include "core/decision/veil.h"

#include "core/analysis/gds.h"
#include "core/measure/text.h"
#include "core/query/run_telemetry.h"
#include "core/query/telling.h"
#include "core/record/bucket_facts.h"
#include "core/record/data_facts.h"
#include "core/record/device_facts.h"
#include "core/record/fault_facts.h"
#include "core/record/job_facts.h"
#include "core/record/path_facts.h"
#include "core/record/remote_mount.h"
#include "core/record/scenario_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// In bytes. Anything shorter begins or ends too many other words.
constexpr std::size_t shortestStem = 4;

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::find(names, name) != names.end();
}

/// Its prices and plans. The size of today's cluster is not, as fit and the network brief rest on it.
bool isBuyersPosition(std::string_view table, std::string_view key)
{
    return isAmong(table, {"cost", "growth"}) &&
           !isAmong(key, {"currency", "gpus", "gpus_per_node", "data", "node_capacity"});
}

std::string vendorAmong(std::span<const std::string> candidates, const std::string& name)
{
    if (std::ranges::find(candidates, name) != candidates.end()) {
        return name;
    }
    const auto alike = std::ranges::find(candidates, folded(trim(name)), folded);
    if (alike == candidates.end()) {
        throw BadInput(fmt::format("cannot make a copy for {}: the evaluation has no such candidate. {}.", quote(name),
                                   candidates.empty() ? "Run a plan first" : "Name one of: " + join(candidates, ", ")));
    }
    return *alike;
}

/// Where a run's storage was, and what it was.
void addPlaces(const Run& run, std::set<std::string>& places)
{
    places.insert(run.lead().path);
    std::ranges::move(namesOfBucket(run.lead().path), std::inserter(places, places.end()));
    for (const RunNode& node : run.nodes) {
        for (const char* name : {fact::path, fact::mountPoint, fact::mountSource, fact::mountType, fact::deviceSerial,
                                 fact::deviceModel, fact::pathModels, fact::pathSerials}) {
            places.insert(node.fact(name));
        }
        const std::vector<std::string> servers = serversIn(node.fact(fact::mountSource));
        places.insert(servers.begin(), servers.end());
        if (const std::string type = node.fact(fact::mountType); type.starts_with("fuse.")) {
            places.insert(type.substr(type.find('.') + 1));
        }
    }
}

/// A path under /mnt with nothing mounted there is a caveat, so that much of it stays.
std::string rivalsPath(std::string_view path)
{
    if (path == "/") {
        return "/";
    }
    return path.starts_with("/mnt/") || path.starts_with("/media/") ? std::string("/mnt/") + hiddenWord : hiddenWord;
}

/// Empty for a fact that is dropped.
std::string rivalsStorageFact(std::string_view name, const std::string& value)
{
    if (name == fact::mountType) {
        return isAmong(value, {simulatedMountType, "tmpfs", bucketMountType})
                   ? value
                   : std::string(isRemoteMount(value) ? remoteMount : "a local file system");
    }
    if (name == fact::path || name == fact::mountPoint) {
        return rivalsPath(value);
    }
    return name == fact::deviceZeroPercent ? value : "";
}

/// Its error may quote what a command printed, or name the node that made a fault, which need be in no run.
bool mayNameOtherHosts(const Run& run)
{
    const std::optional<StoredFault> fault = faultOf(run);
    return (fault && fault->by != StoredFault::By::Operator) ||
           std::ranges::count(run.streams, "command", &Stream::kind) > 0;
}

/// A command may name any host, path or account, and not only those that the runs know of. Whether it fell back from
/// GPUDirect, and so its verdicts, rest on these two words, which name nobody.
std::string hiddenCommandOf(const Stream& stream)
{
    return fmt::format("{}{}{}", hiddenWord, meansToUseGds(Run{.streams = {stream}}) ? ", with libcufile" : "",
                       stream.setting("command").find("CUFILE_") != std::string::npos ? ", with CUFILE_ settings" : "");
}

/// The buyer's own remarks may hold a rival's price, which no search for names would find.
bool isRemark(std::string_view table, const TermKey& key)
{
    return (key.type == TermType::Prose || key.name == "note") && table != "response";
}

} // namespace

const std::string& Veil::Aliases::operator()(const std::string& name, const std::string& wanted)
{
    const auto [entry, isNew] = given_.try_emplace(name, wanted);
    for (int number = 2; isNew && !taken_.insert(entry->second).second; ++number) {
        entry->second = fmt::format("{} #{}", wanted, number);
    }
    return entry->second;
}

Veil::Veil(const Audience& audience, std::span<const std::string> candidates, std::span<const Run> runs)
    : vendor_(audience.vendor ? vendorAmong(candidates, *audience.vendor) : ""), hideHosts_(audience.hideHosts)
{
    if (hideHosts_) {
        learnHosts(candidates, runs);
    }
    Aliases names;
    for (const std::string& name : candidates) {
        if (!isRival(name)) {
            candidates_[name] = names(name, words(name));
            replace_.add(name, candidates_[name] == name ? "" : candidates_[name]);
        }
    }
    for (std::size_t place = 0; place < candidates.size(); ++place) {
        candidates_.try_emplace(candidates[place], names(candidates[place], fmt::format("Candidate {}", place + 1)));
    }
    if (!vendor_.empty()) {
        if (!hideHosts_) {
            learnRivalsClients(candidates, runs);
        }
        learnRivals(candidates);
        learnRivalsPlaces(runs);
    }
}

void Veil::learnHosts(std::span<const std::string> candidates, std::span<const Run> runs)
{
    // An appliance is often called after its vendor, whose name is no secret.
    const auto isBrand = [&](const std::string& server) {
        return server.find_first_of("0123456789.") == std::string::npos &&
               std::ranges::any_of(candidates, [&](const std::string& name) {
                   return folded(name).find(folded(server)) != std::string::npos;
               });
    };
    std::map<std::string, std::set<std::string>> hostnames;
    std::set<std::string> racks;
    std::set<std::string> sources;
    for (const Run& run : runs) {
        for (const RunNode& node : run.nodes) {
            hostnames[node.host].insert({node.fact(fact::hostname), node.host.substr(node.host.find('@') + 1)});
            racks.insert(node.rack);
            sources.insert(
                {node.fact(fact::mountSource), node.fact(fact::scratchPrefix + std::string(fact::mountSource))});
        }
    }
    const auto hide = [&](std::string_view name, std::string_view with) {
        if (isTelling(name)) {
            replace_.add(name, with);
        }
    };
    const std::size_t digits = std::to_string(hostnames.size()).size();
    std::size_t number = 0;
    for (const auto& [host, names] : hostnames) {
        const std::string alias = hosts_(host, fmt::format("node-{:0{}}", ++number, digits));
        hide(host, alias);
        hide(host.substr(0, host.find('@')), hiddenWord);
        for (const std::string& name : names) {
            hide(name, alias);
            hide(name.substr(0, name.find('.')), alias);
            // As a plan writes a range.
            hide(name.substr(0, name.find_last_not_of("0123456789") + 1) + '[', "node-[");
        }
    }
    racks.erase("");
    number = 0;
    for (const std::string& rack : racks) {
        hide(rack, racks_(rack, fmt::format("rack-{}", ++number)));
    }
    for (const Run& run : runs) {
        for (const std::string& server : serversOfBucket(run.lead().path)) {
            hide(isBrand(server) ? "" : server, hiddenWord);
        }
    }
    for (const std::string& source : sources) {
        for (const std::string& server : serversIn(source)) {
            hide(isBrand(server) ? "" : server, hiddenWord);
        }
    }
}

void Veil::learnRivals(std::span<const std::string> candidates)
{
    std::set<std::string> own;
    for (const std::string& spelling : spellingsOf(vendor_)) {
        replace_.keep(spelling);
        const std::vector<std::string> parts = wordsIn(spelling);
        own.insert(parts.begin(), parts.end());
    }
    std::map<std::string, std::set<std::string>> owners;
    for (const std::string& name : candidates) {
        for (const std::string& spelling : isRival(name) ? spellingsOf(name) : std::vector<std::string>()) {
            if (isTelling(spelling)) {
                replace_.add(spelling, candidate(name));
            }
            for (const std::string& word : wordsIn(spelling)) {
                owners[word].insert(candidate(name));
            }
        }
    }
    for (const auto& [word, aliases] : owners) {
        const std::string with = aliases.size() == 1 ? *aliases.begin() : hiddenWord;
        if (own.contains(word) || !isTelling(word)) {
            replace_.keep(own.contains(word) ? word : "");
        } else if (word.size() >= shortestStem) {
            replace_.addStem(word, with);
        } else if (word.size() > 2) {
            replace_.add(word, with);
        }
    }
}

/// A rival that shares no node with the vendor ran in its own lab, or on its storage nodes, whose names tell.
void Veil::learnRivalsClients(std::span<const std::string> candidates, std::span<const Run> runs)
{
    std::set<std::string> own;
    for (const Run& run : runs) {
        if (!isRival(run.candidate)) {
            std::ranges::transform(run.nodes, std::inserter(own, own.end()), &RunNode::host);
        }
    }
    std::set<std::string> alongside;
    for (const Run& run : runs) {
        if (std::ranges::any_of(run.nodes, [&](const RunNode& node) { return own.contains(node.host); })) {
            alongside.insert(run.candidate);
        }
    }
    std::vector<Run> elsewhere;
    std::ranges::copy_if(runs, std::back_inserter(elsewhere),
                         [&](const Run& run) { return !alongside.contains(run.candidate); });
    learnHosts(candidates, elsewhere);
}

void Veil::learnRivalsPlaces(std::span<const Run> runs)
{
    std::set<std::string> own;
    std::set<std::string> theirs;
    for (const Run& run : runs) {
        addPlaces(run, isRival(run.candidate) ? theirs : own);
    }
    for (const std::string& place : theirs) {
        if (isTelling(place) && !own.contains(place)) {
            replace_.add(place, hiddenWord);
        }
    }
}

std::string Veil::candidate(const std::string& name) const
{
    const auto alias = candidates_.find(name);
    if (alias != candidates_.end()) {
        return alias->second;
    }
    return vendor_.empty() ? words(name) : hiddenWord;
}

std::string Veil::words(std::string_view text) const
{
    return replace_(hideHosts_ ? withoutAddresses(text) : text);
}

std::string Veil::factOf(const std::string& name, const std::string& value, bool ofRival) const
{
    // Hashes, which name nothing. Caveats rest on their being equal.
    if (isAmong(name, {fact::pathIdentity, fact::boot})) {
        return value;
    }
    // The file that the credentials came from names an account.
    if (name.ends_with(fact::pathSerials) || name == fact::bucketCredentials) {
        return "";
    }
    if (isAmong(name, {fact::bucketEndpoints, fact::bucketRegion}) && (ofRival || hideHosts_)) {
        return "";
    }
    if (name == fact::pathFirmware && !ofRival) {
        // A version can look like an address.
        return replace_(value);
    }
    if (ofRival && (name == fact::path || name.starts_with("mount.") || name.starts_with("device.") ||
                    name.starts_with(fact::pathPrefix))) {
        return rivalsStorageFact(name, value);
    }
    const bool analysed =
        isAmong(name, {fact::engine, fact::sourceDigest, fact::scenarioPart, fact::jobFingerprintAlone,
                       fact::jobFingerprintPlanned}) ||
        isAmong(value, {simulatedMountType, "true"}) ||
        (value.find_first_not_of("0123456789.") == std::string::npos && std::ranges::count(value, '.') < 2);
    if (name.ends_with(fact::mountSource) && hideHosts_ && !serversIn(value).empty()) {
        return hiddenWord;
    }
    // The reason for pinning names the device or the network card that leads to the storage.
    if (ofRival && name == fact::pinReason) {
        return "";
    }
    return analysed ? value : words(value);
}

void Veil::cover(RunNode& node, bool ofRival)
{
    node.host = hosts_(node.host, words(node.host));
    node.rack = racks_(node.rack, words(node.rack));
    for (auto& [name, value] : node.facts) {
        value = name == fact::hostname && hideHosts_ ? node.host : factOf(name, value, ofRival);
    }
    std::erase_if(node.facts, [](const auto& entry) { return entry.second.empty(); });
}

void Veil::cover(Run& run)
{
    const bool ofRival = isRival(run.candidate);
    run.candidate = candidate(run.candidate);
    // No search for names would find a price or a product in them.
    const auto reason = [&](const std::string& text, bool secret) {
        return secret && !text.empty() ? "The reason is left out of this copy." : words(text);
    };
    run.error = reason(run.error, ofRival || (hideHosts_ && mayNameOtherHosts(run)));
    if (run.exclusion) {
        run.exclusion = reason(*run.exclusion, ofRival);
    }
    if (run.sweep) {
        run.sweep->name = workload(run.sweep->name);
    }
    for (Stream& stream : run.streams) {
        stream.workload = workload(stream.workload);
        stream.path = paths_((ofRival ? "rival " : "") + stream.path, ofRival ? hiddenWord : words(stream.path));
        for (auto& [key, value] : stream.settings) {
            if (key == "command") {
                value = paths_(std::string("command ").append(value), hiddenCommandOf(stream));
            } else if (value.starts_with('/')) {
                const std::string path = paths_(value, words(value));
                value = path.starts_with('/') ? path : '/' + path;
            }
        }
    }
    for (RunNode& node : run.nodes) {
        cover(node, ofRival);
    }
    setSecrecy(run, ofRival ? Secrecy::Storage : Secrecy::Names);
}

Terms Veil::covered(const Terms& terms)
{
    Terms kept;
    for (const Term& term : terms) {
        const TermTable* table = termTable(term.table);
        if (table == nullptr ||
            (term.table != "figure" && term.values.contains("candidate") && isRival(term.text("candidate")))) {
            continue;
        }
        Term& copy = kept.emplace_back(term);
        copy.values.clear();
        for (const TermKey& key : table->keys) {
            const auto given = term.values.find(key.name);
            if (given == term.values.end() ||
                (!vendor_.empty() && (isRemark(term.table, key) || isBuyersPosition(term.table, key.name)))) {
                continue;
            }
            std::string value = given->second;
            if (key.type == TermType::Candidate) {
                value = candidate(value);
            } else if (key.type == TermType::Workload || key.name == "workload") {
                value = workload(value);
            } else if (key.type == TermType::Feature || (term.table == "feature" && key.name == "name")) {
                value = features_(folded(value), words(value));
            } else if (key.name.ends_with("firmware")) {
                // A version can look like an address, and two that were both hidden would seem the same.
                value = replace_(value);
            } else if (key.type <= TermType::Prose &&
                       !isAmong(key.name, {"without", "key", "beside", "run", "operation"})) {
                value = words(value);
            }
            copy.values.emplace(key.name, std::move(value));
        }
    }
    return kept;
}

} // namespace fg
