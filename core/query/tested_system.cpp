#include "core/query/tested_system.h"

#include "core/analysis/result.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_facts.h"
#include "core/query/fact_kinds.h"
#include "core/query/run_environment.h"
#include "core/query/snapshot.h"
#include "core/record/path_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace fg {
namespace {

/// "42% of 1.00 PiB", "42% to 61% of 1.00 PiB".
std::string fillOf(std::span<const Run* const> runs)
{
    std::set<long> percents;
    std::set<std::string> sizes;
    for (const Run* run : runs) {
        for (const RunNode& node : run->nodes) {
            const double total = node.number(fact::totalBytes).value_or(0);
            const double free = node.number(fact::freeBytes).value_or(-1);
            if (total >= 1 && total < 1e19 && free >= 0 && free <= total) {
                percents.insert(std::lround(100 * (total - free) / total));
                sizes.insert(format(Bytes{static_cast<std::uint64_t>(total)}));
            }
        }
    }
    if (percents.empty()) {
        return "";
    }
    return fmt::format("{}%{}{}", *percents.begin(),
                       percents.size() > 1 ? fmt::format(" to {}%", *percents.rbegin()) : "",
                       sizes.size() == 1 ? " of " + *sizes.begin() : "");
}

} // namespace

std::vector<BriefAnswer> testedSystemOf(const Snapshot& snapshot, const std::string& candidate)
{
    std::vector<const Run*> runs;
    const Run* largest = nullptr;
    for (const Run& run : snapshot.runs) {
        if (run.candidate == candidate && run.counts() && !usesNullEngine(run)) {
            runs.push_back(&run);
            largest = largest == nullptr || run.nodes.size() >= largest->nodes.size() ? &run : largest;
        }
    }
    const RunEnvironment environment = largest != nullptr ? environmentOf(snapshot.store, *largest) : RunEnvironment();
    const auto ofMachines = [&](const std::string& name) -> std::string {
        const std::span<const RunNode> nodes = environment.nodesFor(name);
        const bool known = std::ranges::any_of(
            nodes, [&](const RunNode& node) { return !node.fact(name).empty() && node.fact(name) != "none"; });
        return known ? printable(factSummary(name, nodes), 240) : "";
    };
    const auto ofServers = [&](const char* name) { return ofMachines(std::string(fact::serverPrefix) + name); };
    return {{"transport", "Transport", factFound(candidate, snapshot.runs, fact::pathTransport)},
            {"drive_models", "Drive models", factFound(candidate, snapshot.runs, fact::pathModels)},
            {"drive_firmware", "Drive firmware", factFound(candidate, snapshot.runs, fact::pathFirmware)},
            {"fill_level", "Fill level", fillOf(runs)},
            {"servers", "Servers watched", ofServers("host")},
            {"server_drives", "Each server's drives", ofServers(fact::allDrives)},
            {"server_speeds", "Each server's links", ofServers(fact::allSpeeds)},
            {"client_cards", "Each client's cards", ofMachines(fact::allCards)},
            {"client_speeds", "Each client's links", ofMachines(fact::allSpeeds)},
            {"client_firmware", "Clients' card firmware", ofMachines(fact::allFirmware)}};
}

} // namespace fg
