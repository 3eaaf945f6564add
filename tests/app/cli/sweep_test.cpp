#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <QRegularExpression>

using namespace fg;
using namespace fg::lab;

namespace {

std::string depths(const std::string& values)
{
    return "kind = 'block'\ndataset_size = '1MiB'\nwarmup = '200ms'\nduration = '500ms'\nqueue_depth "
           "= " +
           values + "\n";
}

} // namespace

class SweepTest : public QObject {
    Q_OBJECT

private slots:
    void aSweepGrowsByValueAndByCandidateAndFindsThePlantedKnee()
    {
        REQUIRE_APPLIANCE();
        // 400 reads a second of 20 ms each: the link is full with nine in flight. The other has no cap.
        const Appliance capped({.readLatency = 20ms, .bandwidth = Bytes{400UL * 4096}});
        const Appliance uncapped({.readLatency = 40ms});
        const Workbench workbench({.candidates = {capped.mountPoint()}, .workload = depths("8")});
        const auto runsAfter = [&](const PlanParts& parts) {
            workbench.setPlan(parts);
            return workbench.measure().at("id").get<int>();
        };
        QCOMPARE(workbench.measure().at("id"), 1);
        QCOMPARE(runsAfter({.candidates = {capped.mountPoint()}, .workload = depths("[1, 8]")}), 2);
        QCOMPARE(runsAfter({.candidates = {capped.mountPoint()}, .workload = depths("[1, 8, 64]")}), 3);
        QCOMPARE(
            runsAfter({.candidates = {capped.mountPoint(), uncapped.mountPoint()}, .workload = depths("[1, 8, 64]")}),
            6);
        QCOMPARE(workbench.json({"plan", workbench.plan()})["workloads"][2]["sweep"],
                 Json({{"name", "work"}, {"key", "queue_depth"}, {"value", "64"}}));

        const Json sweeps = workbench.json({"compare", workbench.evaluation()}).at("sweeps");
        QCOMPARE(sweeps.size(), 1U);
        QCOMPARE(sweeps[0]["matched"], true);
        const Json& curves = sweeps[0]["curves"];
        QCOMPARE(curves[0]["knee"]["value"], "8");
        VERIFY_BETWEEN(curves[0]["points"][2]["iops"]["pooled"].get<double>(), 250, 440);
        QCOMPARE(curves[1]["knee"]["state"], "not_reached");

        const QString table = test::qs(workbench.command({"compare", workbench.evaluation()}).output);
        VERIFY_CONTAINS(table, "Simulated: Along queue_depth, the knee is at 8 on A");
        QVERIFY2(table.contains(QRegularExpression("\n +8 .*◀ knee\n")), qPrintable(table));
    }
};

QTEST_APPLESS_MAIN(SweepTest)
#include "sweep_test.moc"
