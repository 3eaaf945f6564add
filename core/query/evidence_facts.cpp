#include "core/query/evidence_facts.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg {
namespace {

/// In the order in which differences are listed.
enum class About : std::uint8_t {
    /// A difference makes the comparison less fair.
    Client,
    /// A difference is what was being compared.
    Storage,
    /// No two runs get quite the same.
    Reading,
};

About aboutOf(std::string_view name)
{
    const auto any = [](std::initializer_list<std::string_view> parts, auto test) {
        return std::ranges::any_of(parts, test);
    };
    if (name.starts_with("ceiling.") ||
        any({"_ns", "_percent", "free_bytes"}, [&](std::string_view end) { return name.ends_with(end); })) {
        return About::Reading;
    }
    return any({"mount.", "device.", "path", "pin.reason"},
               [&](std::string_view start) { return name.starts_with(start); })
               ? About::Storage
               : About::Client;
}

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
    if (values.size() == 1) {
        return values.begin()->first;
    }
    const auto numberOf = [&](const RunNode& node) { return node.number(name); };
    if (aboutOf(name) == About::Reading &&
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

bool differs(std::string_view name, std::span<const RunNode> own, std::span<const RunNode> other)
{
    const auto stored = [&](const RunNode& node) { return node.fact(name); };
    if (std::ranges::equal(own, other, {}, stored, stored)) {
        return false;
    }
    // As they are shown, so that a few pages of memory are no difference.
    return !std::ranges::equal(valuesOf(name, own), valuesOf(name, other), [](const auto& one, const auto& two) {
        return one.first == two.first && one.second.size() == two.second.size();
    });
}

/// With the host and the rack among their facts.
std::vector<RunNode> nodesOf(const Run& run, const std::optional<std::string>& host, std::size_t place)
{
    std::vector<RunNode> nodes = run.nodes;
    if (host) {
        const auto same = std::ranges::find(run.nodes, *host, &RunNode::host);
        nodes = {same != run.nodes.end() ? *same : run.nodes.at(std::min(place, run.nodes.size() - 1))};
    }
    for (RunNode& node : nodes) {
        node.facts["host"] = node.host;
        if (!node.rack.empty()) {
            node.facts["rack"] = node.rack;
        }
    }
    return nodes;
}

std::set<std::string> namesIn(std::initializer_list<std::span<const RunNode>> lists)
{
    std::set<std::string> names;
    for (const std::span<const RunNode> nodes : lists) {
        for (const RunNode& node : nodes) {
            for (const auto& [name, value] : node.facts) {
                names.insert(name);
            }
        }
    }
    return names;
}

std::string headingOf(const Run& run)
{
    return fmt::format("Run {} · {}{}", run.id, run.candidate, run.simulated() ? ", simulated" : "");
}

CaptionedCells besideEachOther(const Run& run, std::span<const RunNode> own, const Run& other,
                               std::span<const RunNode> theirs)
{
    constexpr std::array<const char*, 4> remarks{"clients differ", "storage differs", "readings differ", "same"};
    CaptionedCells table{.cells = {.columns = {{"Fact"}, {"Match"}, {headingOf(run)}, {headingOf(other)}}}};
    std::multimap<std::size_t, std::string> ranked;
    for (const std::string& name : namesIn({own, theirs})) {
        ranked.emplace(differs(name, own, theirs) ? static_cast<std::size_t>(aboutOf(name)) : remarks.size() - 1, name);
    }
    std::vector<std::string> unfair;
    for (const auto& [rank, name] : ranked) {
        const bool ofClients = rank == static_cast<std::size_t>(About::Client);
        table.cells.rows.push_back({{name},
                                    {.text = remarks.at(rank), .concern = ofClients ? Concern::Doubt : Concern::None},
                                    {summaryOf(name, own)},
                                    {summaryOf(name, theirs)}});
        if (ofClients) {
            unfair.push_back(name);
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
std::string summaryOver(std::string_view name, std::span<const std::vector<RunNode>> repeats)
{
    std::vector<std::string> parts;
    for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
        if (repeat == 0 || differs(name, repeats[repeat - 1], repeats[repeat])) {
            parts.push_back(summaryOf(name, repeats[repeat]));
        }
    }
    return join(parts, "; then ");
}

} // namespace

std::string factSummary(std::string_view name, std::span<const RunNode> nodes)
{
    return summaryOf(name, nodes);
}

std::vector<FactDifference> factsThatDiffer(const MatchedSet& set)
{
    std::vector<std::vector<RunNode>> all;
    std::vector<std::size_t> starts{0};
    std::set<std::string> names;
    for (const Entry& entry : set.entries) {
        for (const Run* run : entry.runs) {
            if (run->counts()) {
                names.merge(namesIn({all.emplace_back(nodesOf(*run, std::nullopt, 0))}));
            }
        }
        starts.push_back(all.size());
    }
    std::vector<FactDifference> found;
    for (const std::string& name : names) {
        if (aboutOf(name) == About::Reading ||
            std::ranges::none_of(all, [&](const auto& nodes) { return differs(name, all.front(), nodes); })) {
            continue;
        }
        FactDifference& difference = found.emplace_back(FactDifference{name, aboutOf(name) == About::Client});
        for (std::size_t entry = 0; entry < set.entries.size(); ++entry) {
            difference.values.push_back(
                summaryOver(name, std::span(all).subspan(starts[entry], starts[entry + 1] - starts[entry])));
        }
    }
    return found;
}

CaptionedCells readEnvironment(const std::filesystem::path& evaluation, RunKey run, std::optional<RunKey> other,
                               const std::optional<std::string>& host)
{
    const StoreReader store(evaluation);
    const Run own = runAt(store, run);
    const auto place =
        static_cast<std::size_t>(std::ranges::find(own.nodes, host.value_or(""), &RunNode::host) - own.nodes.begin());
    const std::vector<RunNode> nodes = nodesOf(own, host, place);
    if (other) {
        const Run theirs = runAt(store, *other);
        return besideEachOther(own, nodes, theirs, nodesOf(theirs, host, place));
    }
    CaptionedCells table{.cells = {.columns = {{"Fact"}, {headingOf(own)}}},
                         .caption = "No other candidate has a matched run to set beside this one."};
    for (const std::string& name : namesIn({nodes})) {
        table.cells.rows.push_back({{name}, {summaryOf(name, nodes)}});
    }
    return table;
}

} // namespace fg
