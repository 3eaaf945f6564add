#include "core/plan/inventory/titles.h"

#include "core/plan/inventory/names.h"

#include <fmt/core.h>

namespace fg::inventory {
namespace {

bool isCapital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

bool isPlainWord(std::string_view line)
{
    return line.find_first_of("0123456789.,;:@[= \t") == std::string_view::npos;
}

} // namespace

void refuseTitles(const Text& text, std::span<const Line> lines, Roster& roster)
{
    // Where hosts are called zeus and hera, or GPU01, neither a missing number nor a capital says anything.
    const bool hasNumbered = text.anyLine([](auto line) { return hasDigit(line) && !namesRack(line); });
    const bool hasCapitalised =
        text.anyLine([](auto line) { return hasDigit(line) && !namesRack(line) && isCapital(line[0]); });
    for (const Line& line : lines) {
        const std::string_view word = trim(line.text.substr(0, line.text.find('#')));
        const bool isRack = namesRack(word) && word.find_first_of(" \t") == std::string_view::npos &&
                            word.find_first_not_of("0123456789", 5) == std::string_view::npos;
        if (!hasNumbered || !(isRack || isPlainWord(word))) {
            continue;
        }
        if ((isCapital(word[0]) && !hasCapitalised) ||
            isOneOf(lowerCase(word), {"hosts", "nodes", "servers", "machines", "clients", "inventory", "hostfile",
                                      "hostlist", "machinefile", "cluster", "gpus"})) {
            text.fail(line.number, fmt::format("{} could be a title or a host. Put # before a title. Write a host in "
                                               "small letters, or with its domain.",
                                               quote(word)));
        }
        if (line.number == text.lines().front().number && !namesService(word) && word != "local") {
            roster.note(fmt::format("{} is taken for a host. If it is a title, put # before it.", quote(word)));
        }
    }
}

} // namespace fg::inventory
