#include "core/analysis/stall_words.h"
#include "core/decision/cells.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_run.h"
#include "core/record/job_facts.h"
#include "core/report/pictures.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

constexpr std::size_t mostPictured = 3;
/// In percent: less is shown as 0.0%.
constexpr double leastStall = 0.05;

using Figures = std::initializer_list<std::pair<const char*, const char*>>;

/// A row for each candidate that has any of these metrics.
doc::Table tableOf(const Material& material, std::span<const Matchup* const> matchups, const std::string& title,
                   Figures figures)
{
    doc::Table table{.title = material.titled(title), .columns = {{"Workload"}, {"Candidate"}}};
    for (const auto& [name, heading] : figures) {
        table.columns.push_back({heading, Kind::Figures});
    }
    for (const Matchup* matchup : matchups) {
        bool first = true;
        for (const Standing& standing : matchup->standings) {
            doc::Row row{
                {first ? doc::Cell{.text = matchup->set->workload,
                                   .note = matchup->where() + (onRealGpus(matchup->sample()) ? ", real GPUs" : "")}
                       : doc::Cell(),
                 material.candidateCell(standing.run().candidate)},
                first};
            for (const auto& [name, heading] : figures) {
                const Metric metric = *Metric::named(name);
                // A checkpoint that holds nothing up has a pause of no length.
                const bool occurred =
                    metric.of(standing.pooled) && (metric.unit() == Unit::Percent || metric.of(standing.pooled) > 0);
                row.cells.push_back(occurred ? figureCell(standing, metric) : doc::Cell());
            }
            if (standing.run().counts() &&
                std::ranges::any_of(row.cells, [](const doc::Cell& cell) { return cell.number.has_value(); })) {
                table.rows.push_back(std::move(row));
                first = false;
            }
        }
    }
    dropEmptyColumns(table);
    return table;
}

std::string textOf(const Standing& standing, const char* metric)
{
    return standing.text(*Metric::named(metric));
}

/// How a sentence on the highest stall goes on, as far as the intervals allow.
std::string againstRivals(const Matchup& matchup, const Standing& worst)
{
    std::vector<std::string> unproven;
    for (const Standing& other : matchup.standings) {
        if (&other != &worst && other.run().counts() &&
            contrast(*Metric::named("gpu.stall"), other, worst).verdict != Verdict::Worse) {
            unproven.push_back(other.run().candidate);
        }
    }
    if (!unproven.empty()) {
        return fmt::format(", which is not proven to be more than on {}", listed(unproven, 4));
    }
    return matchup.contenders() > 1 ? ", more than on any other candidate" : "";
}

/// Of the candidate whose GPUs wait longest: for how long, and for what.
std::string stallFinding(std::span<const Matchup* const> training, GpuKinds gpus)
{
    const Matchup* where = nullptr;
    const Standing* worst = nullptr;
    const auto stallOf = [](const Standing& standing) { return valueOf("gpu.stall", standing.pooled).value_or(-1); };
    for (const Matchup* matchup : training) {
        for (const Standing& standing : matchup->standings) {
            if (standing.run().counts() && stallOf(standing) > (worst != nullptr ? stallOf(*worst) : -1)) {
                where = matchup;
                worst = &standing;
            }
        }
    }
    if (worst == nullptr) {
        return {};
    }
    if (stallOf(*worst) < leastStall) {
        return "No candidate kept the " + gpus.adjective() + " GPUs waiting.";
    }
    std::string text =
        fmt::format("On {}, {}s wait {} of the time in {}{}.", worst->run().candidate, gpuNounOf(worst->run()),
                    textOf(*worst, "gpu.stall"), where->set->workload, againstRivals(*where, *worst));
    const double forData = valueOf("gpu.data_stall", worst->pooled).value_or(0);
    if (!worst->run().lead().setting("checkpoint.size").empty()) {
        text += 2 * forData > stallOf(*worst)
                    ? fmt::format(" They wait for data ({}) rather than for checkpoints to end ({}).",
                                  textOf(*worst, "gpu.data_stall"), textOf(*worst, "gpu.checkpoint_stall"))
                    : fmt::format(" They wait for checkpoints to end ({}) rather than for data ({}).",
                                  textOf(*worst, "gpu.checkpoint_stall"), textOf(*worst, "gpu.data_stall"));
    }
    if (valueOf("read_in_checkpoint.p99", worst->pooled) && valueOf("read_between_checkpoints.p99", worst->pooled)) {
        text += fmt::format(" Its read p99 is {} while a checkpoint is written, and {} otherwise.",
                            textOf(*worst, "read_in_checkpoint.p99"), textOf(*worst, "read_between_checkpoints.p99"));
    }
    return text;
}

/// Empty unless one of them saved or restored.
std::string saveFinding(std::span<const Matchup* const> matchups)
{
    for (const char* name : {"save.max", "restore.max"}) {
        for (const Matchup* matchup : matchups) {
            if (std::ranges::any_of(matchup->standings, [&](const Standing& each) {
                    return each.run().counts() && valueOf(name, each.pooled);
                })) {
                return fmt::format("In {}: {}", matchup->set->workload,
                                   finding(matchup->standings, *Metric::named(name)));
            }
        }
    }
    return {};
}

} // namespace

Topic checkpointsSection(const Material& material)
{
    std::vector<const Matchup*> training;
    std::vector<const Matchup*> saving;
    GpuKinds gpus;
    for (const Subject& subject : material.subjects) {
        const Run& run = subject.main().sample();
        gpus.add(run);
        if (gpuCount(run) > 0) {
            training.push_back(&subject.main());
        }
        if (run.lead().kind == "checkpoint" || !run.lead().setting("checkpoint.size").empty()) {
            saving.push_back(&subject.main());
        }
    }
    const std::string stalls = stallFinding(training, gpus);
    const std::string saves = saveFinding(saving);
    Topic topic;
    if (!stalls.empty()) {
        doc::Table table = tableOf(material, training, "Share of " + gpus.adjective() + " GPUs' time spent waiting",
                                   {{"gpu.stall", "Stall"},
                                    {"gpu.data_stall", "For data"},
                                    {"gpu.checkpoint_stall", "For checkpoints"},
                                    {"read_in_checkpoint.p99", "Read p99 in checkpoints"},
                                    {"read_between_checkpoints.p99", "Read p99 between"}});
        table.caption = asHeading(gpus.adjective()) + " GPUs wait for the slowest batch of their job.";
        if (std::ranges::any_of(training, [](const Matchup* each) { return isUncoupled(each->sample()); })) {
            table.caption += " In some of these runs nodes did not wait for each other. In a real job they do, so one "
                             "slow node can cost more than is shown.";
        }
        explainMarks(table);
        topic.blocks = {material.lead(stalls), table};
        for (const Matchup* matchup : std::span(training).first(std::min(training.size(), mostPictured))) {
            if (std::optional<doc::Picture> picture =
                    overTime(material, *matchup->set, plotsOf(material, *matchup->set), "stall")) {
                picture->title = fmt::format("{}: {} over time", matchup->set->workload,
                                             phraseOf(*Metric::named("gpu.stall"), matchup->sample()));
                topic.blocks.emplace_back(std::move(*picture));
            }
        }
    }
    if (saves.empty()) {
        topic.gaps.emplace_back(stalls.empty() ? "Checkpoints and GPU stall: no run of one workload has either."
                                               : "Checkpoints: no run saved or restored one.");
        return topic;
    }
    doc::Table table = tableOf(material, saving, "Time to save and to restore",
                               {{"save.max", "Longest save"},
                                {"save.p50", "Median save"},
                                {"pause.max", "Longest pause"},
                                {"restore.max", "Longest restore"},
                                {"fsync.max", "Longest sync"}});
    table.caption = "The longest is that of the slowest rank, for which a real job would wait.";
    explainMarks(table);
    topic.blocks.insert(topic.blocks.end(), {stalls.empty() ? material.lead(saves) : doc::Text{saves}, table});
    return topic;
}

} // namespace fg
