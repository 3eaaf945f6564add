#pragma once

#include "core/store/sqlite.h"
#include "core/terms/term.h"

namespace fg {

/// What each plan said when its terms were last taken in, by the plan's title.
using PlannedTerms = std::map<std::string, Terms>;

Terms selectTerms(Database& database);
/// As it is, in the place of the one with its id, or else last.
void insertTerm(Database& database, const Term& term);
void deleteTerm(Database& database, const std::string& id);
/// Gives it an id if it has none, and the time of `before` if that said the same, or else the present.
Term stamped(Database& database, Term term, const Term* before);

PlannedTerms selectPlannedTerms(Database& database);
void storePlannedTerms(Database& database, const std::string& title, const Terms& terms);

} // namespace fg
