#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/titles.h"

#include <fmt/core.h>

namespace fg::inventory {

bool looksLikeMpiHosts(const Text& text)
{
    return text.anyLine([](std::string_view line) {
        const std::vector<std::string> words = wordsOf(line);
        return !words.empty() && (withoutColonNumber(words[0]) != words[0] ||
                                  (words.size() > 1 && (isNumber(words[1]) || !pairOf(words[1]).key.empty())));
    });
}

/// Open MPI's "gpu01 slots=8", MPICH's "gpu01:8", and "gpu01 8". How many ranks a host takes is the workload's
/// business.
void readMpiHosts(const Text& text, Roster& roster)
{
    refuseTitles(text, text.lines(), roster);
    const bool hasBareNames = text.anyLine([](std::string_view line) { return wordsOf(line).size() == 1; });
    text.eachLine([&](std::string_view line) {
        const std::vector<std::string> words = wordsOf(line);
        if (words.empty()) {
            return;
        }
        // Among bare names, "Rack 1" is more likely a title.
        const bool isCount = words.size() > 1 && isNumber(words[1]) && (hasDigit(words[0]) || !hasBareNames);
        if (words.size() > 1 && !isCount && pairOf(words[1]).key.empty()) {
            throw BadInput(fmt::format("{} is not a host with its slots. Write it like gpu01 slots=8, or put # before "
                                       "it if it is a title.",
                                       quote(line)));
        }
        if (itemsOf(words[0]).size() > 1) {
            throw BadInput(fmt::format("{} has several hosts or columns. Put each host on a line of its own, or add a "
                                       "first line like host,rack.",
                                       quote(line)));
        }
        roster.add(withoutColonNumber(words[0]));
    });
}

} // namespace fg::inventory
