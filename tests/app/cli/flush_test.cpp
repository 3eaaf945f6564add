#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

namespace {

PlanParts flushing(const Appliance& appliance, const std::string& more)
{
    return {.candidates = {appliance.mountPoint()},
            .workload = "kind = 'block'\nread_percent = 0\nfiles = 1\ndataset_size = '1MiB'\nrate = 20\n"
                        "warmup = '0s'\nfsync_at_end = true\n" +
                        more,
            .run = "repeats = 1\nscales = ['slice']\ninterval = '200ms'"};
}

} // namespace

class FlushTest : public QObject {
    Q_OBJECT

private slots:
    void throughputRunsThroughTheSlowestFlush()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        Appliance appliance;
        PlanParts parts = flushing(appliance, "duration = '2100ms'");
        parts.sshd = &sshd;
        parts.hosts = "node[1-2]";
        const Workbench workbench(parts);
        const auto process = workbench.startAndMeasure(0.2);
        appliance.program({}, {{.only = "node2", .syncLatency = 700ms}});
        QCOMPARE(process->wait(), 0);

        const Json run = workbench.runs().at(0);
        const auto slowest = run["nodes"][1]["flush_ns"].get<double>();
        QVERIFY(slowest >= 700e6 && run["nodes"][0]["flush_ns"] < slowest);
        VERIFY_NEAR(run["seconds"].get<double>(), 2.1 + (slowest / 1e9), 1e-6);
        QCOMPARE(run["ops"]["fsync"]["count"], 2);
        const auto writes = run["ops"]["write"]["count"].get<double>();
        VERIFY_BETWEEN(writes, 70, 86);
        QVERIFY(run["ops"]["write"]["iops"] <= writes / 2.8);
        QVERIFY(run["data"]["writes_read_back"] > 0);
    }

    void aSettledRunEndsWithItsFlush()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.writeLatency = 20ms, .syncLatency = 20ms});
        const Json run =
            Workbench(flushing(appliance, "until_steady = true\nsteady_round = '400ms'\nduration = '500ms'")).measure();
        QVERIFY(run["steady"]["rounds"] >= 5 && run["ops"]["fsync"]["count"] == 1);
        VERIFY_BETWEEN(run["seconds"].get<double>(), 0.52, 3);
        VERIFY_BETWEEN(run["ops"]["write"]["count"].get<double>(), 5, 15);
    }

    void ctrlCReturnsFromAFlushThatHangs()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance;
        const Workbench workbench(flushing(appliance, "duration = '2s'"));
        const auto process = workbench.startAndMeasure(0.2);
        appliance.program({.freeze = untilReprogrammed});
        QVERIFY(process->waitFor(" waiting · Flushing"));
        QVERIFY(eventually([&] { return workbench.runs()[0]["seconds"] > 2.5; }));
        process->signal(SIGINT);
        QCOMPARE(process->wait(5s), 130);
        const Json run = workbench.runs().at(0);
        QVERIFY(run["state"] == "cancelled" && run["nodes"][0]["flush_ns"].is_null());
        VERIFY_CONTAINS(run["caveats"].dump(), "freeze");
    }

    void anAgentMayOutlastTheDurationOnlyWithinBounds_data()
    {
        QTest::addColumn<QString>("lie");
        QTest::addColumn<QString>("flushes");
        QTest::addColumn<QString>("message");
        QTest::newRow("a flush") << "goes on" << "true" << "";
        QTest::newRow("no flush") << "goes on" << "false" << "an interval out of its place";
        QTest::newRow("too soon") << "stops short" << "true" << "an interval out of its place";
        QTest::newRow("a flood") << "races ahead" << "true" << "an interval before its time";
    }
    void anAgentMayOutlastTheDurationOnlyWithinBounds()
    {
        QFETCH(const QString, lie);
        QFETCH(const QString, flushes);
        QFETCH(const QString, message);
        const TempDir disk;
        Workbench workbench({.candidates = {disk.path()},
                             .workload = "kind = 'block'\nread_percent = 0\nwarmup = '0s'\nduration = '1s'\n"
                                         "fsync_at_end = " +
                                         flushes.toStdString()});
        workbench.options.environment = {{"FEEDGAUGE_AGENT", binary("lying-agent")}, {"LIE", lie.toStdString()}};
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, message.isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(outcome.errors, message);
        const Json run = workbench.runs().at(0);
        QVERIFY(!message.isEmpty() || run["seconds"] == 2.5);
        QVERIFY(run["steady"].is_null() && run["depth"]["reached"].is_null());
    }
};

QTEST_APPLESS_MAIN(FlushTest)
#include "flush_test.moc"
