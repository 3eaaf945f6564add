#include "core/measure/text.h"
#include "tests/app/cli/on_appliance.h"
#include "tests/app/cli/scratch_runs.h"

#include <regex>
#include <set>

using namespace fg;
using namespace fg::lab;
using test::giveScratch;
using test::numberedFilesIn;
using test::secondsOf;

namespace {

PlanParts checkpoint(const std::filesystem::path& candidate, const std::string& keys, const Sshd* sshd = nullptr)
{
    return {.sshd = sshd,
            .hosts = sshd != nullptr ? "node[1-2]" : "local",
            .candidates = {candidate},
            .workload = "kind = 'checkpoint'\n" + keys,
            .run = "repeats = 1\nscales = ['slice']\ninterval = '200ms'"};
}

} // namespace

class CheckpointRunsTest : public QObject {
    Q_OBJECT

private slots:
    void aHundredMegabytesAtAHundredASecondTakeASecond_data() { test::addEngineRows(); }
    void aHundredMegabytesAtAHundredASecondTakeASecond()
    {
        REQUIRE_APPLIANCE();
        QFETCH(const std::string, engine);
        const Appliance appliance({.only = "scratch", .bandwidth = Bytes{100'000'000}, .log = true});
        const Json run =
            Workbench(checkpoint(appliance.mountPoint(), "size = '100MB'\nengine = '" + engine + "'")).measure();
        VERIFY_BETWEEN(secondsOf(run, "save", "max"), 1, 3);
        // Eight shards of 3,052 pages.
        QCOMPARE(bytesOf(ofKind(appliance.requests(), Request::Kind::Write)), 100'007'936);
        QCOMPARE(ofKind(appliance.requests(), Request::Kind::Sync).size(), 8U);
        QVERIFY(run["ops"]["write"]["bytes"] == 100'007'936 && run["nodes"][0]["flush_ns"].is_null());
        QVERIFY(numberedFilesIn(appliance.backing()).empty());
    }

    void aShortSaveHasItsOwnThroughput()
    {
        const TempDir disk;
        const Workbench workbench(checkpoint(disk.path(), "size = '64KiB'\nranks = 1"));
        const std::string plan = workbench.command({"plan", workbench.plan()}).output;
        QVERIFY2(std::regex_search(plan, std::regex("64.0 KiB +0s +one save")), plan.c_str());
        const Json run = workbench.measure();
        QCOMPARE(run["state"], "complete");
        // The run ends with its save, and is not drawn out to the least duration.
        const auto seconds = run["seconds"].get<double>();
        QVERIFY(seconds >= secondsOf(run, "save", "max"));
        QVERIFY(seconds < 0.1 || seconds > 0.10001);
        VERIFY_NEAR(run["ops"]["write"]["bytes_per_s"].get<double>() * secondsOf(run, "save", "max"), 65536, 1);
    }

    void aSaveThatDoesNotReadBackFails_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<bool>("drops");
        const QString training = "kind = 'training'\ngpus = 1\nsample_size = '4KiB'\ndataset_size = '64KiB'\n"
                                 "step_time = '10ms'\nwarmup = '0s'\nduration = '1s'\n"
                                 "checkpoint = { size = '64KiB', every = '200ms' }";
        QTest::newRow("dropped") << "kind = 'checkpoint'\nsize = '1MiB'" << true;
        QTest::newRow("dropped behind the cache") << "kind = 'checkpoint'\nsize = '1MiB'\ncache = 'cold'" << true;
        QTest::newRow("zeroed, in one file") << "kind = 'checkpoint'\nsize = '1MiB'\nlayout = 'shared'" << false;
        QTest::newRow("zeroed, in training") << training << false;
    }
    void aSaveThatDoesNotReadBackFails()
    {
        REQUIRE_APPLIANCE();
        QFETCH(const QString, keys);
        QFETCH(const bool, drops);
        Appliance appliance({}, {{.only = "scratch", .zeroReads = !drops, .dropWrites = drops}});
        const Workbench workbench({.candidates = {appliance.mountPoint()}, .workload = keys.toStdString()});
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, drops ? "cannot read back" : "does not hold what the checkpoint wrote");

        appliance.program({});
        QVERIFY(workbench.measure()["data"]["writes_read_back"] > 0);
    }

    void theJobsSaveIsItsSlowestNodes()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({}, {{.only = "node2/scratch", .syncLatency = 1500ms}});
        const Json run =
            Workbench(checkpoint(appliance.mountPoint(), "size = '1MiB'\nranks = 2\ncache = 'cold'", &sshd)).measure();
        QVERIFY(secondsOf(run, "save", "max") >= 1.5 && run["seconds"] >= 1.5);
        QVERIFY(secondsOf(run["nodes"][0], "save", "max") < secondsOf(run, "save", "max"));
        QVERIFY(run["ops"]["save"]["count"] == 2 && run["ops"]["rename"]["count"] == 4);
        for (const Json& caveat : run["caveats"]) {
            QVERIFY2(caveat["code"] == "straggler" || caveat["code"] == "clock_uncertain", caveat.dump().c_str());
        }
        if (secondsOf(run["nodes"][0], "save", "max") < secondsOf(run, "save", "max") / 2) {
            VERIFY_CONTAINS(run["caveats"].dump(), "node2 lagged in write throughput");
        }
    }

    void twoNodesFillOneFile()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({.only = "scratch", .log = true});
        const std::string keys = "size = '4MiB'\nranks = 2\nlayout = 'shared'\nrequest_size = '512KiB'\nworkers = 2";
        const Json run = Workbench(checkpoint(appliance.mountPoint(), keys, &sshd)).measure();
        QVERIFY(run["ops"]["rename"]["count"] == 1 && run["ops"]["save"]["count"] == 4);
        QVERIFY(run["ops"]["create"]["errors"] == 0 && run["data"]["writes_read_back"] > 0);
        std::set<std::string> paths;
        std::set<std::int64_t> offsets;
        for (const Request& write : ofKind(appliance.requests(), Request::Kind::Write)) {
            if (write.bytes == 512 * kib) {
                paths.insert(write.path);
                offsets.insert(write.offset);
            }
        }
        QVERIFY(paths.size() == 1 && offsets.size() == 8 && *offsets.rbegin() == 3584 * kib);
        QVERIFY(numberedFilesIn(appliance.backing()).empty());
    }

    void eachNodeRestoresWhatTheOtherWrote()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({}, {{.only = "node2", .readLatency = 400ms}});
        const std::string keys = "mode = 'restore'\nsize = '1MiB'\nranks = 2\njob_ranks = 4";
        const Json run = Workbench(checkpoint(appliance.mountPoint(), keys, &sshd)).measure();
        QVERIFY(secondsOf(run["nodes"][0], "restore", "max") >= 0.4);
        QVERIFY(secondsOf(run["nodes"][1], "restore", "max") < secondsOf(run["nodes"][0], "restore", "max"));
        QCOMPARE(run["ops"]["read"]["bytes"], mib);
    }

    void savingLocallyFirstShortensThePause()
    {
        REQUIRE_APPLIANCE();
        const Appliance candidate({.only = "scratch", .bandwidth = Bytes{8 * mib}});
        const Appliance local({.only = "scratch/local", .log = true});
        const Workbench workbench(checkpoint(candidate.mountPoint(), "size = '8MiB'\nlocal_first = true"));
        giveScratch(workbench, local.mountPoint());
        const Json run = workbench.measure();
        QVERIFY(secondsOf(run, "save", "max") >= secondsOf(run, "pause", "max") + 1);
        QCOMPARE(run["ops"]["write"]["bytes"], 8 * mib);
        QCOMPARE(bytesOf(ofKind(local.requests(), Request::Kind::Read)), 8 * mib);
        QVERIFY(numberedFilesIn(local.backing()).empty() && numberedFilesIn(candidate.backing()).empty());
    }

    void recurringSavesOnARealFolderDeleteAllButTheLast()
    {
        const TempDir disk;
        const Json run =
            Workbench(checkpoint(disk.path(), "size = '1MiB'\nranks = 2\nevery = '200ms'\nduration = '2s'")).measure();
        const auto saves = run["ops"]["save"]["count"].get<int>();
        VERIFY_BETWEEN(saves, 2, 10);
        QCOMPARE(run["ops"]["delete"]["count"], 2 * (saves - 1));
        QVERIFY(numberedFilesIn(disk.path()).empty());
    }

    void whatCannotFitIsRefusedAndAFailedWriteIsNoSave()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({.freeSpace = Bytes{64 * mib}, .log = true});
        const Outcome refused = Workbench(checkpoint(appliance.mountPoint(), "size = '1GiB'")).run();
        QVERIFY(refused.status != 0 && numberedFilesIn(appliance.backing()).empty());
        VERIFY_CONTAINS(refused.errors, "is free");
        VERIFY_CONTAINS(Workbench(checkpoint(appliance.mountPoint(), "size = '1GiB'\nmode = 'restore'")).run().errors,
                        "is free. Lower size, or run");

        appliance.program({.only = "scratch/own", .failWrites = true});
        const Workbench workbench(checkpoint(appliance.mountPoint(), "size = '8MiB'"));
        const Outcome failed = workbench.run();
        VERIFY_CONTAINS(failed.errors, "cannot write");
        const Json run = workbench.runs().at(0);
        QVERIFY(run["state"] == "failed" && run["ops"]["save"]["count"] == 0 && !run["ops"].contains("rename"));
        QVERIFY(numberedFilesIn(appliance.backing()).empty());
    }

    void ctrlCEndsASaveAndLeavesNothing()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.only = "scratch", .bandwidth = Bytes{mib}});
        const Workbench workbench(checkpoint(appliance.mountPoint(), "size = '60MiB'\nrequest_size = '16KiB'"));
        const auto process = workbench.startAndMeasure(1.2);
        QVERIFY(process->waitFor("Saving ("));
        process->signal(SIGINT);
        QCOMPARE(process->wait(10s), 130);
        const Json run = workbench.runs().at(0);
        QVERIFY(run["state"] == "cancelled" && run["ops"]["save"]["unfinished"] == 1);
        VERIFY_CONTAINS(run["caveats"].dump(), "into a checkpoint");
        QVERIFY(numberedFilesIn(appliance.backing()).empty());
    }

    void aStopGivesUpTidyingStorageThatHangsAndSaysWhatIsLeft()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.only = "scratch", .bandwidth = Bytes{mib}});
        const Workbench workbench(checkpoint(appliance.mountPoint(), "size = '60MiB'\nrequest_size = '16KiB'"));
        const auto process = workbench.startAndMeasure(0.4);
        appliance.signal(SIGSTOP);
        const Duration stopped = monotonicNow();
        process->signal(SIGINT);
        // Without the limit, it would wait for two minutes.
        QCOMPARE(process->wait(30s), 130);
        QVERIFY(monotonicNow() - stopped >= 3500ms);
        VERIFY_CONTAINS(process->errors(), "Files of the run may be left");
        VERIFY_CONTAINS(process->errors(), "the stop did not wait for it");
        QVERIFY(!numberedFilesIn(appliance.backing()).empty());

        appliance.signal(SIGCONT);
        QVERIFY(eventually([&] { return workbench.command({"clean", workbench.plan()}).status == 0; }));
        QVERIFY(std::filesystem::is_empty(appliance.backing()));
    }

    void aMountThatGoesInMidPlanIsRefusedBeforeAnythingIsWritten_data()
    {
        QTest::addColumn<bool>("ofScratch");
        QTest::newRow("the candidate") << false;
        QTest::newRow("the local disk") << true;
    }
    void aMountThatGoesInMidPlanIsRefusedBeforeAnythingIsWritten()
    {
        namespace fs = std::filesystem;
        REQUIRE_APPLIANCE();
        QFETCH(const bool, ofScratch);
        Appliance appliance({}, {{.only = "scratch/", .syncLatency = 2s}});
        const TempDir links;
        const TempDir steady;
        const TempDir beneath;
        fs::create_directory_symlink(appliance.mountPoint(), links / "mount");
        PlanParts parts =
            checkpoint(ofScratch ? steady.path() : links / "mount", "size = '4KiB'\nranks = 1\nlocal_first = true");
        parts.run = "repeats = 2\ninterval = '100ms'";
        const Workbench workbench(parts);
        giveScratch(workbench, ofScratch ? links / "mount" : steady.path());
        const auto process = workbench.startAndMeasure(0.1);
        const auto untouched = fs::last_write_time(beneath.path());
        fs::create_directory_symlink(beneath.path(), links / "next");
        fs::rename(links / "next", links / "mount");
        QCOMPARE(process->wait(30s), 1);
        VERIFY_CONTAINS(process->errors(), "/mount: it was on fuse.feedgauge-simulated at");
        QVERIFY(workbench.runs().size() == 1 && fs::last_write_time(beneath.path()) == untouched);
    }

    void theMembersOfAMixMustFitTheLocalDiskTogether()
    {
        REQUIRE_APPLIANCE();
        const TempDir disk;
        Appliance local({.freeSpace = Bytes{6 * mib}});
        writeFile(disk / "images/1", std::string(3 * mib, 'x'));
        const std::string apart = "size = '2MiB'\nlocal_first = true\nevery = '1s'\nduration = '2s'\n"
                                  "[[workload]]\nname = 'loader'\nkind = 'training'\ngpus = 1\nbatch_size = 1\n"
                                  "source = 'images'\nstaging = true\n";
        const auto check = [&](const std::string& keys) {
            const Workbench workbench(checkpoint(disk.path(), keys));
            giveScratch(workbench, local.mountPoint());
            return workbench.command({"check", workbench.plan()});
        };
        const std::string mixed = apart + "[[workload]]\nmix = ['work', 'loader']";
        QCOMPARE(check(apart).status, 0);
        VERIFY_CONTAINS(check(mixed).errors, "need 7.00 MiB together");
        local.program({.freeSpace = Bytes{8 * mib}});
        QCOMPARE(check(mixed).status, 0);
    }

    void aDirectoryCannotBeDisposable()
    {
        const TempDir disk;
        const Workbench workbench(checkpoint(disk.path(), "size = '1MiB'"));
        writeFile(workbench.plan(),
                  replaceAll(readFile(workbench.plan()), "[[workload]]", "disposable = ['S1']\n[[workload]]"));
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "as disposable: it is a directory");
    }
};

QTEST_APPLESS_MAIN(CheckpointRunsTest)
#include "checkpoint_runs_test.moc"
