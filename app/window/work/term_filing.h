#pragma once

#include "core/terms/term.h"

#include <filesystem>

namespace fg {

struct OpenPlan;

/// Values by key. As changes to a term, an empty one takes its key away.
using TermValues = decltype(Term::values);

/// Which term is meant, whether or not there is one yet. Keep to one of the two ways for each table.
struct TermPlace {
    std::string table;
    /// Where the place tells the term: nothing for the only [cost], the candidate for a [[quote]].
    TermValues fixed;
    /// For one of a list, whose every value may change.
    std::string id;

    /// By its id.
    static TermPlace of(const Term& term) { return {.table = term.table, .id = term.id}; }

    [[nodiscard]] bool holds(const Term& term) const;
    /// Without one, a term that has only what the place fixes.
    [[nodiscard]] Term in(const Terms& terms) const;
    /// Whether nothing is left of the term but its place, so that there is nothing to keep.
    [[nodiscard]] bool isEmptied(const Term& term) const;

    bool operator==(const TermPlace&) const = default;
};

Term changedBy(Term term, const TermValues& changes);

/// An evaluation's terms, and how it stands.
struct TermShelf {
    Terms terms;
    /// Why none can be saved, with the next step. Empty when they can.
    std::string obstacle;
    /// How many of the plan's terms it has not taken in.
    std::size_t planChanges = 0;
    /// The ids of the requirements that were set before runs which they judge.
    std::vector<std::string> setInAdvance;

    bool operator==(const TermShelf&) const = default;
};

// These use the file, so they are not for the window's thread. `plan` may be null. They throw BadInput or Error.

TermShelf readShelf(const std::filesystem::path& evaluation, const OpenPlan* plan);
/// Only these keys change, so what something else has written meanwhile stays. A plan's evaluation is created if need
/// be. Throws BadTerm if the term would be wrong.
void fileChanges(const std::filesystem::path& evaluation, const OpenPlan* plan, const TermPlace& place,
                 const TermValues& changes, const TermNames& names);
/// A feature takes its ratings with it.
void removeFiled(const std::filesystem::path& evaluation, const TermPlace& place);

} // namespace fg
