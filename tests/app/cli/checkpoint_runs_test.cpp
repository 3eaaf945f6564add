#include "core/measure/text.h"
#include "tests/app/cli/on_appliance.h"
#include "tests/app/cli/scratch_runs.h"

#include <set>

using namespace fg;
using namespace fg::lab;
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
        QCOMPARE(test::qs(run["caveats"].dump()), "[]");
    }

    void twoNodesFillOneFile()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({.only = "scratch", .log = true});
        const std::string keys = "size = '4MiB'\nranks = 2\nlayout = 'shared'\nrequest_size = '512KiB'";
        std::ignore = Workbench(checkpoint(appliance.mountPoint(), keys, &sshd)).measure();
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
        writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), "[run]",
                                               "scratch = '" + local.mountPoint().string() + "'\n[run]"));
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
};

QTEST_APPLESS_MAIN(CheckpointRunsTest)
#include "checkpoint_runs_test.moc"
