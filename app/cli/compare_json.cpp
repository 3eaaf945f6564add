#include "app/cli/json.h"
#include "app/cli/json_parts.h"

namespace fg {
namespace {

void addEstimate(Json& row, const std::optional<Estimate>& estimate, const char* value, const char* low,
                 const char* high)
{
    row[value] = estimate ? Json(estimate->value) : Json();
    row[low] = estimate && estimate->bounds ? Json(estimate->bounds->low) : Json();
    row[high] = estimate && estimate->bounds ? Json(estimate->bounds->high) : Json();
}

Json rowJson(const ComparisonRow& row)
{
    Json json{{"workload", row.workload},
              {"scale", row.scale},
              {"metric", row.metric},
              {"baseline", row.baseline},
              {"candidate", row.candidate}};
    addEstimate(json, row.contrast.ratio, "ratio", "low", "high");
    json["verdict"] = nameOf(row.contrast.verdict);
    addEstimate(json, row.contrast.difference, "difference", "difference_low", "difference_high");
    json.update({{"baseline_value", orNull(row.baselineValue)},
                 {"value", orNull(row.value)},
                 {"few_samples", row.fewSamples},
                 {"simulated", row.simulated},
                 {"fingerprint", row.fingerprint}});
    return json;
}

} // namespace

std::string comparisonJson(const Comparison& comparison)
{
    const auto unmatchedJson = [](const Unmatched& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidates", each.candidates},
                    {"differences", each.differences}};
    };
    const auto doubtJson = [](const Comparison::Doubt& each) {
        return Json{{"workload", each.workload},
                    {"scale", each.scale},
                    {"candidate", each.candidate},
                    {"code", each.caveat.code},
                    {"message", each.caveat.message}};
    };
    return print({{"comparisons", listOf(comparison.rows, rowJson)},
                  {"caveats", listOf(comparison.caveats, doubtJson)},
                  {"unmatched", listOf(comparison.unmatched, unmatchedJson)},
                  {"scenarios", Json::array()},
                  {"requirements", Json::array()}});
}

} // namespace fg
