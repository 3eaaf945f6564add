#include "core/analysis/validity.h"
#include "core/decision/cells.h"
#include "core/decision/gpu_paths.h"
#include "core/decision/origins.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/cards.h"
#include "core/record/gpu_tried.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

doc::Cell metricCell(const EngineResult& result, const Metric& metric)
{
    doc::Cell cell = figureCell(*result.standing, metric);
    cell.link.choice = result.set->key;
    if (result.baseline != nullptr && cell.number) {
        cell.note = comparisonText(metric, *result.baseline, *result.standing);
    }
    return cell;
}

doc::Cell cpuCell(const EngineResult& result)
{
    if (!result.cpuSecondsPerGigabyte) {
        return figureCell(std::nullopt, Unit::Nanoseconds);
    }
    doc::Cell cell = cpuCostCell(*result.cpuSecondsPerGigabyte);
    if (const std::optional<Estimate>& ratio = result.cpu.ratio; ratio && !ratio->bounds) {
        cell.note = "one repeat: unclear";
    } else if (ratio) {
        cell.note = fmt::format("{}{:.2f}× ({:.2f}–{:.2f})", result.cpu.verdict == Verdict::Unclear ? "unclear: " : "",
                                ratio->value, ratio->bounds->low, ratio->bounds->high);
    }
    return cell;
}

/// Beneath the engine: what else speaks against its figures, or what it is set against.
doc::Cell engineCell(const EngineResult& result)
{
    const Run& run = result.standing->run();
    std::vector<std::string> doubts;
    for (const Caveat& caveat : result.standing->caveats()) {
        if (caveat.code != "gds_fallback" && isSerious(caveat.code, run)) {
            doubts.push_back(caveat.code);
        }
    }
    if (!run.counts() || !doubts.empty()) {
        return {.text = result.engine,
                .note = run.counts() ? "invalid: " + join(doubts, ", ") : std::string(nameOf(run.state)),
                .tone = doc::Tone::Doubt};
    }
    return {.text = result.engine, .note = result.baseline != nullptr ? "against " + result.baselineEngine : ""};
}

doc::Table tableOf(const Origins& origins, const EngineContest& contest)
{
    doc::Table table{.title = origins.titled(contest.workload + " · " + scaleText(contest.scale, contest.nodes)),
                     .columns = {{"Candidate"},
                                 {"Engine"},
                                 {contest.throughput.label(), Kind::Figures},
                                 {contest.tail.label(), Kind::Figures},
                                 {"CPU per GB", Kind::Figures},
                                 {"Path to the GPU"}}};
    std::string last;
    for (const EngineResult& result : contest.results) {
        const Run& run = result.standing->run();
        const bool starts = std::exchange(last, run.candidate) != run.candidate;
        doc::Row& row = table.rows.emplace_back(
            doc::Row{{starts ? origins.candidateCell(run.candidate) : doc::Cell(), engineCell(result)}, starts});
        if (run.counts()) {
            row.cells.insert(row.cells.end(), {metricCell(result, contest.throughput), metricCell(result, contest.tail),
                                               cpuCell(result), gpuPathCell(result.path.path)});
        }
        row.cells.resize(table.columns.size());
    }
    explainMarks(table);
    return table;
}

doc::List evidenceOf(const EngineContest& contest)
{
    doc::List list;
    for (const EngineResult& result : contest.results) {
        const Run& run = result.standing->run();
        const GdsFinding& found = result.path;
        if (run.state == RunState::Failed) {
            list.items.push_back(fmt::format("{}, {}: the run failed. {}", run.candidate, result.engine, run.error));
        } else if (run.counts() && result.engine == "cufile") {
            list.items.emplace_back(trim(fmt::format("{}: {} {}", run.candidate, found.evidence, found.remedy)));
        }
    }
    return list;
}

/// A candidate is named for its worst verdict.
std::vector<std::string> findingsOn(std::span<const EngineContest> contests)
{
    std::vector<std::string> named;
    std::vector<std::string> findings;
    for (const auto& [path, words] :
         {std::pair{GdsPath::Fallback, "cuFile fell back to host memory on {}, so those figures are not GPUDirect's."},
          std::pair{GdsPath::Unproven, "The direct path to the GPUs is unproven on {}."},
          std::pair{GdsPath::Direct, "The direct path to the GPUs is proven on {}."}}) {
        const std::size_t before = named.size();
        for (const EngineContest& contest : contests) {
            for (const EngineResult& result : contest.results) {
                if (result.standing->run().counts() && result.path.path == path) {
                    addOnce(named, result.standing->run().candidate);
                }
            }
        }
        if (named.size() > before) {
            findings.push_back(replaceAll(words, "{}", listed(std::span(named).subspan(before))));
        }
    }
    return findings;
}

std::string untriedAmong(std::span<const EngineContest> contests)
{
    std::vector<std::string> notices;
    for (const EngineContest& contest : contests) {
        for (const EngineResult& result : contest.results) {
            for (const std::string& notice : untriedIn(result.standing->run())) {
                addOnce(notices, notice);
            }
        }
    }
    return join(notices, " ");
}

} // namespace

doc::Cell cpuCostCell(double secondsPerGigabyte)
{
    return {.text = format(secondsPerGigabyte * 1e9, Unit::Nanoseconds),
            .number = doc::Number{secondsPerGigabyte, "s", 2}};
}

doc::Cell gpuPathCell(GdsPath path)
{
    switch (path) {
    case GdsPath::Direct:
        return {.text = "proven direct", .tone = doc::Tone::Good, .strong = true};
    case GdsPath::Fallback:
        return {.text = "fell back", .tone = doc::Tone::Bad, .strong = true};
    case GdsPath::Unproven:
        return {.text = "unproven", .tone = doc::Tone::Doubt, .strong = true};
    case GdsPath::HostMemory:
        return {.text = "host memory, by design"};
    case GdsPath::NotUsed:
        break;
    }
    return {.text = "ends in host memory", .tone = doc::Tone::Muted};
}

Topic gpuPathsTopic(const Grounds& grounds)
{
    const std::vector<EngineContest> contests = engineContestsOf(grounds);
    if (contests.empty()) {
        return {};
    }
    const Origins origins(grounds);
    const std::string finding = join(findingsOn(contests), " ");
    const doc::Text lead =
        origins.lead(finding.empty() ? "No run with cufile is complete, so GPUDirect Storage is untested." : finding);
    Topic topic{.blocks = {lead}, .findings = {lead.text}};
    if (std::string untried = untriedAmong(contests); !untried.empty()) {
        topic.blocks.emplace_back(doc::Text{.text = std::move(untried), .tone = doc::Tone::Doubt});
    }
    for (const EngineContest& contest : contests) {
        topic.blocks.emplace_back(tableOf(origins, contest));
        if (doc::List evidence = evidenceOf(contest); !evidence.items.empty()) {
            topic.blocks.emplace_back(std::move(evidence));
        }
    }
    topic.blocks.emplace_back(
        doc::Text{"A ratio sets an engine against another on the same candidate, with its 95% interval. CPU per GB is "
                  "that of the clients' whole machines, less feedgauge's own copies to fill and check GPU memory.",
                  doc::Text::Style::Note});
    return topic;
}

} // namespace fg
