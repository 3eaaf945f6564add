#include "core/measure/text.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <csignal>

using namespace fg;
using namespace fg::lab;

namespace {

std::string commandWith(const std::string& line, const std::string& keys = "duration = '1s'")
{
    return fmt::format("kind = 'command'\nwarmup = '0s'\ncommand = '''{}'''\n{}\n", replaceAll(line, "\n", "; "), keys);
}

std::vector<std::string> allowedRun(const Workbench& workbench)
{
    return {"run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"};
}

/// Prints the table of nccl-tests, with a bus bandwidth of 8 GB/s, or 2 while the file `busy` is under 0.3 s old.
std::string ncclTests(const std::filesystem::path& busy)
{
    return fmt::format(R"sh(sleep 0.05; time=1000.0 bus=8.00
[ -n "$(find {} -newermt '0.3 seconds ago' 2>/dev/null)" ] && time=4000.0 bus=2.00
echo '#  size count type redop root time algbw busbw #wrong time algbw busbw #wrong'
echo '8 2 float sum -1 30.0 0.01 0.01 0 30.0 0.01 0.01 0'
echo "8000000 2000000 float sum -1 $time $bus $bus 0 1.0 1.0 1.0 0")sh",
                       busy.string());
}

/// A shell and a child in the background that ignores SIGTERM. They are known by what they inherit.
std::string stubborn(const std::string& mark)
{
    return fmt::format("MARK={} sh -c \"(trap '' TERM; sleep 100) & sleep 100\"", mark);
}

Json scenarioOf(const Workbench& workbench, const std::string& candidate)
{
    const Json comparison = workbench.json({"compare", workbench.evaluation()});
    for (const Json& row : comparison.at("scenarios")) {
        if (row["candidate"] == candidate) {
            return row;
        }
    }
    throw Error("no scenario on " + candidate);
}

std::string reads(const std::string& name)
{
    return fmt::format("{{ name = '{}', kind = 'block', dataset_size = '1MiB', block_size = '32KiB', queue_depth = 4, "
                       "warmup = '200ms', duration = '1s' }}",
                       name);
}

} // namespace

class InterferenceRunsTest : public QObject {
    Q_OBJECT

private slots:
    void aSharedCapHalvesATenantAndOneOfItsOwnDoesNot()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        constexpr Bytes cap{4'000'000};
        const Appliance shared({.bandwidth = cap});
        const Appliance apart({.bandwidth = cap}, {{.only = "node2", .bandwidth = cap}});
        const Workbench workbench(
            {.sshd = &sshd,
             .hosts = "node[1-2]",
             .candidates = {shared.mountPoint(), apart.mountPoint()},
             .workload = fmt::format(
                 "kind = 'metadata'\nwarmup = '0s'\nduration = '100ms'\nfiles = 4\n[[scenario]]\nname = 'noisy'\n"
                 "kind = 'interference'\nworkload = {}\nbeside = {}\nbeside_nodes = 'node2'",
                 reads("mine"), reads("theirs")),
             .run = "repeats = 2\nscales = ['slice']"});
        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());

        const Json halved = scenarioOf(workbench, "A");
        QCOMPARE(halved["name"], "noisy");
        QCOMPARE(halved["hosts"], Json::array({"node1"}));
        VERIFY_BETWEEN(halved["throughput_ratio"].get<double>(), 0.35, 0.7);
        VERIFY_BETWEEN(halved["neighbour"]["beside"].get<double>(), 1e6, 2.8e6);
        const Json spared = scenarioOf(workbench, "B");
        VERIFY_BETWEEN(spared["throughput_ratio"].get<double>(), 0.75, 1.35);
        VERIFY_BETWEEN(spared["against_rivals"][0]["ratio"].get<double>(), 1.2, 3.5);

        int neighbours = 0;
        for (const Json& run : workbench.runs()) {
            if (run["scenario"].is_object() && run["scenario"]["part"] == "neighbour") {
                QCOMPARE(run["nodes"].size(), 1U);
                QCOMPARE(run["nodes"][0]["host"], "node2");
                QCOMPARE(run["nodes"][0]["ops"]["read"]["count"], run["ops"]["read"]["count"]);
                ++neighbours;
            }
        }
        QCOMPARE(neighbours, 4);
    }

    void aCommandIsRepeatedAndTimedOnTheNodesThatAreAsked()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const std::string line = R"(echo "$1 $FEEDGAUGE_HOSTS $FEEDGAUGE_NODE/$FEEDGAUGE_NODES" >"$FEEDGAUGE_PATH/seen"
mv "$FEEDGAUGE_PATH/seen" "$FEEDGAUGE_PATH/$FEEDGAUGE_HOST"; sleep 0.2)";
        PlanParts parts{
            .sshd = &sshd, .hosts = "node[1-2]", .candidates = {disk.path()}, .workload = commandWith(line)};
        const Workbench workbench(parts);
        QCOMPARE(workbench.run().status, 2);
        QVERIFY(is_empty(disk.path()));

        const Outcome outcome = workbench.command(allowedRun(workbench));
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(test::qs(readFile(disk / "node1")), "node1,node2 node1,node2 0/2\n");
        QVERIFY(!exists(disk / "node2"));
        const Json timed = workbench.runs().back()["ops"]["command"];
        VERIFY_BETWEEN(timed["count"].get<int>(), 1, 4);
        VERIFY_BETWEEN(timed["latency_ns"]["max"].get<double>(), 2e8, 1e9);

        parts.workload = commandWith("sleep 0.1", "duration = '1s'\non = 'every'");
        workbench.setPlan(parts);
        QCOMPARE(workbench.command(allowedRun(workbench)).status, 0);
        VERIFY_BETWEEN(workbench.runs().back()["nodes"][1]["ops"]["command"]["count"].get<int>(), 1, 9);
    }

    void aCommandThatFailsFailsTheRunWithItsLastWords()
    {
        const TempDir disk;
        const auto failureOf = [&](const std::string& line) {
            const Workbench workbench(
                {.candidates = {disk.path()}, .workload = commandWith(line, "duration = '1min'")});
            return workbench.command(allowedRun(workbench)).status == 1
                       ? workbench.runs().back()["error"].get<std::string>()
                       : "no failure";
        };
        const std::string error = failureOf("seq 100000; echo no CUDA device >&2; exit 7");
        VERIFY_CONTAINS(error, "status 7");
        VERIFY_CONTAINS(error, "100000\nno CUDA device");
        VERIFY_CONTAINS(failureOf("echo all_reduce_perf"), "no table of nccl-tests");
    }

    void nothingThatItStartedOutlivesTheRunOrTheAgent()
    {
        const TempDir disk;
        const std::string mark = disk.path().string() + "-command";
        const Workbench ending({.candidates = {disk.path()}, .workload = commandWith(stubborn(mark))});
        QCOMPARE(ending.command(allowedRun(ending)).status, 0);
        QCOMPARE(ending.runs().back()["ops"]["command"]["unfinished"], 1);
        QVERIFY(eventually([&] { return processesInheriting(mark).empty(); }));

        const Workbench killed(
            {.candidates = {disk.path()},
             .workload = commandWith("export MARK=" + mark + "; kill -KILL $PPID; sleep 100", "duration = '1min'")});
        QCOMPARE(killed.command(allowedRun(killed)).status, 1);
        QVERIFY(eventually([&] { return processesInheriting(mark).empty(); }));
    }

    void busBandwidthIsComparedAloneAndBeside()
    {
        const TempDir disk;
        const Workbench workbench(
            {.candidates = {disk.path()},
             .workload = commandWith(ncclTests(disk / "busy"), "output = 'nccl-tests'\nduration = '1s'") +
                         "[[scenario]]\nkind = 'interference'\nworkload = 'work'\nwarmup = '500ms'\nbeside = { kind = "
                         "'command', command = 'touch $FEEDGAUGE_PATH/busy; sleep 0.02' }"});
        const Outcome outcome = workbench.command(allowedRun(workbench));
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Json alone = workbench.runs().front()["ops"]["collective"];
        QCOMPARE(alone["bytes_per_s"].get<double>(), 8e9);
        QCOMPARE(alone["latency_ns"]["max"], 1'000'000);
        const Json row = scenarioOf(workbench, "A");
        QCOMPARE(row["governing_metric"], "collective.throughput");
        VERIFY_BETWEEN(row["throughput_ratio"].get<double>(), 0.249, 0.5);
        QCOMPARE(row["verdict"], "unclear");
    }
};

QTEST_APPLESS_MAIN(InterferenceRunsTest)
#include "interference_runs_test.moc"
