#include "app/cli/failure_json.h"

#include "core/analysis/emphasis.h"
#include "core/query/failures.h"

#include <array>

namespace fg {
namespace {

Json secondsOf(std::optional<Duration> time)
{
    return time ? Json(toSeconds(*time)) : Json();
}

void addFigures(Json& row, const Disruption& disruption, const std::string& node)
{
    const bool known = disruption.formerLevel.has_value();
    row["outage_s"] = toSeconds(disruption.outage);
    row["recovery_s"] = secondsOf(disruption.recovery);
    row["met"] = orNull(disruption.met);
    row["outage_is_lower_bound"] = disruption.outageIsOpen;
    row["outage_node"] = node;
    row["usual_gap_s"] = toSeconds(disruption.usualGap);
    row["errors"] = disruption.errors;
    row["dip_percent"] = known ? Json(100 * disruption.dip) : Json();
    row["recovered"] = known ? Json(disruption.recovery.has_value()) : Json();
    row["left_trace"] = disruption.leftTrace();
}

Json repeatJson(const Run& run, const Disruption& disruption)
{
    const StoredFault fault = faultOf(run).value_or(StoredFault{});
    Json row{{"run", run.id}, {"repeat", run.repeat}};
    addFigures(row, disruption, run.nodes.at(disruption.node).host);
    row["former_level"] = orNull(disruption.formerLevel);
    row["window_s"] = disruption.formerLevel ? Json(toSeconds(disruption.window)) : Json();
    row["start_s"] = toSeconds(disruption.start);
    row["made_s"] = secondsOf(fault.began);
    row["undone_s"] = secondsOf(fault.ended);
    return row;
}

Json rowOf(const FailureTest& test, const Survival& survival)
{
    constexpr std::array means{"manual", "commands", "interface"};
    const Run& run = survival.run();
    Json row{{"name", test.name}, {"candidate", run.candidate}};
    addFigures(row, survival.worst, survival.worstNode);
    row["kind"] = "failure";
    row["workload"] = test.workload;
    row["scale"] = run.scale;
    row["nodes"] = run.nodes.size();
    row["simulated"] = run.simulated();
    row["metric"] = emphasisOf(run).rate;
    row["inject"] = means.at(static_cast<std::size_t>(test.fault.by));
    row["at_s"] = toSeconds(test.fault.at);
    row["lasts_s"] = toSeconds(test.fault.lasts);
    row["recover_within_s"] = secondsOf(test.fault.recoverWithin);
    row["doubts"] = doubtsAbout(survival, test.fault);
    Json& repeats = row["repeats"] = Json::array();
    for (std::size_t at = 0; at < survival.runs.size(); ++at) {
        repeats.push_back(repeatJson(*survival.runs[at], survival.repeats[at]));
    }
    return row;
}

} // namespace

Json failureJson(const Snapshot& snapshot)
{
    Json rows = Json::array();
    for (const FailureTest& test : failureTestsIn(snapshot)) {
        for (const Survival& survival : test.candidates) {
            rows.push_back(rowOf(test, survival));
        }
    }
    return rows;
}

} // namespace fg
