#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

Q_DECLARE_METATYPE(fg::lab::Behaviour)

namespace {

PlanParts longRun(const Sshd& sshd, const fs::path& candidate)
{
    return {.sshd = &sshd,
            .hosts = "node[1-2]",
            .candidates = {candidate},
            .workload = "kind = 'block'\nrate = 200\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '2min'",
            .run = "repeats = 2\nscales = ['slice']\ninterval = '250ms'"};
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
    }

    void unfitStorageIsRefusedBeforeAnyRun_data()
    {
        QTest::addColumn<Behaviour>("behaviour");
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("message");
        QTest::newRow("missing") << Behaviour{} << "absent" << "it does not exist. Mount the storage";
        QTest::newRow("read-only") << Behaviour{.readOnly = true} << "" << "Read-only file system. Mount it read-write";
        QTest::newRow("no O_DIRECT") << Behaviour{.refuseDirect = true} << ""
                                     << "refuses O_DIRECT. Set cache = \"cold\"";
        QTest::newRow("too small") << Behaviour{.freeSpace = Bytes{3 * mib}} << "" << "it needs 4.00 MiB and";
        QTest::newRow("too small for both") << Behaviour{.freeSpace = Bytes{6 * mib}} << "" << "need 8.00 MiB together";
    }
    void unfitStorageIsRefusedBeforeAnyRun()
    {
        QFETCH(const Behaviour, behaviour);
        QFETCH(const QString, folder);
        QFETCH(const QString, message);
        const Sshd sshd;
        const Appliance appliance(behaviour);
        const Workbench workbench(longRun(sshd, appliance.mountPoint() / folder.toStdString()));
        for (const Outcome& outcome : {workbench.command({"check", workbench.plan()}), workbench.run()}) {
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "node2: cannot");
            VERIFY_CONTAINS(outcome.errors, message);
        }
        QVERIFY(workbench.runs().empty());
        QVERIFY(fs::is_empty(appliance.backing()));
    }

    void aFullCandidateDoesNotCostTheOthersTheirRuns()
    {
        const Appliance full({.freeSpace = Bytes{mib}, .reportedSpace = Bytes{gib}});
        const TempDir sound;
        const Workbench workbench(
            {.candidates = {full.mountPoint(), sound.path()},
             .workload = "kind = 'block'\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '200ms'",
             .run = "repeats = 2"});
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "No space left on device. Make the workload smaller");
        VERIFY_CONTAINS(outcome.errors, "2 runs completed, 1 failed, 1 still to do");
    }

    void faultsInMidRunFailIt_data()
    {
        QTest::addColumn<Behaviour>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("errors") << Behaviour{.only = "node2", .failReads = true} << "Input/output error";
        QTest::newRow("zeroes") << Behaviour{.only = "node2", .zeroReads = true} << "returned zeroes";
        QTest::newRow("damage") << Behaviour{.only = "node2", .corruptReads = true} << "cannot trust";
    }
    void faultsInMidRunFailIt()
    {
        QFETCH(const Behaviour, fault);
        QFETCH(const QString, message);
        const Sshd sshd;
        Appliance appliance;
        const Workbench workbench(longRun(sshd, appliance.mountPoint()));
        const auto process = workbench.startAndMeasure(0.5);
        appliance.program({}, {fault});
        QCOMPARE(process->wait(20s), 1);
        VERIFY_CONTAINS(process->errors(), message);
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["state"], "failed");
        QVERIFY(run["error"].get<std::string>().starts_with("node2: cannot"));
        QVERIFY(run["ops"]["read"]["errors"] > 0 && run["nodes"][0]["ops"]["read"]["errors"] == 0 &&
                run["seconds"] >= 0.5);
    }

    void ctrlCReturnsEvenWhenStorageHangs()
    {
        const Sshd sshd;
        Appliance appliance;
        const Workbench workbench(longRun(sshd, appliance.mountPoint()));
        const auto process = workbench.startAndMeasure(0.5);
        appliance.program({.freeze = untilReprogrammed});
        const double frozenAt = workbench.runs()[0]["seconds"].get<double>();
        QVERIFY(eventually([&] { return workbench.runs()[0]["seconds"] >= frozenAt + 1.5; }));
        process->signal(SIGINT);
        QCOMPARE(process->wait(15s), 130);
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["state"], "cancelled");
        QVERIFY(run["ops"]["read"]["unfinished"] > 300 && run["ops"]["read"]["latency_ns"]["p99"] > 1e9);
        appliance.program({});
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }, 10s));
    }

    void aRunThatLosesANodeFailsAndKeepsItsData()
    {
        const Sshd sshd;
        const TempDir disk;
        PlanParts parts = longRun(sshd, disk.path());
        parts.hosts = "local,node2";
        const Workbench workbench(parts);
        const auto process = workbench.startAndMeasure(1);
        for (const pid_t agent : agentsOn(sshd)) {
            kill(agent, SIGKILL);
        }
        QCOMPARE(process->wait(20s), 1);
        const Json runs = workbench.runs();
        QCOMPARE(runs.size(), 1U);
        QCOMPARE(runs[0]["state"], "failed");
        QVERIFY(runs[0]["error"].get<std::string>().starts_with("node2: "));
        QVERIFY(runs[0]["seconds"] >= 1);
        VERIFY_NEAR(runs[0]["ops"]["read"]["iops"].get<double>(), 400, 40);
    }

    void aKilledWorkbenchLeavesASoundFileAndAgentsThatCanBeStopped()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(longRun(sshd, disk.path()));
        const auto process = workbench.startAndMeasure(1);
        const Outcome second = workbench.run();
        QCOMPARE(second.status, 1);
        VERIFY_CONTAINS(second.errors, "another feedgauge is writing it");
        const std::vector<std::string> stop{"stop", workbench.plan(), "--store", workbench.evaluation()};
        VERIFY_CONTAINS(workbench.command(stop).errors, "another feedgauge is running its plan");

        process->signal(SIGKILL);
        QCOMPARE(process->wait(), 128 + SIGKILL);
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["state"], "interrupted");
        QVERIFY(run["seconds"] >= 1 && run["ops"]["read"]["count"] > 300);
        QVERIFY(!eventually([&] { return agentsOn(sshd).empty(); }, 3s));
        VERIFY_CONTAINS(workbench.command(stop).output, "stopped 2 agents");
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }, 10s));
    }

    void anAgentThatAnswersButDoesNotReportIsGivenUp()
    {
        const TempDir disk;
        Workbench workbench(
            {.candidates = {disk.path()}, .workload = "kind = 'block'\nwarmup = '0s'\nduration = '1s'"});
        workbench.options.environment = {{"FEEDGAUGE_AGENT", binary("lying-agent")}, {"LIE", "reports nothing"}};
        const auto process = workbench.start();
        QVERIFY(process->waitFor("its agent stopped reporting", 60s));
        QCOMPARE(process->wait(), 1);
    }

    void anAgentThatLiesGetsNoResult_data()
    {
        QTest::addColumn<QString>("lie");
        for (const char* lie : {"finishes early", "skips a tick", "hides errors", "babbles"}) {
            QTest::newRow(lie) << lie;
        }
    }
    void anAgentThatLiesGetsNoResult()
    {
        QFETCH(const QString, lie);
        const TempDir disk;
        Workbench workbench(
            {.candidates = {disk.path()}, .workload = "kind = 'block'\nwarmup = '0s'\nduration = '1s'"});
        workbench.options.environment = {{"FEEDGAUGE_AGENT", binary("lying-agent")}, {"LIE", lie.toStdString()}};
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "local: ");
        VERIFY_CONTAINS(outcome.errors, "nonsense");
        QCOMPARE(workbench.runs().at(0)["state"], "failed");
    }
};

QTEST_APPLESS_MAIN(FaultsTest)
#include "faults_test.moc"
