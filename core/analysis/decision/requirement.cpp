#include "core/analysis/decision/requirement.h"

#include "core/analysis/decision/named_sets.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/scales.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::string limitValueText(double value, Unit unit)
{
    // One decimal would turn 0.25% into another limit.
    return unit == Unit::Percent ? fmt::format("{:g}%", value) : format(value, unit);
}

} // namespace

Requirement::Requirement(Term written)
    : term(std::move(written)),
      workload(term.text("workload")),
      scale(term.text("scale")),
      metric(Metric::named(lowerCase(term.text("metric")))),
      ofWorstNode(term.text("of") == "worst node"),
      atMost(term.number("at_most")),
      atLeast(term.number("at_least"))
{
    if ((!atMost && !atLeast) || atMost.has_value() == term.text("at_most").empty() ||
        atLeast.has_value() == term.text("at_least").empty() || (!ofWorstNode && term.text("of") != "pool")) {
        metric.reset();
    }
}

std::string Requirement::limitText() const
{
    if (!metric) {
        return "(cannot be read)";
    }
    const auto text = [&](double value) { return limitValueText(value, metric->unit()); };
    if (atMost && atLeast) {
        return fmt::format("from {} to {}", text(*atLeast), text(*atMost));
    }
    return atMost ? "≤ " + text(*atMost) : "≥ " + text(*atLeast);
}

std::string Requirement::condition() const
{
    return fmt::format("{}{} {}", ofWorstNode ? "worst node's " : "",
                       metric ? plainPhraseOf(*metric) : term.text("metric"), limitText());
}

std::string Requirement::title() const
{
    const std::string name = term.text("name");
    return name.empty() ? workload + ": " + condition() : name;
}

std::vector<doc::Limit> Requirement::limits() const
{
    std::vector<doc::Limit> lines;
    for (const auto& [limit, sign] : {std::pair{atLeast, "≥"}, {atMost, "≤"}}) {
        if (limit && metric) {
            lines.push_back({*limit, fmt::format("required {} {}{}", sign, limitValueText(*limit, metric->unit()),
                                                 ofWorstNode ? " on every node" : "")});
        }
    }
    return lines;
}

bool Requirement::concerns(const MatchedSet& set) const
{
    const auto atScale = [&](const Run* run) { return scale.empty() || standsFor(*run, scale); };
    return goesBy(set, workload) && std::ranges::any_of(set.entries, [&](const Entry& entry) {
               return std::ranges::any_of(entry.runs, atScale);
           });
}

std::vector<Requirement> requirementsIn(const Terms& terms)
{
    std::vector<Requirement> requirements;
    std::ranges::transform(termsIn(terms, "requirement"), std::back_inserter(requirements),
                           [](const Term* term) { return Requirement(*term); });
    return requirements;
}

std::vector<doc::Limit> limitsOn(const Terms& terms, const MatchedSet& set, const Metric& metric)
{
    // One node's rate has no place on the axis of their sum.
    const bool summed = !metric.lowerIsBetter() && set.sample().nodes.size() > 1;
    std::vector<doc::Limit> lines;
    for (const Requirement& requirement : requirementsIn(terms)) {
        if (!requirement.metric || requirement.metric->name() != metric.name() || !requirement.concerns(set) ||
            (summed && requirement.ofWorstNode)) {
            continue;
        }
        for (const doc::Limit& limit : requirement.limits()) {
            if (std::ranges::find(lines, limit.value, &doc::Limit::value) == lines.end()) {
                lines.push_back(limit);
            }
        }
    }
    return lines;
}

} // namespace fg
