#include "core/exchange/tools/reading.h"

#include "core/measure/lists.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <ctime>

namespace fg::tools {
namespace {

constexpr double largestFigure = 1e18;

} // namespace

std::string_view headOf(const SourceFile& file)
{
    return std::string_view(file.text).substr(0, 32 * kib);
}

bool has(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

bool isAmong(std::string_view word, std::string_view list)
{
    return std::ranges::count(split(list, ','), word) > 0;
}

std::vector<std::string> wordsOf(std::string_view line)
{
    constexpr std::size_t mostWords = 4096;
    std::vector<std::string> words;
    bool isInWord = false;
    char openQuote = 0;
    for (const char letter : line) {
        if (openQuote == 0 && (letter == ' ' || letter == '\t' || letter == '\n')) {
            isInWord = false;
            continue;
        }
        if (!isInWord) {
            if (words.size() == mostWords) {
                break;
            }
            words.emplace_back();
        }
        if (letter == openQuote) {
            openQuote = 0;
        } else if (openQuote == 0 && !isInWord && (letter == '"' || letter == '\'')) {
            openQuote = letter;
        } else {
            words.back() += letter;
        }
        isInWord = true;
    }
    return words;
}

std::optional<std::vector<std::string>> argumentsOf(std::string_view program, std::string_view line)
{
    if (!has(line, program)) {
        return std::nullopt;
    }
    std::vector<std::string> words = wordsOf(line);
    const auto isProgram = [&](std::string_view word) {
        word.remove_prefix(word.find_last_of("/\\$#>") + 1);
        // A container's image has a tag.
        return word.starts_with(program) && (word == program || word[program.size()] == ':' || word.ends_with(".exe"));
    };
    const auto named = std::ranges::find_if(words, isProgram);
    if (named == words.end()) {
        return std::nullopt;
    }
    words.erase(words.begin(), named + 1);
    const auto isShell = [](const std::string& word) { return word.find_first_of("|<>;&") < 2; };
    words.erase(std::ranges::find_if(words, isShell), words.end());
    const auto isOption = [](const std::string& word) { return word.size() > 1 && word[0] == '-'; };
    return std::ranges::any_of(words, isOption) ? std::optional(words) : std::nullopt;
}

std::optional<double> figureIn(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool isWhole = error == std::errc{} && end == text.end();
    return isWhole && value >= 0 && value <= largestFigure ? std::optional(value) : std::nullopt;
}

std::uint64_t wholeOf(double value)
{
    return value > 0 ? static_cast<std::uint64_t>(std::round(std::min(value, 9 * largestFigure))) : 0;
}

std::optional<double> instantOf(std::string_view text, bool needsZone)
{
    const std::string whole(text.substr(0, 64));
    std::tm parts{};
    const char* rest = strptime(whole.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
    if (rest == nullptr) {
        return std::nullopt;
    }
    const std::string_view fraction(rest, std::strcspn(rest, "+-Z"));
    const auto local = static_cast<double>(timegm(&parts)) + figureIn(fraction).value_or(0);
    if (strptime(rest + fraction.size(), "%z", &parts) == nullptr) {
        return needsZone ? std::nullopt : std::optional(local);
    }
    return local - static_cast<double>(parts.tm_gmtoff);
}

std::string loadName(const SettingTexts& settings)
{
    const auto text = [&](std::string_view key) {
        const auto found = settings.find(key);
        return found == settings.end() ? "" : found->second;
    };
    const std::optional<double> reads = figureIn(replaceAll(text("read_percent"), "%", ""));
    std::string mix = reads ? fmt::format("{}% reads", *reads) : "";
    if (reads == 0 || reads == 100) {
        mix = reads == 0 ? "writes" : "reads";
    }
    const bool hasDepth = settings.contains("queue_depth") && settings.contains("workers");
    return joinedIfAny({joinedIfAny({text("block_size"), text("pattern"), mix}, " "),
                        hasDepth ? fmt::format("{}x{}", text("queue_depth"), text("workers")) : ""},
                       ", ");
}

std::string leadingMetric(std::string_view operation, std::optional<double> requestBytes)
{
    return fmt::format("{}.{}", operation, requestBytes && *requestBytes < 64 * kib ? "iops" : "throughput");
}

std::string toolName(std::string_view tool, std::vector<std::string> versions)
{
    std::erase(versions, "");
    const bool agree = !versions.empty() && std::ranges::count(versions, versions[0]) == std::ssize(versions);
    return joinedIfAny({std::string(tool), agree ? printable(versions[0], 40) : ""}, " ");
}

void requireRoom(const SourceFile& file, std::size_t results)
{
    constexpr std::size_t most = 10'000;
    if (results >= most) {
        file.refuse(0, fmt::format("with it, this import has over {} phases or results. Import fewer at once.", most));
    }
}

void refuseCutOff(const SourceFile& file, std::string_view where)
{
    const std::string_view text = file.text;
    file.refuse(file.lineOf(text.substr(std::min(text.find_last_not_of(" \t\n"), text.size()))),
                fmt::format("the file is cut off {}. Ask for the whole file.", where));
}

} // namespace fg::tools
