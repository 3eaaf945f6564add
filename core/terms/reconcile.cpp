#include "core/terms/reconcile.h"

#include "core/measure/text.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

bool hasType(const Term& term, std::string_view key, TermType type)
{
    const TermKey* known = termKey(term, key);
    return known != nullptr && known->type == type;
}

std::string givenIn(const Term& term, std::string_view key)
{
    const auto found = term.values.find(key);
    return found == term.values.end() ? "" : found->second;
}

std::set<std::string> keysOfEither(const Term& one, const Term& other)
{
    std::set<std::string> keys;
    for (const Term* term : {&one, &other}) {
        for (const auto& [key, value] : term->values) {
            keys.insert(key);
        }
    }
    return keys;
}

/// A requirement whose limit has moved is still the same requirement.
std::string identityButForLimits(const Term& term)
{
    Term bare = term;
    std::erase_if(bare.values, [&](const auto& value) { return hasType(term, value.first, TermType::Limit); });
    return identityOf(bare);
}

/// For each of `now`, the one of `before` that it continues, or null.
std::vector<const Term*> forerunnersOf(const Terms& now, const Terms& before)
{
    std::vector<const Term*> forerunners(now.size());
    std::set<const Term*> taken;
    for (const auto identify : {identityOf, identityButForLimits}) {
        std::multimap<std::string, const Term*> free;
        for (const Term& term : before) {
            if (!taken.contains(&term)) {
                free.emplace(identify(term), &term);
            }
        }
        for (std::size_t index = 0; index < now.size(); ++index) {
            const auto [first, end] = free.equal_range(identify(now[index]));
            if (forerunners[index] == nullptr && first != end) {
                taken.insert(forerunners[index] = first->second);
                free.erase(first);
            }
        }
    }
    return forerunners;
}

Term withLostImagesOf(Term term, const Term& before)
{
    for (auto& [key, value] : term.values) {
        if (hasType(term, key, TermType::Image) && !isImageValue(value)) {
            value = givenIn(before, key);
        }
    }
    return tidied(std::move(term));
}

bool isSound(const Term& term)
{
    try {
        checkValues(term);
        return true;
    } catch (const BadTerm&) {
        return false;
    }
}

class Reconciler {
public:
    Reconciler(TermState state, const PlanTerms& plan, const std::function<std::string()>& newId)
        : state_(std::move(state)), plan_(plan), newId_(newId), before_(lastSaid())
    {
        state_.planned.erase(plan.title);
        for (const Term& term : state_.terms) {
            idByIdentity_.emplace(identityOf(term), term.id);
        }
    }

    TermState run()
    {
        const std::vector<const Term*> forerunners = forerunnersOf(plan_.terms, before_);
        for (std::size_t index = 0; index < plan_.terms.size(); ++index) {
            const Term nothing{.table = plan_.terms[index].table};
            const Term& before = forerunners[index] != nullptr ? *forerunners[index] : nothing;
            takeIn(withLostImagesOf(plan_.terms[index], before), before);
        }
        for (const Term& term : before_) {
            if (std::ranges::count(forerunners, &term) == 0) {
                drop(term);
            }
        }
        if (!said_.empty()) {
            state_.planned[plan_.title] = std::move(said_);
        }
        uniteTwins();
        return std::move(state_);
    }

private:
    /// A plan that was only renamed, or saved under another name, has not changed its terms.
    [[nodiscard]] Terms lastSaid() const
    {
        if (const auto own = state_.planned.find(plan_.title); own != state_.planned.end()) {
            return own->second;
        }
        const auto same = [](const Term& now, const Term& before) {
            return now.table == before.table && withLostImagesOf(now, before).values == before.values;
        };
        for (const auto& [title, terms] : state_.planned) {
            if (std::ranges::equal(plan_.terms, terms, same)) {
                return terms;
            }
        }
        return {};
    }

    Term* stored(const std::string& id)
    {
        const auto found = std::ranges::find(state_.terms, id, &Term::id);
        return found == state_.terms.end() ? nullptr : &*found;
    }

    /// Null unless another plan has a say in the term.
    [[nodiscard]] const Term* saidElsewhere(const std::string& id) const
    {
        for (const auto& [title, terms] : state_.planned) {
            if (const auto found = std::ranges::find(terms, id, &Term::id); found != terms.end()) {
                return &*found;
            }
        }
        return nullptr;
    }

    void change(Term& term, const Term& before, const Term& now) const
    {
        const Term* elsewhere = saidElsewhere(term.id);
        for (const std::string& key : keysOfEither(before, now)) {
            if (const std::string value = givenIn(now, key); value != givenIn(before, key)) {
                term.values[key] = value.empty() && elsewhere != nullptr ? givenIn(*elsewhere, key) : value;
            }
        }
        term = tidied(std::move(term));
        // Each side's change may be right alone, and the two together wrong: a new metric, and a limit for the old.
        if (!isSound(term)) {
            std::erase_if(term.values, [&](const auto& value) { return termKey(now, value.first) != nullptr; });
            term.values.insert(now.values.begin(), now.values.end());
        }
    }

    void takeIn(Term now, const Term& before)
    {
        now.id = before.id;
        if (now.values != before.values) {
            const auto twin = idByIdentity_.find(identityOf(now));
            if (stored(now.id) == nullptr) {
                now.id = twin != idByIdentity_.end() ? twin->second : newId_();
            }
            if (Term* term = stored(now.id)) {
                change(*term, before, now);
            } else {
                state_.terms.push_back(now);
            }
        }
        if (!now.values.empty()) {
            said_.push_back(std::move(now));
        }
    }

    void drop(const Term& before)
    {
        const TermTable* table = termTable(before.table);
        const std::string candidate = givenIn(before, "candidate");
        if (table == nullptr || (!candidate.empty() && std::ranges::count(plan_.candidates, candidate) == 0)) {
            said_.push_back(before);
            return;
        }
        Term* term = stored(before.id);
        if (term == nullptr || std::ranges::count(said_, before.id, &Term::id) > 0) {
            return;
        }
        // The keys of [cost] or [report] have little to do with each other, so each goes or stays by itself.
        if (table->identity.empty()) {
            change(*term, before, Term{.table = before.table});
        }
        if (table->identity.empty() ? term->values.empty() : saidElsewhere(before.id) == nullptr) {
            std::erase_if(state_.terms, [&](const Term& each) { return each.id == before.id; });
        }
    }

    /// The plan may have changed one term into another that was already there.
    void uniteTwins()
    {
        std::map<std::string, std::size_t> places;
        Terms united;
        for (Term& term : state_.terms) {
            const auto [place, isNew] = places.emplace(identityOf(term), united.size());
            if (isNew) {
                united.push_back(std::move(term));
                continue;
            }
            Term& first = united[place->second];
            if (const auto own = state_.planned.find(plan_.title);
                own != state_.planned.end() && std::ranges::count(own->second, term.id, &Term::id) > 0) {
                first.values.swap(term.values);
            }
            for (auto& [title, terms] : state_.planned) {
                for (Term& said : terms) {
                    said.id = said.id == term.id ? first.id : said.id;
                }
            }
        }
        state_.terms = std::move(united);
    }

    TermState state_;
    const PlanTerms& plan_;
    const std::function<std::string()>& newId_;
    Terms before_;
    Terms said_;
    std::map<std::string, std::string> idByIdentity_;
};

const Term* withId(const Terms& terms, const std::string& id)
{
    const auto found = std::ranges::find(terms, id, &Term::id);
    return found == terms.end() ? nullptr : &*found;
}

/// Their titles, in quotes. Without a key, of those that have the term at all.
std::string plansThatHave(const TermState& state, const std::string& id, const std::string& key)
{
    std::vector<std::string> titles;
    for (const auto& [title, terms] : state.planned) {
        if (const Term* said = withId(terms, id); said != nullptr && (key.empty() || said->values.contains(key))) {
            titles.push_back("\"" + title + "\"");
        }
    }
    return join(titles, " and ");
}

std::string describeKey(const Term& before, const Term& after, const std::string& key)
{
    const std::string from = givenIn(before, key);
    const std::string to = givenIn(after, key);
    if (to.empty()) {
        return fmt::format("no {}", key);
    }
    if (hasType(after, key, TermType::Image) || hasType(after, key, TermType::Prose)) {
        return fmt::format("a new {}", key);
    }
    return fmt::format("{}{} to {}", key, from.empty() ? " set" : " from " + quote(from), quote(to));
}

} // namespace

TermState reconciled(TermState state, const PlanTerms& plan, const std::function<std::string()>& newId)
{
    return Reconciler(std::move(state), plan, newId).run();
}

std::vector<std::string> keptByOtherPlans(const TermState& state, const PlanTerms& plan)
{
    const auto said = state.planned.find(plan.title);
    if (said == state.planned.end()) {
        return {};
    }
    TermState after = reconciled(state, plan, [made = 0]() mutable { return fmt::format("new {}", ++made); });
    const Terms saidNow = after.planned[plan.title];
    std::vector<std::string> sentences;
    const auto tell = [&](const Term& term, const std::string& key) {
        if (const std::string others = plansThatHave(after, term.id, key); !others.empty()) {
            sentences.push_back(fmt::format("Kept {}{}, which also came from {}. Drop it there too, or remove it in "
                                            "the window.",
                                            key.empty() ? "" : key + " of ", describe(term), others));
        }
    };
    for (const Term& before : said->second) {
        const Term* term = withId(after.terms, before.id);
        const Term* now = withId(saidNow, before.id);
        const TermTable* table = termTable(before.table);
        if (term == nullptr || table == nullptr) {
            continue;
        }
        if (now == nullptr && !table->identity.empty()) {
            tell(*term, "");
            continue;
        }
        for (const auto& [key, value] : before.values) {
            if (term->values.contains(key) && (now == nullptr || !now->values.contains(key))) {
                tell(*term, key);
            }
        }
    }
    return sentences;
}

std::vector<TermChange> changesBetween(const Terms& before, const Terms& after)
{
    std::vector<TermChange> changes;
    for (const Term& term : after) {
        if (const auto old = std::ranges::find(before, term.id, &Term::id); old == before.end()) {
            changes.push_back({.after = term});
        } else if (old->values != term.values) {
            changes.push_back({*old, term});
        }
    }
    for (const Term& term : before) {
        if (std::ranges::find(after, term.id, &Term::id) == after.end()) {
            changes.push_back({.before = term});
        }
    }
    return changes;
}

std::string describe(const TermChange& change)
{
    if (!change.before || !change.after) {
        return change.after ? fmt::format("Added {}.", describe(*change.after))
                            : fmt::format("Removed {}.", describe(change.before.value()));
    }
    std::vector<std::string> parts;
    for (const std::string& key : keysOfEither(*change.before, *change.after)) {
        if (givenIn(*change.before, key) != givenIn(*change.after, key)) {
            parts.push_back(describeKey(*change.before, *change.after, key));
        }
    }
    return fmt::format("Changed {}: {}.", describe(*change.after), join(parts, ", "));
}

} // namespace fg
