#include "core/plan/syntax.h"

#include "core/measure/text.h"
#include "core/plan/secrets.h"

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
    if (statement.starts_with("```")) {
        return "this line is a Markdown fence, copied along with the plan. Remove it, and the one at the end.";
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
    const std::string word = lowerCase(value);
    if (const bool on = word == "yes" || word == "on" || word == "true";
        on || word == "no" || word == "off" || word == "false") {
        return fmt::format("{} is not how TOML writes that. Write: {} = {}", quote(value),
                           trim(statement.substr(0, equals)), on);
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

/// What follows the string or the comment that `text` starts with.
std::string_view skipQuoted(std::string_view text)
{
    const bool multiline = text.starts_with("\"\"\"") || text.starts_with("'''");
    const std::string_view opening = text.substr(0, multiline ? 3 : 1);
    const std::string_view closing = opening == "#" ? "\n" : opening;
    std::size_t at = opening.size();
    while (at < text.size() && !text.substr(at).starts_with(closing)) {
        at += text[0] == '"' && text[at] == '\\' ? 2 : 1;
    }
    // Quotes just before a multiline string's last three belong to it.
    const std::size_t end = multiline ? text.find_first_not_of(text[0], at) : at + 1;
    return text.substr(std::min(end, text.size()));
}

/// toml++ recurses once for each part of a dotted key, without a limit, so enough dots would overflow the stack.
void refuseDeepKeys(const PlanSource& source)
{
    constexpr std::string_view marks = ".#\"'";
    constexpr int mostDots = 2048;
    int dots = 0;
    std::string_view rest = source.text();
    for (std::size_t at = rest.find_first_of(marks); at != std::string_view::npos; at = rest.find_first_of(marks)) {
        if (rest[at] == '.' && ++dots > mostDots) {
            source.fail(0, fmt::format("the file has more than {} dots outside quotes, as no plan has. Check that it "
                                       "is the right file.",
                                       mostDots));
        }
        rest = rest[at] == '.' ? rest.substr(at + 1) : skipQuoted(rest.substr(at));
    }
}

} // namespace

toml::table parseToml(const PlanSource& source)
{
    refuseDeepKeys(source);
    try {
        return toml::parse(source.text());
    } catch (const toml::parse_error& error) {
        refuseSecrets(source);
        const std::size_t line = error.source().begin.line;
        source.fail(line, explain(source.line(line), error.description()));
    }
}

} // namespace fg
