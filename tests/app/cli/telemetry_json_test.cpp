#include "app/cli/json.h"
#include "app/cli/json_parts.h"
#include "core/analysis/thresholds.h"
#include "core/query/snapshot.h"
#include "core/store/telemetry.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using namespace fg::test;

namespace {

void addWatchedRun(const Evaluation& evaluation)
{
    StoreWriter writer(evaluation.file);
    writer.beginRun(makeRun("A", 2));
    TelemetryWriter telemetry(writer, std::vector<WatchedNode>{{"gpu1"}, {"oss1", true}}, 500ms);
    telemetry.describe(0, {{{"os", "two\nlines"}}, {{"nvme", "It needs root."}}});
    writer.add(0, makeTick(0, 10, 1ms));
    telemetry.add(0, {0, 500ms, {{{"net.rx_bytes", "eth0"}, 100}}});
    telemetry.add(0, {1, 500ms, {{{"later.signal", ""}, 7}, {{"net.rx_bytes", "eth0"}, 300}}});
    telemetry.add(1, {1, 500ms, {}, {{750ms, {"fabric.state", "nvme1"}, "live", ""}}});
    telemetry.finish(1s);
    writer.endRun(RunState::Complete, "");
}

const char* const promised = R"({"every_s": 0.5, "cpu_s_per_gb": null, "gpudirect": null, "nodes": [
  {"host": "gpu1", "role": "client", "facts": {"os": "two\nlines"}, "not_collected": {"nvme": "It needs root."},
   "signals": [
     {"name": "later.signal", "subject": null, "unit": null, "mean": 7, "min": 7, "max": 7, "seconds": 0.5},
     {"name": "net.rx_bytes", "subject": "eth0", "unit": "bytes_per_s", "mean": 200, "min": 100, "max": 300, "seconds": 1}],
   "changes": []},
  {"host": "oss1", "role": "server", "facts": {}, "not_collected": {}, "signals": [],
   "changes": [{"at_s": 0.75, "name": "fabric.state", "subject": "nvme1", "from": "live", "to": null}]}]})";

} // namespace

class TelemetryJsonTest : public QObject {
    Q_OBJECT

private slots:
    void resultsHaveEachRunsTelemetry();
};

void TelemetryJsonTest::resultsHaveEachRunsTelemetry()
{
    const Evaluation evaluation;
    std::ignore = StoreWriter(evaluation.file).uuid();
    QCOMPARE(qs(resultsJson(Snapshot(evaluation.file), {}, true)), qs(print({{"runs", Json::array()}})));

    evaluation.add(makeRun("A"), {makeTick(0, 10, 1ms)});
    addWatchedRun(evaluation);
    const Snapshot snapshot(evaluation.file);
    const std::string text = resultsJson(snapshot, {}, true);
    QCOMPARE(qs(text), qs(print(Json::parse(text))));
    const Json runs = Json::parse(text).at("runs");
    QVERIFY(runs.at(0).at("telemetry").is_null() && runs.at(0).at("diagnoses").is_array());
    QVERIFY2(runs.at(1).at("telemetry") == Json::parse(promised), runs.at(1).at("telemetry").dump().c_str());
    const Json brief = Json::parse(resultsJson(snapshot, {}, false)).at("runs").at(1).at("telemetry").at("nodes").at(0);
    QVERIFY(brief.at("signals").is_null() && !brief.at("facts").empty());
}

QTEST_GUILESS_MAIN(TelemetryJsonTest)
#include "telemetry_json_test.moc"
