#include "tests/app/cli/scratch_runs.h"

using namespace fg;
using namespace fg::lab;
using test::numberedFilesIn;
using test::secondsOf;

namespace {

PlanParts metadata(const std::filesystem::path& candidate, const std::string& keys, const Sshd* sshd = nullptr)
{
    return {.sshd = sshd,
            .hosts = sshd != nullptr ? "node[1-2]" : "local",
            .candidates = {candidate},
            .workload = "kind = 'metadata'\nworkers = 2\nwarmup = '300ms'\n" + keys,
            .run = "repeats = 1\nscales = ['slice']\ninterval = '200ms'"};
}

} // namespace

class MetadataRunsTest : public QObject {
    Q_OBJECT

private slots:
    void slowOpensShowInTheOperationsThatOpen()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.only = "scratch", .openLatency = 20ms});
        const Workbench workbench(metadata(appliance.mountPoint(), "files = 3\nlist_every = 1\nduration = '1s'"));
        const Json run = workbench.measure();
        VERIFY_CONTAINS(test::qs(workbench.command({"compare", workbench.evaluation()}).output).simplified(),
                        "p50 of each operation Candidate create stat open list rename delete A (simulated) ");
        for (const char* series : {"create", "open", "list"}) {
            QVERIFY(secondsOf(run, series, "p50") >= 0.0198);
        }
        for (const char* series : {"stat", "rename", "delete"}) {
            QVERIFY(secondsOf(run, series, "p50") < secondsOf(run, "create", "p50"));
        }
        // Two workers, each with six operations in at least 60 ms.
        VERIFY_BETWEEN(run["ops"]["metadata"]["iops"].get<double>(), 20, 208);
        QVERIFY(run["nodes"][0]["engine"] == "sync" && numberedFilesIn(appliance.backing()).empty());
    }

    void twoNodesWorkInOneRealFolder()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const Json run =
            Workbench(metadata(disk.path(), "folders = 'shared'\nfiles = 5\nlist_every = 2\nduration = '1s'", &sshd))
                .measure();
        for (const Json& node : run["nodes"]) {
            int sum = 0;
            for (const char* series : {"create", "stat", "open", "list", "rename", "delete"}) {
                QVERIFY(node["ops"][series]["count"] > 0);
                sum += node["ops"][series]["count"].get<int>();
            }
            QCOMPARE(node["ops"]["metadata"]["count"], sum);
        }
        QVERIFY(numberedFilesIn(disk.path()).empty());
    }

    void eachNodeOpensTheOthersFiles()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
        const Sshd sshd;
        const Appliance appliance({}, {{.only = "node2", .openLatency = 20ms}});
        const std::string keys = "operations = 'stat, open'\ndataset_files = 8\nduration = '500ms'";
        const Json run = Workbench(metadata(appliance.mountPoint(), keys, &sshd)).measure();
        QVERIFY(secondsOf(run["nodes"][0], "open", "p50") >= 0.0198);
        QVERIFY(secondsOf(run["nodes"][1], "open", "p50") < secondsOf(run["nodes"][0], "open", "p50"));
        // The kernel keeps a FUSE file's attributes for a second.
        VERIFY_CONTAINS(run["caveats"].dump(), "attributes_cached");
    }

    void oneLockLetsOneWorkerOfAllNodesThrough()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const std::string keys = "operations = 'lock'\nlock_hold = '50ms'\nduration = '1s'\n";
        const Json one = Workbench(metadata(disk.path(), keys, &sshd)).measure();
        VERIFY_BETWEEN(one["ops"]["lock"]["count"].get<double>(), 3, 22);
        QVERIFY(secondsOf(one, "lock", "max") >= 0.1);
        const Json four = Workbench(metadata(disk.path(), keys + "lock_files = 4", &sshd)).measure();
        QVERIFY(four["ops"]["lock"]["count"] > 22);
    }

    void ctrlCReturnsWhileWorkersWaitForALock()
    {
        const TempDir disk;
        const Workbench workbench(metadata(disk.path(), "operations = 'lock'\nlock_hold = '100ms'\nduration = '1min'"));
        const auto process = workbench.startAndMeasure(0.2);
        QVERIFY(process->waitFor(" operations/s)"));
        process->signal(SIGINT);
        QCOMPARE(process->wait(10s), 130);
        QVERIFY(numberedFilesIn(disk.path()).empty());
    }

    void aRefusalIsOneErrorForEachWorker()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance;
        const Workbench workbench(metadata(appliance.mountPoint(), "files = 5\nduration = '1min'"));
        const auto process = workbench.startAndMeasure(0.2);
        appliance.program({.only = "scratch/own/", .readOnly = true});
        QCOMPARE(process->wait(), 1);
        VERIFY_CONTAINS(test::qs(process->errors()).toLower(), "read-only");
        const Json run = workbench.runs().at(0);
        int errors = 0;
        for (const Json& series : run["ops"]) {
            errors += series["errors"].get<int>();
        }
        VERIFY_BETWEEN(errors, 1, 2);
    }
};

QTEST_APPLESS_MAIN(MetadataRunsTest)
#include "metadata_runs_test.moc"
