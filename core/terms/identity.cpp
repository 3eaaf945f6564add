#include "core/terms/identity.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::string identityOf(const Term& term)
{
    const TermTable* table = termTable(term.table);
    if (table == nullptr) {
        return term.table + '\n' + term.id;
    }
    std::string identity = term.table;
    for (const std::string_view key : table->identity) {
        identity.append("\n").append(lowerCase(term.text(key)));
    }
    return identity;
}

std::string headerOf(const TermTable& table)
{
    return table.identity.empty() ? fmt::format("[{}]", table.name) : fmt::format("[[{}]]", table.name);
}

std::string titleOf(const Term& term)
{
    const TermTable* table = termTable(term.table);
    if (table == nullptr) {
        return term.table;
    }
    std::vector<std::string> parts;
    if (table->title != nullptr) {
        parts.push_back(table->title(term));
    } else {
        parts.reserve(table->identity.size());
        for (const std::string_view key : table->identity) {
            parts.push_back(term.text(key));
        }
    }
    std::erase(parts, "");
    return parts.empty() ? std::string(table->label) : join(parts, ", ");
}

std::string describe(const Term& term)
{
    const TermTable* table = termTable(term.table);
    if (table == nullptr) {
        return quote(term.table);
    }
    return table->identity.empty() ? headerOf(*table) : headerOf(*table) + " " + quote(titleOf(term));
}

bool saysTheSame(const Term& one, const Term& other)
{
    const auto agree = [&](const auto& value) {
        const std::string& key = value.first;
        return key == "name" || key == "note" || one.text(key) == other.text(key) ||
               (one.number(key) && one.number(key) == other.number(key));
    };
    return one.table == other.table && std::ranges::all_of(one.values, agree) &&
           std::ranges::all_of(other.values, agree);
}

Term tidied(Term term)
{
    for (auto& [key, value] : term.values) {
        value = std::string(trim(replaceAll(replaceAll(replaceAll(value, "\r\n", "\n"), "\r", "\n"), "\t", " ")));
    }
    std::erase_if(term.values, [](const auto& value) { return value.second.empty(); });
    return term;
}

} // namespace fg
