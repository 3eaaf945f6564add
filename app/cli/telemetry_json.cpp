#include "app/cli/telemetry_json.h"

#include "core/analysis/cpu_cost.h"
#include "core/analysis/gds.h"
#include "core/query/alerts.h"
#include "core/query/diagnoses.h"
#include "core/query/run_telemetry.h"
#include "core/record/signals/catalogue.h"

namespace fg {
namespace {

Json gistJson(const Gist& gist)
{
    return {{"name", gist.signal.name},
            {"subject", textOrNull(gist.signal.subject)},
            {"unit", unitJson(signalKindOf(gist.signal.name).unit)},
            {"mean", gist.mean},
            {"min", gist.least},
            {"max", gist.most},
            {"seconds", toSeconds(gist.covered)}};
}

Json diagnosisJson(const Diagnosis& diagnosis)
{
    return {{"from_s", toSeconds(diagnosis.from)},
            {"to_s", toSeconds(diagnosis.to)},
            {"symptom", diagnosis.symptom},
            {"code", diagnosis.code},
            {"cause", diagnosis.cause},
            {"evidence", diagnosis.evidence},
            {"remedy", textOrNull(diagnosis.remedy)},
            {"host", textOrNull(diagnosis.host)},
            {"signal", textOrNull(diagnosis.signal)}};
}

} // namespace

Json unitJson(Unit unit)
{
    switch (unit) {
    case Unit::Nanoseconds:
        return "ns";
    case Unit::BytesPerSecond:
        return "bytes_per_s";
    case Unit::PerSecond:
        return "per_s";
    case Unit::Percent:
        return "percent";
    case Unit::Size:
        return "bytes";
    case Unit::Celsius:
        return "celsius";
    case Unit::Watts:
        return "watts";
    case Unit::Number:
        break;
    }
    return {};
}

Json changeJson(const StateChange& change)
{
    return {{"at_s", toSeconds(change.at)},
            {"name", change.signal.name},
            {"subject", textOrNull(change.signal.subject)},
            {"from", textOrNull(change.from)},
            {"to", textOrNull(change.to)}};
}

Json telemetryJson(const StoreReader& store, const Result& result, bool withSignals)
{
    if (!result.seen) {
        return {};
    }
    const RunTelemetry telemetry(store, result.run);
    Json nodes = Json::array();
    for (const NodeGists& node : result.seen->nodes) {
        const NodeProfile profile = telemetry.profile(nodes.size());
        nodes.push_back({{"host", node.node.host},
                         {"role", node.node.isServer ? "server" : "client"},
                         {"facts", profile.facts},
                         {"not_collected", profile.notCollected},
                         {"signals", withSignals ? listOf(node.gists, gistJson) : Json()},
                         {"changes", listOf(node.changes, changeJson)}});
    }
    const GdsPath gds = gdsOf(result).path;
    return {{"every_s", toSeconds(telemetry.every())},
            {"cpu_s_per_gb", orNull(cpuSecondsPerGigabyte(result))},
            {"gpudirect", gds == GdsPath::NotUsed ? Json() : Json(nameOf(gds))},
            {"nodes", std::move(nodes)}};
}

Json alertsJson(const StoreReader& store, const Result& result, const Thresholds& thresholds)
{
    return listOf(alertsOf(store, result, thresholds), [](const Alert& alert) {
        return Json{
            {"code", alert.code}, {"at_s", toSeconds(alert.at)}, {"heading", alert.heading}, {"detail", alert.detail}};
    });
}

Json diagnosesJson(const StoreReader& store, const Run& run)
{
    return listOf(diagnosesOf(store, run), diagnosisJson);
}

} // namespace fg
