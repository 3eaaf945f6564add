#include "core/decision/cells.h"
#include "core/measure/text.h"
#include "core/query/lines.h"
#include "core/query/neighbours.h"
#include "core/report/pictures.h"
#include "core/report/sections.h"
#include "core/report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

constexpr std::size_t mostPictured = 8;
/// In percent. A loss of less is within what repeats usually differ by.
constexpr double keepsUpFrom = 90;

/// One candidate in one workload, from its fewest nodes to its most.
struct Step {
    std::string workload;
    std::string candidate;
    Point first;
    Point last;

    [[nodiscard]] double efficiency() const { return 100 * last.y / first.y; }
};

std::string nodesText(const Point& point)
{
    return plural(static_cast<std::size_t>(point.x), "node");
}

/// The p99 that is drawn, at that number of nodes.
doc::Cell tailCell(const Subject& subject, const std::string& candidate, const Point& point, const Plots& plots)
{
    const std::optional<Metric> metric = Metric::named(plots.tailMetric);
    for (const Matchup& matchup : subject.matchups) {
        const Standing* standing = matchup.standingOf(candidate);
        if (metric && standing != nullptr && static_cast<double>(matchup.sample().nodes.size()) == point.x &&
            matchup.sample().fingerprint == subject.main().sample().fingerprint) {
            return figureCell(*standing, *metric);
        }
    }
    return {};
}

doc::Row rowOf(const Material& material, const Subject& subject, const Step& step, const Plots& plots, bool first)
{
    const auto rateCell = [&](const Point& point) {
        doc::Cell cell = figureCell(point.y, plots.throughputUnit);
        cell.note = "of " + nodesText(point);
        return cell;
    };
    const double efficiency = step.efficiency();
    return {{{.text = first ? subject.name : "", .note = first ? plots.throughputLabel : ""},
             material.candidateCell(step.candidate),
             rateCell(step.first),
             rateCell(step.last),
             {.text = fmt::format("{:.0f}%", efficiency),
              .number = doc::Number{efficiency, "%"},
              .tone = std::round(efficiency) < keepsUpFrom ? doc::Tone::Doubt : doc::Tone::Plain,
              .strong = true},
             tailCell(subject, step.candidate, step.first, plots),
             tailCell(subject, step.candidate, step.last, plots)},
            first};
}

/// Where all rows span the same scales, the headings can say which.
void nameScales(doc::Table& table, std::span<const Step> steps)
{
    const Step& one = steps.front();
    if (std::ranges::all_of(
            steps, [&](const Step& step) { return step.first.x == one.first.x && step.last.x == one.last.x; })) {
        table.columns[2].title = one.first.x == 1 ? "1 node" : "Each of " + nodesText(one.first);
        table.columns[3].title = "Each of " + nodesText(one.last);
        table.columns[5].title = "p99, " + nodesText(one.first);
        table.columns[6].title = "p99, " + nodesText(one.last);
        for (doc::Row& row : table.rows) {
            row.cells[2].note = row.cells[3].note = "";
        }
    }
}

std::string lossText(const Step& step)
{
    return fmt::format("On {}, throughput per node in {} falls to {:.0f}% from {} to {:.0f}.", step.candidate,
                       step.workload, step.efficiency(), nodesText(step.first), step.last.x);
}

/// Sentences on the candidates that lose most, and then one on those that do not.
std::vector<std::string> findingsOn(std::vector<Step> steps)
{
    std::ranges::stable_sort(steps, {}, &Step::efficiency);
    std::vector<std::string> losses;
    std::vector<std::string> seen;
    std::vector<std::string> steady;
    double least = 100;
    for (const Step& step : steps) {
        if (std::ranges::find(seen, step.candidate) != seen.end()) {
            continue;
        }
        seen.push_back(step.candidate);
        if (std::round(step.efficiency()) >= keepsUpFrom) {
            least = std::min(least, step.efficiency());
            steady.push_back(step.candidate);
        } else if (losses.size() < 3) {
            losses.push_back(lossText(step));
        }
    }
    if (!steady.empty()) {
        std::ranges::sort(steady);
        losses.push_back(fmt::format("On {}, {} stays at {:.0f}% or more in every workload.", listed(steady),
                                     losses.empty() ? "throughput per node, from the fewest nodes to the most," : "it",
                                     std::floor(least)));
    }
    return losses;
}

} // namespace

Topic scalingSection(const Material& material)
{
    doc::Table table{.title = material.titled("From the fewest nodes to the most"),
                     .columns = {{"Workload"},
                                 {"Candidate"},
                                 {"Per node, fewest", Kind::Figures},
                                 {"Per node, most", Kind::Figures},
                                 {"Efficiency", Kind::Figures},
                                 {"p99, fewest", Kind::Figures},
                                 {"p99, most", Kind::Figures}},
                     .caption =
                         "Efficiency is the second rate as a share of the first, from pooled values. It says how a "
                         "candidate holds up as nodes join, and not how fast it is."};
    std::vector<Step> steps;
    std::vector<std::optional<doc::Picture>> pictures;
    for (const Subject& subject : material.subjects) {
        material.proceed();
        const Plots plots = plotsFor(subject.main().sample(), false);
        std::vector<Series> lines = scalingOf(*subject.main().set, material.snapshot, plots.throughputMetric, 0);
        const std::size_t before = steps.size();
        for (const Series& line : lines) {
            if (line.points.size() > 1 && line.points.front().y > 0) {
                steps.push_back({subject.name, line.name, line.points.front(), line.points.back()});
                table.rows.push_back(rowOf(material, subject, steps.back(), plots, steps.size() == before + 1));
            }
        }
        if (steps.size() > before && pictures.size() < mostPictured) {
            pictures.push_back(scalingPicture(std::move(lines), plots));
            pictures.back()->title = fmt::format("{}: {} per node", subject.name, plots.throughputLabel);
        }
    }
    if (steps.empty()) {
        return {.gaps = {"Scaling: no workload has complete runs on two different numbers of nodes."}};
    }
    nameScales(table, steps);
    explainMarks(table);
    const std::vector<std::string> findings = findingsOn(steps);
    Topic topic{.blocks = {material.lead(join(findings, " ")), table}};
    if (const Step& worst = std::ranges::min(steps, {}, &Step::efficiency);
        std::round(worst.efficiency()) < keepsUpFrom) {
        topic.findings.push_back((material.grounds.isSimulated(worst.candidate) ? "Simulated: " : "") +
                                 findings.front());
    }
    addInPairs(topic.blocks, std::move(pictures));
    return topic;
}

} // namespace fg
