#include "core/plan/inventory/lines.h"

#include "core/measure/units.h"
#include "core/plan/plan.h"

#include <fmt/core.h>
#include <unistd.h>

namespace fg::inventory {
namespace {

constexpr std::string_view digits = "0123456789";

/// Before PlanSource sees them, which would speak of plans.
std::string_view checked(std::string_view bytes, const std::filesystem::path& file)
{
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
        throw PlanError(file, 0, "", "this is a workbook or an archive. Save the sheet of hosts as CSV.");
    }
    if (bytes.starts_with("SQLite format 3")) {
        throw PlanError(file, 0, "", "this is an evaluation or another database. Name a text file of hosts.");
    }
    if (bytes.size() > largestPlan.count) {
        throw PlanError(file, 0, "",
                        fmt::format("the file is larger than {}, the most for an inventory. Check that it is the "
                                    "right file, or save only its hosts and racks.",
                                    spell(largestPlan)));
    }
    return bytes;
}

} // namespace

Text::Text(std::string_view bytes, const std::filesystem::path& file) : source_(checked(bytes, file), file)
{
    std::size_t number = 0;
    for (const std::string_view whole : split(source_.text(), '\n')) {
        ++number;
        if (const std::string_view line = trim(whole); !line.empty() && line[0] != '#' && line[0] != ';') {
            lines_.push_back({number, line});
        }
    }
}

bool Text::anyLine(const std::function<bool(std::string_view)>& fits) const
{
    return std::ranges::any_of(lines_, std::cref(fits), &Line::text);
}

void Text::at(std::size_t line, const std::function<void()>& read) const
{
    try {
        read();
    } catch (const PlanError&) {
        throw;
    } catch (const BadInput& error) {
        fail(line, error.what());
    }
}

void Text::eachLine(const std::function<void(std::string_view)>& read) const
{
    for (const Line& line : lines_) {
        at(line.number, [&] { read(line.text); });
    }
}

std::string readInventoryFile(const std::filesystem::path& file)
{
    if (std::error_code unknown; is_directory(file, unknown)) {
        throw PlanError(file, 0, "", "this is a folder. Name the file in it that lists the hosts.");
    }
    if (::access(file.c_str(), R_OK) != 0) {
        throw PlanError(
            file, 0, "",
            fmt::format("cannot read the inventory: {}. Name a file that you may read.", systemMessage(errno)));
    }
    return readPlanFile(file);
}

std::vector<std::string> wordsOf(std::string_view line)
{
    std::vector<std::string> words(1);
    char closing = 0;
    for (const char letter : line) {
        if (closing != 0) {
            if (letter != closing || letter == ']') {
                words.back() += letter;
            }
            closing = letter == closing ? '\0' : closing;
        } else if (letter == '#') {
            break;
        } else if (letter == '"' || letter == '\'') {
            closing = letter;
        } else if (letter == ' ' || letter == '\t') {
            words.emplace_back();
        } else {
            words.back() += letter;
            closing = letter == '[' ? ']' : '\0';
        }
    }
    std::erase(words, "");
    // "key = value" is "key=value".
    std::vector<std::string> joined;
    bool awaitsValue = false;
    for (std::string& word : words) {
        const bool isSign = word == "=";
        if (!joined.empty() && (word[0] == '=' || awaitsValue)) {
            joined.back() += word;
        } else {
            joined.push_back(std::move(word));
        }
        awaitsValue = isSign;
    }
    return joined;
}

Pair pairOf(std::string_view word)
{
    const std::size_t sign = word.find('=');
    if (sign == std::string_view::npos) {
        return {"", std::string(word)};
    }
    return {lowerCase(trim(word.substr(0, sign))), std::string(trim(word.substr(sign + 1)))};
}

std::vector<std::string_view> itemsOf(std::string_view list, std::string_view separators)
{
    std::vector<std::string_view> items;
    std::size_t start = 0;
    bool inBrackets = false;
    for (std::size_t at = 0; at < list.size(); ++at) {
        inBrackets = list[at] == '[' || (inBrackets && list[at] != ']');
        if (!inBrackets && separators.find(list[at]) != std::string_view::npos) {
            items.push_back(trim(list.substr(start, at - start)));
            start = at + 1;
        }
    }
    items.push_back(trim(list.substr(start)));
    std::erase(items, "");
    return items;
}

bool isNumber(std::string_view text)
{
    return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos;
}

bool hasDigit(std::string_view text)
{
    return text.find_first_of(digits) != std::string_view::npos;
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> known)
{
    return std::ranges::find(known, word) != known.end();
}

std::string_view withoutColonNumber(std::string_view host)
{
    const std::size_t close = host.rfind(']');
    const std::size_t colon = host.find(':', close == std::string_view::npos ? 0 : close);
    return colon != std::string_view::npos && isNumber(host.substr(colon + 1)) ? host.substr(0, colon) : host;
}

} // namespace fg::inventory
