#include "tests/app/cli/scratch_runs.h"
#include "tests/lab/network.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::lab;
using test::secondsOf;

namespace {

/// One GPU that wants one small sample in each step.
std::string training(std::string_view keys)
{
    return fmt::format("kind = 'training'\ngpus = 1\nbatch_size = 1\nsample_size = '4KiB'\ndataset_size = '64KiB'\n"
                       "warmup = '500ms'\n{}\n",
                       keys);
}

double stallOf(const Json& result)
{
    return result.at("gpu").at("stall_percent").get<double>();
}

std::string caveatOf(const Json& run, std::string_view code)
{
    const Json& caveats = run.at("caveats");
    const auto found = std::ranges::find_if(caveats, [&](const Json& caveat) { return caveat.at("code") == code; });
    return found == caveats.end() ? "" : found->at("message").get<std::string>();
}

const Json& runOf(const Json& runs, std::string_view workload)
{
    return runs.at(std::ranges::find_if(runs, [&](const Json& run) { return run.at("workload") == workload; }) -
                   runs.begin());
}

void setPlan(const Workbench& workbench, const Network& network, const std::string& rest)
{
    writeFile(workbench.plan(), network.plan() + "[run]\nrepeats = 1\nscales = ['slice']\ninterval = '200ms'\n" + rest);
}

} // namespace

/// Real agents that meet each other.
class OneJobTest : public QObject {
    Q_OBJECT

private slots:
    void aSlowNodeHoldsUpAllUnlessTheyGoTheirOwnPace()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        // 100 ms for a batch that is used up in 25 ms.
        const Appliance appliance({}, {{.only = "node2", .readLatency = 100ms}});
        const Workbench workbench(
            {.sshd = &sshd,
             .hosts = "node[1-3]",
             .candidates = {appliance.mountPoint()},
             .workload = training("readers = 1\nstep_time = '25ms'\nduration = '2s'\nmeet = ['job', 'node']")});
        std::ignore = workbench.measure();
        const Json runs = workbench.runs();
        const Json& job = runOf(runs, "work (meet = job)");
        const Json& apart = runOf(runs, "work (meet = node)");
        for (const Json& node : job["nodes"]) {
            VERIFY_BETWEEN(stallOf(node), 70, 95);
            VERIFY_BETWEEN(node["ops"]["step"]["count"].get<int>(), 5, 22);
            QVERIFY(node["facts"]["job.interface"] == "lo");
        }
        QVERIFY(stallOf(apart["nodes"][1]) > 70 && stallOf(apart["nodes"][0]) < 40);
        QVERIFY(job["fingerprint"] != apart["fingerprint"] && job["remarks"].empty());
        VERIFY_CONTAINS(apart["remarks"].dump(), "own pace");
    }

    void storageThatCostsNothingStallsNoneOfManyNodes()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        // Twelve make a tree of two levels. A worker that loses its CPU in mid-read has 224 ms to get it back.
        const Json run = Workbench({.sshd = &sshd,
                                    .hosts = "node[1-12]",
                                    .candidates = {disk.path()},
                                    .workload = training("engine = 'null'\nstep_time = '3500us'\nprefetch = 16\n"
                                                         "duration = '2s'")})
                             .measure();
        QVERIFY(run["settings"]["meet"] == "job" && run["ops"]["step"]["count"] > 12 * 100);
        QCOMPARE(stallOf(run), 0.0);
    }

    void nodesThatCannotLinkGoOnAndSaySoOnce()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        PlanParts parts{.sshd = &sshd,
                        .hosts = "node[1-2]",
                        .candidates = {disk.path()},
                        .workload = training("duration = '300ms'\ninterface = 'nosuch0'\ncollective = '1MiB'"),
                        .run = "repeats = 1\nscales = ['node', 'slice']"};
        const Workbench workbench(parts);
        const auto warnings = [&] { return workbench.command({"check", workbench.plan()}).output; };
        VERIFY_CONTAINS(warnings(), "node2: no interface \"nosuch0\" is up");
        const Json unlinked = workbench.measure();
        VERIFY_CONTAINS(caveatOf(unlinked, "not_linked"), "node1 has no interface \"nosuch0\"");
        QVERIFY(unlinked["settings"]["meet"] == "node" && !unlinked["settings"].contains("collective"));
        QVERIFY(unlinked["state"] == "complete" && !unlinked["ops"].contains("collective"));
        const Json single = workbench.runs().front();
        QVERIFY(single["fingerprint"] == unlinked["fingerprint"] && caveatOf(single, "not_linked").empty());

        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(workbench.runs().size(), 2U);

        // The run on one node stands whatever the plan says about meeting.
        parts.workload = training("duration = '300ms'\ninterface = 'lo'");
        workbench.setPlan(parts);
        QVERIFY(warnings().find("no interface") == std::string::npos);
        const Json linked = workbench.measure();
        QCOMPARE(workbench.runs().size(), 3U);
        QVERIFY(linked["fingerprint"] != unlinked["fingerprint"] && caveatOf(linked, "not_linked").empty());
    }

    void aSearchEndsThoughItsNodesCannotLink()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[1-2]",
                                   .candidates = {disk.path()},
                                   .workload = "kind = 'training'\nbatch_size = 1\nsample_size = '4KiB'\n"
                                               "dataset_size = '64KiB'\nwarmup = '0s'\nduration = '500ms'\n"
                                               "interface = 'nosuch0'\nsearch = { busy = 50, most = 3 }"});
        VERIFY_CONTAINS(caveatOf(workbench.measure(), "not_linked"), "nosuch0");
        const Json searches = workbench.json({"compare", workbench.evaluation()}).at("searches");
        QCOMPARE(searches.size(), 1U);
        QCOMPARE(searches[0].at("answers").at(0).at("gpus"), 3);
        VERIFY_CONTAINS(workbench.run().errors, "0 runs completed");
    }

    void aNetworkThatDropsTheCallsDelaysTheRunOnlyBySeconds()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1, .nodesPerRack = 3});
        network.cut("node3:coll");
        const Workbench workbench({});
        setPlan(workbench, network, "[[workload]]\nname = 'w'\n" + training("duration = '300ms'\ninterface = 'coll0'"));
        const Json run = workbench.measure();
        VERIFY_CONTAINS(caveatOf(run, "not_linked"), "node3 could not reach node1 on coll0");
        QVERIFY(run["nodes"][1]["ops"]["step"]["count"] > 0);
    }

    void aCutOfSecondsStallsTheJobAndALostPeerFailsIt()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1, .nodesPerRack = 2});
        const Workbench workbench({});
        setPlan(workbench, network,
                "[[workload]]\nname = 'w'\n" + training("step_time = '20ms'\nduration = '6s'\ninterface = 'coll0'"));
        std::unique_ptr<Process> process = workbench.startAndMeasure(0.2);
        network.cut("node2:coll");
        std::this_thread::sleep_for(2s);
        network.restore("node2:coll");
        QCOMPARE(process->wait(), 0);
        const Json stalled = workbench.runs().back();
        for (const Json& node : stalled["nodes"]) {
            VERIFY_BETWEEN(stallOf(node), 25, 60);
        }

        setPlan(workbench, network,
                "[[workload]]\nname = 'w'\n" + training("step_time = '20ms'\nduration = '60s'\ninterface = 'coll0'"));
        process = workbench.startAndMeasure(0.2);
        for (const pid_t agent : network.agentsOn("node2")) {
            kill(agent, SIGKILL);
        }
        QCOMPARE(process->wait(), 1);
        const Json failed = workbench.runs().back();
        QVERIFY(failed["state"] == "failed" && failed["seconds"] < 30);
        VERIFY_CONTAINS(failed["error"].get<std::string>(), "node2");
    }

    void aCheckpointSlowsTheCollectiveOnlyOnASharedLink()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1, .nodesPerRack = 2});
        for (const char* link : {"node1", "node2", "node1:coll", "node2:coll"}) {
            network.cap(link, Bytes{10'000'000});
        }
        std::string plan = "[[workload]]\nname = 'saves'\nkind = 'checkpoint'\nsize = '20MB'\nevery = '1s'\n"
                           "duration = '2s'\nwarmup = '0s'\n";
        for (const char* interface : {"stor0", "coll0"}) {
            plan += fmt::format("[[workload]]\nname = '{0}'\n{1}[[scenario]]\nname = 'on {0}'\nkind = 'interference'\n"
                                "workload = '{0}'\nbeside = 'saves'\n",
                                interface,
                                training(fmt::format("step_time = '50ms'\nduration = '2s'\ncollective = '1MB'\n"
                                                     "interface = '{}'",
                                                     interface)));
        }
        const Workbench workbench({});
        setPlan(workbench, network, plan);
        std::ignore = workbench.measure();
        const Json runs = workbench.runs();
        const auto collective = [&](const char* workload) {
            return secondsOf(runOf(runs, workload), "collective", "p50");
        };
        // Each of two nodes sends the whole payload, which takes 0.1 s at the cap.
        VERIFY_BETWEEN(collective("stor0 (on stor0, alone)"), 0.09, 0.15);
        VERIFY_BETWEEN(collective("coll0 (on coll0, alone)"), 0.09, 0.15);
        QVERIFY(collective("stor0 (on stor0)") > 1.5 * collective("stor0 (on stor0, alone)"));
        QVERIFY(collective("coll0 (on coll0)") < 1.25 * collective("coll0 (on coll0, alone)"));
        const Json& alone = runOf(runs, "coll0 (on coll0, alone)");
        QVERIFY(alone["ops"]["collective"]["bytes"] == alone["ops"]["collective"]["count"].get<int>() * 1'000'000);
        QVERIFY(secondsOf(alone, "step", "p50") >= 0.14 && stallOf(alone) < 5);
    }
};

QTEST_GUILESS_MAIN(OneJobTest)
#include "one_job_test.moc"
