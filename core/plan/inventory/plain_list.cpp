#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/titles.h"

#include <fmt/core.h>

namespace fg::inventory {

void readPlainList(const Text& text, Roster& roster)
{
    refuseTitles(text, text.lines(), roster);
    text.eachLine([&](std::string_view line) {
        const std::string words = join(wordsOf(line), " ");
        const std::vector<std::string_view> hosts = itemsOf(words, ",; ");
        // On many lines, "gpu01,r1" may be a host and its rack. Alone, it can only be a list, unless it is a sentence.
        const bool isList = text.lines().size() == 1 &&
                            (hosts.size() == itemsOf(words, ",;").size() || std::ranges::all_of(hosts, hasDigit));
        if (hosts.size() > 1 && !isList) {
            throw BadInput(fmt::format("{} could be several hosts, a host and its rack, or a title. Put each host on a "
                                       "line of its own, add a first line like host,rack, or put # before it.",
                                       quote(line)));
        }
        for (const std::string_view host : hosts) {
            if (isNumber(host)) {
                throw BadInput(fmt::format("{} is a number, not a host. Remove it, or write the name.", quote(host)));
            }
            roster.add(host);
        }
    });
}

} // namespace fg::inventory
