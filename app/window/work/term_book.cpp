#include "app/window/work/term_book.h"

#include "app/window/parts/text.h"
#include "app/window/work/documents.h"
#include "core/conduct/terms.h"
#include "core/measure/text.h"
#include "core/terms/features.h"
#include "core/terms/identity.h"

#include <QRegularExpression>
#include <QUuid>

#include <algorithm>

namespace fg {
namespace {

void addOnce(std::vector<std::string>& names, const std::string& name)
{
    if (!name.empty() && std::ranges::find(names, name) == names.end()) {
        names.push_back(name);
    }
}

/// A form shows labels where a plan has keys.
TermProblem worded(const BadTerm& error, std::string_view table)
{
    TermProblem problem{.key = error.key, .message = error.what()};
    std::string label;
    for (const TermKey& key : termTable(table)->keys) {
        label = key.name == error.key ? std::string(key.label) + ": " : label;
        if (key.name.find('_') != std::string_view::npos) {
            const QRegularExpression word("(?<= )" + qtText(key.name) + "(?=[ ,.])");
            problem.message = qtText(problem.message).replace(word, "“" + qtText(key.label) + "”").toStdString();
        }
    }
    problem.labelled = label + problem.message;
    return problem;
}

} // namespace

TermBook::TermBook(Documents& documents) : documents_(&documents)
{
    clerk_.setMaxThreadCount(1);
    connect(documents_, &Documents::changed, this, &TermBook::follow);
    connect(&offerReader_, &Background::failed, this, &TermBook::failed);
    follow();
}

TermBook::~TermBook()
{
    blockSignals(true);
    commitAll();
    clerk_.waitForDone();
}

void TermBook::follow()
{
    if (documents_->evaluation() != file_) {
        leave();
        file_ = documents_->evaluation();
    }
    const std::optional<OpenPlan>& open = documents_->plan();
    plan_ = open ? std::make_shared<const OpenPlan>(*open) : nullptr;
    candidates_.clear();
    for (const CandidateEntry& candidate : documents_->contents().candidates) {
        addOnce(candidates_, candidate.name);
    }
    for (const Candidate& candidate : plan_ ? plan_->plan.candidates : std::vector<Candidate>{}) {
        addOnce(candidates_, candidate.name);
    }
    if (!file_.empty()) {
        queue({});
        readOffers();
    }
    emit edited();
}

void TermBook::leave()
{
    commitAll();
    QStringList lost;
    for (const TermPlace& place : unsaved()) {
        lost << termName(typed(place)) + ": " + qtText(problemOf(place)->labelled);
    }
    edits_.clear();
    offers_.clear();
    offerReader_.cancel();
    shelf_ = {};
    emit left();
    emit changed();
    if (!lost.isEmpty()) {
        emit failed("Not saved in " + shortPathText(file_) + ". " + lost.join(' '));
    }
}

void TermBook::wantOffers()
{
    if (!std::exchange(offersWanted_, true)) {
        readOffers();
    }
}

void TermBook::readOffers()
{
    if (offersWanted_ && !documents_->contents().choices.empty()) {
        offerReader_.request([file = file_] { return readWorkloadOffers(file); },
                             [this](std::vector<WorkloadOffer> offers) {
                                 offers_ = std::move(offers);
                                 emit edited();
                             });
    }
}

const TermBook::Edit* TermBook::editAt(const TermPlace& place) const
{
    const auto found = std::ranges::find(edits_, place, &Edit::place);
    return found != edits_.end() ? &*found : nullptr;
}

TermBook::Edit* TermBook::editAt(const TermPlace& place)
{
    const auto found = std::ranges::find(edits_, place, &Edit::place);
    return found != edits_.end() ? &*found : nullptr;
}

Term TermBook::typed(const TermPlace& place) const
{
    const Edit* edit = editAt(place);
    return changedBy(place.in(terms()), edit != nullptr ? edit->changes : TermValues{});
}

std::vector<TermPlace> TermBook::listOf(std::string_view table) const
{
    std::vector<TermPlace> places;
    for (const Term* term : termsIn(terms(), table)) {
        places.push_back(TermPlace::of(*term));
    }
    for (const Edit& edit : edits_) {
        if (edit.place.table == table && !edit.place.id.empty() && std::ranges::count(places, edit.place) == 0) {
            places.push_back(edit.place);
        }
    }
    return places;
}

std::optional<TermProblem> TermBook::problemOf(const TermPlace& place) const
{
    const Edit* edit = editAt(place);
    return edit != nullptr ? edit->problem : std::nullopt;
}

std::vector<TermPlace> TermBook::unsaved() const
{
    std::vector<TermPlace> places;
    for (const Edit& edit : edits_) {
        if (edit.problem) {
            places.push_back(edit.place);
        }
    }
    return places;
}

bool TermBook::isSettled() const
{
    return writes_ == 0 && std::ranges::all_of(edits_, [](const Edit& edit) { return edit.changes.empty(); });
}

std::vector<std::string> TermBook::candidates() const
{
    return candidates_;
}

TermNames TermBook::namesFor(const TermPlace& place) const
{
    TermNames names{.candidates = candidates_, .features = featureNames(terms())};
    for (const WorkloadOffer& offer : offers_) {
        addOnce(names.workloads, offer.name);
    }
    for (const NamedWorkload& workload : plan_ ? std::span(plan_->plan.workloads) : std::span<const NamedWorkload>{}) {
        addOnce(names.workloads, workload.sweepName);
        addOnce(names.workloads, workload.name);
        for (const NamedWorkload& member : workload.members) {
            addOnce(names.workloads, member.name);
        }
    }
    // A plan that is not open now may have named a workload that has not run.
    for (const Term& term : terms()) {
        if (place.holds(term) || term.table == "requirement") {
            addOnce(names.workloads, term.values.contains("workload") ? term.text("workload") : "");
        }
    }
    return names;
}

std::vector<std::string> TermBook::metricsOf(const std::string& workload) const
{
    if (const auto offer = std::ranges::find(offers_, workload, &WorkloadOffer::name); offer != offers_.end()) {
        return offer->metrics;
    }
    std::vector<std::string> metrics;
    for (const NamedWorkload& named : plan_ ? std::span(plan_->plan.workloads) : std::span<const NamedWorkload>{}) {
        for (const NamedWorkload& stream : named.streams()) {
            if (!workload.empty() &&
                (workload == named.name || workload == named.sweepName || workload == stream.name)) {
                addOnce(metrics, stream.settings.kind().governingMetric(stream.settings));
            }
        }
    }
    return metrics;
}

TermPlace TermBook::add(const std::string& table, const TermValues& values)
{
    TermPlace place{.table = table, .id = QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString()};
    edits_.push_back({.place = place, .changes = values, .dirty = !values.empty()});
    emit edited();
    return place;
}

std::optional<TermProblem> TermBook::judge(const TermPlace& place) const
{
    try {
        if (const Term term = typed(place); !place.isEmptied(term)) {
            checkTerm(term, namesFor(place));
        }
    } catch (const BadTerm& error) {
        return worded(error, place.table);
    }
    return std::nullopt;
}

void TermBook::type(const TermPlace& place, const std::string& key, const std::string& text)
{
    Edit* edit = editAt(place);
    edit = edit != nullptr ? edit : &edits_.emplace_back(Edit{.place = place});
    edit->changes[key] = trim(text);
    edit->dirty = true;
    // A problem goes as soon as it is mended, but a new one waits, since most text is wrong until it is whole.
    if (edit->problem && !judge(place)) {
        edit->problem.reset();
    }
    emit edited();
}

void TermBook::commit(const TermPlace& place)
{
    Edit* edit = editAt(place);
    if (edit == nullptr || (!edit->dirty && !edit->problem)) {
        return;
    }
    edit->dirty = false;
    edit->problem.reset();
    if (writes_ == 0 && typed(place).values == place.in(terms()).values) {
        edit->changes.clear();
        // A new one that is blank keeps its place in its list.
        std::erase_if(edits_,
                      [&](const Edit& each) { return each.place == place && !place.in(terms()).setAt.empty(); });
    } else if (edit->problem = judge(place); !edit->problem) {
        queue([place, changes = edit->changes, names = namesFor(place)](
                  const auto& file, const OpenPlan* plan) { fileChanges(file, plan, place, changes, names); },
              [this, place, sent = edit->changes](const Outcome& outcome) { noteFiled(place, sent, outcome); });
    }
    emit edited();
}

void TermBook::noteFiled(const TermPlace& place, const TermValues& sent, const Outcome& outcome)
{
    Edit* edit = editAt(place);
    if (edit == nullptr || edit->changes != sent) {
        return;
    }
    if (outcome.problem) {
        edit->problem = worded(BadTerm(outcome.problem->key, outcome.problem->message), place.table);
    } else {
        std::erase_if(edits_, [&](const Edit& each) { return each.place == place; });
    }
}

void TermBook::commitAll()
{
    for (const Edit& edit : std::vector(edits_)) {
        commit(edit.place);
    }
}

void TermBook::set(const TermPlace& place, const TermValues& changes)
{
    for (const auto& [key, text] : changes) {
        type(place, key, text);
    }
    commit(place);
}

void TermBook::revert(const TermPlace& place)
{
    std::erase_if(edits_, [&](const Edit& edit) { return edit.place == place; });
    emit edited();
}

void TermBook::remove(const TermPlace& place)
{
    queue([place](const auto& file, const OpenPlan* /*plan*/) { removeFiled(file, place); });
    if (place.table == "feature") {
        const TermPlace ratings{.table = "rating", .fixed = {{"feature", typed(place).text("name")}}};
        std::erase_if(edits_, [&](const Edit& edit) { return ratings.holds(edit.place.in({})); });
    }
    revert(place);
}

void TermBook::takeInPlan()
{
    if (plan_) {
        queue([](const auto& file, const OpenPlan* plan) { takeInTerms(plan->plan, file, plan->file); });
    }
}

void TermBook::queue(Write write, std::function<void(const Outcome&)> then)
{
    ++jobs_;
    writes_ += write ? 1 : 0;
    clerk_.start([this, file = file_, plan = plan_, write = std::move(write), then = std::move(then)] {
        Outcome outcome;
        try {
            if (write) {
                write(file, plan.get());
            }
            outcome.shelf = readShelf(file, plan.get());
        } catch (const BadTerm& error) {
            outcome = {.problem = TermProblem{error.key, error.what(), error.what()}, .isFailure = !then};
        } catch (const std::exception& error) {
            outcome = {.problem = TermProblem{{}, error.what(), error.what()}, .isFailure = true};
        }
        QMetaObject::invokeMethod(this, [this, file, outcome, then, wrote = write != nullptr] {
            writes_ -= wrote ? 1 : 0;
            if (wrote && file == file_ && !outcome.problem) {
                documents_->refresh();
            }
            finish(file, outcome, then);
        });
    });
}

void TermBook::finish(const std::filesystem::path& file, const Outcome& outcome,
                      const std::function<void(const Outcome&)>& then)
{
    --jobs_;
    if (file == file_) {
        const bool differs = outcome.shelf && *outcome.shelf != shelf_;
        if (differs) {
            shelf_ = *outcome.shelf;
        }
        if (then) {
            then(outcome);
        }
        if (differs) {
            emit changed();
        }
        emit edited();
    }
    if (outcome.problem && (file == file_ ? outcome.isFailure : then != nullptr)) {
        emit failed(qtText(outcome.problem->message));
    }
    if (jobs_ == 0) {
        emit idle();
    }
}

QString termName(const Term& term)
{
    const QString title = qtText(printable(titleOf(term), 120));
    const QString label = qtText(termTable(term.table)->label);
    return title.contains(label.section(' ', -1), Qt::CaseInsensitive) ? title : label + " “" + title + "”";
}

} // namespace fg
