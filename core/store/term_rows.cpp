#include "core/store/term_rows.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/record/utc.h"
#include "core/store/opening.h"
#include "core/store/schema.h"
#include "core/store/writer_lock.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"

namespace fg {
namespace {

/// Query::text would cut a picture short.
void addValue(Term& term, const Query& row, int column)
{
    if (!row.bytes(column + 1).empty()) {
        term.values[row.text(column)] = printable(row.bytes(column + 1), 2 * largestImage);
    }
}

} // namespace

Terms selectTerms(Database& database)
{
    Terms terms;
    Query row = database.query("SELECT kind, uuid, set_at, last_run FROM term ORDER BY id");
    while (row.next()) {
        Term& term = terms.emplace_back(
            Term{.table = row.text(0), .id = row.text(1), .setAt = row.text(2), .lastRun = row.number(3)});
        Query value = database.query("SELECT name, value FROM term_value WHERE term = ?", row.bytes(1));
        while (value.next()) {
            addValue(term, value, 0);
        }
    }
    return terms;
}

void insertTerm(Database& database, const Term& term)
{
    database.run("INSERT INTO term (uuid, kind, set_at, last_run) VALUES (?1, ?2, ?3, ?4) "
                 "ON CONFLICT (uuid) DO UPDATE SET kind = ?2, set_at = ?3, last_run = ?4",
                 term.id, term.table, term.setAt, term.lastRun);
    database.run("DELETE FROM term_value WHERE term = ?", term.id);
    for (const auto& [name, value] : term.values) {
        database.run("INSERT INTO term_value VALUES (?, ?, ?)", term.id, name, value);
    }
}

void deleteTerm(Database& database, const std::string& id)
{
    database.run("DELETE FROM term_value WHERE term = ?", id);
    database.run("DELETE FROM term WHERE uuid = ?", id);
}

Term stamped(Database& database, Term term, const Term* before)
{
    if (term.id.empty()) {
        term.id = randomUuid();
    }
    const bool stands = before != nullptr && saysTheSame(term, *before);
    term.setAt = stands ? before->setAt : utcText(std::time(nullptr));
    term.lastRun = stands ? before->lastRun : database.number("SELECT max(id) FROM run");
    return term;
}

TermState selectTermState(Database& database)
{
    TermState state{.terms = selectTerms(database)};
    Query row = database.query("SELECT title, place, kind, term, name, value FROM planned_term ORDER BY title, place");
    for (std::int64_t place = 0; row.next(); place = row.number(1)) {
        Terms& terms = state.planned[row.text(0)];
        if (terms.empty() || row.number(1) != place) {
            terms.push_back({.table = row.text(2), .id = row.text(3)});
        }
        addValue(terms.back(), row, 4);
    }
    return state;
}

TermState readTermState(const std::filesystem::path& evaluation)
{
    const Opening opening = openToRead(evaluation, WriterLock::isHeld(evaluation));
    opening.database->script("BEGIN");
    requireReadable(*opening.database);
    return selectTermState(*opening.database);
}

void storePlannedTerms(Database& database, const TermState& state)
{
    database.run("DELETE FROM planned_term");
    for (const auto& [title, terms] : state.planned) {
        for (std::size_t place = 0; place < terms.size(); ++place) {
            for (const auto& [name, value] : terms[place].values) {
                database.run("INSERT INTO planned_term VALUES (?, ?, ?, ?, ?, ?)", title, place, terms[place].id,
                             terms[place].table, name, value);
            }
        }
    }
}

} // namespace fg
