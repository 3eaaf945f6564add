#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/record/imported.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

using Difference = ImportMatch::Difference;

/// What is known of the load of a run.
struct Conditions {
    explicit Conditions(const Run& run) : settings(conditionsOf(run))
    {
        if (!isImported(run)) {
            return;
        }
        const ImportRecord record = importOf(run);
        complete = record.settingsAreComplete;
        for (const std::string& option : record.otherOptions) {
            const std::size_t cut = std::min(option.find('='), option.size());
            options[option.substr(0, cut)] = cut + 1 < option.size() ? option.substr(cut + 1) : "on";
        }
        if (!record.nodeCount) {
            settings.erase("nodes");
        }
        if (run.lead().kind.empty()) {
            settings.erase("kind");
        }
    }

    [[nodiscard]] std::optional<std::string> at(const std::string& key) const
    {
        if (const auto found = settings.find(key); found != settings.end()) {
            return found->second;
        }
        return complete && key != "nodes" ? std::optional<std::string>("") : std::nullopt;
    }

    SettingTexts settings;
    SettingTexts options;
    bool complete = true;
};

/// Whether nobody would think of stating it: an optional setting at its default.
bool goesWithoutSaying(const std::string& kind, const std::string& key, const std::string& value)
{
    const auto known = std::ranges::find(workloadKinds(), kind, &WorkloadKind::name);
    return known != workloadKinds().end() && std::ranges::any_of(known->settings, [&](const Setting& setting) {
               return setting.name == key && setting.silentAtDefault &&
                      (value.empty() || value == setting.spell(setting.defaultValue()));
           });
}

std::set<std::string> keysOf(const SettingTexts& one, const SettingTexts& other)
{
    std::set<std::string> keys;
    for (const SettingTexts* texts : {&one, &other}) {
        for (const auto& [key, value] : *texts) {
            keys.insert(key);
        }
    }
    return keys;
}

std::vector<Difference> differencesBetween(const Run& imported, Conditions own, const Run& run)
{
    if (imported.fingerprint == run.fingerprint && imported.nodes.size() == run.nodes.size()) {
        return {};
    }
    Conditions other(run);
    std::vector<Difference> found;
    for (const std::string& key : keysOf(own.settings, other.settings)) {
        const Difference each{key, own.at(key), other.at(key)};
        const bool bothSay = each.own && each.other;
        if (each.own != each.other &&
            (bothSay || !goesWithoutSaying(run.lead().kind, key, each.own.value_or(each.other.value_or(""))))) {
            found.push_back(each);
        }
    }
    for (const std::string& key : keysOf(own.options, other.options)) {
        if (own.options[key] != other.options[key]) {
            found.push_back({key, own.options[key], other.options[key]});
        }
    }
    if (found.empty()) {
        // All that is stated agrees, and still the fingerprints differ.
        found.push_back({.key = "other settings"});
    }
    return found;
}

bool isWorthSettingBeside(const Run& imported, const Entry& entry)
{
    const Run& run = *entry.runs.front();
    const bool namesakes = run.lead().workload == imported.lead().workload;
    if (isImported(run)) {
        return entry.counts() && run.candidate != imported.candidate &&
               (namesakes || run.fingerprint == imported.fingerprint);
    }
    return entry.counts() && (namesakes || run.lead().kind == imported.lead().kind);
}

std::string differenceText(const Difference& each)
{
    if (each.other->empty()) {
        return each.own == "on" ? each.key : fmt::format("{} = {}", each.key, *each.own);
    }
    return fmt::format("{} = {}, not {}", each.key, each.own->empty() ? "none" : *each.own, *each.other);
}

} // namespace

std::string ImportMatch::text() const
{
    if (nearest == nullptr) {
        return "";
    }
    const Run& run = *nearest->runs.front();
    const std::string whom = fmt::format("{} run {} (“{}” on {})", isImported(run) ? "imported" : "measured", run.id,
                                         run.lead().workload, run.candidate);
    if (differences.empty()) {
        return fmt::format("It matches {}.", whom);
    }
    std::vector<std::string> differing;
    std::vector<std::string> unknown;
    for (const Difference& each : differences) {
        if (each.own && each.other) {
            differing.push_back(differenceText(each));
        } else {
            unknown.push_back(each.key);
        }
    }
    return fmt::format("It does not match {}.{}{}", whom,
                       differing.empty() ? "" : fmt::format(" It has {}.", join(differing, "; ")),
                       unknown.empty() ? "" : fmt::format(" Not stated: {}.", join(unknown, ", ")));
}

ImportMatch matchOf(const Run& imported, std::span<const MatchedSet> sets)
{
    const Conditions own(imported);
    ImportMatch best;
    std::tuple<bool, bool, bool, std::size_t, bool> least;
    for (const MatchedSet& set : sets) {
        for (const Entry& entry : set.entries) {
            if (!isWorthSettingBeside(imported, entry)) {
                continue;
            }
            const Run& run = *entry.runs.front();
            ImportMatch match{&entry, differencesBetween(imported, own, run)};
            const std::tuple away{isImported(run), !match.matches(), run.lead().workload != imported.lead().workload,
                                  match.differences.size(), run.candidate != imported.candidate};
            if (best.nearest == nullptr || away < least) {
                best = std::move(match);
                least = away;
            }
        }
    }
    return best;
}

std::vector<Unmatched> unmatchedImports(std::span<const MatchedSet> sets)
{
    std::vector<Unmatched> found;
    for (const MatchedSet& set : sets) {
        const auto entry = std::ranges::find_if(set.entries, &Entry::counts);
        if (entry == set.entries.end() || !isAllImported(set)) {
            continue;
        }
        const ImportMatch match = matchOf(*entry->runs.front(), sets);
        if (match.differences.empty()) {
            continue;
        }
        std::set<std::string> candidates{match.nearest->candidate};
        std::ranges::transform(set.entries, std::inserter(candidates, candidates.end()), &Entry::candidate);
        Unmatched& each =
            found.emplace_back(Unmatched{set.workload, set.scale, {candidates.begin(), candidates.end()}});
        std::ranges::transform(match.differences, std::back_inserter(each.differences), &Difference::key);
    }
    return found;
}

} // namespace fg
