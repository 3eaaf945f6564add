#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

namespace {

/// The appliance's latency sets the pace, so that a busy machine does not.
PlanParts settling(const Appliance& appliance, const std::string& round, const std::string& duration)
{
    return {.candidates = {appliance.mountPoint()},
            .workload = "kind = 'block'\nqueue_depth = 4\ndataset_size = '4MiB'\nwarmup = '150ms'\n"
                        "until_steady = true\nsteady_round = '" +
                        round + "'\nduration = '" + duration + "'",
            .run = "repeats = 1\ninterval = '100ms'"};
}

bool awaitRounds(const Workbench& workbench, Process& process, int rounds)
{
    return process.waitFor("Settling: round ") &&
           eventually([&] { return workbench.runs()[0]["steady"]["rounds"] >= rounds; });
}

} // namespace

class SettlingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void aBurstThatDecaysIsLeftOutOfTheResult()
    {
        Appliance appliance({.readLatency = 2ms});
        const Workbench workbench(settling(appliance, "550ms", "1550ms"));
        QCOMPARE(workbench.json({"plan", workbench.plan()})["seconds"], 16.7);
        const auto process = workbench.start();
        QVERIFY(awaitRounds(workbench, *process, 1));
        appliance.program({.readLatency = 20ms});
        QCOMPARE(process->wait(), 0);

        const Json run = workbench.runs().at(0);
        const Json& steady = run["steady"];
        QVERIFY(steady["reached"] == true && steady["rounds"] >= 6 && steady["round_seconds"] == 0.6);
        QVERIFY(steady["bytes_per_s"][0] > 1.5 * steady["bytes_per_s"].back().get<double>());
        QCOMPARE(run["seconds"], 1.55);
        VERIFY_BETWEEN(run["ops"]["read"]["iops"].get<double>(), 100, 205);
        QVERIFY(run["ops"]["read"]["latency_ns"]["p50"] >= 20e6);
        const std::string table = workbench.command({"results", workbench.evaluation()}).output;
        VERIFY_CONTAINS(table, "Run 1 · steady after ");
        VERIFY_CONTAINS(table, "rounded up from 550ms");
        VERIFY_CONTAINS(process->errors(), "IOPS, simulated)");
    }

    void storageThatNeverSettlesIsMeasuredWithACaveat()
    {
        Appliance appliance({.readLatency = 2ms});
        const Workbench workbench(settling(appliance, "200ms", "100ms"));
        const auto process = workbench.start();
        for (int turn = 0; turn < 200 && !process->wait(400ms); ++turn) {
            appliance.program({.readLatency = turn % 2 == 0 ? 50ms : 2ms});
        }
        QCOMPARE(process->wait(), 0);
        const Json run = workbench.runs().at(0);
        QVERIFY(run["steady"]["reached"] == false && run["steady"]["bytes_per_s"].size() == 25);
        QCOMPARE(run["seconds"], 0.1);
        VERIFY_CONTAINS(run["caveats"].dump(), "not_steady");
    }

    void aRunThatEndsWhileSettlingHasMeasuredNothing_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("cancelled") << SIGINT;
        QTest::newRow("interrupted") << SIGKILL;
    }
    void aRunThatEndsWhileSettlingHasMeasuredNothing()
    {
        QFETCH(const int, signal);
        const Appliance appliance({.readLatency = 2ms});
        const Workbench workbench(settling(appliance, "1s", "1s"));
        const auto process = workbench.start();
        QVERIFY(awaitRounds(workbench, *process, 1));
        process->signal(signal);
        QCOMPARE(process->wait(5s), 128 + signal);
        QCOMPARE(workbench.command({"stop", workbench.plan(), "--store", workbench.evaluation()}).status, 0);
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["state"], QTest::currentDataTag());
        QVERIFY(run["seconds"] == 0 && run["ops"].empty() && run["steady"]["reached"].is_null());
        VERIFY_CONTAINS(workbench.command({"results", workbench.evaluation()}).output, "not yet steady after");
    }

    void aFreezeShowsInTheLogWhileItLasts()
    {
        Appliance appliance({.readLatency = 2ms});
        const Workbench workbench(
            {.candidates = {appliance.mountPoint()},
             .workload = "kind = 'block'\nqueue_depth = 4\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '1min'",
             .run = "repeats = 1\ninterval = '100ms'"});
        const auto process = workbench.startAndMeasure(0.3);
        appliance.program({.freeze = untilReprogrammed});
        QVERIFY(process->waitFor("Nothing has completed on local for "));
        appliance.program({});
        QVERIFY(eventually([&] {
            const std::string log = process->errors();
            return log.rfind("IOPS") > log.rfind("4 requests waiting");
        }));
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 130);
    }
};

QTEST_APPLESS_MAIN(SettlingTest)
#include "settling_test.moc"
