#include "core/analysis/decision/claim_trial.h"
#include "core/analysis/decision/claim_workload.h"
#include "core/analysis/decision/named_sets.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/record/imported.h"
#include "core/record/scenario_runs.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

ClaimedLoad loadIn(const WorkloadSettings& block, std::size_t nodes)
{
    // Each block once in a random order is still random access.
    const std::string_view pattern = block.choice("pattern");
    return {.blockSize = meanBlockSize(block),
            .readPercent = static_cast<double>(block.count("read_percent")),
            .pattern = std::string(pattern == "shuffled" ? "random" : pattern),
            .queueDepth = static_cast<double>(block.count("queue_depth")),
            .workers = static_cast<double>(block.count("workers")),
            .clients = static_cast<double>(nodes)};
}

double doublings(std::optional<double> one, std::optional<double> other)
{
    return one && other ? std::abs(std::log2(*one / *other)) : 0;
}

/// In doublings, or what is as grave. What `wanted` does not state costs nothing.
double distance(const ClaimedLoad& wanted, const ClaimedLoad& load)
{
    const double mix = wanted.readPercent ? std::abs(*wanted.readPercent - load.readPercent.value_or(0)) / 5 : 0;
    return (2 * doublings(wanted.blockSize, load.blockSize)) + mix +
           (wanted.pattern.empty() || wanted.pattern == load.pattern ? 0 : 4) +
           doublings(wanted.queueDepth, load.queueDepth) + doublings(wanted.workers, load.workers) +
           doublings(wanted.clients, load.clients) + (wanted.cache.empty() || wanted.cache == load.cache ? 0 : 4);
}

bool isEligible(const Claim& claim, const Run& run)
{
    return !usesNullEngine(run) && !isImported(run) && (!claim.workload.empty() || run.lead().kind == "block");
}

void addLoadDifferences(std::vector<std::string>& differences, const ClaimedLoad& stated, const ClaimedLoad& load)
{
    const auto differs = [&](std::optional<double> ClaimedLoad::* part) {
        return stated.*part && stated.*part != load.*part;
    };
    if (differs(&ClaimedLoad::blockSize)) {
        differences.push_back(
            fmt::format("blocks of {}, not {}", blockText(*load.blockSize), blockText(*stated.blockSize)));
    }
    if (stated.readPercent && std::abs(*stated.readPercent - *load.readPercent) > 0.5) {
        differences.push_back(fmt::format("{}% reads, not {}%", *load.readPercent, *stated.readPercent));
    }
    if (!stated.pattern.empty() && stated.pattern != load.pattern) {
        differences.push_back(fmt::format("{}, not {}", load.pattern, stated.pattern));
    }
    if (differs(&ClaimedLoad::queueDepth)) {
        differences.push_back(fmt::format("depth {}, not {}", *load.queueDepth, wholeText(*stated.queueDepth)));
    }
    if (differs(&ClaimedLoad::workers)) {
        differences.push_back(
            fmt::format("{}, not {}", countedText(*load.workers, "worker"), wholeText(*stated.workers)));
    }
    if (differs(&ClaimedLoad::clients)) {
        differences.push_back(
            fmt::format("{}, not {}", countedText(*load.clients, "client"), wholeText(*stated.clients)));
    }
    if (!stated.cache.empty() && stated.cache != load.cache) {
        differences.push_back(fmt::format("cache {}, not {}", load.cache, stated.cache));
    }
}

} // namespace

std::optional<ClaimedLoad> loadOf(const Run& run)
{
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    if (!settings || settings->kind().flatOut == nullptr) {
        return std::nullopt;
    }
    try {
        ClaimedLoad load = loadIn(WorkloadSettings("block", settings->kind().flatOut(*settings)), run.nodes.size());
        load.cache = settings->choice("cache");
        return load;
    } catch (const SettingError&) {
        return std::nullopt;
    }
}

std::vector<std::string> differencesFrom(const Claim& claim, const Run& run)
{
    const Stream& stream = run.lead();
    const std::optional<ClaimedLoad> load = loadOf(run);
    if (stream.kind != "block" || !load) {
        return {fmt::format("a {} workload, not plain reads and writes", stream.kind)};
    }
    std::vector<std::string> differences;
    addLoadDifferences(differences, claim.load, *load);
    if (stream.setting("block_size").find(':') != std::string::npos) {
        differences.emplace_back("a mix of block sizes");
    }
    if (!stream.setting("rate").empty()) {
        differences.emplace_back("held to a set rate");
    }
    if (countSetting(run, "fsync_every") > 0) {
        differences.emplace_back("writes synced as they go");
    }
    if (run.streams.size() > 1) {
        differences.emplace_back("beside other workloads");
    }
    if (scenarioFact(run, fact::scenarioPart) == fact::partFailure) {
        differences.emplace_back("through a fault");
    }
    return differences;
}

const MatchedSet* setNearest(const Claim& claim, std::span<const MatchedSet> sets)
{
    const ClaimedLoad assumed = workloadFor(claim).load;
    const MatchedSet* nearest = nullptr;
    std::tuple<bool, double, double, double> least;
    for (const MatchedSet* set : setsCalled(claim.workload, sets)) {
        const Entry* entry = set->entryOf(claim.candidate);
        if (entry == nullptr || !entry->counts() || !isEligible(claim, *entry->runs.front()) ||
            !hasLatestSettings(*set, sets)) {
            continue;
        }
        const Run& run = *entry->runs.front();
        const std::optional<ClaimedLoad> load = loadOf(run);
        if (!load) {
            continue;
        }
        // Where the claim is silent, its own test is nearest, and more clients give it a better chance.
        const std::tuple away{!differencesFrom(claim, run).empty(), distance(claim.load, *load),
                              distance(assumed, *load), -*load->clients};
        if (nearest == nullptr || away < least) {
            nearest = set;
            least = away;
        }
    }
    return nearest;
}

} // namespace fg
