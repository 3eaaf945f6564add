#include "core/plan/term_fields.h"

#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/terms/features.h"
#include "core/terms/identity.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// A form shows so many keys, and the others when they are given or asked for.
constexpr std::size_t keysInSight = 6;

Term termOf(const OutlineTable& table)
{
    Term term{.table = table.ref.name};
    for (const OutlineEntry& entry : table.entries) {
        term.values[entry.key] = join(entry.values, ", ");
    }
    return tidied(std::move(term));
}

std::vector<std::string> choicesOf(const TermKey& key, const TermNames& names)
{
    switch (key.type) {
    case TermType::Candidate:
        return names.candidates;
    case TermType::Workload:
        return names.workloads;
    case TermType::Feature:
        return names.features;
    case TermType::Metric:
        return {"gpu.stall", "read.p99",   "read.p99.9",       "read.iops", "read.throughput",
                "write.p99", "write.iops", "write.throughput", "save.max",  "metadata.iops"};
    default:
        return {key.choices.begin(), key.choices.end()};
    }
}

std::string placeholderOf(const TermKey& key)
{
    if (!key.byDefault.empty()) {
        return std::string(key.byDefault);
    }
    if (!key.example.empty()) {
        return fmt::format("like {}", key.example);
    }
    return key.required ? "" : "not set";
}

std::string readBackIfSound(const Term& term, std::string_view key)
{
    try {
        return readBack(term, key);
    } catch (const BadTerm&) {
        // The plan's problem says why.
        return {};
    }
}

} // namespace

std::vector<Field> termFields(const OutlineTable& table, const TermNames& names)
{
    const Term term = termOf(table);
    const std::vector<TermKey>& keys = termTable(term.table)->keys;
    std::vector<Field> fields;
    fields.reserve(keys.size());
    for (const TermKey& key : keys) {
        fields.push_back({.key = std::string(key.name),
                          .label = std::string(key.label),
                          .help = replaceAll(key.help, "`", "\""),
                          .placeholder = placeholderOf(key),
                          .choices = choicesOf(key, names),
                          .isMinor = !key.required && fields.size() >= keysInSight,
                          .termKey = &key,
                          .readBack = readBackIfSound(term, key.name)});
    }
    return fields;
}

std::pair<std::string, std::string> termCaption(const OutlineTable& table)
{
    Term term = termOf(table);
    const std::string title = titleOf(term);
    // A requirement's own words say all that matters.
    if (term.table == "requirement") {
        return {title, term.values.erase("name") > 0 ? titleOf(term) : ""};
    }
    std::vector<std::string> rest;
    for (const OutlineEntry& entry : table.entries) {
        if (const std::string value = join(entry.values, ", "); title.find(value) == std::string::npos) {
            rest.push_back(entry.key + " " + value);
        }
    }
    return {replaceAll(title, "\n", " "), replaceAll(join(rest, " · "), "\n", " ")};
}

std::vector<std::string> linesOfNewTerm(const TermTable& table, const TermNames& names)
{
    std::vector<std::string> lines;
    for (const TermKey& key : table.keys) {
        if (key.required) {
            const std::vector<std::string> choices = choicesOf(key, names);
            lines.push_back(fmt::format("{} = {}", key.name, tomlString(choices.size() == 1 ? choices.front() : "")));
        }
    }
    return lines;
}

std::vector<std::string> featuresIn(const Outline& outline)
{
    Terms declared;
    for (const OutlineTable& table : outline.tables) {
        if (table.ref.name == "feature") {
            declared.push_back(termOf(table));
        }
    }
    return featureNames(declared);
}

} // namespace fg
