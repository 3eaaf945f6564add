#include "core/decision/cells.h"
#include "core/query/cards.h"
#include "core/query/details.h"
#include "core/report/ratio_note.h"
#include "core/report/sections.h"
#include "core/report/wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// One candidate's member of a mix, against its runs alone.
struct Change {
    std::string candidate;
    std::string text;
    Verdict verdict = Verdict::Unclear;
    /// The greater, the worse.
    double factor = 0;
};

double factorOf(const Metric& metric, double alone, double mixed)
{
    if (metric.unit() == Unit::Percent) {
        return (100 - alone) / std::max(100 - mixed, 1.0);
    }
    return metric.lowerIsBetter() ? mixed / std::max(alone, 1.0) : alone / std::max(mixed, 1.0);
}

void addRows(doc::Table& table, RatioNote& ratios, std::vector<Change>& changes, const Material& material,
             const Matchup& matchup)
{
    const Metric& metric = matchup.metrics.front();
    bool first = true;
    for (const Standing& member : matchup.standings) {
        const Entry* entry = member.run().counts() ? aloneOf(member.run(), material.snapshot) : nullptr;
        if (entry == nullptr) {
            continue;
        }
        const Standing alone = material.snapshot.standingOf(*entry);
        const std::optional<double> before = metric.of(alone.pooled);
        const std::optional<double> after = metric.of(member.pooled);
        if (!before || !after) {
            continue;
        }
        const std::string& name = member.run().candidate;
        const Verdict verdict = contrast(metric, alone, member).verdict;
        const doc::Cell label{.text = matchup.set->workload, .note = metric.label() + " · " + matchup.where()};
        table.rows.push_back({{first ? label : doc::Cell(), material.candidateCell(name), figureCell(alone, metric),
                               figureCell(member, metric), verdictCell(comparisonText(metric, alone, member), verdict)},
                              first});
        ratios.add(metric, alone, member, table.rows.back().cells.back().text);
        changes.push_back({name,
                           fmt::format("On {}, {} goes from {} alone to {} in {}.", name, metric.phrase(),
                                       alone.text(metric), member.text(metric), matchup.set->workload),
                           verdict, factorOf(metric, *before, *after)});
        first = false;
    }
}

} // namespace

Topic interferenceSection(const Material& material)
{
    doc::Table table{
        .title = material.titled("Each member of a mix, against its runs alone"),
        .columns = {{"Member"}, {"Candidate"}, {"Alone", Kind::Figures}, {"In the mix", Kind::Figures}, {"Change"}},
        .caption = "A mix runs its members at once, on the same nodes. So a loss may lie in the nodes "
                   "or the network, as well as in the storage."};
    std::vector<Change> changes;
    RatioNote ratios;
    for (const Subject& subject : material.subjects) {
        material.proceed();
        if (subject.main().sample().streams.size() > 1 && !subject.main().metrics.empty()) {
            addRows(table, ratios, changes, material, subject.main());
        }
    }
    if (changes.empty()) {
        return {.gaps = {"Interference: no workload was run both alone and in a mix with others."}};
    }
    ratios.addTo(table);
    explainMarks(table);
    std::erase_if(changes, [](const Change& change) { return change.verdict != Verdict::Worse; });
    if (changes.empty()) {
        return {.blocks = {material.lead("No workload is proven to suffer from running beside the others."), table}};
    }
    std::vector<std::string> hurt;
    for (const Change& change : changes) {
        addOnce(hurt, change.candidate);
    }
    const Change& worst = *std::ranges::max_element(changes, {}, &Change::factor);
    return {.blocks = {material.lead(fmt::format("Workloads slow each other down on {}. The greatest loss: {}",
                                                 listed(hurt), "o" + worst.text.substr(1))),
                       table},
            .findings = {(material.grounds.isSimulated(worst.candidate) ? "Simulated: " : "") + worst.text}};
}

} // namespace fg
