#include "core/analysis/decision/vendor_units.h"
#include "core/analysis/validity.h"
#include "core/decision/cells.h"
#include "core/decision/fit.h"
#include "core/decision/grounds.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// Within a sentence. "KV" stays as it is.
std::string phraseOf(const StageFit& stage)
{
    return stage.kind == "kvcache" ? std::string(stage.title) : lowerCase(stage.title);
}

doc::Cell bestCell(const Grounds& grounds, const WorkloadFit& fit)
{
    if (!fit.clear) {
        return {.text = fit.compared > 1 ? "no clear winner" : "nothing to compare", .tone = doc::Tone::Muted};
    }
    doc::Cell cell = grounds.candidateCell(fit.leader);
    cell.strong = true;
    return cell;
}

doc::Cell findingCell(const WorkloadFit& fit)
{
    std::vector<std::string> notes;
    if (fit.simulated) {
        notes.emplace_back("Simulated.");
    }
    if (!fit.unranked.empty()) {
        notes.push_back(fmt::format("Not ranked, for lack of matching runs: {}.", listText(fit.unranked)));
    }
    if (!fit.caveats.empty()) {
        notes.push_back(fmt::format("Caveats on {}: {}.", fit.leader, replaceAll(join(fit.caveats, ", "), "_", " ")));
    }
    return {.text = fit.finding, .note = join(notes, " "), .link = {.choice = fit.choice}};
}

doc::Table bestTable(const Grounds& grounds, std::span<const StageFit> stages)
{
    doc::Table table{.title = "The best candidate for each stage",
                     .columns = {{"Stage"}, {"Workload"}, {"Best"}, {"On its governing metric"}},
                     .caption = "At the largest scale with matched runs. A candidate is named only where the 95% "
                                "intervals put it ahead of every other, or every repeat of a search does."};
    for (const StageFit& stage : stages) {
        for (const WorkloadFit& fit : stage.workloads) {
            const bool first = &fit == stage.workloads.data();
            table.rows.push_back(
                {{{.text = std::string(first ? stage.title : "")},
                  {.text = fit.workload, .note = plural(fit.nodes, "node"), .link = {.choice = fit.choice}},
                  bestCell(grounds, fit),
                  findingCell(fit)},
                 first});
        }
    }
    return table;
}

doc::Table adviceTable(std::span<const StageFit> stages)
{
    doc::Table table{.title = "Where each stage's data should lie",
                     .columns = {{"Stage"}, {"Advice"}, {"Reasons"}},
                     .caption = "Local is the GPU nodes' own drives. Staged is shared storage, with a copy on those "
                                "drives to work from. Nodes, data and capacity are as entered for cost and growth."};
    for (const StageFit& stage : stages) {
        const bool known = stage.advice.placement != Placement::Unknown;
        table.rows.push_back({{{.text = std::string(stage.title)},
                               {.text = std::string(nameOf(stage.advice.placement)),
                                .tone = known ? doc::Tone::Plain : doc::Tone::Muted,
                                .strong = known},
                               {.text = join(stage.advice.reasons, " ")}}});
    }
    return table;
}

/// Empty unless one candidate is clearly best on all of them.
std::string winnerOf(std::span<const WorkloadFit> contests)
{
    const std::string& first = contests.front().leader;
    const auto wins = [&](const WorkloadFit& fit) { return fit.clear && fit.leader == first; };
    return std::ranges::all_of(contests, wins) ? first : "";
}

bool leadsByInvalidRuns(const Grounds& grounds, const WorkloadFit& fit)
{
    const std::vector<Run>& runs = grounds.snapshot.runs;
    const auto run = std::ranges::find_if(runs, [&](const Run& each) {
        return each.candidate == fit.leader && (each.sweep ? each.sweep->name : each.lead().workload) == fit.workload;
    });
    return fit.clear && run != runs.end() &&
           std::ranges::any_of(fit.caveats, [&](const std::string& code) { return isSerious(code, *run); });
}

/// Empty where nothing was compared.
std::string findingOn(const Grounds& grounds, std::span<const StageFit> stages)
{
    std::map<std::string, std::vector<std::string>> won;
    bool simulated = false;
    bool partial = false;
    for (const StageFit& stage : stages) {
        std::vector<WorkloadFit> contests = stage.workloads;
        std::erase_if(contests, [](const WorkloadFit& fit) { return fit.compared < 2 || fit.staged; });
        if (!contests.empty()) {
            const std::string winner = winnerOf(contests);
            const bool invalid = !winner.empty() && std::ranges::any_of(contests, [&](const WorkloadFit& fit) {
                return leadsByInvalidRuns(grounds, fit);
            });
            won[winner].push_back(phraseOf(stage) + (invalid ? ", but by invalid runs" : ""));
        }
        for (const WorkloadFit& fit : contests) {
            simulated = simulated || fit.simulated;
            partial = partial || !fit.unranked.empty();
        }
    }
    std::vector<std::string> parts;
    for (const std::string& candidate : grounds.snapshot.candidates) {
        if (won.contains(candidate)) {
            parts.push_back(fmt::format("{} is best for {}", candidate, join(won[candidate], ", and for ")));
        }
    }
    if (won.contains("")) {
        parts.push_back(fmt::format("{} candidate is clearly best for {}", parts.empty() ? "No" : "no",
                                    join(won[""], ", or for ")));
    }
    if (parts.empty()) {
        return "";
    }
    return fmt::format("{}.{}{}", join(parts, "; "), simulated ? " This rests on simulated runs." : "",
                       partial ? " Not every candidate ran every workload." : "");
}

void addStages(Topic& topic, const Grounds& grounds)
{
    PipelineFit fit = fitOf(grounds);
    std::vector<std::string> unmeasured;
    for (const StageFit& stage : fit.stages) {
        // Plain reads and writes are no stage that a pipeline could miss.
        if (stage.workloads.empty() && stage.kind != "block") {
            unmeasured.push_back(phraseOf(stage));
        }
    }
    if (!unmeasured.empty()) {
        topic.gaps.push_back(fmt::format("Stages without a workload of their own: {}. Add a preset for each that you "
                                         "run, from the Plan page or `feedgauge presets`.",
                                         join(unmeasured, "; ")));
    }
    std::erase_if(fit.stages, [](const StageFit& stage) { return stage.workloads.empty(); });
    if (fit.stages.empty()) {
        return;
    }
    if (std::string finding = findingOn(grounds, fit.stages); !finding.empty()) {
        topic.blocks.emplace_back(doc::Text{finding, doc::Text::Style::Lead});
        topic.findings.push_back(std::move(finding));
    }
    topic.blocks.emplace_back(bestTable(grounds, fit.stages));
    topic.blocks.emplace_back(adviceTable(fit.stages));
    if (std::ranges::any_of(fit.stages,
                            [](const StageFit& stage) { return stage.advice.placement == Placement::Unknown; })) {
        topic.gaps.push_back(
            fmt::format("Whether data should be local or shared is unknown. Enter {}.", listText(fit.cluster.missing)));
    }
}

doc::Cell ratingCell(const FeatureRating& rating)
{
    if (!rating.score) {
        return {.text = "not rated", .tone = doc::Tone::Muted};
    }
    return {.text = formatGrouped(*rating.score, 0, 2),
            .note = rating.note,
            .number = doc::Number{*rating.score, "", 1},
            .link = {.term = rating.term}};
}

doc::Cell scoreCell(const FeatureScore& score)
{
    if (const std::optional<double> value = score.score()) {
        return {.text = fmt::format("{:.2f}", *value), .number = doc::Number{*value, "", 2}, .strong = true};
    }
    return {.text = "unknown",
            .note = score.least ? fmt::format("{:.2f} to {:.2f}", *score.least, *score.most) : "no weights",
            .tone = doc::Tone::Muted};
}

doc::Table ratingsTable(const Grounds& grounds, const FeatureTable& rated)
{
    doc::Table table{.title = "Data services and operations",
                     .columns = {{"Feature"}, {"Weight", Kind::Figures}},
                     .caption = "Entered, not measured: from 0, absent, to 5. The score is the weighted mean. While a "
                                "rating is missing, only its range is known."};
    doc::Row total{{{.text = "Weighted score", .strong = true}, {}}, true};
    for (const FeatureScore& score : rated.scores) {
        // Notes are words, which a column of figures would not break.
        table.columns.push_back({score.candidate, Kind::Words, grounds.snapshot.placeOf(score.candidate)});
        total.cells.push_back(scoreCell(score));
    }
    for (std::size_t index = 0; index < rated.features.size(); ++index) {
        const Feature& feature = rated.features[index];
        doc::Row row{{{.text = feature.name, .link = {.term = feature.term}},
                      {.text = formatGrouped(feature.weight, 0, 2), .number = doc::Number{feature.weight, "", 1}}},
                     index == 0 || rated.features[index - 1].group != feature.group};
        for (const FeatureScore& score : rated.scores) {
            row.cells.push_back(ratingCell(score.ratings[index]));
        }
        table.rows.push_back(std::move(row));
    }
    table.rows.push_back(std::move(total));
    return table;
}

void addFeatures(Topic& topic, const Grounds& grounds)
{
    if (termsIn(grounds.terms, "rating").empty() && termsIn(grounds.terms, "feature").empty()) {
        topic.gaps.emplace_back("Data services and operations are not rated. Rate them on the Decide page, or as "
                                "[[rating]] in the plan.");
        return;
    }
    const FeatureTable rated = featureTableOf(grounds);
    topic.blocks.emplace_back(ratingsTable(grounds, rated));
    for (const FeatureScore& score : rated.scores) {
        if (!score.unrated.empty()) {
            topic.gaps.push_back(fmt::format("{} has no weighted score. Rate {}, or set the weight to 0.",
                                             score.candidate, listText(score.unrated)));
        }
    }
}

} // namespace

Topic fitTopic(const Grounds& grounds)
{
    Topic topic;
    addStages(topic, grounds);
    addFeatures(topic, grounds);
    return topic;
}

} // namespace fg
