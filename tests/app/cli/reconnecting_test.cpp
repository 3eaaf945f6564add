#include "core/store/reader.h"
#include "tests/lab/appliance.h"
#include "tests/lab/network.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <numeric>
#include <thread>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

constexpr int ticksPerSecond = 4;
constexpr double rate = 100;

std::string reads(const std::string& duration)
{
    return fmt::format("kind = 'block'\nrate = {}\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '{}'\n", rate,
                       duration);
}

/// Names that no other test has, as `stop` finds agents by them and all share this machine.
std::string ownHosts()
{
    return fmt::format("node{}x[1-2]", getpid());
}

PlanParts twoNodes(const Sshd& sshd, const fs::path& candidate, const std::string& workload, int repeats = 1)
{
    return {.sshd = &sshd,
            .hosts = ownHosts(),
            .candidates = {candidate},
            .workload = workload,
            .run = fmt::format("repeats = {}\nscales = ['slice']\ninterval = '250ms'", repeats)};
}

std::string checkpoints(const std::string& duration)
{
    return "kind = 'training'\ngpus = 1\nbatch_size = 1\nsample_size = '64KiB'\nstep_time = '50ms'\nmeet = 'node'\n"
           "dataset_size = '1MiB'\nwarmup = '0s'\ncheckpoint = { size = '1MiB', every = '500ms' }\nduration = '" +
           duration + "'";
}

bool holdsScratch(const fs::path& candidate)
{
    return std::ranges::any_of(fs::recursive_directory_iterator(candidate), [](const fs::directory_entry& entry) {
        return entry.path().filename().string().starts_with("scratch");
    });
}

void killAfter(const Workbench& workbench, double seconds)
{
    const auto process = workbench.startAndMeasure(seconds);
    process->signal(SIGKILL);
    process->wait();
}

/// Each node has each tick once, and the reads that its rate makes in that time.
void verifyWhole(const Workbench& workbench, RunId id, int seconds)
{
    const StoreReader store(workbench.evaluation());
    const Run run = store.run(id).value();
    QCOMPARE(run.state, RunState::Complete);
    std::vector<std::int64_t> expected(static_cast<std::size_t>(seconds) * ticksPerSecond);
    std::iota(expected.begin(), expected.end(), 0);
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        std::vector<std::int64_t> ticks;
        double count = 0;
        for (const Interval& interval : store.ticks(id, 0, node)) {
            ticks.push_back(interval.tick);
            count += interval.ops.contains("read") ? static_cast<double>(interval.ops.at("read").count) : 0;
        }
        QCOMPARE(ticks, expected);
        VERIFY_NEAR(count, rate * seconds, rate * seconds / 5);
    }
    QCOMPARE(workbench.command({"verify", workbench.evaluation()}).status, 0);
}

} // namespace

class ReconnectingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SSHD(); }

    void aCutOfThirtySecondsCostsNoInterval()
    {
        REQUIRE_NETWORK();
        const Network network;
        const Workbench workbench({});
        writeFile(workbench.plan(), network.plan() +
                                        "[run]\nrepeats = 1\nscales = ['slice']\ninterval = '250ms'\n"
                                        "[[workload]]\nname = 'long'\n" +
                                        reads("40s") + "[[workload]]\nname = 'next'\n" + reads("2s"));
        const auto process = workbench.startAndMeasure(1);
        network.cut("workbench");
        std::this_thread::sleep_for(30s);
        VERIFY_CONTAINS(process->errors(), "they go on measuring. Reconnecting");
        QVERIFY(workbench.runs().at(0)["seconds"] < 15);
        network.restore("workbench");
        QVERIFY2(process->wait(90s) == 0, process->errors().c_str());
        verifyWhole(workbench, 1, 40);
        verifyWhole(workbench, 2, 2);
        QVERIFY(eventually([&] { return network.agentsOn("node1").empty(); }, 10s));
    }

    void connectionsThatKeepBreakingCostNoInterval()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), reads("6s")));
        const auto process = workbench.startAndMeasure(0.25);
        for (int cut = 0; cut < 4; ++cut) {
            sshd.signalConnections(SIGKILL);
            std::this_thread::sleep_for(900ms);
        }
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        VERIFY_CONTAINS(process->errors(), "Reconnected.");
        verifyWhole(workbench, 1, 6);
    }

    void aSuspendedWorkbenchDoesNotBlameTheNodes()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), reads("20s")));
        const auto process = workbench.startAndMeasure(0.25);
        // With the links dead too, nothing is there to be read when it wakes.
        sshd.signalConnections(SIGSTOP);
        std::this_thread::sleep_for(300ms);
        process->signal(SIGSTOP);
        std::this_thread::sleep_for(18s);
        process->signal(SIGCONT);
        std::this_thread::sleep_for(500ms);
        sshd.signalConnections(SIGCONT);
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        verifyWhole(workbench, 1, 20);
    }

    void aPreparationGoesOnThroughACut()
    {
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({.writeLatency = 2s});
        const Workbench workbench(twoNodes(sshd, appliance.mountPoint(), reads("2s")));
        const auto process = workbench.start();
        QVERIFY(process->waitFor("[1/", 90s));
        sshd.signalConnections(SIGKILL);
        QVERIFY(workbench.runs().empty());
        QVERIFY2(process->wait(90s) == 0, process->errors().c_str());
        VERIFY_CONTAINS(process->errors(), "Reconnected.");
        verifyWhole(workbench, 1, 2);
    }

    void ctrlCInACutSaysWhatBecomesOfTheAgents()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), reads("2min")));
        const auto process = workbench.startAndMeasure(0.5);
        sshd.signalConnections(SIGSTOP);
        process->signal(SIGINT);
        QCOMPARE(process->wait(20s), 130);
        VERIFY_CONTAINS(process->errors(), "2 agents could not be told to stop");
        QCOMPARE(workbench.runs().at(0)["state"], "cancelled");
        VERIFY_CONTAINS(workbench.command({"stop", workbench.plan(), "--store", workbench.evaluation()}).output,
                        "stopped 2 agents");
    }

    void aNodeIsGivenUpAfterTheStatedTime()
    {
        const TempDir folder;
        const Sshd sshd({.loginScript = fmt::format("[ ! -e {} ] || exit 1", (folder / "closed").string())});
        Workbench workbench(twoNodes(sshd, folder.path(), reads("2min")));
        workbench.options.environment = {{"FEEDGAUGE_RECONNECT_WITHIN", "2s"}};
        const auto process = workbench.startAndMeasure(0.5);
        writeFile(folder / "closed", "");
        sshd.signalConnections(SIGKILL);
        QCOMPARE(process->wait(30s), 1);
        VERIFY_CONTAINS(process->errors(), "did not come back within 2s");
        QVERIFY(workbench.runs().at(0)["seconds"] >= 0.5);
    }

    void aRestartedWorkbenchCompletesTheRunAndThePlan()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), reads("5s"), 2));
        killAfter(workbench, 0.5);
        const Run before = StoreReader(workbench.evaluation()).runs().at(0);
        QCOMPARE(before.state, RunState::Interrupted);

        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.errors, "2 runs completed.");
        QCOMPARE(workbench.runs().size(), 2U);
        QCOMPARE(StoreReader(workbench.evaluation()).runs().at(0).uuid, before.uuid);
        verifyWhole(workbench, 1, 5);
        verifyWhole(workbench, 2, 5);
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }, 10s));
    }

    void aRunThatSettlesIsTakenOver_data()
    {
        QTest::addColumn<double>("measured");
        QTest::newRow("while it settles") << 0.0;
        QTest::newRow("once its end is fixed") << 0.5;
    }
    void aRunThatSettlesIsTakenOver()
    {
        QFETCH(const double, measured);
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(
            twoNodes(sshd, disk.path(), reads("4s") + "until_steady = true\nsteady_round = '500ms'"));
        {
            const auto process = workbench.startAndMeasure(measured);
            QVERIFY(eventually([&] { return workbench.runs()[0]["steady"]["rounds"] >= 1; }));
            process->signal(SIGKILL);
            process->wait();
        }
        std::this_thread::sleep_for(5s);
        const Json run = workbench.measure();
        QCOMPARE(run["id"], 1);
        QCOMPARE(run["state"], "complete");
        QCOMPARE(run["seconds"], 4.0);
        VERIFY_NEAR(run["ops"]["read"]["iops"].get<double>(), 2 * rate, rate / 2);
    }

    void aRunWhoseAgentIsGoneIsKeptAndMadeAgain()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), reads("4s")));
        killAfter(workbench, 0.5);
        const Json before = workbench.runs().at(0);
        QVERIFY(eventually([&] { return agentsOn(sshd).size() == 2; }));
        kill(agentsOn(sshd).at(0), SIGKILL);

        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.errors, "Run 1 cannot be taken over");
        QCOMPARE(workbench.runs().at(0), before);
        verifyWhole(workbench, 2, 4);
    }

    void agentsThatNobodyReturnsForCleanUpAndLeave()
    {
        const Sshd sshd;
        const TempDir disk;
        Workbench workbench(twoNodes(sshd, disk.path(), checkpoints("5s")));
        workbench.options.environment = {{"FEEDGAUGE_RECONNECT_WITHIN", "2s"}};
        killAfter(workbench, 0.25);
        QVERIFY(holdsScratch(disk.path()));
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }));
        QVERIFY(!holdsScratch(disk.path()));
    }

    void anotherEvaluationIsWarnedAndStopEndsThemAtOnce()
    {
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench(twoNodes(sshd, disk.path(), checkpoints("1h")));
        killAfter(workbench, 0.25);
        QVERIFY(holdsScratch(disk.path()));

        const TempDir elsewhere;
        const Workbench other(twoNodes(sshd, elsewhere.path(), reads("1s")));
        VERIFY_CONTAINS(other.command({"check", other.plan()}).errors, "is still at work there");

        VERIFY_CONTAINS(other.command({"stop", other.plan()}).output, "stopped 2 agents");
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }, 10s));
        QVERIFY(!holdsScratch(disk.path()));
        VERIFY_CONTAINS(other.command({"stop", other.plan()}).output, "Found no agent");
        QVERIFY(other.command({"check", other.plan()}).errors.find("still at work") == std::string::npos);
    }

    void fiveUnreachableNodesInSixtyFourAreListedAndCanBeLeftOut()
    {
        const ReservedPort closed;
        const Sshd sshd(
            {.clientConfig = fmt::format("Host node03 node17 node18 node40 node64\n  Port {}\n", closed.port())});
        const TempDir disk;
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[01-64]",
                                   .candidates = {disk.path()},
                                   .workload = "kind = 'block'\nrate = 10\nqueue_depth = 1\ndataset_size = '1MiB'\n"
                                               "warmup = '2s'\nduration = '1s'"});
        const Outcome refused = workbench.run();
        QCOMPARE(refused.status, 1);
        for (const char* part :
             {"node03", "node17", "node18", "node40", "node64", "refused", "5 of 64 nodes", "--skip-unreachable"}) {
            VERIFY_CONTAINS(refused.errors, part);
        }

        const std::vector<std::string> skipping{"run", workbench.plan(), "--store", workbench.evaluation(),
                                                "--skip-unreachable"};
        const Outcome outcome = workbench.command(skipping);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Run run = StoreReader(workbench.evaluation()).runs().at(0);
        QCOMPARE(run.nodes.size(), 59U);
        QCOMPARE(run.nodes[0].fact("plan.nodes_left_out"), "5");
        // The full slice is still to do, so the nodes are tried again; the smaller one is not made twice.
        VERIFY_CONTAINS(workbench.command(skipping).errors, "Going on with the other 59");
        QCOMPARE(workbench.runs().size(), 1U);
    }

    void aScaleWithoutSomeNodesDoesNotMatchTheFullOne()
    {
        const TempDir one;
        const TempDir two;
        const ReservedPort closed;
        const Sshd sshd;
        PlanParts parts{.sshd = &sshd, .hosts = "node[1-3]", .candidates = {one.path()}, .workload = reads("500ms")};
        Workbench workbench(parts);
        std::ignore = workbench.measure();

        parts.candidates.push_back(two.path());
        workbench.setPlan(parts);
        writeFile(sshd.config(), fmt::format("Host node2\n  Port {}\n{}", closed.port(), readFile(sshd.config())));
        workbench.options.terminal = true;
        const auto process = workbench.start();
        QVERIFY(process->waitFor("Go on with the other 2?"));
        process->write("yes\n");
        QCOMPARE(process->wait(), 0);
        workbench.options.terminal = false;
        QCOMPARE(workbench.runs().size(), 2U);
        const Json compared = workbench.json({"compare", workbench.evaluation()});
        QVERIFY(compared["comparisons"].empty());
        VERIFY_CONTAINS(compared["unmatched"].dump(), "nodes");
    }
};

QTEST_APPLESS_MAIN(ReconnectingTest)
#include "reconnecting_test.moc"
