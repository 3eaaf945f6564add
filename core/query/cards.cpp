#include "core/query/cards.h"

#include "core/analysis/client.h"
#include "core/analysis/emphasis.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/steady.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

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

std::string ratioText(double ratio)
{
    if (ratio < 0.1) {
        return fmt::format("{:.2g}", ratio);
    }
    const int decimals = ratio < 10 ? 2 : 1;
    return fmt::format("{:.{}f}", ratio, ratio < 100 ? decimals : 0);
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
    const bool unclear = contrast.verdict == Verdict::Unclear;
    if (unclear && looksAlike) {
        return "no clear difference";
    }
    const auto [low, high] = *estimate->bounds;
    return (unclear ? "unclear: " : "") +
           (contrast.difference
                ? fmt::format("{:+.1f} points ({:.1f} to {:.1f})", estimate->value, low, high)
                : fmt::format("{}× ({}–{})", ratioText(estimate->value), ratioText(low), ratioText(high)));
}

Figure makeFigure(const Metric& metric, const Standing& standing, const Standing* baseline)
{
    Figure figure{.label = metric.label(),
                  .value = metric.text(standing.pooled),
                  .fewSamples = metric.hasFewSamples(standing.pooled),
                  .worstNode = standing.worstNodeText(metric)};
    if (baseline == &standing) {
        figure.comparison = "baseline";
    } else if (baseline != nullptr && standing.run().counts()) {
        const Contrast against = contrast(metric, *baseline, standing);
        figure.comparison = describe(against, !farApart(metric, metric.of(baseline->pooled).value_or(0),
                                                        metric.of(standing.pooled).value_or(0)));
        figure.verdict = against.verdict;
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
               (run.lead().setting("fsync_at_end") == "true" ? " · with the flush" : "");
    }
    if (const std::optional<Settling> settling = settlingOf(run); settling && !settling->reached().has_value()) {
        return run.state == RunState::Running ? "settling" : fmt::format("{} while settling", nameOf(run.state));
    }
    return fmt::format("{} {} {}", nameOf(run.state), run.state == RunState::Running ? "for" : "after",
                       formatClock(standing.pooled.length));
}

} // namespace

Card makeCard(const Standing& standing, std::size_t place, const Standing* baseline)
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
    for (const Metric& metric : cardMetrics(run)) {
        card.figures.push_back(makeFigure(metric, standing, baseline));
    }
    return card;
}

} // namespace fg
