#pragma once

#include "core/plan/fields.h"

// A term's table as a form has it, finished or not.
namespace fg {

/// Stands for a line break in a field of one line.
inline constexpr std::string_view lineBreakSign = "↵";

std::vector<Field> termFields(const OutlineTable& table, const TermNames& names);
/// What its card is called, and in brief the keys that this leaves out.
std::pair<std::string, std::string> termCaption(const OutlineTable& table);
/// The required keys, empty unless there is only one name to choose.
std::vector<std::string> linesOfNewTerm(const TermTable& table, const TermNames& names);
/// Those that can be rated.
std::vector<std::string> featuresIn(const Outline& outline);

} // namespace fg
