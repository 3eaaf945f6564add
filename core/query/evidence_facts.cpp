#include "core/query/evidence_facts.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_imported.h"
#include "core/query/evidence_run.h"
#include "core/query/fact_kinds.h"
#include "core/query/run_environment.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg {
namespace {

std::string valueText(std::string_view name, const RunNode& node)
{
    const std::optional<double> number = node.number(name);
    if (number && *number >= 0 && *number < 1e18) {
        if (name.ends_with("bytes")) {
            return format(Bytes{static_cast<std::uint64_t>(*number)});
        }
        constexpr auto units = std::to_array<std::pair<std::string_view, Unit>>({{"_ns", Unit::Nanoseconds},
                                                                                 {"bytes_per_s", Unit::BytesPerSecond},
                                                                                 {"iops", Unit::PerSecond},
                                                                                 {"_percent", Unit::Percent}});
        for (const auto& [end, unit] : units) {
            if (name.ends_with(end)) {
                return format(*number, unit);
            }
        }
    }
    return node.facts.contains(name) ? node.fact(name) : "not collected";
}

std::string someOf(std::vector<std::string> words)
{
    constexpr std::size_t most = 3;
    const std::size_t more = words.size() - std::min(words.size(), most);
    words.resize(words.size() - more);
    return join(words, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

/// The hosts by the value that they have.
using Values = std::map<std::string, std::vector<std::string>>;

Values valuesOf(std::string_view name, std::span<const RunNode> nodes)
{
    Values values;
    for (const RunNode& node : nodes) {
        values[valueText(name, node)].push_back(node.host);
    }
    return values;
}

std::string summaryOf(std::string_view name, std::span<const RunNode> nodes)
{
    const Values values = valuesOf(name, nodes);
    if (values.size() <= 1) {
        return values.empty() ? "not collected" : values.begin()->first;
    }
    const auto numberOf = [&](const RunNode& node) { return node.number(name); };
    if (aboutOf(name) == FactAbout::Reading &&
        std::ranges::all_of(nodes, [&](const RunNode& node) { return numberOf(node).has_value(); })) {
        const auto [least, most] = std::ranges::minmax_element(nodes, {}, numberOf);
        return fmt::format("{} on {} to {} on {}", valueText(name, *least), least->host, valueText(name, *most),
                           most->host);
    }
    if (std::ranges::all_of(nodes, [&](const RunNode& node) { return node.fact(name) == node.host; })) {
        return fmt::format("{}, from {} to {}", plural(nodes.size(), "node"), nodes.front().host, nodes.back().host);
    }
    std::vector<std::pair<std::string, std::vector<std::string>>> commonest(values.begin(), values.end());
    std::ranges::stable_sort(commonest, std::greater(), [](const auto& each) { return each.second.size(); });
    std::vector<std::string> parts;
    parts.reserve(commonest.size());
    for (const auto& [value, hosts] : commonest) {
        const std::string where = hosts.size() > 3 ? plural(hosts.size(), "node") : join(hosts, " and ");
        parts.push_back(fmt::format("{} on {}", value, where));
    }
    return someOf(std::move(parts));
}

/// Without counting the nodes, as some may not have said.
std::set<std::string> knownValuesOf(std::string_view name, std::span<const RunNode> nodes)
{
    std::set<std::string> values;
    for (const RunNode& node : nodes) {
        if (const auto found = node.facts.find(name); found != node.facts.end()) {
            values.insert(found->second);
        }
    }
    return values;
}

/// Hardware that one run did not describe may well have been the same.
bool isUnknown(std::string_view name, const RunEnvironment& one, const RunEnvironment& two)
{
    return isOfHardware(name) && (knownValuesOf(name, one.clients).empty() || knownValuesOf(name, two.clients).empty());
}

bool differs(std::string_view name, const RunEnvironment& one, const RunEnvironment& two)
{
    const std::span<const RunNode> own = one.nodesFor(name);
    const std::span<const RunNode> other = two.nodesFor(name);
    const auto stored = [&](const RunNode& node) { return node.fact(name); };
    if (std::ranges::equal(own, other, {}, stored, stored) || isUnknown(name, one, two)) {
        return false;
    }
    const auto lacks = [&](const RunNode& node) { return !node.facts.contains(name); };
    if (isOfHardware(name) &&
        (own.size() != other.size() || std::ranges::any_of(own, lacks) || std::ranges::any_of(other, lacks))) {
        return knownValuesOf(name, own) != knownValuesOf(name, other);
    }
    // As they are shown, so that a few pages of memory are no difference.
    return !std::ranges::equal(valuesOf(name, own), valuesOf(name, other), [](const auto& left, const auto& right) {
        return left.first == right.first && left.second.size() == right.second.size();
    });
}

/// With a host, that client alone, or where the run lacks it the one at `place`.
RunEnvironment environmentAt(const StoreReader& store, const Run& run, const std::optional<std::string>& host,
                             std::size_t place)
{
    RunEnvironment environment = environmentOf(store, run);
    if (std::vector<RunNode>& nodes = environment.clients; host) {
        const auto same = std::ranges::find(nodes, *host, &RunNode::host);
        nodes = {same != nodes.end() ? *same : nodes.at(std::min(place, nodes.size() - 1))};
    }
    return environment;
}

std::set<std::string> namesIn(std::span<const RunEnvironment> environments)
{
    std::set<std::string> names;
    for (const RunEnvironment& environment : environments) {
        for (const std::vector<RunNode>* nodes : {&environment.clients, &environment.servers}) {
            for (const RunNode& node : *nodes) {
                for (const auto& [name, value] : node.facts) {
                    names.insert(name);
                }
            }
        }
    }
    return names;
}

/// The clients before the servers, and in each the details last.
std::vector<std::string> inOrderOfLabels(const std::set<std::string>& names)
{
    std::vector<std::string> sorted(names.begin(), names.end());
    std::ranges::stable_sort(sorted, {}, [](const std::string& name) {
        return std::tuple(name.starts_with(fact::serverPrefix), isDetail(name), lowerCase(factPhrase(name)));
    });
    return sorted;
}

std::string headingOf(const Run& run)
{
    return fmt::format("Run {} · {}{}", run.id, run.candidate, run.simulated() ? ", simulated" : "");
}

CaptionedCells besideEachOther(const Run& run, const Run& other, const std::array<RunEnvironment, 2>& both)
{
    constexpr std::array remarks{"clients differ", "storage differs", "readings differ", "known of one only", "same"};
    const auto& [own, theirs] = both;
    CaptionedCells table{.cells = {.columns = {{"Fact"}, {"Match"}, {headingOf(run)}, {headingOf(other)}}}};
    std::multimap<std::size_t, std::string> ranked;
    for (const std::string& name : inOrderOfLabels(namesIn(both))) {
        const std::size_t otherwise = remarks.size() - (isUnknown(name, own, theirs) ? 2 : 1);
        ranked.emplace(differs(name, own, theirs) ? static_cast<std::size_t>(aboutOf(name)) : otherwise, name);
    }
    std::vector<std::string> unfair;
    for (const auto& [rank, name] : ranked) {
        const bool ofClients = rank == static_cast<std::size_t>(FactAbout::Client);
        table.cells.rows.push_back({{factLabel(name)},
                                    {.text = remarks.at(rank), .concern = ofClients ? Concern::Doubt : Concern::None},
                                    {summaryOf(name, own.nodesFor(name))},
                                    {summaryOf(name, theirs.nodesFor(name))}});
        if (ofClients && (unfair.empty() || !isDetail(name))) {
            unfair.push_back(factPhrase(name));
        }
    }
    table.concern = unfair.empty() ? Concern::None : Concern::Doubt;
    table.caption =
        unfair.empty()
            ? fmt::format("The clients were the same as in run {}, in all that was recorded.", other.id)
            : fmt::format("The clients were not the same as in run {}: they differ in {}.", other.id, someOf(unfair));
    return table;
}

/// Of one candidate's repeats.
std::string summaryOver(std::string_view name, std::span<const RunEnvironment> repeats)
{
    std::vector<std::string> parts;
    for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
        if (repeat == 0 || differs(name, repeats[repeat - 1], repeats[repeat])) {
            parts.push_back(summaryOf(name, repeats[repeat].nodesFor(name)));
        }
    }
    return join(parts, "; then ");
}

} // namespace

std::string factSummary(std::string_view name, std::span<const RunNode> nodes)
{
    return summaryOf(name, nodes);
}

std::vector<FactDifference> factsThatDiffer(const StoreReader& store, const MatchedSet& set)
{
    std::vector<RunEnvironment> all;
    std::vector<std::size_t> starts{0};
    for (const Entry& entry : set.entries) {
        for (const Run* run : entry.runs) {
            if (run->counts()) {
                all.push_back(environmentOf(store, *run));
            }
        }
        starts.push_back(all.size());
    }
    std::vector<FactDifference> found;
    for (const std::string& name : namesIn(all)) {
        if (aboutOf(name) == FactAbout::Reading || isDetail(name)) {
            continue;
        }
        const auto known =
            std::ranges::find_if(all, [&](const RunEnvironment& each) { return !isUnknown(name, each, each); });
        if (std::none_of(known, all.end(), [&](const RunEnvironment& each) { return differs(name, *known, each); })) {
            continue;
        }
        FactDifference& difference = found.emplace_back(FactDifference{name, aboutOf(name) == FactAbout::Client});
        for (std::size_t entry = 0; entry < set.entries.size(); ++entry) {
            difference.values.push_back(
                summaryOver(name, std::span(all).subspan(starts[entry], starts[entry + 1] - starts[entry])));
        }
    }
    return found;
}

std::vector<std::string> hardwareThatDiffers(const StoreReader& store, const Run& one, const Run& other)
{
    const std::array both{environmentOf(store, one), environmentOf(store, other)};
    std::vector<std::string> names = inOrderOfLabels(namesIn(both));
    std::erase_if(names, [&](const std::string& name) {
        return !isOfHardware(name) || isDetail(name) || !differs(name, both[0], both[1]);
    });
    return names;
}

CaptionedCells readEnvironment(const std::filesystem::path& evaluation, RunKey run, std::optional<RunKey> other,
                               const std::optional<std::string>& host)
{
    const StoreReader store(evaluation);
    const Run own = runAt(store, run);
    if (isImported(own)) {
        return detailsOfImport(own);
    }
    const auto place =
        static_cast<std::size_t>(std::ranges::find(own.nodes, host.value_or(""), &RunNode::host) - own.nodes.begin());
    RunEnvironment environment = environmentAt(store, own, host, place);
    if (other) {
        const Run theirs = runAt(store, *other);
        return besideEachOther(own, theirs, {std::move(environment), environmentAt(store, theirs, host, place)});
    }
    CaptionedCells table{.cells = {.columns = {{"Fact"}, {headingOf(own)}}},
                         .caption = "No other candidate has a matched run to set beside this one."};
    for (const std::string& name : inOrderOfLabels(namesIn({&environment, 1}))) {
        table.cells.rows.push_back({{factLabel(name)}, {summaryOf(name, environment.nodesFor(name))}});
    }
    return table;
}

} // namespace fg
