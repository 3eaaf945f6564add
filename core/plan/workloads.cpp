#include "core/plan/workloads.h"

#include "core/plan/unique_names.h"
#include "core/settings/load_keys.h"

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// A setting that was given a list.
struct List {
    std::string key;
    /// In their canonical spellings.
    std::vector<std::string> values;
};

/// A [[workload]] table.
struct Template {
    const WorkloadKind* kind;
    SettingTexts fixed;
    /// The one that curves follow is last.
    std::vector<List> lists;
};

std::vector<std::string_view> workloadKeys(std::span<const WorkloadKind> kinds)
{
    std::vector<std::string_view> keys{"name", "kind"};
    for (const WorkloadKind& kind : kinds) {
        for (const Setting& setting : kind.settings) {
            if (std::ranges::find(keys, setting.name) == keys.end()) {
                keys.push_back(setting.name);
            }
        }
    }
    return keys;
}

const WorkloadKind& readKind(const Section& section)
{
    if (!section.has("kind")) {
        section.allowOnly(workloadKeys(workloadKinds())); // A misspelt "kind" is the likelier slip.
    }
    try {
        const WorkloadKind& kind = workloadKind(section.required("kind", "block"));
        section.allowOnly(workloadKeys({&kind, 1}));
        return kind;
    } catch (const SettingError& error) {
        section.fail(error.key(), error.what());
    }
}

/// Goes by the lists' lengths alone, so that a vast product costs nothing.
void requireRoom(const Section& section, std::size_t earlier)
{
    std::size_t count = 1;
    std::string lastList;
    for (const std::string& key : section.keys()) {
        if (const std::optional<std::size_t> length = section.listLength(key); length > 1U && count <= mostWorkloads) {
            count *= length.value_or(1);
            lastList = key;
        }
    }
    if (earlier + count > mostWorkloads) {
        section.fail(lastList,
                     fmt::format("this makes {} workloads or more, one for each combination of listed values, "
                                 "and a plan can have {}. Shorten the lists, or split the plan; the parts "
                                 "can run into one evaluation.",
                                 earlier + count, mostWorkloads));
    }
}

std::string canonical(const Setting& setting, std::string_view text)
{
    const std::optional<std::string> notation = setting.inNotation(text);
    return notation ? *notation : setting.spell(setting.parse(text));
}

List readValues(const Section& section, const Setting& setting)
{
    List list{.key = std::string(setting.name)};
    const std::vector<std::string> texts = section.settingTexts(list.key);
    if (texts.empty()) {
        section.fail(list.key, fmt::format("{}: the list is empty, so nothing would run. Put values in it, or leave "
                                           "the key out.",
                                           list.key));
    }
    for (const std::string& text : texts) {
        const std::size_t place = list.values.size();
        try {
            list.values.push_back(canonical(setting, text));
        } catch (const SettingError& error) {
            section.failItem(list.key, place, error.what());
        }
        const auto first =
            static_cast<std::size_t>(std::ranges::find(list.values, list.values.back()) - list.values.begin());
        if (first != place) {
            section.failItem(list.key, place,
                             fmt::format("{}: {} is already in the list{}. Remove one; repeats runs each value again.",
                                         list.key, quote(text),
                                         texts[first] == text ? "" : ", as " + quote(texts[first])));
        }
    }
    return list;
}

/// Puts last the list that makes the best curve: a real choice of values, then a load, then the last one written.
void chooseSweptList(std::vector<List>& lists)
{
    const auto merit = [](const List& list) {
        return std::pair(list.values.size() > 1, loadKeys.end() - std::ranges::find(loadKeys, list.key));
    };
    if (!lists.empty()) {
        const auto after = std::ranges::max_element(lists.rbegin(), lists.rend(), {}, merit).base();
        std::rotate(after - 1, after, lists.end());
    }
}

Template readTemplate(const Section& section, std::size_t earlier)
{
    Template table{.kind = &readKind(section)};
    requireRoom(section, earlier);
    for (const std::string& key : section.keys()) {
        const auto setting = std::ranges::find(table.kind->settings, key, &Setting::name);
        if (setting == table.kind->settings.end()) {
            continue;
        }
        if (section.listLength(key)) {
            table.lists.push_back(readValues(section, *setting));
        } else {
            table.fixed[key] = section.settingTexts(key).at(0);
        }
    }
    chooseSweptList(table.lists);
    return table;
}

struct Combination {
    SettingTexts given;
    /// "queue_depth = 8", for each list.
    std::vector<std::string> labels;
};

std::vector<Combination> combinationsOf(const Template& table)
{
    std::vector<Combination> all{{.given = table.fixed}};
    for (const List& list : table.lists) {
        std::vector<Combination> longer;
        for (const Combination& shorter : all) {
            for (const std::string& value : list.values) {
                Combination& next = longer.emplace_back(shorter);
                next.given[list.key] = value;
                next.labels.push_back(fmt::format("{} = {}", list.key, value));
            }
        }
        all = std::move(longer);
    }
    return all;
}

std::string labelled(const std::string& name, std::span<const std::string> labels)
{
    return labels.empty() ? name : fmt::format("{} ({})", name, join(labels, ", "));
}

WorkloadSettings settingsOf(const Section& section, const WorkloadKind& kind, const Combination& combination)
{
    try {
        return {kind.name, combination.given};
    } catch (const SettingError& error) {
        const std::string labels = join(combination.labels, ", ");
        section.fail(error.key(), error.what() + (labels.empty() ? "" : fmt::format(" (This is at {}.)", labels)));
    }
}

} // namespace

std::vector<NamedWorkload> readWorkloads(const std::vector<Section>& sections)
{
    std::vector<NamedWorkload> workloads;
    UniqueNames names("name", "Give each workload its own name.");
    for (const Section& section : sections) {
        const Template table = readTemplate(section, workloads.size());
        const std::string name = section.name("name", table.kind->name);
        const std::size_t first = workloads.size();
        for (const Combination& combination : combinationsOf(table)) {
            const std::span<const std::string> labels = combination.labels;
            workloads.push_back({.name = labelled(name, labels),
                                 .settings = settingsOf(section, *table.kind, combination),
                                 .sweepName = labels.empty() ? "" : labelled(name, labels.first(labels.size() - 1)),
                                 .sweptKey = labels.empty() ? "" : table.lists.back().key});
        }
        std::set<std::string> taken{name};
        for (const NamedWorkload& workload : std::span(workloads).subspan(first)) {
            taken.insert({workload.name, workload.sweepName.empty() ? name : workload.sweepName});
        }
        for (const std::string& each : taken) {
            names.add(each, section);
        }
    }
    return workloads;
}

} // namespace fg
