#include "core/decision/acceptance_plan.h"

#include "core/decision/setting_lines.h"
#include "core/measure/text.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// The [[workload]] tables, each once.
class Workloads {
public:
    /// Gives the name by which the run's lead stream goes in the plan.
    std::string add(const Run& run, const std::string& name)
    {
        if (run.streams.size() == 1) {
            return add(name, settingsOf(run.lead()));
        }
        // A run keeps only its members' names, each of which starts with the mix's.
        const std::size_t colon = run.lead().workload.find(": ");
        std::vector<std::string> members;
        std::string lead;
        for (const Stream& stream : run.streams) {
            const std::size_t start = stream.workload.find(": ");
            const std::string member =
                add(stream.workload.substr(start == std::string::npos ? 0 : start + 2), settingsOf(stream));
            members.push_back(tomlString(member));
            lead = &stream == &run.lead() ? member : lead;
        }
        return add(run.lead().workload.substr(0, colon), fmt::format("mix = [{}]\n", join(members, ", "))) + ": " +
               lead;
    }

    [[nodiscard]] std::string text() const
    {
        std::string all;
        for (const auto& [name, keys] : tables_) {
            all += fmt::format("\n[[workload]]\nname = {}\n{}", tomlString(name), keys);
        }
        return all;
    }

private:
    using Table = std::pair<std::string, std::string>;

    static std::string settingsOf(const Stream& stream) { return join(settingLines(stream), "\n") + '\n'; }

    /// A mix's member can have another duration than the same workload alone, and then needs another name.
    std::string add(const std::string& name, const std::string& keys)
    {
        const auto known = std::ranges::find(tables_, name, &Table::first);
        if (known == tables_.end()) {
            tables_.emplace_back(name, keys);
            return name;
        }
        return known->second == keys ? name : add(name + " II", keys);
    }

    std::vector<Table> tables_;
};

std::string requirementTable(const Requirement& requirement, const std::string& workload)
{
    std::string table = "\n[[requirement]]\nworkload = " + tomlString(workload) + "\n";
    for (const char* key : {"scale", "metric", "of", "at_least", "at_most"}) {
        if (requirement.term.values.contains(key)) {
            table += fmt::format("{} = {}\n", key, tomlString(requirement.term.text(key)));
        }
    }
    return table;
}

} // namespace

std::string acceptancePlan(std::span<const Clause> clauses, std::size_t repeats)
{
    Workloads workloads;
    std::map<std::string, std::size_t> sizes;
    std::vector<std::string> requirements;
    for (const Clause& clause : clauses) {
        for (const Case& one : clause.cases) {
            const Run& run = one.set->sample();
            sizes[one.scale] = std::max(sizes[one.scale], run.nodes.size());
            const std::string table = requirementTable(clause.requirement, workloads.add(run, one.workload));
            if (std::ranges::count(requirements, table) == 0) {
                requirements.push_back(table);
            }
        }
    }
    std::vector<std::string> scales;
    std::vector<std::string> nodes;
    for (const auto& [scale, size] : sizes) {
        scales.push_back(tomlString(scale));
        nodes.push_back(fmt::format("{} {}", scale, size));
    }
    return fmt::format("[run]\nscales = [{}]  # nodes: {}\nrepeats = {}\n{}{}", join(scales, ", "),
                       printable(join(nodes, ", ")), repeats, workloads.text(), join(requirements, ""));
}

} // namespace fg
