#pragma once

#include "core/terms/term.h"

namespace fg {

/// Equal for two terms if they may not stand side by side. Letter case does not tell terms apart.
std::string identityOf(const Term& term);
/// For a message: `[[quote]] "Array A"`, `[cost]`.
std::string describe(const Term& term);
/// "[[quote]]", "[cost]".
std::string headerOf(const TermTable& table);
/// The table's own few words for it, or else the values of its identity, or else the table's label.
std::string titleOf(const Term& term);

/// Whether only names, notes and spellings differ ("2ms", "2 ms"), so that the time at which it was set still holds.
bool saysTheSame(const Term& one, const Term& other);
/// As terms are kept: without empty values, spaces around them, tabs or carriage returns.
Term tidied(Term term);

} // namespace fg
