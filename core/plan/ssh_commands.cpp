#include "core/plan/ssh_commands.h"

#include "core/measure/text.h"
#include "core/plan/plan.h"
#include "core/plan/source.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;

constexpr auto runningKeywords =
    std::to_array<std::string_view>({"proxycommand", "localcommand", "knownhostscommand", "pkcs11provider",
                                     "smartcarddevice", "securitykeyprovider", "xauthlocation"});
/// Their values are pasted into the shell command of a proxy or a jump.
constexpr auto pastedKeywords = std::to_array<std::string_view>({"hostname", "user", "hostkeyalias", "proxyjump"});

bool isAmong(std::span<const std::string_view> words, std::string_view word)
{
    return std::ranges::find(words, word) != words.end();
}

/// Without their quotes, which ssh allows anywhere in a word.
std::vector<std::string> wordsOf(std::string_view line, std::string_view separators)
{
    std::vector<std::string> words(1);
    char openQuote = 0;
    for (const char letter : line) {
        if (openQuote == 0 ? letter == '"' || letter == '\'' : letter == openQuote) {
            openQuote = openQuote == 0 ? letter : '\0';
        } else if (openQuote == 0 && separators.find(letter) != std::string_view::npos) {
            words.emplace_back();
        } else {
            words.back() += letter;
        }
    }
    std::erase(words, "");
    return words;
}

bool canRunSomething(std::string_view line, std::span<const std::string> words)
{
    const auto hasAnyOf = [&](std::string_view marks) { return line.find_first_of(marks) != std::string_view::npos; };
    // Versions of ssh differ on what quotes mean in a keyword or a Match, so any reading of them counts.
    if (line.substr(0, line.find_first_of(" \t")).find('"') < line.find('=')) {
        return true;
    }
    if (words[0] == "match" && hasAnyOf("\"'\\")) {
        std::string bare = lowerCase(line);
        std::erase_if(bare, [](char letter) { return letter == '"' || letter == '\'' || letter == '\\'; });
        return bare.find("exec") != std::string::npos;
    }
    if (words[0] == "match") {
        return std::ranges::any_of(words, [](const std::string& word) { return word == "exec" || word == "!exec"; });
    }
    if (words[0] == "include") {
        // Tokens, variables and escapes hide which file is meant.
        return hasAnyOf("%$\\") || std::ranges::any_of(words, [](const std::string& word) {
                   return word.starts_with('~') && !word.starts_with("~/");
               });
    }
    if (isAmong(pastedKeywords, words[0])) {
        const std::size_t comment = hasAnyOf("\"'\\") ? std::string_view::npos : line.find(" #");
        return line.substr(0, comment).find_first_of("$`;|&<>()") != std::string_view::npos;
    }
    return isAmong(runningKeywords, words[0]) && (words.size() != 2 || words[1] != "none");
}

fs::path home()
{
    const char* folder = std::getenv("HOME");
    return folder != nullptr ? folder : "/";
}

std::vector<fs::path> filesMatching(const std::string& pattern)
{
    // Joined as text, since `/` would drop the home before the second slash of "~//".
    const fs::path whole = pattern.starts_with("~/") ? home().concat(pattern.substr(1)) : home() / ".ssh" / pattern;
    glob_t found{};
    ::glob(whole.c_str(), 0, nullptr, &found);
    std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
    return files;
}

class Search {
public:
    void lookThrough(const fs::path& file)
    {
        std::error_code absent;
        const fs::path real = fs::canonical(file, absent);
        if (real.empty() && !fs::exists(file, absent)) {
            return;
        }
        if (real == "/dev/null" || fs::is_directory(real, absent) ||
            fs::equivalent(real, home() / ".ssh/config", absent) || !seen_.insert(real).second) {
            return;
        }
        const std::string text = read(file);
        std::size_t number = 0;
        for (const std::string_view line : split(text, '\n')) {
            lookAt(file, ++number, trim(line));
        }
    }

    std::vector<std::string> commands;

private:
    static std::string read(const fs::path& file)
    {
        std::error_code unknown;
        // A pipe would show us one text and ssh another.
        if (fs::is_regular_file(file, unknown) && fs::file_size(file, unknown) <= largestPlan.count) {
            try {
                return readPlanFile(file);
            } catch (const BadInput&) { // NOLINT(bugprone-empty-catch): its words are about a plan.
            }
        }
        throw BadInput(fmt::format("cannot look for commands in the ssh config {}: it is not a readable file of at "
                                   "most 1 MiB. Name another, or leave config out to use ~/.ssh/config.",
                                   printable(file.string())));
    }

    void lookAt(const fs::path& file, std::size_t number, std::string_view written)
    {
        // ssh passes over an empty first keyword, which is what a leading `=` makes.
        const std::string_view line = written.substr(std::min(written.find_first_not_of(" \t\r\f="), written.size()));
        const std::vector<std::string> words = wordsOf(lowerCase(line), " \t\r\f=");
        if (words.empty() || line.starts_with('#')) {
            return;
        }
        if (canRunSomething(line, words)) {
            const std::string whole = fmt::format("{}:{}: {}", file.string(), number, written);
            commands.push_back(printable(whole, whole.size() + 1));
        }
        if (words[0] == "include") {
            const std::size_t keywordEnd = std::min(line.find_first_of(" \t\r="), line.size());
            const std::size_t first = std::min(line.find_first_not_of(" \t\r=", keywordEnd), line.size());
            for (const std::string& pattern : wordsOf(line.substr(first), " \t")) {
                for (const fs::path& included : filesMatching(pattern)) {
                    lookThrough(included);
                }
            }
        }
    }

    std::set<fs::path> seen_;
};

} // namespace

std::vector<std::string> commandsInSshConfig(const fs::path& config)
{
    Search search;
    search.lookThrough(config);
    return std::move(search.commands);
}

} // namespace fg
