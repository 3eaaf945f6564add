#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_facts.h"
#include "core/query/fact_kinds.h"
#include "core/query/run_environment.h"
#include "core/report/file_systems.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// More ways for one fact to differ are counted, and Evidence has them.
constexpr std::size_t mostWays = 4;

/// One way in which a fact differs, and the sets in which it does so.
struct Difference {
    std::string name;
    bool ofClients = false;
    /// By candidate.
    std::vector<std::string> values;
    std::vector<std::string> where;
};

std::string labelOf(const MatchedSet& set)
{
    return set.workload + " at " + set.scale;
}

/// Those with two or more candidates to compare, the largest first.
std::vector<const MatchedSet*> contestsIn(const Snapshot& snapshot)
{
    std::vector<const MatchedSet*> sets = snapshot.setsAndTrials();
    std::erase_if(sets, [](const MatchedSet* set) { return std::ranges::count_if(set->entries, &Entry::counts) < 2; });
    std::ranges::stable_sort(sets, std::greater(), [](const MatchedSet* set) { return set->sample().nodes.size(); });
    return sets;
}

/// A candidate that is absent from a set makes no new way to differ.
bool isCovered(const std::string& value, const std::string& known)
{
    return value.empty() || value == known;
}

std::vector<Difference> differencesIn(const Material& material, std::span<const MatchedSet* const> sets)
{
    std::vector<Difference> all;
    for (const MatchedSet* set : sets) {
        material.proceed();
        for (const FactDifference& fact : factsThatDiffer(material.snapshot.store, *set)) {
            // Rivals' storage is hidden, so it would only seem to differ.
            if (!fact.ofClients && material.grounds.audience.vendor) {
                continue;
            }
            std::vector<std::string> values(material.snapshot.candidates.size());
            for (std::size_t entry = 0; entry < set->entries.size(); ++entry) {
                values.at(material.snapshot.placeOf(set->entries[entry].candidate)) =
                    printable(fact.values[entry], 240);
            }
            auto same = std::ranges::find_if(all, [&](const Difference& other) {
                return other.name == fact.name && std::ranges::equal(values, other.values, isCovered);
            });
            addOnce((same != all.end() ? *same : all.emplace_back(Difference{fact.name, fact.ofClients, values})).where,
                    labelOf(*set));
        }
    }
    std::ranges::stable_sort(all, {}, [](const Difference& each) { return std::pair(!each.ofClients, each.name); });
    return all;
}

/// Host names and mount points often only repeat the nodes and the paths.
bool repeatsAnother(const Difference& difference, std::span<const Difference> all)
{
    const char* original = difference.name == fact::hostname ? "host" : fact::path;
    return (difference.name == fact::hostname || difference.name == fact::mountPoint) &&
           std::ranges::any_of(
               all, [&](const Difference& other) { return other.name == original && other.where == difference.where; });
}

doc::Table differencesTable(const Material& material, std::span<const Difference> all,
                            std::span<const MatchedSet* const> sets)
{
    doc::Table table{.title = "What differed between matched runs", .columns = {{"Fact"}}};
    std::vector<doc::Cell> dates{{.text = "Run on"}};
    for (const std::string& name : material.snapshot.candidates) {
        table.columns.push_back(material.candidateColumn(name, Kind::Words));
        std::vector<const Run*> runs;
        for (const Run& run : material.snapshot.runs) {
            if (run.counts() && run.candidate == name) {
                runs.push_back(&run);
            }
        }
        dates.push_back({.text = datesOf(runs)});
    }
    std::set<std::string> everywhere;
    std::ranges::transform(sets, std::inserter(everywhere, everywhere.end()), [](auto* set) { return labelOf(*set); });
    std::map<std::string, std::size_t> ways;
    std::size_t more = 0;
    for (const Difference& difference : all) {
        if (repeatsAnother(difference, all)) {
            continue;
        }
        if (++ways[difference.name] > mostWays) {
            ++more;
            continue;
        }
        const std::string where = difference.where.size() < everywhere.size() ? listed(difference.where, 2) : "";
        doc::Row& row = table.rows.emplace_back();
        row.cells.push_back({.text = factLabel(difference.name) + (difference.ofClients ? ", of the clients" : ""),
                             .note = where,
                             .tone = difference.ofClients ? doc::Tone::Doubt : doc::Tone::Plain});
        for (const std::string& value : difference.values) {
            row.cells.push_back({.text = value});
        }
    }
    const auto ranOtherDays = [&](const doc::Cell& cell) { return !cell.text.empty() && cell.text != dates[1].text; };
    if (std::any_of(dates.begin() + 1, dates.end(), ranOtherDays)) {
        table.rows.push_back({dates});
    }
    dropEmptyColumns(table);
    table.caption = "A difference in the storage is what was being compared. One in the clients makes that less fair.";
    if (more > 0) {
        table.caption += fmt::format(" These facts differ in {}, which Evidence shows.", plural(more, "more way"));
    }
    return table;
}

doc::Table unmatchedTable(const Material& material)
{
    doc::Table table{.title = "Runs that do not match, and so get no verdict",
                     .columns = {{"Workload"}, {"Candidates"}, {"Ran with"}}};
    for (const Unmatched& each : material.unmatched) {
        std::vector<const MatchedSet*> sets;
        sets.reserve(material.snapshot.sets.size() + material.snapshot.searches.size());
        for (const MatchedSet& set : material.snapshot.sets) {
            sets.push_back(&set);
        }
        for (const SearchSets& search : material.snapshot.searches) {
            sets.push_back(&search.summary);
        }
        std::erase_if(sets, [&](auto* set) { return set->workload != each.workload || set->scale != each.scale; });
        for (const MatchedSet* set : sets) {
            std::vector<std::string> names;
            std::ranges::transform(set->entries, std::back_inserter(names), &Entry::candidate);
            const bool first = set == sets.front();
            table.rows.push_back(
                {{{.text = first ? labelOf(*set) : ""},
                  {.text = listed(names, 8)},
                  {.text = set->variant.empty() ? "its own " + listed(each.differences) : set->variant}},
                 first});
        }
    }
    return table;
}

/// Their number, and what they had that matters most.
std::string clientsText(const Material& material, const Run& run, bool sameForAll)
{
    const std::vector<RunNode> nodes = environmentOf(material.snapshot.store, run).clients;
    std::set<std::string> racks;
    std::ranges::transform(run.nodes, std::inserter(racks, racks.end()), &RunNode::rack);
    std::vector<std::string> parts{plural(run.nodes.size(), "node") +
                                   (racks.size() > 1 ? " in " + plural(racks.size(), "rack") : "")};
    for (const auto& [name, label] : {std::pair(fact::cpus, "CPUs"),
                                      {fact::memoryBytes, "memory"},
                                      {fact::allGpus, "GPUs"},
                                      {fact::allSpeeds, "links"},
                                      {fact::allSlowLinks, "PCIe links below their ability"},
                                      {fact::kernel, "kernel"},
                                      {fact::engine, "I/O engine"}}) {
        if (std::ranges::any_of(nodes, [key = name](const RunNode& node) {
                return node.facts.contains(key) && node.fact(key) != "none";
            })) {
            parts.push_back(fmt::format("{}: {}", label, printable(factSummary(name, nodes), 160)));
        }
    }
    return fmt::format("At the largest scale the clients{} were {}.", sameForAll ? "" : " of " + run.candidate,
                       join(parts, "; "));
}

std::string verdictOn(const Material& material, std::size_t contests, std::span<const std::string> unfair)
{
    std::string text = "No two candidates have complete runs of the same workload, so nothing is compared.";
    if (contests > 0) {
        text = fmt::format("In {} the candidates ran the same workload, with the same settings, on {}.",
                           contests == 1 ? "the one comparison" : fmt::format("all {} comparisons", contests),
                           unfair.empty() ? "the same clients" : "the same number of nodes");
        text += unfair.empty() ? "" : fmt::format(" But the clients differed: {}.", listed(unfair));
    }
    if (!material.unmatched.empty()) {
        text += fmt::format(" In {} some ran with other settings, and are not compared.",
                            plural(material.unmatched.size(), contests > 0 ? "more case" : "case"));
    }
    return text;
}

} // namespace

Topic matchSection(const Material& material)
{
    if (material.snapshot.runs.empty()) {
        return {};
    }
    const std::vector<const MatchedSet*> sets = contestsIn(material.snapshot);
    const std::vector<Difference> differences = differencesIn(material, sets);
    std::vector<std::string> unfair;
    for (const Difference& difference : differences) {
        if (difference.ofClients && !repeatsAnother(difference, differences)) {
            addOnce(unfair, factPhrase(difference.name));
        }
    }
    Topic topic{.blocks = {doc::Text{verdictOn(material, sets.size(), unfair), doc::Text::Style::Lead}}};
    topic.findings = sharedFileSystems(material);
    if (!topic.findings.empty()) {
        topic.blocks.emplace_back(doc::Text{join(topic.findings, ". ") +
                                                ". A difference between them is not one between products. Check that "
                                                "each candidate's storage is mounted, and run again.",
                                            doc::Text::Style::Body, doc::Tone::Doubt});
    }
    if (doc::Table table = fileSystemsTable(material); !table.rows.empty()) {
        topic.blocks.emplace_back(std::move(table));
    }
    if (!unfair.empty()) {
        topic.findings.push_back(
            fmt::format("The clients were not the same for all candidates: {}", listed(unfair, 3)));
    }
    if (!material.unmatched.empty()) {
        std::vector<std::string> names;
        for (const Unmatched& each : material.unmatched) {
            addOnce(names, each.workload);
        }
        topic.findings.push_back(fmt::format("Not all candidates ran {} with the same settings", listed(names, 3)));
        topic.blocks.emplace_back(unmatchedTable(material));
    }
    if (sets.empty()) {
        return topic;
    }
    std::vector<std::string> sentences{clientsText(
        material, *std::ranges::find_if(sets.front()->entries, &Entry::counts)->runs.front(), unfair.empty())};
    if (material.grounds.audience.vendor) {
        sentences.emplace_back(
            "This copy does not show how the candidates' paths, mounts, devices and servers differed.");
    }
    topic.blocks.emplace_back(doc::Text{join(sentences, " ")});
    if (doc::Table table = differencesTable(material, differences, sets); !table.rows.empty()) {
        topic.blocks.emplace_back(std::move(table));
    }
    return topic;
}

} // namespace fg
