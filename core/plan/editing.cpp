#include "core/plan/editing.h"

#include "core/measure/text.h"
#include "core/plan/regions.h"
#include "core/terms/identity.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Style = Regions::Style;
using Member = Regions::Member;

[[noreturn]] void refuse()
{
    throw BadInput("the form cannot change this, given how it is written. Change it in the text.");
}

/// No edit may leave the text worse than it found it.
std::string checked(std::string text)
{
    try {
        const Regions parsed(text);
    } catch (const PlanError&) {
        refuse();
    }
    return text;
}

std::string replaced(std::string text, std::size_t from, std::size_t to, std::string_view with = {})
{
    return text.replace(from, to - from, with);
}

/// `place` is a line's start, or the end of a text that may lack its last line end.
std::string withLinesAt(const std::string& text, std::size_t place, const std::string& lines)
{
    return replaced(text, place, place, (place > 0 && text[place - 1] != '\n' ? "\n" : "") + lines);
}

std::string withBlockAtTheEnd(const std::string& text, const std::string& lines)
{
    return withLinesAt(text, text.size(), (text.empty() || text.ends_with("\n\n") ? "" : "\n") + lines);
}

const toml::table* findTable(const Regions& regions, const TableRef& ref)
{
    const std::vector<const toml::table*> tables = regions.tablesNamed(ref.name);
    return ref.index < tables.size() ? tables[ref.index] : nullptr;
}

/// The members from the top down to a key, as far as the text has them.
struct Trail {
    std::vector<Member> members;
    /// The parts of the key that it lacks.
    std::vector<std::string> missing;
};

Trail trailTo(const Regions& regions, const toml::table& table, const TableRef& ref, std::string_view key)
{
    Trail trail{.members = {{.value = &regions.top()}}};
    if (&table != &regions.top()) {
        const std::vector<Member> top = Regions::membersOf(regions.top());
        const auto direct = std::ranges::find(top, &table, &Member::value);
        trail.members.push_back(direct != top.end() ? *direct : Member{.key = ref.name, .value = &table});
    }
    for (const std::string_view part : split(key, '.')) {
        const toml::table* parent = trail.missing.empty() ? trail.members.back().value->as_table() : nullptr;
        const std::vector<Member> members = parent != nullptr ? Regions::membersOf(*parent) : std::vector<Member>();
        if (const auto found = std::ranges::find(members, part, &Member::key); found != members.end()) {
            trail.members.push_back(*found);
        } else {
            trail.missing.emplace_back(part);
        }
    }
    return trail;
}

/// Of the tables on the trail before `end`, the last that has lines or braces of its own.
std::size_t holderOn(const Regions& regions, const Trail& trail, std::size_t end)
{
    while (regions.styleOf(*trail.members[--end].value->as_table()) == Style::Dots) {
    }
    return end;
}

/// Those between the items of a list that runs over several lines, each on a line of its own.
std::string commentsIn(const Regions& regions, const toml::node& value)
{
    std::string comments;
    std::size_t from = regions.begin(value);
    const auto takeUpTo = [&](std::size_t to) {
        for (const std::string_view line : split(std::string_view(regions.text()).substr(from, to - from), '\n')) {
            if (const std::size_t mark = line.find('#'); mark != std::string_view::npos) {
                comments.append(line.substr(mark)).append("\n");
            }
        }
    };
    if (const toml::array* list = value.as_array()) {
        for (const toml::node& item : *list) {
            takeUpTo(regions.begin(item));
            from = regions.end(item);
        }
        takeUpTo(regions.end(value));
    }
    return comments;
}

std::string withOtherValue(const Regions& regions, const toml::node& old, std::string_view value)
{
    if (regions.hasHeading(old)) {
        refuse();
    }
    const std::size_t line = regions.lineStart(regions.begin(old));
    return withLinesAt(replaced(regions.text(), regions.begin(old), regions.end(old), value), line,
                       commentsIn(regions, old));
}

/// Before the first heading, and the comments that stand on it.
std::size_t placeForFirstKey(const Regions& regions)
{
    const std::vector<Member> members = Regions::membersOf(regions.top());
    std::size_t place = members.empty() ? regions.text().size()
                                        : regions.lineStart(regions.placeOf(members.front().written->source().begin));
    while (!members.empty() && place > 0 && regions.text()[regions.lineStart(place - 1)] == '#') {
        place = regions.lineStart(place - 1);
    }
    return place;
}

std::string withNewKey(const Regions& regions, const Trail& trail, std::string_view value)
{
    if (!trail.members.back().value->is_table()) {
        refuse();
    }
    const std::size_t holder = holderOn(regions, trail, trail.members.size());
    std::string key;
    for (const Member& member : std::span(trail.members).subspan(holder + 1)) {
        key.append(member.written->str()).append(".");
    }
    const std::string statement = fmt::format("{}{} = {}", key, join(trail.missing, "."), value);
    const toml::table& table = *trail.members[holder].value->as_table();
    const std::string& text = regions.text();
    const std::size_t last = regions.endOfValues(table);
    if (regions.styleOf(table) == Style::Braces) {
        return last == 0 ? replaced(text, regions.begin(table), regions.end(table), "{ " + statement + " }")
                         : replaced(text, last, last, ", " + statement);
    }
    if (last == 0 && holder == 0) {
        return withLinesAt(text, placeForFirstKey(regions), statement + "\n\n");
    }
    const std::size_t above = last == 0 ? regions.begin(table) : last - 1;
    const std::size_t start = regions.lineStart(above);
    const std::string indent = text.substr(start, text.find_first_not_of(" \t", start) - start);
    return withLinesAt(text, regions.nextLine(above), indent + statement + "\n");
}

/// Takes out an item of a list or of braces, with one of the commas around it.
std::string withoutItem(const std::string& text, std::size_t from, std::size_t to)
{
    const std::size_t after = text.find_first_not_of(" \t\n", to);
    if (text[after] == ',') {
        return replaced(text, from, text.find_first_not_of(" \t", after + 1));
    }
    const std::size_t before = text.find_last_not_of(" \t", from - 1);
    return replaced(text, text[before] == ',' ? before : from, to);
}

std::string withoutLine(const Regions& regions, const toml::node& value)
{
    const std::string& text = regions.text();
    const std::size_t end = regions.end(value);
    const std::size_t next = regions.nextLine(end - 1);
    const std::size_t comment = std::min(text.find('#', end), next);
    return replaced(text, regions.lineStart(regions.begin(value)), comment, commentsIn(regions, value));
}

/// From the heading to the last value, with the empty line above.
std::string withoutBlock(const Regions& regions, const toml::table& table)
{
    std::size_t from = regions.lineStart(regions.begin(table));
    const std::size_t to = regions.nextLine(std::max(regions.endOfValues(table), regions.begin(table) + 1) - 1);
    if (regions.text().substr(0, from).ends_with("\n\n") &&
        (to == regions.text().size() || regions.text()[to] == '\n')) {
        --from;
    }
    return replaced(regions.text(), from, to);
}

std::string withoutLast(const Regions& regions, const Trail& trail)
{
    const Member& member = trail.members.back();
    const toml::table* table = member.value->as_table();
    if (table != nullptr && regions.styleOf(*table) == Style::Heading) {
        return withoutBlock(regions, *table);
    }
    const toml::node& holder = *trail.members[holderOn(regions, trail, trail.members.size() - 1)].value;
    if (regions.styleOf(*holder.as_table()) == Style::Heading) {
        return withoutLine(regions, *member.value);
    }
    const std::string& text = regions.text();
    const std::size_t before = text.find_last_of("{,", regions.placeOf(member.written->source().begin));
    return withoutItem(text, text.find_first_not_of(" \t", before + 1), regions.end(*member.value));
}

/// The tables with headings that belong to this one, the last in the text first, and then itself.
std::vector<const toml::table*> blocksOf(const Regions& regions, const toml::table& table)
{
    std::vector<const toml::table*> blocks{&table};
    for (const auto& [key, value] : table) {
        if (value.is_table() && regions.hasHeading(value)) {
            blocks.push_back(value.as_table());
        }
    }
    std::ranges::sort(blocks, std::greater(), [&](const toml::table* block) { return regions.begin(*block); });
    return blocks;
}

} // namespace

std::string withValue(std::string_view text, const TableRef& table, std::string_view key, std::string_view value)
{
    const Regions regions(text);
    const toml::table* found = findTable(regions, table);
    if (found == nullptr && table.index > 0) {
        refuse();
    }
    if (found == nullptr) {
        return checked(withBlockAtTheEnd(regions.text(), fmt::format("[{}]\n{} = {}\n", table.name, key, value)));
    }
    const Trail trail = trailTo(regions, *found, table, key);
    return checked(trail.missing.empty() ? withOtherValue(regions, *trail.members.back().value, value)
                                         : withNewKey(regions, trail, value));
}

std::string withoutValue(std::string_view text, const TableRef& table, std::string_view key)
{
    const Regions regions(text);
    const toml::table* found = findTable(regions, table);
    Trail trail = found != nullptr ? trailTo(regions, *found, table, key) : Trail{.missing = {""}};
    if (!trail.missing.empty()) {
        return regions.text();
    }
    std::string edited = checked(withoutLast(regions, trail));
    // An empty `checkpoint = {}` is a mistake, so it goes with its last key.
    const toml::table& parent = *trail.members[trail.members.size() - 2].value->as_table();
    if (&parent != found && parent.size() == 1 && regions.styleOf(parent) != Style::Dots) {
        return withoutValue(edited, table, key.substr(0, key.rfind('.')));
    }
    return edited;
}

std::string withTable(std::string_view text, std::string_view name, const std::vector<std::string>& lines)
{
    const Regions regions(text);
    const std::vector<const toml::table*> tables = regions.tablesNamed(name);
    const std::string heading = termTable(name) != nullptr ? headerOf(*termTable(name)) : fmt::format("[[{}]]", name);
    const std::string block = fmt::format("{}\n{}{}", heading, join(lines, "\n"), lines.empty() ? "" : "\n");
    if (tables.empty()) {
        return checked(withBlockAtTheEnd(regions.text(), block));
    }
    if (regions.styleOf(*tables.back()) == Style::Braces) {
        std::vector<std::string> keys = lines;
        std::erase_if(keys, [](const std::string& line) { return line.starts_with('#'); });
        const std::size_t end = regions.end(*tables.back());
        return checked(replaced(regions.text(), end, end, fmt::format(", {{ {} }}", join(keys, ", "))));
    }
    const toml::table& last = *blocksOf(regions, *tables.back()).front();
    std::size_t place = regions.nextLine(std::max(regions.endOfValues(last), regions.begin(last) + 1) - 1);
    // Comments right below a table, such as keys that are switched off, are its own.
    while (place < regions.text().size() && regions.text()[place] == '#') {
        place = regions.nextLine(place);
    }
    return checked(withLinesAt(regions.text(), place, "\n" + block));
}

std::string withoutTable(std::string_view text, const TableRef& table)
{
    const Regions regions(text);
    const toml::table* found = findTable(regions, table);
    if (found == nullptr || table.name.empty() || regions.styleOf(*found) == Style::Dots) {
        refuse();
    }
    if (regions.styleOf(*found) == Style::Braces) {
        // An empty list would stand in the way of the next heading of its name.
        return regions.tablesNamed(table.name).size() == 1
                   ? withoutValue(text, {}, table.name)
                   : checked(withoutItem(regions.text(), regions.begin(*found), regions.end(*found)));
    }
    const toml::table* last = blocksOf(regions, *found).front();
    const std::string edited = checked(withoutBlock(regions, *last));
    return last == found ? edited : withoutTable(edited, table);
}

} // namespace fg
