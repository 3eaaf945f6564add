#include "core/record/utc.h"
#include "core/record/watched_job.h"
#include "core/store/last_plan.h"
#include "core/store/reader.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/watched_training.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

class JobWatchTest : public QObject {
    Q_OBJECT

private slots:
    void oneOfOurTrainingRunsIsRecoveredFromOutside()
    {
        REQUIRE_LOOP_DEVICES();
        const QuietDisk disk;
        const Watchbench watcher(disk.path(), "500ms");
        const auto [job, run] =
            watcher.watchRunOf(Workbench({.candidates = {disk.path()}, .workload = trainingThatSaves(24, 2, 9)}));
        QCOMPARE(job["state"], "complete");
        QCOMPARE(job["basis"], "path");
        QVERIFY2(job["checkpoint"].is_object(), job.dump().c_str());
        VERIFY_BETWEEN(job["read"]["sustained_bytes_per_s"].get<double>() /
                           run["ops"]["read"]["bytes_per_s"].get<double>(),
                       0.6, 1.6);
        VERIFY_BETWEEN(job["checkpoint"]["bytes"].get<double>(), 18.0 * mib, 36.0 * mib);
        VERIFY_BETWEEN(job["checkpoint"]["interval_s"].get<double>(), 1.3, 4.5);
        VERIFY_BETWEEN(job["read"]["request_bytes"]["mean"].get<double>(), 32.0 * kib, 1.0 * mib);
        QCOMPARE(watcher.json({"profile", watcher.evaluation()})["jobs"][0], job);

        writeFile(watcher.plan(),
                  readFile(watcher.plan()) + watcher.command({"profile", watcher.evaluation(), "--toml"}).output);
        QCOMPARE(watcher.json({"plan", watcher.plan()})["runs"][0]["workload"], "job, fitted to run 1");
    }

    void aWatchWritesNothingKeepsExactTimeAndIsNoBenchmark()
    {
        const TempDir disk;
        const TempDir other;
        const Workbench workbench(
            {.candidates = {other.path()},
             .workload = "kind = 'block'\nrate = 50\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '200ms'"});
        QCOMPARE(workbench.run().status, 0);
        const Json before = workbench.json({"compare", workbench.evaluation()});
        const auto untouched = std::filesystem::last_write_time(disk.path());
        const std::string earliest = utcText(std::time(nullptr));
        const Outcome outcome = workbench.command({"watch", Watchbench(disk.path()).plan(), "--store",
                                                   workbench.evaluation(), "--for", "1s", "--name", "=secret"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.output, "Run 2 · =secret on A · 1 node");
        QVERIFY(std::filesystem::last_write_time(disk.path()) == untouched);

        const Run watch = StoreReader(workbench.evaluation()).run(2).value();
        const std::int64_t nodesClock = std::stoll(watch.nodes[0].fact(fact::wallClockAtZero));
        QVERIFY(isWatch(watch) && watch.startedAt > earliest);
        QCOMPARE(utcText((nodesClock + 250'000'000) / 1'000'000'000), watch.startedAt);
        QCOMPARE(utcText((nodesClock + 750'000'000) / 1'000'000'000), watch.startedAt);
        QCOMPARE(watch.lead().timeline.duration, 1s);

        const std::string file = workbench.evaluation();
        QCOMPARE(workbench.json({"compare", file}), before);
        QCOMPARE(lastPlanOf(file), readFile(workbench.plan()));
        VERIFY_CONTAINS(workbench.run().errors, "0 runs completed, 1 already there");
        QCOMPARE(workbench.runs()[1]["kind"], "watch");
        QVERIFY(workbench.runs()[1]["caveats"].empty());
        VERIFY_CONTAINS(workbench.command({"explain", file, "2"}).output, "in no comparison");

        const std::string report = other / "r.html";
        QCOMPARE(workbench.command({"report", file, "-o", report}).status, 0);
        VERIFY_CONTAINS(readFile(report), "=secret on A");
        QCOMPARE(workbench.json({"verify", file, report})["runs"][1]["outcome"], "intact");
        QCOMPARE(workbench.command({"report", file, "-o", report, "--hide-hosts"}).status, 0);
        QVERIFY(readFile(report).find("=secret") == std::string::npos);
        const std::string slim = other / "slim.feedgauge";
        QCOMPARE(workbench.command({"export", file, "--format", "slim", "-o", slim}).status, 0);
        VERIFY_CONTAINS(workbench.command({"profile", slim}).output, "A slim copy keeps no telemetry");
    }

    void aFuseMountIsSaidToHaveNoCounters()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance;
        const Watchbench watcher(appliance.mountPoint(), "250ms");
        const std::unique_ptr<Process> process = watcher.watch();
        QVERIFY(process->waitFor("no counters of the path have come"));
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 0);
        const Json job = Json::parse(process->output())["jobs"][0];
        // Whatever else crosses this machine's network may give an estimate, which must then say so.
        VERIFY_CONTAINS(job["unknown"].dump() + job["limits"].dump(), "has no counters");
        QVERIFY(job["basis"] != "path" && job["simulated"] == true);
        QCOMPARE(watcher.command({"stop", watcher.plan()}).status, 0);
    }

    void badInputIsRefusedAndNothingIsMade()
    {
        const TempDir disk;
        const Workbench workbench(
            {.candidates = {disk.path(), disk / "missing"}, .workload = "kind = 'command'\ncommand = 'true'"});
        const auto refusal = [&](std::vector<std::string> more) {
            more.insert(more.begin(), {"watch", workbench.plan(), "--store", workbench.evaluation()});
            const Outcome outcome = workbench.command(more);
            return fmt::format("{} {}", outcome.status, outcome.errors);
        };
        VERIFY_CONTAINS(refusal({}), "2 cannot tell which storage the job uses");
        VERIFY_CONTAINS(refusal({"--candidate", "C"}), "2 cannot watch \"C\"");
        VERIFY_CONTAINS(refusal({"--candidate", "A", "--for", "10"}), "2 --for: ");
        VERIFY_CONTAINS(refusal({"--candidate", "A", "--name", "a\nb"}), "2 cannot call the job");
        VERIFY_CONTAINS(refusal({"--candidate", "B"}), (disk / "missing").string());
        QVERIFY(std::filesystem::is_empty(disk.path()) && !std::filesystem::exists(workbench.evaluation()));
    }
};

QTEST_GUILESS_MAIN(JobWatchTest)
#include "job_watch_test.moc"
