#pragma once

#include "core/store/sqlite.h"
#include "core/terms/reconcile.h"

namespace fg {

Terms selectTerms(Database& database);
/// As it is, in the place of the one with its id, or else last.
void insertTerm(Database& database, const Term& term);
void deleteTerm(Database& database, const std::string& id);
/// Gives it an id if it has none, and the time of `before` if that said the same, or else the present.
Term stamped(Database& database, Term term, const Term* before);

TermState selectTermState(Database& database);
/// Of an evaluation that is not open. Throws BadInput or Error.
TermState readTermState(const std::filesystem::path& evaluation);
/// In the place of what all plans last said.
void storePlannedTerms(Database& database, const TermState& state);

} // namespace fg
