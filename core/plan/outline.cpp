#include "core/plan/outline.h"

#include "core/plan/regions.h"
#include "core/terms/numbers.h"
#include "core/terms/term.h"

#include <algorithm>
#include <set>

namespace fg {
namespace {

std::string textOf(const Regions& regions, const toml::node& value)
{
    const std::size_t begin = regions.begin(value);
    return value.is_string() ? value.as_string()->get() : regions.text().substr(begin, regions.end(value) - begin);
}

OutlineEntry entryOf(const Regions& regions, std::string key, const toml::node& value)
{
    OutlineEntry entry{.key = std::move(key), .line = value.source().begin.line, .lastLine = value.source().end.line};
    if (const toml::array* list = value.as_array()) {
        for (const toml::node& item : *list) {
            entry.values.push_back(textOf(regions, item));
        }
    } else {
        entry.values.push_back(textOf(regions, value));
    }
    return entry;
}

void addEntries(const Regions& regions, const toml::table& from, const std::string& prefix, OutlineTable& to)
{
    for (const Regions::Member& member : Regions::membersOf(from)) {
        if (member.value->is_table() && !to.ref.name.empty()) {
            addEntries(regions, *member.value->as_table(), prefix + member.key + ".", to);
        } else if (!member.value->is_table() && !member.value->is_array_of_tables()) {
            to.entries.push_back(entryOf(regions, prefix + member.key, *member.value));
            // In TOML 2.125 has one meaning, and must keep it as a term's text.
            const std::string written = member.value->is_floating_point() ? to.entries.back().values.front() : "";
            if (written.size() > 4 && written[written.size() - 4] == '.' && termTable(to.ref.name) != nullptr) {
                to.entries.back().values = {spellNumber(member.value->as_floating_point()->get())};
            }
        }
    }
}

/// The reader knows the keys of a table within a table without the outer one's name: "stop" for "inject.stop".
void locateInner(const Outline& outline, PlanProblem& problem)
{
    for (const OutlineTable& table : outline.tables) {
        for (const OutlineEntry& entry : table.entries) {
            const std::size_t dot = entry.key.find('.');
            if (entry.line <= problem.line && problem.line <= entry.lastLine && dot != std::string::npos) {
                problem.table = table.ref;
                problem.key =
                    entry.key.starts_with(problem.key + ".") ? entry.key : entry.key.substr(0, dot + 1) + problem.key;
                return;
            }
        }
    }
}

void locate(const Outline& outline, PlanProblem& problem)
{
    for (const OutlineTable& table : outline.tables) {
        for (const OutlineEntry& entry : table.entries) {
            if (entry.line <= problem.line && problem.line <= entry.lastLine &&
                (problem.key.empty() || problem.key == entry.key)) {
                problem.table = table.ref;
                problem.key = entry.key;
                return;
            }
        }
    }
    for (const OutlineTable& table : outline.tables) {
        if (!table.ref.name.empty() && table.line == problem.line) {
            problem.table = table.ref;
            return;
        }
    }
    locateInner(outline, problem);
}

} // namespace

const OutlineEntry* OutlineTable::find(std::string_view key) const
{
    const auto found = std::ranges::find(entries, key, &OutlineEntry::key);
    return found == entries.end() ? nullptr : &*found;
}

std::string OutlineTable::text(std::string_view key) const
{
    const OutlineEntry* entry = find(key);
    return entry == nullptr || entry->values.empty() ? "" : entry->values.front();
}

OutlineTable Outline::table(const TableRef& ref) const
{
    const auto found = std::ranges::find(tables, ref, &OutlineTable::ref);
    return found == tables.end() ? OutlineTable{.ref = ref} : *found;
}

std::size_t Outline::count(std::string_view name) const
{
    return std::ranges::count_if(tables, [&](const OutlineTable& table) { return table.ref.name == name; });
}

Outline outlineOf(std::string_view text)
{
    const Regions regions(text);
    std::set<std::string> names{""};
    for (const Regions::Member& member : Regions::membersOf(regions.top())) {
        names.insert(member.key);
    }
    Outline outline;
    for (const std::string& name : names) {
        std::size_t index = 0;
        for (const toml::table* table : regions.tablesNamed(name)) {
            outline.tables.push_back({.ref = {name, index++}, .line = table->source().begin.line});
            addEntries(regions, *table, "", outline.tables.back());
        }
    }
    return outline;
}

PlanProblem problemOf(const BadInput& error, std::string_view text)
{
    const auto* placed = dynamic_cast<const PlanError*>(&error);
    if (placed == nullptr) {
        return {.message = error.what(), .cause = error.what()};
    }
    PlanProblem problem{
        .message = error.what(), .cause = placed->cause(), .line = placed->line(), .key = placed->key()};
    try {
        locate(outlineOf(text), problem);
    } catch (const PlanError&) { // NOLINT(bugprone-empty-catch): text that is not TOML has lines, but no fields.
    }
    return problem;
}

} // namespace fg
