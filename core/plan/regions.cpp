#include "core/plan/regions.h"

#include "core/measure/text.h"
#include "core/plan/syntax.h"

#include <algorithm>

namespace fg {

Regions::Regions(std::string_view text) : source_(text, "the plan"), top_(parseToml(source_))
{
    for (std::size_t place = 0; place < source_.text().size(); ++place) {
        if (source_.text()[place] == '\n') {
            lineStarts_.push_back(place + 1);
        }
    }
}

std::vector<const toml::table*> Regions::tablesNamed(std::string_view name) const
{
    if (name.empty()) {
        return {&top_};
    }
    std::vector<const toml::table*> tables;
    for (const Member& member : membersOf(top_)) {
        if (member.key == name && member.value->is_table()) {
            tables.push_back(member.value->as_table());
        } else if (member.key == name && member.value->is_array_of_tables()) {
            for (const toml::node& item : *member.value->as_array()) {
                tables.push_back(item.as_table());
            }
        }
    }
    std::ranges::stable_sort(tables, {}, [](const toml::table* table) { return table->source().begin.line; });
    return tables;
}

std::vector<Regions::Member> Regions::membersOf(const toml::table& table)
{
    std::vector<Member> members;
    for (const auto& [key, value] : table) {
        members.push_back({lowerCase(key.str()), &key, &value});
    }
    std::ranges::sort(members, {}, [](const Member& member) {
        return std::pair(member.written->source().begin.line, member.written->source().begin.column);
    });
    return members;
}

Regions::Style Regions::styleOf(const toml::table& table) const
{
    const char first = &table == &top_ ? '[' : text()[begin(table)];
    if (first == '[') {
        return Style::Heading;
    }
    return first == '{' ? Style::Braces : Style::Dots;
}

bool Regions::hasHeading(const toml::node& value) const
{
    const toml::node& first = value.is_array_of_tables() ? value.as_array()->front() : value;
    return first.is_table() && styleOf(*first.as_table()) == Style::Heading;
}

std::size_t Regions::placeOf(const toml::source_position& position) const
{
    if (position.line == 0 || position.line > lineStarts_.size()) {
        return text().size();
    }
    // Columns count characters.
    std::size_t place = lineStarts_[position.line - 1];
    for (std::size_t column = 1; column < position.column && place < text().size(); ++column) {
        place += characterLength(std::string_view(text()).substr(place));
    }
    return place;
}

std::size_t Regions::endOfValues(const toml::table& table) const
{
    std::size_t last = 0;
    for (const auto& [key, value] : table) {
        const toml::table* inner = value.as_table();
        if (inner != nullptr && styleOf(*inner) == Style::Dots) {
            last = std::max(last, endOfValues(*inner));
        } else if (!hasHeading(value)) {
            last = std::max(last, end(value));
        }
    }
    return last;
}

std::size_t Regions::lineStart(std::size_t place) const
{
    return *(std::ranges::upper_bound(lineStarts_, place) - 1);
}

std::size_t Regions::nextLine(std::size_t place) const
{
    const auto next = std::ranges::upper_bound(lineStarts_, place);
    return next == lineStarts_.end() ? text().size() : *next;
}

} // namespace fg
