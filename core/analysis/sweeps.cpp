#include "core/analysis/sweeps.h"

#include "core/record/job_facts.h"
#include "core/settings/load_keys.h"
#include "core/settings/notations.h"

#include <algorithm>
#include <limits>

namespace fg {
namespace {

/// None for a run whose settings this version does not know.
std::optional<WorkloadSettings> settingsOf(const Run& run)
{
    try {
        return WorkloadSettings(run.lead().kind, settingsAsRun(run.lead()));
    } catch (const SettingError&) {
        return std::nullopt;
    }
}

struct Member {
    const MatchedSet* set;
    std::optional<WorkloadSettings> settings;
    /// Resolved again, since a run from an earlier version lacks the defaults of later settings.
    SettingTexts conditions;

    explicit Member(const MatchedSet& of)
        : set(&of), settings(settingsOf(of.sample())), conditions(conditionsOf(of.sample()))
    {
        if (settings) {
            conditions.merge(settings->texts());
        }
    }

    /// What all values along `key` have in common. The null engine stays in it, which keeps it from real runs.
    [[nodiscard]] SettingTexts baseFor(const std::string& key) const
    {
        SettingTexts base = conditions;
        if (key != "engine" || base[key] != "null") {
            base.erase(key);
        }
        if (set->sample().nodes.size() == 1) {
            base.erase("meet");
        }
        return base;
    }

    [[nodiscard]] double amountOf(const std::string& key) const
    {
        if (settings && key == "rate") {
            return operationsPerSecond(*settings);
        }
        if (settings && key == "block_size") {
            return meanBlockSize(*settings);
        }
        const bool isNumber = settings && settings->texts().contains(key) && settings->notation(key).empty();
        return isNumber ? static_cast<double>(settings->count(key)) : std::numeric_limits<double>::max();
    }
};

struct Family {
    Sweep sweep;
    SettingTexts base;
    const Run* first;
    const Run* latest;
    std::map<std::string, const Member*> members;

    [[nodiscard]] bool fits(const Family& other) const { return sweep.key == other.sweep.key && base == other.base; }

    /// Two sets at one value mean that a plan asked for both sweeps.
    [[nodiscard]] bool clashesWith(const Family& other) const
    {
        return std::ranges::any_of(other.members, [&](const auto& theirs) {
            const auto own = members.find(theirs.first);
            return own != members.end() && own->second != theirs.second;
        });
    }

    void takeIn(const Family& other)
    {
        members.insert(other.members.begin(), other.members.end());
        first = other.first->id < first->id ? other.first : first;
        if (other.latest->id > latest->id) {
            latest = other.latest;
            sweep = other.sweep;
        }
    }
};

template <class Belong>
void addTo(std::vector<Family>& families, const Family& next, Belong belong)
{
    const auto found =
        std::ranges::find_if(families, [&](const Family& each) { return belong(each) && each.fits(next); });
    if (found == families.end()) {
        families.push_back(next);
    } else {
        found->takeIn(next);
    }
}

std::vector<Family> familiesOf(std::span<const Member> members)
{
    std::vector<Family> named;
    for (const Member& member : members) {
        for (const Run* run : sweptRunsOf(*member.set)) {
            const Sweep sweep = run->sweep.value_or(Sweep{});
            addTo(named, {sweep, member.baseFor(sweep.key), run, run, {{run->lead().setting(sweep.key), &member}}},
                  [&](const Family& each) { return each.sweep == sweep && each.latest->scale == run->scale; });
        }
    }
    std::vector<Family> families;
    for (const Family& next : named) {
        addTo(families, next, [&](const Family& each) { return !each.clashesWith(next); });
    }
    return families;
}

void adopt(Family& family, std::span<const Member> members)
{
    const std::string& key = family.sweep.key;
    for (const bool scaleMustAgree : {true, false}) {
        for (const Member& member : members) {
            const auto value = member.conditions.find(key);
            if (value != member.conditions.end() && !family.members.contains(value->second) &&
                (member.set->scale == family.latest->scale) == scaleMustAgree &&
                std::ranges::includes(member.conditions, family.base) && member.baseFor(key) == family.base) {
                family.members.emplace(value->second, &member);
            }
        }
    }
}

bool isContinuous(const Member& member, const std::string& key)
{
    return member.settings && std::ranges::any_of(member.settings->kind().settings, [&](const Setting& setting) {
               return setting.name == key && setting.type != SettingType::Choice;
           });
}

SweptSets sweepOf(const Family& family, std::span<const Family> families)
{
    std::vector<SettingTexts> namesakes;
    for (const Family& other : families) {
        if (other.sweep == family.sweep && other.latest->scale == family.latest->scale) {
            namesakes.push_back(other.base);
        }
    }
    SweptSets swept{.key = family.first->uuid + " " + family.sweep.key,
                    .sweep = family.sweep,
                    .scale = family.latest->scale,
                    .variant = variantAmong(family.base, namesakes),
                    .continuous = isContinuous(*family.members.begin()->second, family.sweep.key)};
    std::multimap<double, SweptSets::Value> rising;
    for (const auto& [text, member] : family.members) {
        rising.insert({member->amountOf(family.sweep.key), {text, member->set}});
    }
    for (const auto& [amount, value] : rising) {
        swept.values.push_back(value);
    }
    return swept;
}

} // namespace

std::vector<const Run*> sweptRunsOf(const MatchedSet& set)
{
    std::vector<const Run*> runs;
    for (const Entry& entry : set.entries) {
        std::ranges::copy_if(entry.runs, std::back_inserter(runs), [](const Run* run) {
            return run->sweep && makesCurve(run->lead().kind, run->sweep->key);
        });
    }
    return runs;
}

std::vector<SweptSets> findSweeps(std::span<const MatchedSet> sets)
{
    const std::vector<Member> members(sets.begin(), sets.end());
    std::vector<Family> families = familiesOf(members);
    for (Family& family : families) {
        adopt(family, members);
    }
    std::erase_if(families, [](const Family& family) { return family.members.size() < 2; });
    std::vector<SweptSets> sweeps;
    sweeps.reserve(families.size());
    for (const Family& family : families) {
        sweeps.push_back(sweepOf(family, families));
    }
    return sweeps;
}

} // namespace fg
