#include "core/plan/fields.h"

#include "core/measure/text.h"
#include "core/plan/cluster_fields.h"
#include "core/plan/editing.h"
#include "core/plan/field_parts.h"
#include "core/plan/gallery.h"
#include "core/plan/plan.h"
#include "core/plan/search.h"
#include "core/plan/telemetry_fields.h"
#include "core/plan/term_fields.h"
#include "core/settings/bucket.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// What the preset gives, or else the default. Empty for neither.
std::string valueIn(const Recipe& recipe, const Field& field, const Setting& setting)
{
    if (const auto list = std::ranges::find(recipe.lists, field.key, &ValueList::key); list != recipe.lists.end()) {
        return field.shown(list->values);
    }
    const auto fixed = recipe.fixed.find(field.key);
    return fixed != recipe.fixed.end() ? fixed->second : std::string(setting.byDefault);
}

Field workloadField(const Setting& setting, std::span<const Recipe> recipes)
{
    Field field = settingField(setting);
    std::set<std::string> values;
    std::size_t takers = 0;
    for (const Recipe& recipe : recipes) {
        const auto own = std::ranges::find(recipe.kind->settings, setting.name, &Setting::name);
        if (own != recipe.kind->settings.end()) {
            values.insert(valueIn(recipe, field, *own));
            ++takers;
        }
    }
    if (values.size() > 1 || !values.contains("")) {
        field.placeholder = values.size() > 1 ? "each workload's own" : *values.begin();
    }
    const Recipe& first = recipes.front();
    const bool isGiven = first.own.contains(field.key) || first.inherited.contains(field.key);
    // Of a suite's many keys, those that at least half of its members have.
    field.isMinor = recipes.size() > 1 ? field.isMinor || takers * 2 < recipes.size() : field.isMinor && !isGiven;
    if (field.key == "shrink") {
        field.isMinor = !first.fromPreset;
    } else if (field.key == "file") {
        // A name is text, whatever digits or commas it has.
        return textField("file", "like job.dxt.txt", "Darshan DXT text or a fio iolog, from the plan's folder.");
    }
    return field;
}

std::vector<Field> mixFields()
{
    return {textField("name", "mix", "What results call it."),
            asList(textField("mix", "like loader, saves", "The workloads above this one that run at once.")),
            textField("warmup", "the longest member's", "Load before the measurement, for all members."),
            textField("duration", "the longest member's", "The measured time, for all members.")};
}

std::vector<Field> workloadFields(const OutlineTable& table)
{
    if (table.find("mix") != nullptr) {
        return mixFields();
    }
    const std::vector<Recipe> recipes = recipesBehind(table);
    std::vector<Field> fields{
        recipes.size() > 1 ? textField("name", "none", "Goes before the name of each workload of the suite.")
                           : textField("name", recipes.empty() ? "" : recipes[0].name, "What results call it."),
        textField("preset", "none", "Gives the values in grey. Any that you fill in take their place."),
        textField("kind", recipes.size() == 1 ? std::string(recipes[0].kind->name) : "", "The stage that it models.")};
    if (recipes.size() > 1) {
        std::vector<std::string> names(recipes.size());
        std::ranges::transform(recipes, names.begin(), &Recipe::name);
        fields[1].help = fmt::format("A suite of {}. What you fill in holds for all that have it.", join(names, ", "));
    }
    for (const Preset& preset : presets()) {
        fields[1].choices.push_back(preset.name);
    }
    for (const WorkloadKind& kind : workloadKinds()) {
        fields[2].choices.emplace_back(kind.name);
    }
    fields[1].isMinor = !recipes.empty() && !recipes[0].fromPreset;
    fields[2].isMinor = table.find("preset") != nullptr;
    for (const Recipe& recipe : recipes) {
        for (const Setting& setting : recipe.kind->settings) {
            if (std::ranges::find(fields, setting.name, &Field::key) == fields.end()) {
                fields.push_back(workloadField(setting, recipes));
            }
        }
    }
    if (std::ranges::find(fields, "gpus", &Field::key) != fields.end()) {
        for (const Setting& setting : searchSettings()) {
            fields.push_back(asMinor(settingField(setting)));
            fields.back().placeholder = fmt::format("{} in a search", setting.byDefault);
        }
    }
    return fields;
}

std::vector<Field> nodeFields(const OutlineTable& table)
{
    const bool fromFile = !table.text("inventory").empty();
    std::vector<Field> fields{
        textField("host", "like gpu[01-08]", "Names or ranges, as ssh knows them. \"local\" is this machine."),
        textField("inventory", "like hosts.ini", "In place of hosts: an Ansible, Slurm, MPI or CSV file of them."),
        textField("group", "all", "Only this group, partition, switch or rack of the inventory."),
        asMinor(textField("addresses", "false", "Take the inventory's addresses in place of its names.",
                          {"false", "true"})),
        textField("rack", fromFile ? "the inventory's" : "none", "The rack scale runs on the rack of the first node."),
        asMinor(textField("role", fromFile ? "the inventory's, or gpu" : "gpu",
                          "gpu nodes run workloads, and storage nodes are watched. Any runs them for a candidate "
                          "that names it as a client.",
                          {"gpu", "storage", "client"})),
        asMinor(textField("scratch", "none", "A folder on a local disk, for staging and for checkpoints."))};
    fields[0].isMinor = fromFile;
    fields[1].isMinor = !table.text("host").empty();
    fields[2].isMinor = !fromFile;
    std::ranges::move(ownReachFields(), std::back_inserter(fields));
    return fields;
}

std::vector<Field> bucketFields()
{
    return {asList(textField("endpoint", "like https://s3.example:9000",
                             "The bucket's server. Several take turns, and each is shown on its own.")),
            textField("profile", "the AWS variables, or the default",
                      "Whose keys to take from ~/.aws/credentials. Never put a key into a plan."),
            asMinor(textField("region", "the profile's, or us-east-1", "What requests are signed for.")),
            asMinor(textField("credentials", "auto",
                              "auto sends this machine's keys to the nodes, if it has any. With node, none is ever "
                              "sent, and each node uses its own.",
                              {"auto", "workbench", "node"})),
            labelled("CA file", asMinor(textField("ca_file", "the nodes' authorities",
                                                  "A PEM file on this machine, with a private authority to trust."))),
            asMinor(textField("addressing", "path", "Whether the bucket is named in the URL's path or in its host.",
                              {"path", "virtual-host"}))};
}

std::vector<Field> candidateFields(const OutlineTable& table)
{
    const bool isBucket = isBucketPath(trim(table.text("path")));
    std::vector<Field> fields{textField("name", "like Vendor A", "What results call it."),
                              textField("path", "like /mnt/vendor-a",
                                        "A folder or block device on every node, or s3://bucket/prefix. It is never "
                                        "created.")};
    if (isBucket) {
        std::ranges::move(bucketFields(), std::back_inserter(fields));
    }
    fields.push_back(
        textField("clients", "the gpu nodes", "Other nodes of the plan to run on, such as a vendor's lab."));
    fields.push_back(asMinor(textField("servers", "the storage nodes that no other names",
                                       "The nodes that serve it, to watch during its runs.")));
    if (!isBucket) {
        fields.push_back(asMinor(
            asList(textField("disposable", "none", "Serial numbers of block devices whose data may be destroyed."))));
    }
    return fields;
}

std::vector<Field> knownFields(const OutlineTable& table, const TermNames& names)
{
    const std::string& name = table.ref.name;
    if (name == "node") {
        return nodeFields(table);
    }
    if (name == "candidate") {
        return candidateFields(table);
    }
    if (name == "run") {
        std::vector<Field> fields{
            asList(textField("scales", "those that differ in size",
                             "node is the first node, rack its rack, slice all nodes, 16 the first sixteen, and each "
                             "is every node alone.",
                             {"node", "slice", "node, slice", "node, rack, slice", "each, slice"}))};
        std::ranges::transform(runSettings(), std::back_inserter(fields), settingField);
        return fields;
    }
    if (name == "reach") {
        return reachFields(table);
    }
    if (name == "scenario") {
        return scenarioFields(table, names.workloads);
    }
    if (name == "telemetry") {
        return telemetryFields();
    }
    if (name == "endpoint") {
        return endpointFields(names.candidates);
    }
    if (name == "ssh") {
        return {textField("config", "~/.ssh/config", "An ssh config to use in place of your own.")};
    }
    if (name == "workload") {
        return workloadFields(table);
    }
    return {textField("title", "the file's name", "What the evaluation is called.")};
}

bool isValueOf(const Setting& setting, std::string_view text)
{
    try {
        return setting.inNotation(text) || setting.parse(text) >= 0;
    } catch (const SettingError&) {
        return false;
    }
}

/// Messages spell values as a file needs them, in quotes, so people type those into forms too.
std::string_view unquoted(std::string_view typed)
{
    const std::string_view text = trim(typed);
    const bool isQuoted = (text.starts_with('"') || text.starts_with('\'')) && text.find(text[0], 1) == text.size() - 1;
    return isQuoted ? trim(text.substr(1, text.size() - 2)) : text;
}

std::vector<std::string> partsOf(std::string_view text, std::string_view separator)
{
    const std::string lines = replaceAll(text, separator, "\n");
    std::vector<std::string> parts;
    for (const std::string_view part : split(lines, '\n')) {
        if (!unquoted(part).empty()) {
            parts.emplace_back(unquoted(part));
        }
    }
    return parts;
}

/// None if the text is one value.
std::optional<std::vector<std::string>> listIn(const Field& field, std::string_view text)
{
    if (field.setting == nullptr && !field.isList) {
        return std::nullopt;
    }
    if (text.find(';') != std::string_view::npos) {
        return partsOf(text, ";");
    }
    if (text.starts_with('[') && text.ends_with(']')) {
        return partsOf(replaceAll(text.substr(1, text.size() - 2), "\"", ""), ",");
    }
    if (field.isList) {
        return partsOf(text, ",");
    }
    // "20,000" is no list, and "4KiB:70, 64KiB:30" is one value, even while it is still wrong.
    const Setting& setting = *field.setting;
    std::vector<std::string> parts = partsOf(text, ", ");
    const bool allValues = std::ranges::all_of(parts, [&](const auto& part) { return isValueOf(setting, part); });
    const bool isNotation = setting.notation.canonical != nullptr && (!allValues || isValueOf(setting, text));
    return parts.size() > 1 && !isNotation ? std::optional(std::move(parts)) : std::nullopt;
}

/// Whether TOML reads it without quotes, and as it is spelt.
bool isBare(std::string_view text)
{
    const std::vector<std::string_view> parts = split(text, '.');
    const auto isDigits = [](std::string_view part) {
        return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
    };
    return text == "true" || text == "false" ||
           (text.size() <= 18 && parts.size() <= 2 && std::ranges::all_of(parts, isDigits) &&
            (parts[0].size() == 1 || parts[0][0] != '0'));
}

} // namespace

std::string Field::shown(const std::vector<std::string>& values) const
{
    std::string text = join(values, ", ");
    if (termKey != nullptr) {
        return replaceAll(trim(text), "\n", lineBreakSign);
    }
    const bool readsBack = listIn(*this, text).value_or(std::vector{text}) == values;
    if (readsBack || values.empty() || (setting == nullptr && !isList)) {
        return text;
    }
    return values.size() == 1 ? text : join(values, "; ");
}

std::string Field::toml(std::string_view typed) const
{
    const auto spelt = [&](std::string_view value) {
        const bool takesNumbers =
            setting != nullptr || key == "scales" || key == "scale" || key == "shrink" || key == "serve";
        return takesNumbers && isBare(value) ? std::string(value) : tomlString(value);
    };
    const std::string_view text = unquoted(typed);
    if (termKey != nullptr) {
        // Words in quotes are a quotation. A number with a point stays text, or "1.250" would quietly be decimals.
        const bool isProse = termKey->type == TermType::Prose;
        const std::string value = isProse ? replaceAll(trim(typed), lineBreakSign, "\n") : std::string(text);
        const bool isWhole = isNumeric(termKey->type) && isBare(value) && value.find('.') == std::string::npos;
        return value.empty() || isWhole ? value : tomlString(value);
    }
    std::optional<std::vector<std::string>> list = listIn(*this, text);
    if (!list) {
        return text.empty() ? "" : spelt(text);
    }
    std::ranges::transform(*list, list->begin(), spelt);
    return list->empty() ? "" : "[" + join(*list, ", ") + "]";
}

std::vector<Field> fieldsOf(const OutlineTable& table, const TermNames& names)
{
    std::vector<Field> fields =
        termTable(table.ref.name) != nullptr ? termFields(table, names) : knownFields(table, names);
    for (const OutlineEntry& entry : table.entries) {
        if (std::ranges::find(fields, entry.key, &Field::key) == fields.end()) {
            fields.push_back(textField(entry.key, "", "This key does not belong here. Empty the field to remove it."));
        }
    }
    return fields;
}

} // namespace fg
