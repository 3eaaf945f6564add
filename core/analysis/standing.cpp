#include "core/analysis/standing.h"

#include "core/measure/units.h"

#include <algorithm>

namespace fg {

Standing::Standing(std::vector<Result> results) : repeats(std::move(results))
{
    for (const Result& repeat : repeats) {
        pooled.append(repeat.pooled);
    }
}

std::vector<double> Standing::values(const Metric& metric) const
{
    std::vector<double> known;
    for (const Result& repeat : repeats) {
        if (const std::optional<double> value = metric.of(repeat.pooled)) {
            known.push_back(*value);
        }
    }
    return known;
}

std::optional<Standing::WorstNode> Standing::worstNode(const Metric& metric) const
{
    std::optional<WorstNode> worst;
    for (std::size_t node = 0; node < run().nodes.size(); ++node) {
        Interval own;
        for (const Result& repeat : repeats) {
            own.append(repeat.nodes.at(node));
        }
        const std::optional<double> value = metric.of(own);
        if (value && (!worst || (metric.lowerIsBetter() ? *value > worst->value : *value < worst->value))) {
            worst = {run().nodes[node].host, *value};
        }
    }
    return worst;
}

std::string Standing::worstNodeText(const Metric& metric) const
{
    const std::optional<WorstNode> worst = run().nodes.size() > 1 ? worstNode(metric) : std::nullopt;
    return worst ? worst->host + ": " + format(worst->value, metric.unit()) : "";
}

std::vector<Caveat> Standing::caveats() const
{
    std::vector<Caveat> all;
    for (const Result& repeat : repeats) {
        for (Caveat& caveat : caveatsOf(repeat)) {
            if (std::ranges::find(all, caveat.code, &Caveat::code) == all.end()) {
                all.push_back(std::move(caveat));
            }
        }
    }
    return all;
}

Contrast contrast(const Metric& metric, const Standing& baseline, const Standing& candidate)
{
    Contrast result = contrast(metric, baseline.values(metric), candidate.values(metric));
    // The null engine never reached either candidate.
    if (baseline.run().lead().setting("engine") == "null") {
        result.verdict = Verdict::Unclear;
    }
    return result;
}

} // namespace fg
