#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// Pieces of the text in which the kernel prints counters.
namespace fg {

/// Takes the first line off `text`. False for a last line without its end, whose number may have been cut short.
bool takeWholeLine(std::string_view& text, std::string_view& line);
/// Takes the first word off `line`. Empty when none is left.
std::string_view takeWord(std::string_view& line);

/// None unless the word is all digits, and fits.
std::optional<std::uint64_t> counterIn(std::string_view word);
/// Those that `line` starts with, up to the first word that is none.
std::vector<std::uint64_t> countersIn(std::string_view line);
/// The rest of the first whole line that starts with `label`. Empty when there is none.
std::string_view restOfLine(std::string_view text, std::string_view label);
/// The first word of that.
std::optional<std::uint64_t> counterAfter(std::string_view text, std::string_view label);

} // namespace fg
