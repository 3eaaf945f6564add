#include "core/query/compliance.h"

#include "core/analysis/decision/scorecard.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

struct Asked {
    Requirement requirement;
    std::vector<Case> cases;
};

struct Answered {
    const Asked* asked = nullptr;
    Ruling ruling;

    [[nodiscard]] Outcome outcome() const { return ruling.judgement.outcome; }
};

/// "read p99 ≤ 2.00 ms: fail, at 3.10 ms (3.00 to 3.20 ms)." A requirement's name could give a candidate away.
std::string detailOf(const Answered& each)
{
    const Judgement& judgement = each.ruling.judgement;
    std::string text = fmt::format("{}: {}", each.asked->requirement.condition(), nameOf(judgement.outcome));
    text += judgement.value ? ", at " + judgement.valueText() : "";
    text += judgement.interval ? fmt::format(" ({})", judgement.intervalText()) : "";
    text += each.asked->cases.size() > 1 ? " in " + each.ruling.workload : "";
    return text + (judgement.obstacles.empty() ? "." : ". " + judgement.settle());
}

/// Of those with the gravest verdict. Their count comes first, as the line may be cut.
std::string headlineOf(std::span<const Answered> gravest, std::size_t all)
{
    const std::string count = fmt::format("{} of {}", gravest.size(), all);
    std::vector<std::string> conditions(gravest.size());
    std::ranges::transform(gravest, conditions.begin(),
                           [](const Answered& each) { return each.asked->requirement.condition(); });
    const std::string which = join(conditions, " and ");
    switch (gravest.front().outcome()) {
    case Outcome::Pass:
        return all == 1 ? "Meets " + which : fmt::format("Meets {} requirements", count);
    case Outcome::Fail:
        return gravest.size() == 1 ? "Fails " + which : fmt::format("Fails {}: {}", count, which);
    case Outcome::Unproven:
        break;
    }
    const std::string& why = gravest.front().ruling.judgement.obstacles.front().brief;
    return gravest.size() == 1 ? fmt::format("Unproven: {} ({})", which, why)
                               : fmt::format("{} unproven: {}", count, which);
}

Compliance complianceOf(std::span<const Asked> asked, const std::string& candidate, const Disguise& disguise,
                        const StandingsOf& standingsOf)
{
    std::vector<Answered> answers(asked.size());
    std::ranges::transform(asked, answers.begin(), [&](const Asked& each) {
        return Answered{&each, rule(each.requirement, each.cases, candidate, standingsOf)};
    });
    std::ranges::stable_sort(answers, std::greater(), &Answered::outcome);
    Compliance compliance{answers.front().outcome()};
    const auto gravest = static_cast<std::size_t>(std::ranges::count(answers, compliance.outcome, &Answered::outcome));
    compliance.text = headlineOf(std::span(answers).first(gravest), answers.size());
    std::ranges::transform(answers, std::back_inserter(compliance.details),
                           [&](const Answered& each) { return disguise.words(detailOf(each)); });
    return compliance;
}

/// With the details of both. A card may have a verdict already, on a failure scenario's objective.
Compliance graverOf(Compliance one, std::optional<Compliance> other)
{
    if (other) {
        if (other->outcome >= one.outcome) {
            std::swap(one, *other);
        }
        one.details.insert(one.details.end(), other->details.begin(), other->details.end());
    }
    return one;
}

} // namespace

StandingsOf standingsFrom(const Snapshot& snapshot)
{
    using Read = std::map<const MatchedSet*, std::vector<Standing>>;
    return [&snapshot, read = std::make_shared<Read>()](const MatchedSet& set) -> const std::vector<Standing>& {
        const auto found = read->find(&set);
        return found != read->end() ? found->second : (*read)[&set] = snapshot.standingsIn(set);
    };
}

void addCompliance(std::span<Card> cards, const Snapshot& snapshot, const Terms& terms,
                   std::span<const std::string> keys, const StandingsOf& standingsOf)
{
    std::vector<Asked> asked;
    for (const Requirement& requirement : requirementsIn(terms)) {
        std::vector<Case> cases = casesOf(requirement, snapshot.sets);
        std::erase_if(cases, [&](const Case& one) {
            return one.set == nullptr || std::ranges::find(keys, one.set->key) == keys.end() ||
                   isBystander(one, requirement, standingsOf);
        });
        if (!cases.empty()) {
            asked.push_back({requirement, std::move(cases)});
        }
    }
    for (Card& card : cards) {
        if (card.complete && !asked.empty()) {
            card.compliance =
                graverOf(complianceOf(asked, snapshot.candidates.at(card.candidate), snapshot.disguise, standingsOf),
                         card.compliance);
        }
    }
}

void addLimits(Plots& plots, const Terms& terms, const MatchedSet& set)
{
    const auto on = [&](std::string_view name) {
        const std::optional<Metric> metric = Metric::named(name);
        return metric ? limitsOn(terms, set, *metric) : std::vector<doc::Limit>();
    };
    plots.tailLimits = on(plots.tailMetric);
    plots.throughputLimits = on(plots.throughputMetric);
    plots.stallLimits = on("gpu.stall");
}

} // namespace fg
