#include "core/store/terms.h"

#include "core/store/amendment.h"
#include "core/store/term_rows.h"
#include "core/terms/identity.h"
#include "core/terms/money.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void requireRoomFor(const Term& term, const Terms& terms)
{
    const std::string identity = identityOf(term);
    std::size_t others = 0;
    for (const Term* other : termsIn(terms, term.table)) {
        if (other->id != term.id && identityOf(*other) == identity) {
            const std::vector<std::string_view>& keys = termTable(term.table)->identity;
            throw BadTerm(keys.empty() ? "" : keys.front(),
                          fmt::format("the evaluation already has {}. Change that one instead.", describe(*other)));
        }
        others += other->id != term.id ? 1 : 0;
    }
    if (others >= mostTermsPerTable) {
        throw BadTerm(
            "", fmt::format("the evaluation already has {} of this kind, which is the limit. Remove some.", others));
    }
}

} // namespace

Terms termsOf(const std::filesystem::path& evaluation)
{
    return readTermState(evaluation).terms;
}

Term saveTerm(const std::filesystem::path& evaluation, Term term)
{
    term = tidied(std::move(term));
    Amendment amendment(evaluation);
    const Terms terms = selectTerms(amendment.database());
    requireRoomFor(term, terms);
    checkCurrency(term, terms);
    const auto before = std::ranges::find(terms, term.id, &Term::id);
    term = stamped(amendment.database(), std::move(term), before == terms.end() ? nullptr : &*before);
    insertTerm(amendment.database(), term);
    amendment.commit();
    return term;
}

void removeTerm(const std::filesystem::path& evaluation, const std::string& id)
{
    Amendment amendment(evaluation);
    deleteTerm(amendment.database(), id);
    amendment.commit();
}

} // namespace fg
