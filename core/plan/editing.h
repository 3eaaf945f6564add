#pragma once

#include "core/plan/outline.h"
#include "core/settings/toml_string.h"

// Edits of a plan's text that leave all the rest of it as it is: comments, order, spacing, and keys unknown here.
// Each throws BadInput if the text is not TOML, or is written in a way that the edit would not fit into.
namespace fg {

/// `value` is TOML. `key` may be dotted. A table that is missing is added, if it is the only one of its name.
std::string withValue(std::string_view text, const TableRef& table, std::string_view key, std::string_view value);
/// A comment on the key's line stays.
std::string withoutValue(std::string_view text, const TableRef& table, std::string_view key);

/// Adds [[name]] after the last of its name, or [name] for a term of which there is only one. Each of `lines` is a key
/// with its value, or a comment.
std::string withTable(std::string_view text, std::string_view name, const std::vector<std::string>& lines);
/// Comments between its keys go with it; those above and below it stay.
std::string withoutTable(std::string_view text, const TableRef& table);

} // namespace fg
