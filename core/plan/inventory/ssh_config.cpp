#include "core/plan/inventory/formats.h"

namespace fg::inventory {
namespace {

/// The keyword in lower case, and its arguments. An equals sign may stand between them.
std::vector<std::string> statementIn(std::string_view line)
{
    const std::size_t end = std::min(line.find_first_of(" \t="), line.size());
    std::vector<std::string> words = wordsOf(line.substr(std::min(line.find_first_not_of(" \t=", end), line.size())));
    words.insert(words.begin(), lowerCase(line.substr(0, end)));
    return words;
}

bool hasStatement(const Text& text, std::initializer_list<std::string_view> keywords)
{
    return text.anyLine([&](std::string_view line) {
        const std::vector<std::string> words = statementIn(line);
        return words.size() > 1 && isOneOf(words[0], keywords);
    });
}

} // namespace

bool looksLikeSshConfig(const Text& text)
{
    return hasStatement(text, {"host"}) &&
           hasStatement(text, {"hostname", "user", "port", "identityfile", "proxyjump", "proxycommand"});
}

void readSshConfig(const Text& text, Roster& roster)
{
    text.eachLine([&](std::string_view line) {
        const std::vector<std::string> words = statementIn(line);
        if (words[0] == "include") {
            roster.note("The hosts of included ssh configs are left out. Name such a file itself.");
        }
        // Further names on a line may be other hosts, or other names of the same one, which must not count twice.
        const auto isName = [](const std::string& word) { return word.find_first_of("*?!") == std::string::npos; };
        const auto first = std::ranges::find_if(words.begin() + 1, words.end(), isName);
        if (words[0] == "host" && first != words.end()) {
            roster.add(*first);
            if (std::ranges::any_of(first + 1, words.end(), isName)) {
                roster.note("Of several names on one Host line, only the first is taken.");
            }
        }
    });
    roster.judgeByNames();
}

} // namespace fg::inventory
