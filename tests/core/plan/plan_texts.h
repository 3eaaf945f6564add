#pragma once

#include "core/measure/text.h"
#include "core/plan/plan.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

// Pieces to make plans of.
namespace fg::test {

using Names = std::vector<std::string>;

// Two, three and two lines.
inline const std::string node = "[[node]]\nhost = \"gpu01\"\n";
inline const std::string candidate = "[[candidate]]\nname = \"A\"\npath = \"/mnt/a\"\n";
inline const std::string workload = "[[workload]]\nkind = \"block\"\n";
inline const std::string smallest = node + candidate + workload;

inline const std::string full =
    "title = \"Bob’s 日本 plan\" # “quoted”\n"
    "[[node]]\nhost = \"gpu[01-03]\"\nrack = \"r1\"\n"
    "[[node]]\nhost = \"nas\"\nrack = \"r1\"\nrole = \"storage\"\n"
    "[[node]]\nhost = [\"gpu04\", \"al@gpu05\"]\nrack = 2\n"
    "[[candidate]]\nname = \"Vendor A\"\npath = \"/mnt//a/./{host}/\"\n"
    "[[candidate]]\nname = \"Vendor B\"\npath = \"/mnt/b\"\n"
    "[run]\nrepeats = 2\ninterval = \"250ms\"\n"
    "[[workload]]\nname = \"small reads\"\nkind = \"block\"\nrate = 2e4\nblock_size = 8192\n"
    "[[workload]]\nkind = \"training\"\nwarmup = 0\nduration = \"1 min\"\ndataset_size = \"2GiB\"\n";

inline Plan parse(std::string_view text)
{
    return parsePlan(text, "/plans/eval.toml");
}

inline std::string refusalOf(std::string_view text)
{
    return errorOf<BadInput>([&] { parse(text); });
}

inline std::string rack(std::string_view hosts, std::string_view name)
{
    return fmt::format("[[node]]\nhost = \"{}\"\nrack = \"{}\"\n", hosts, name);
}

/// `table` so many times, with its number in place of "#".
inline std::string numbered(int count, std::string_view table)
{
    std::string text;
    for (int number = 1; number <= count; ++number) {
        text += replaceAll(table, "#", std::to_string(number));
    }
    return text;
}

} // namespace fg::test
