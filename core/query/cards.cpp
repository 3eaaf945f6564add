#include "core/query/cards.h"

#include "core/analysis/client.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/endpoint_series.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/steady.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// An interval whose ends are further apart than this factor says nothing that its numbers could add.
constexpr double widestInterval = 100;

std::string ratioText(double ratio)
{
    if (ratio < 0.1) {
        return fmt::format("{:.{}f}", ratio, 1 - static_cast<int>(std::floor(std::log10(std::max(ratio, 1e-12)))));
    }
    const int decimals = ratio < 10 ? 2 : 1;
    return fmt::format("{:.{}f}", ratio, ratio < 100 ? decimals : 0);
}

bool isTooWide(const Contrast& contrast)
{
    const auto [low, high] = *(contrast.difference ? contrast.difference : contrast.ratio)->bounds;
    return contrast.difference ? high - low > 100 : high > widestInterval * low;
}

/// Of a contrast with bounds.
std::string estimateText(const Contrast& contrast)
{
    if (contrast.difference) {
        const auto [low, high] = *contrast.difference->bounds;
        return fmt::format("{:+.1f} points ({:.1f} to {:.1f})", contrast.difference->value, std::max(low, -100.0),
                           std::min(high, 100.0));
    }
    const auto [low, high] = *contrast.ratio->bounds;
    const std::string ratio = ratioText(contrast.ratio->value);
    // With a lower bound on one side, only the end of the interval that is nearer to 1 holds.
    if (contrast.candidateIsLowerBound || contrast.baselineIsLowerBound || isTooWide(contrast)) {
        return low > 1 ? fmt::format("{}× (at least {})", ratio, ratioText(low))
                       : fmt::format("{}× (at most {})", ratio, ratioText(high));
    }
    return fmt::format("{}× ({}–{})", ratio, ratioText(low), ratioText(high));
}

std::string describe(const Contrast& contrast, bool looksAlike)
{
    const std::optional<Estimate>& estimate = contrast.difference ? contrast.difference : contrast.ratio;
    if (!estimate) {
        return "no ratio";
    }
    if (!estimate->bounds) {
        return "one repeat: unclear";
    }
    if (contrast.verdict != Verdict::Unclear) {
        return estimateText(contrast);
    }
    if (contrast.candidateIsLowerBound || contrast.baselineIsLowerBound) {
        return "unclear: a lower bound";
    }
    if (looksAlike) {
        return "no clear difference";
    }
    return isTooWide(contrast) ? "unclear: repeats vary too much" : "unclear: " + estimateText(contrast);
}

std::string whyUnknown(const Metric& metric, const Standing& standing)
{
    if (!isImported(standing.run())) {
        return "none occurred";
    }
    const std::vector<double> values = standing.values(metric);
    if (values.empty()) {
        return "not in the source";
    }
    // Without their samples, the repeats' percentiles cannot be pooled.
    const auto [least, most] = std::ranges::minmax(values);
    return fmt::format("by repeat: {} to {}", format(least, metric.unit()), format(most, metric.unit()));
}

Figure makeFigure(const Metric& metric, const Standing& standing, const Standing* baseline)
{
    if (lacksEndpoint(standing.run(), metric.operation())) {
        return {.label = labelOf(metric, standing.run()), .value = "–", .comparison = "no such endpoint"};
    }
    const bool local = isOfLocalDisks(metric, standing.run());
    Figure figure{.label = labelOf(metric, standing.run()) + (local ? ", local disks" : ""),
                  .value = standing.text(metric),
                  .fewSamples = metric.hasFewSamples(standing.pooled),
                  .worstNode = standing.worstNodeText(metric)};
    // The card's basis says why a run that is not complete lacks a figure.
    if (!standing.run().counts()) {
        return figure;
    }
    if (!metric.of(standing.pooled)) {
        figure.comparison = whyUnknown(metric, standing);
    } else if (isEndpointSeries(metric.operation())) {
        figure.comparison = "not compared";
    } else if (baseline == &standing) {
        figure.comparison = "baseline";
    } else if (baseline != nullptr) {
        figure.comparison = comparisonText(metric, *baseline, standing);
        figure.verdict = contrast(metric, *baseline, standing).verdict;
    }
    return figure;
}

std::string basisOf(const Standing& standing)
{
    const Run& run = standing.run();
    if (run.counts()) {
        const std::optional<double> depth = depthReached(standing.pooled, run.nodes.size());
        return plural(standing.repeats.size(), "repeat") +
               (depth && run.lead().kind == "block" ? " · depth " + depthText(*depth) : "") +
               (flushesAtEnd(run) ? " · with the flush" : "");
    }
    if (isImported(run)) {
        return std::string(nameOf(run.state));
    }
    if (const std::optional<Settling> settling = settlingOf(run); settling && !settling->reached().has_value()) {
        return run.state == RunState::Running ? "settling" : fmt::format("{} while settling", nameOf(run.state));
    }
    return fmt::format("{} {} {}", nameOf(run.state), run.state == RunState::Running ? "for" : "after",
                       formatClock(standing.pooled.length));
}

} // namespace

std::vector<Metric> cardMetrics(const Run& run)
{
    const Emphasis emphasis = emphasisOf(run);
    std::vector<std::string> names = emphasis.figures;
    names.insert(names.end(), emphasis.parts.begin(), emphasis.parts.end());
    std::vector<Metric> metrics;
    for (const std::string& name : names) {
        if (const std::optional<Metric> metric = Metric::named(name)) {
            metrics.push_back(*metric);
        }
    }
    return metrics;
}

std::string comparisonText(const Metric& metric, const Standing& baseline, const Standing& candidate)
{
    const std::optional<double> before = metric.of(baseline.pooled);
    if (!before) {
        return isImported(baseline.run()) ? "unknown on the baseline" : "none on the baseline";
    }
    if (isOfLocalDisks(metric, candidate.run())) {
        return "not compared";
    }
    return describe(contrast(metric, baseline, candidate),
                    !farApart(metric, *before, metric.of(candidate.pooled).value_or(0)));
}

Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline)
{
    return makeCard(standing, place, baseline, cardMetrics(standing.run()));
}

Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline, std::span<const Metric> metrics)
{
    const Run& run = standing.run();
    Card card{.candidate = place,
              .name = run.candidate,
              .simulated = run.simulated(),
              .basis = basisOf(standing),
              .complete = run.counts()};
    // A run that has only begun has few samples, which is no news.
    if (run.state != RunState::Running) {
        card.caveats = standing.caveats();
    }
    if (isImported(run)) {
        card.remarks = {importRemark(run)};
    }
    card.figures = figuresOf(standing, baseline, metrics);
    return card;
}

std::vector<Figure> figuresOf(const Standing& standing, const Standing* baseline, std::span<const Metric> metrics)
{
    std::vector<Figure> figures;
    figures.reserve(metrics.size());
    for (const Metric& metric : metrics) {
        figures.push_back(makeFigure(metric, standing, baseline));
    }
    return figures;
}

} // namespace fg
