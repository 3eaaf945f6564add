#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

namespace {

/// A hundred reads a second, and fifty writes.
std::string readsAndWrites(const std::string& mix = "duration = '1s'", const std::string& writes = "")
{
    const std::string both = "kind = 'block'\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '200ms'\n";
    return both + "rate = 100\n[[workload]]\nname = 'logs'\n" + both + "rate = 50\nread_percent = 0\n" + writes +
           "\n[[workload]]\nname = 'both'\n" + (mix.starts_with("mix") ? "" : "mix = ['work', 'logs']\n") + mix;
}

std::vector<Json> streamsOf(const Json& runs)
{
    std::vector<Json> streams;
    std::copy_if(runs.begin(), runs.end(), std::back_inserter(streams),
                 [](const Json& run) { return run["streams"] != 1; });
    return streams;
}

double p50(const Json& run, const char* operation)
{
    return run["ops"][operation]["latency_ns"]["p50"].get<double>() / 1e6;
}

} // namespace

class MixTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
    }

    void eachWorkloadIsMeasuredAndComparedOnItsOwn()
    {
        const Sshd sshd;
        const Appliance quick({.readLatency = 2ms, .writeLatency = 40ms});
        const Appliance slow({.readLatency = 20ms, .writeLatency = 40ms});
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[1-2]",
                                   .candidates = {quick.mountPoint(), slow.mountPoint()},
                                   .workload = readsAndWrites()});
        QCOMPARE(workbench.run().status, 0);
        const std::vector<Json> streams = streamsOf(workbench.runs());
        QCOMPARE(streams.size(), 4U);
        const Json& reads = streams[0];
        const Json& writes = streams[1];
        QCOMPARE(reads["id"], writes["id"]);
        QCOMPARE(reads["workload"], "both: work");
        QCOMPARE(writes["workload"], "both: logs");
        QVERIFY(!reads["ops"].contains("write") && !writes["ops"].contains("read"));
        VERIFY_BETWEEN(reads["ops"]["read"]["count"].get<int>(), 150, 200);
        VERIFY_BETWEEN(writes["ops"]["write"]["count"].get<int>(), 70, 100);
        VERIFY_BETWEEN(p50(writes, "write"), 40, 120);
        QCOMPARE(writes["seconds"], 1.0);
        QCOMPARE(writes["nodes"][1]["facts"]["mount.type"], "fuse.feedgauge-simulated");

        std::map<std::string, double> ratios;
        const Json comparison = workbench.json({"compare", workbench.evaluation()});
        for (const Json& row : comparison["comparisons"]) {
            if (row["metric"].get<std::string>().ends_with(".p50")) {
                ratios[row["workload"].get<std::string>()] = row["ratio"].get<double>();
            }
        }
        QVERIFY(ratios.at("both: work") > 2);
        VERIFY_BETWEEN(ratios.at("both: logs"), 0.5, 2);
        const std::string text = workbench.command({"compare", workbench.evaluation()}).output;
        VERIFY_CONTAINS(text, "B: Alone, read p99 is ");

        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(streamsOf(workbench.runs()).size(), 4U);
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QVERIFY(is_empty(quick.mountPoint()));
    }

    void theyRunAtTheSameTime()
    {
        // Alone, each would get the whole 4 MB/s.
        const Appliance appliance({.bandwidth = Bytes{4'000'000}});
        const std::string each = "kind = 'block'\ndataset_size = '1MiB'\nblock_size = '32KiB'\nqueue_depth = 4\n"
                                 "warmup = '0s'\nduration = '200ms'\n";
        const Workbench workbench({.candidates = {appliance.mountPoint()},
                                   .workload = each + "[[workload]]\nname = 'other'\n" + each +
                                               "[[workload]]\nmix = ['work', 'other']\nduration = '2s'"});
        QCOMPARE(workbench.run().status, 0);
        const std::vector<Json> streams = streamsOf(workbench.runs());
        QCOMPARE(streams.size(), 2U);
        for (const Json& stream : streams) {
            VERIFY_BETWEEN(stream["ops"]["read"]["bytes_per_s"].get<double>(), 1e6, 2.8e6);
        }
    }

    void oneMayOutlastTheOther()
    {
        const Appliance appliance({.syncLatency = 500ms});
        const Workbench workbench({.candidates = {appliance.mountPoint()},
                                   .workload = readsAndWrites("duration = '1s'", "files = 1\nfsync_at_end = true")});
        QCOMPARE(workbench.run().status, 0);
        const std::vector<Json> streams = streamsOf(workbench.runs());
        QCOMPARE(streams.at(0)["seconds"], 1.0);
        QVERIFY(streams.at(0)["nodes"][0]["flush_ns"].is_null());
        VERIFY_BETWEEN(streams.at(1)["seconds"].get<double>(), 1.5, 10);
        VERIFY_BETWEEN(streams.at(1)["nodes"][0]["flush_ns"].get<double>(), 5e8, 1e10);
    }

    void aSlowCheckpointIsSaidToFallBehindAndToOutlastTheOthers()
    {
        const Appliance appliance({}, {{.only = "scratch", .syncLatency = 400ms}});
        const Workbench workbench({.candidates = {appliance.mountPoint()},
                                   .workload = "kind = 'block'\ndataset_size = '4MiB'\nrate = 100\nwarmup = '0s'\n"
                                               "duration = '200ms'\n[[workload]]\nname = 'saves'\nkind = 'checkpoint'\n"
                                               "size = '1MiB'\nranks = 1\njob_ranks = 4\nevery = '100ms'\n"
                                               "duration = '200ms'\n[[workload]]\nmix = ['work', 'saves']"});
        QCOMPARE(workbench.run().status, 0);
        const Json saves = streamsOf(workbench.runs()).at(1);
        VERIFY_CONTAINS(saves["caveats"].dump(), "checkpoints_behind");
        VERIFY_CONTAINS(saves["caveats"].dump(), "outlasted_mix");
        VERIFY_CONTAINS(saves["remarks"].dump(), "1 of the job's 4 ranks");
        for (const char* command : {"results", "compare"}) {
            VERIFY_CONTAINS(workbench.command({command, workbench.evaluation()}).output, "1 of the job's 4 ranks");
        }
    }

    void aFailureInOneStopsAll()
    {
        Appliance appliance;
        const Workbench workbench(
            {.candidates = {appliance.mountPoint()}, .workload = readsAndWrites("duration = '1min'")});
        const auto process = workbench.startAndMeasure(1);
        appliance.program({.failWrites = true});
        QCOMPARE(process->wait(20s), 1);
        const std::vector<Json> streams = streamsOf(workbench.runs());
        QCOMPARE(streams.at(0)["state"], "failed");
        VERIFY_CONTAINS(streams.at(0)["error"].get<std::string>(), "cannot write");
        QCOMPARE(streams.at(0)["seconds"], streams.at(1)["seconds"]);
    }

    void whatCannotBeMixedIsRefused()
    {
        const TempDir disk;
        const auto refusal = [&](const std::string& workload) {
            const Workbench workbench({.candidates = {disk.path()}, .workload = workload});
            return workbench.command({"plan", workbench.plan()}).errors;
        };
        VERIFY_CONTAINS(refusal(readsAndWrites("mix = ['work', 'log']")), "The nearest is \"logs\"");
        VERIFY_CONTAINS(refusal(readsAndWrites("mix = ['work']")), "Name 2 to 8");
        VERIFY_CONTAINS(refusal(readsAndWrites("mix = ['work', 'Work']")), "is there twice");
        VERIFY_CONTAINS(refusal(readsAndWrites("rate = 5")), "unknown key \"rate\"");
        VERIFY_CONTAINS(refusal(readsAndWrites("duration = 5")), "duration: ");
        VERIFY_CONTAINS(refusal(readsAndWrites("", "until_steady = true")), "give the mix a long warmup");
        VERIFY_CONTAINS(refusal(readsAndWrites("", "engine = 'null'")), "all of the workloads, or in none");
    }
};

QTEST_APPLESS_MAIN(MixTest)
#include "mix_test.moc"
