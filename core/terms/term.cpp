#include "core/terms/term.h"

#include "core/measure/node_count.h"
#include "core/measure/text.h"
#include "core/terms/metric_name.h"
#include "core/terms/tables.h"
#include "core/terms/values.h"

#include <algorithm>
#include <array>

namespace fg {

std::string Term::text(std::string_view key) const
{
    const TermKey* known = termKey(*this, key);
    const auto given = values.find(key);
    if (given == values.end() || given->second.empty()) {
        return std::string(known != nullptr ? known->byDefault : "");
    }
    if (known != nullptr && known->type == TermType::Choice) {
        if (const std::optional<std::size_t> nodes = key == "scale" ? nodeCountIn(given->second) : std::nullopt) {
            return plural(*nodes, "node");
        }
        const auto choice = std::ranges::find(known->choices, lowerCase(trim(given->second)), lowerCase);
        return choice == known->choices.end() ? given->second : std::string(*choice);
    }
    if (known != nullptr && known->type == TermType::Metric) {
        try {
            return parseMetricName(given->second).text();
        } catch (const BadInput&) {
            return given->second;
        }
    }
    return given->second;
}

std::optional<double> Term::number(std::string_view key) const
{
    const TermKey* known = termKey(*this, key);
    const std::string written = known != nullptr && isNumeric(known->type) ? text(key) : "";
    try {
        return written.empty() ? std::nullopt : std::optional(parseTermValue(*this, *known, written));
    } catch (const BadInput&) {
        return std::nullopt;
    }
}

std::vector<const Term*> termsIn(const Terms& terms, std::string_view table)
{
    std::vector<const Term*> found;
    for (const Term& term : terms) {
        if (term.table == table) {
            found.push_back(&term);
        }
    }
    return found;
}

Term termIn(const Terms& terms, std::string_view table, std::string_view candidate)
{
    const auto found = std::ranges::find_if(terms, [&](const Term& term) {
        return term.table == table && (candidate.empty() || term.text("candidate") == candidate);
    });
    return found == terms.end() ? Term{.table = std::string(table)} : *found;
}

std::span<const TermTable* const> termTables()
{
    static const std::array tables{&requirementTable(), &claimTable(),  &costTable(),    &quoteTable(), &growthTable(),
                                   &featureTable(),     &ratingTable(), &networkTable(), &briefTable(), &reportTable(),
                                   &responseTable(),    &figureTable(), &alertsTable()};
    return tables;
}

const TermTable* termTable(std::string_view name)
{
    const auto found = std::ranges::find(termTables(), name, &TermTable::name);
    return found == termTables().end() ? nullptr : *found;
}

} // namespace fg
