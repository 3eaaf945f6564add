#include "core/conduct/unmet_wishes.h"

#include "core/conduct/reporting.h"
#include "core/measure/text.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"

#include <fmt/core.h>

namespace fg {
namespace {

using Lacks = std::vector<std::pair<WatchedNode, Facts>>;

Lacks lacksOfLatestRun(const std::filesystem::path& evaluation)
{
    try {
        const StoreReader store(evaluation);
        const std::map<RunId, RunState> runs = store.states();
        if (runs.empty()) {
            return {};
        }
        const TelemetryReader telemetry(store, runs.rbegin()->first);
        const std::vector<WatchedNode> nodes = telemetry.nodes();
        Lacks lacks(nodes.size());
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            lacks[node] = {nodes[node], telemetry.profile(node).notCollected};
        }
        return lacks;
    } catch (const Error&) {
        // A notice is not worth the plan's other runs.
        return {};
    }
}

} // namespace

UnmetWishes::UnmetWishes(const Probing& probing, std::filesystem::path evaluation) : evaluation_(std::move(evaluation))
{
    for (const Endpoint& endpoint : probing.endpoints) {
        const std::string title = "the endpoint " + quote(endpoint.name);
        wishes_.push_back({title, "endpoints." + endpoint.name});
        wishes_.push_back({"all metrics of " + title, "endpoints." + endpoint.name + ".metrics"});
        wishes_.push_back({"the queue of " + title, "endpoints." + endpoint.name + ".queue", "its page has no"});
    }
    if (!probing.dcgm.empty()) {
        wishes_.push_back({"DCGM's figures", "dcgm", "cannot read dcgm-exporter", false});
    }
    if (probing.sudo) {
        wishes_.push_back({"the drives' health", "nvme.smart", "cannot run `sudo"});
        wishes_.push_back({"Lustre's counters", "lustre.counters", "cannot run `sudo"});
    }
}

std::vector<std::string> UnmetWishes::news()
{
    const Lacks lacks = wishes_.empty() ? Lacks() : lacksOfLatestRun(evaluation_);
    NodeProblems problems;
    std::erase_if(wishes_, [&](const Wish& wish) {
        bool isUnmet = false;
        for (const auto& [node, reasons] : lacks) {
            const auto reason = reasons.find(wish.part);
            if (reason != reasons.end() && reason->second.starts_with(wish.sign) &&
                (wish.ofServersToo || !node.isServer)) {
                problems.add(node.host, fmt::format("the run did not get {}: {}", wish.title, reason->second));
                isUnmet = true;
            }
        }
        return isUnmet;
    });
    return problems.lines();
}

} // namespace fg
