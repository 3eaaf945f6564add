#include "app/cli/interference_json.h"

#include "core/analysis/interference.h"
#include "core/query/compliance.h"

#include <array>

namespace fg {
namespace {

void addEstimate(Json& row, const std::optional<Estimate>& estimate, const std::string& value,
                 const std::string& prefix)
{
    row[value] = estimate ? Json(estimate->value) : Json();
    row[prefix + "low"] = estimate && estimate->bounds ? Json(estimate->bounds->low) : Json();
    row[prefix + "high"] = estimate && estimate->bounds ? Json(estimate->bounds->high) : Json();
}

/// Its keys are those of a row of `comparisons`, after the prefix.
void addRatio(Json& row, const Contrast& contrast, const std::string& prefix = "")
{
    addEstimate(row, contrast.ratio, prefix + "ratio", prefix);
    row[prefix + "verdict"] = nameOf(contrast.verdict);
}

void addContrast(Json& row, const Contrast& contrast)
{
    addRatio(row, contrast);
    addEstimate(row, contrast.difference, "difference", "difference_");
}

Json worstNodeJson(const Standing& standing, const Metric& metric)
{
    const std::optional<Standing::WorstNode> worst = standing.worstNode(metric);
    return worst ? Json{{"host", worst->host}, {"value", worst->value}} : Json();
}

Json changeJson(const Metric& metric, const Standing& alone, const Standing& beside)
{
    const Contrast change = contrast(metric, alone, beside);
    Json row{{"metric", metric.name()},
             {"alone", orNull(metric.of(alone.pooled))},
             {"beside", orNull(metric.of(beside.pooled))}};
    addContrast(row, change);
    row["alone_lower_bound"] = change.baselineIsLowerBound;
    row["lower_bound"] = change.candidateIsLowerBound;
    row["few_samples"] = metric.hasFewSamples(alone.pooled) || metric.hasFewSamples(beside.pooled);
    row["worst_node"] = worstNodeJson(beside, metric);
    return row;
}

Json neighbourJson(const Neighbour& neighbour)
{
    constexpr std::array yardsticks{"", "rate", "alone", "rival"};
    const std::string yardstick = yardsticks.at(static_cast<std::size_t>(neighbour.yardstick));
    return {{"hosts", neighbour.beside->run().hosts()},
            {"metric", neighbour.rate.name()},
            {"alone", neighbour.alone != nullptr ? orNull(neighbour.rate.of(neighbour.alone->pooled)) : Json()},
            {"beside", orNull(neighbour.rate.of(neighbour.beside->pooled))},
            {"share", yardstick.empty() ? Json() : Json(neighbour.share)},
            {"share_of", textOrNull(yardstick)},
            {"rival", textOrNull(neighbour.rival)},
            {"held_back", neighbour.wasHeldBack()}};
}

Json rivalsJson(const Interference& scenario, const Exposure& exposure)
{
    Json rivals = Json::array();
    for (const Exposure& rival : scenario.exposures) {
        if (&rival != &exposure) {
            Json row{{"baseline", rival.candidate()}};
            addContrast(row, contrastOfChanges(scenario.governing(), rival, exposure));
            rivals.push_back(std::move(row));
        }
    }
    return rivals;
}

Json rowJson(const Interference& scenario, const Exposure& exposure)
{
    Json row{{"name", scenario.scenario},
             {"kind", "interference"},
             {"candidate", exposure.candidate()},
             {"workload", scenario.workload},
             {"beside", scenario.beside},
             {"scale", scenario.set->scale},
             {"hosts", exposure.beside->run().hosts()},
             {"simulated", exposure.beside->run().simulated()},
             {"fingerprint", exposure.beside->run().fingerprint},
             {"repeats", std::min(exposure.alone->repeats.size(), exposure.beside->repeats.size())},
             {"governing_metric", scenario.governing().name()},
             {"verdict", nameOf(exposure.change(scenario.governing()).verdict)}};
    for (const auto& [prefix, metric] : {std::pair{"p99_", &scenario.tail}, {"throughput_", &scenario.rate}}) {
        row[std::string(prefix) + "metric"] = metric->name();
        addRatio(row, exposure.change(*metric), prefix);
    }
    Interval both = exposure.alone->pooled;
    both.append(exposure.beside->pooled);
    row["metrics"] = listOf(Metric::allIn(both), [&](const Metric& metric) {
        return changeJson(metric, *exposure.alone, *exposure.beside);
    });
    row["neighbour"] = exposure.neighbour ? neighbourJson(*exposure.neighbour) : Json();
    row["against_rivals"] = rivalsJson(scenario, exposure);
    return row;
}

} // namespace

Json interferenceJson(const Snapshot& snapshot)
{
    const StandingsOf standingsOf = standingsFrom(snapshot);
    Json rows = Json::array();
    for (const Interference& one : findInterference(snapshot.sets, standingsOf)) {
        for (const Exposure& exposure : one.exposures) {
            if (!one.scenario.empty()) {
                rows.push_back(rowJson(one, exposure));
            }
        }
    }
    return rows;
}

} // namespace fg
