#include "core/analysis/decision/claim_workload.h"

#include "core/analysis/decision/vendor_units.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/kinds.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr std::string_view namePrefix = "claim: ";
constexpr const char* assumed = "  # assumed: the claim does not say";

double withinRange(std::string_view key, double value)
{
    const Setting& setting = *std::ranges::find(workloadKind("block").settings, key, &Setting::name);
    return std::clamp(std::round(value), static_cast<double>(setting.parse(setting.least)),
                      static_cast<double>(setting.parse(setting.most)));
}

/// What is not stated is as data sheets usually have it for such a figure.
ClaimedLoad loadFor(const Claim& claim)
{
    const ClaimedLoad& stated = claim.load;
    const bool onlyLatency = !claim.iops && !claim.throughput;
    const double usualBlock = claim.throughput && !claim.iops ? mib : 4 * kib;
    const double block = withinRange("block_size", 512 * std::round(stated.blockSize.value_or(usualBlock) / 512));
    const bool large = block >= 64 * kib;
    const double usualDepth = large ? 8 : 32;
    const double workers = withinRange("workers", stated.workers.value_or(onlyLatency ? 1 : 4));
    const double depth = withinRange("queue_depth", stated.queueDepth.value_or(onlyLatency ? 1 : usualDepth));
    const std::string usualPattern = large ? "sequential" : "random";
    return {.blockSize = block,
            .readPercent = withinRange("read_percent", stated.readPercent.value_or(100)),
            .pattern = stated.pattern.empty() ? usualPattern : stated.pattern,
            .queueDepth = std::min(depth, std::floor(static_cast<double>(mostInFlight) / workers)),
            .workers = workers,
            .cache = stated.cache.empty() ? "direct" : stated.cache};
}

std::string nameFor(const ClaimedLoad& load)
{
    std::string mix = fmt::format("{}% reads", *load.readPercent);
    if (*load.readPercent == 100 || *load.readPercent == 0) {
        mix = *load.readPercent == 0 ? "writes" : "reads";
    }
    return fmt::format("{}{} {} {}, {}x{}{}", namePrefix, spell(Bytes{static_cast<std::uint64_t>(*load.blockSize)}),
                       load.pattern, mix, *load.queueDepth, *load.workers,
                       load.cache == "direct" ? "" : ", " + load.cache);
}

std::string remarkOn(std::optional<double> stated, double used)
{
    if (!stated) {
        return assumed;
    }
    return *stated == used ? "" : fmt::format("  # the nearest that a plan allows to {}", *stated);
}

std::string datasetLine(const ClaimedLoad& load)
{
    // Twice a block for each worker, as files are cut in whole MiB.
    const double least = std::ceil(2 * *load.blockSize * *load.workers / gib);
    const bool warm = load.cache == "warm";
    return fmt::format("dataset_size = \"{}GiB\"  # assumed, per node: {}", std::max(least, warm ? 1.0 : 16.0),
                       warm ? "it must fit the node's memory" : "raise it until it outgrows the storage's cache");
}

} // namespace

ClaimWorkload workloadFor(const Claim& claim)
{
    const ClaimedLoad& stated = claim.load;
    const ClaimedLoad load = loadFor(claim);
    const std::string name = nameFor(load);
    return {name,
            load,
            {fmt::format("# Tests the claim {} of {}.", quote(claim.name), quote(claim.candidate)),
             stated.clients ? fmt::format("# It is for {}, so run it at a scale with as many nodes.",
                                          countedText(*stated.clients, "client"))
                            : "# It does not say for how many clients, so falling short will not disprove it.",
             "name = " + tomlString(name), "kind = \"block\"",
             fmt::format("block_size = {}{}", tomlString(spell(Bytes{static_cast<std::uint64_t>(*load.blockSize)})),
                         remarkOn(stated.blockSize, *load.blockSize)),
             fmt::format("pattern = {}{}", tomlString(load.pattern), stated.pattern.empty() ? assumed : ""),
             fmt::format("read_percent = {}{}", *load.readPercent, remarkOn(stated.readPercent, *load.readPercent)),
             fmt::format("queue_depth = {}{}", *load.queueDepth, remarkOn(stated.queueDepth, *load.queueDepth)),
             fmt::format("workers = {}{}", *load.workers, remarkOn(stated.workers, *load.workers)),
             fmt::format("cache = {}{}", tomlString(load.cache), stated.cache.empty() ? assumed : ""),
             datasetLine(load)}};
}

std::string workloadForClaim(const Term& claim)
{
    return "[[workload]]\n" + join(workloadFor(claimOf(claim)).lines, "\n") + '\n';
}

bool isClaimWorkload(std::string_view name)
{
    return name.starts_with(namePrefix);
}

} // namespace fg
