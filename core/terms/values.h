#pragma once

#include "core/terms/term.h"

// What one value of a term means.
namespace fg {

inline constexpr std::size_t mostTermsPerTable = 1000;
/// In characters.
inline constexpr std::size_t longestTermLine = 500;
inline constexpr std::size_t longestTermProse = 20'000;

/// Null for one that this version does not know.
const TermKey* termKey(const Term& term, std::string_view key);
bool isNumeric(TermType type);

/// Whether its values are often in the thousands, and seldom have three decimals: lump sums, counts and IOPS.
bool runsToThousands(const Term& term, const TermKey& key);

/// In the unit of the key's type, and within its range. Throws BadInput.
double parseTermValue(const Term& term, const TermKey& key, std::string_view text);
/// A number of this key for people: "2.00 ms", "30.0 TB".
std::string formatTermValue(const Term& term, const TermKey& key, double value);

/// checkTerm without the names, for where those are not known.
void checkValues(const Term& term);

} // namespace fg
