#include "core/plan/syntax.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool hasCurlyQuotes(std::string_view line)
{
    constexpr std::array<std::string_view, 7> quotes{"“", "”", "„", "‘", "’", "«", "»"};
    return std::ranges::any_of(quotes, [&](std::string_view mark) { return contains(line, mark); });
}

std::string explain(std::string_view line, std::string_view cause)
{
    const std::string_view statement = trim(line.substr(0, line.find('#')));
    if (contains(cause, "cannot redefine")) {
        return fmt::format("{} repeats what is already set. Remove it; or, for one more node, candidate or workload, "
                           "start each with its heading in double brackets, like [[node]].",
                           quote(statement));
    }
    if (hasCurlyQuotes(statement)) {
        return "this line has curly quotes, as word processors make them. Use straight ones: \".";
    }
    const std::size_t equals = statement.find('=');
    const std::string_view value = equals == std::string_view::npos ? "" : trim(statement.substr(equals + 1));
    if (contains(value, ",") && value.find_first_not_of("0123456789,.") == std::string_view::npos) {
        return fmt::format("the comma in {} could mark decimals or thousands. Use a point for decimals, and no mark "
                           "between thousands.",
                           quote(value));
    }
    if (!value.empty() && value.find_first_of("\"'=") == std::string_view::npos && value[0] != '[' && value[0] != '{' &&
        !contains(cause, "parsing key:") && !contains(cause, "expected '='")) {
        return fmt::format("this value is not a plain number, so it needs double quotes. Write: {} = {}",
                           trim(statement.substr(0, equals)), quote(value));
    }
    return fmt::format("this is not valid TOML ({}). Write a heading like [[node]], or a key and its value like "
                       "host = \"gpu01\".",
                       cause);
}

} // namespace

toml::table parseToml(const PlanSource& source)
{
    try {
        return toml::parse(source.text());
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        source.fail(line, explain(source.line(line), error.description()));
    }
}

} // namespace fg
