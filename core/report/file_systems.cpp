#include "core/report/file_systems.h"

#include "core/analysis/result.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/record/bucket_facts.h"
#include "core/record/file_system.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// Of the candidate's runs that count and reached its storage.
std::vector<const RunNode*> nodesOf(const Snapshot& snapshot, const std::string& candidate)
{
    std::vector<const RunNode*> nodes;
    for (const Run& run : snapshot.runs) {
        if (run.candidate == candidate && run.counts() && !usesNullEngine(run)) {
            std::ranges::transform(run.nodes, std::back_inserter(nodes), [](const RunNode& node) { return &node; });
        }
    }
    return nodes;
}

doc::Cell valuesCell(std::span<const RunNode* const> nodes, const char* name)
{
    std::set<std::string> values;
    for (const RunNode* node : nodes) {
        values.insert(printable(node->fact(name), 120));
    }
    values.erase("");
    return {.text = listed(std::vector(values.begin(), values.end()), 3)};
}

} // namespace

std::vector<std::string> sharedFileSystems(const Material& material)
{
    if (material.grounds.audience.vendor) {
        return {};
    }
    struct Users {
        const RunNode* first = nullptr;
        std::vector<std::string> candidates;
    };
    std::map<std::pair<std::string, std::string>, Users> byPlace;
    for (const std::string& candidate : material.snapshot.candidates) {
        for (const RunNode* node : nodesOf(material.snapshot, candidate)) {
            if (const std::string own = fileSystemOf(*node); !own.empty() && !node->facts.contains(fact::deviceName) &&
                                                             node->fact(fact::mountType) != bucketMountType) {
                addOnce(byPlace.try_emplace({node->host, own}, Users{node}).first->second.candidates, candidate);
            }
        }
    }
    std::map<std::vector<std::string>, std::vector<const RunNode*>> groups;
    for (const auto& [place, users] : byPlace) {
        if (users.candidates.size() > 1) {
            groups[users.candidates].push_back(users.first);
        }
    }
    std::vector<std::string> sentences;
    sentences.reserve(groups.size());
    for (const auto& [candidates, nodes] : groups) {
        sentences.push_back(fmt::format(
            "{} were the same file system ({} at {}, on {}), so the runs compare it with itself", listed(candidates, 4),
            printable(nodes.front()->fact(fact::mountType), 40), printable(nodes.front()->fact(fact::mountPoint), 60),
            nodes.size() == 1 ? nodes.front()->host : plural(nodes.size(), "node")));
    }
    return sentences;
}

doc::Table fileSystemsTable(const Material& material)
{
    doc::Table table{.title = "What the nodes found at each candidate's path",
                     .columns = {{"Candidate"}, {"File system"}, {"Mounted at"}, {"Mounted from"}}};
    for (const std::string& candidate : material.snapshot.candidates) {
        const std::vector<const RunNode*> nodes = nodesOf(material.snapshot, candidate);
        const doc::Cell type = valuesCell(nodes, fact::mountType);
        if (!type.text.empty() && material.grounds.audience.vendor.value_or(candidate) == candidate) {
            table.rows.push_back(
                {{material.candidateCell(candidate), type, valuesCell(nodes, fact::mountPoint),
                  valuesCell(nodes, type.text == bucketMountType ? fact::bucketEndpoints : fact::mountSource)}});
        }
    }
    dropEmptyColumns(table);
    return table;
}

} // namespace fg
