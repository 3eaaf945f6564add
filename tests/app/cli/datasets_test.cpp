#include "core/measure/text.h"
#include "tests/app/cli/scratch_runs.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <set>

using namespace fg;
using namespace fg::lab;
using test::giveScratch;
namespace fs = std::filesystem;

namespace {

/// Each node asks for 200 samples a second.
PlanParts training(const Sshd& sshd, const fs::path& candidate, std::string_view keys,
                   std::string_view duration = "500ms")
{
    return {.sshd = &sshd,
            .hosts = "node[1-2]",
            .candidates = {candidate},
            .workload = fmt::format("kind = 'training'\ngpus = 1\nreaders = 2\nbatch_size = 2\nstep_time = '10ms'\n"
                                    "warmup = '0s'\nduration = '{}'\n{}",
                                    duration, keys),
            .run = "repeats = 1\nscales = ['slice']\ninterval = '250ms'"};
}

constexpr std::string_view smallSet = "sample_size = '16KiB'\ndataset_size = '1MiB'\n";

std::string smallSetWith(std::string_view keys)
{
    return fmt::format("{}{}", smallSet, keys);
}

fs::path workspaceOf(const fs::path& candidate, std::string_view node)
{
    return candidate / fmt::format("feedgauge-{}-{}", getuid(), node);
}

bool holdsScratch(const fs::path& candidate)
{
    return fs::exists(workspaceOf(candidate, "node1") / "scratch") ||
           fs::exists(workspaceOf(candidate, "node2") / "scratch");
}

/// Twenty files of 1,001 to 77,001 bytes, and an empty one.
void writeSource(const fs::path& folder)
{
    for (std::size_t file = 0; file < 20; ++file) {
        writeFile(folder / fmt::format("class {}/{}.jpg", file % 3, file), std::string(1001 + (4000 * file), 'x'));
    }
    writeFile(folder / "_SUCCESS", "");
}

std::string refusalOf(const Workbench& workbench)
{
    const Outcome outcome = workbench.command({"check", workbench.plan()});
    return outcome.status == 1 ? outcome.errors : "";
}

} // namespace

class DatasetsTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
    }

    void eachNodeReadsTheDatasetsOfAll()
    {
        const Sshd sshd;
        Appliance appliance;
        const Workbench own(training(sshd, appliance.mountPoint(), smallSet));
        QVERIFY(!own.measure()["nodes"][0]["facts"].contains("path.shared"));

        appliance.program({}, {{.only = "/0/", .log = true}, {.only = "node2/dataset", .readLatency = 30ms}});
        const Workbench shared(training(sshd, appliance.mountPoint(), smallSetWith("shared_dataset = true")));
        const Json run = shared.measure();
        for (const Json& node : run["nodes"]) {
            QCOMPARE(node["facts"]["path.shared"], "true");
            QCOMPARE(node["facts"]["dataset_bytes"], "2097152");
            QVERIFY(node["ops"]["read"]["latency_ns"]["max"] >= 30e6);
            QVERIFY(node["ops"]["read"]["latency_ns"]["mean"] < 27e6);
        }
        QVERIFY(run["data"]["checked"] == true && ofKind(appliance.requests(), Request::Kind::Write).empty());
        QVERIFY(!holdsScratch(appliance.backing()));
    }

    void aPathThatIsNotSharedIsRefusedBeforeAnythingIsWritten()
    {
        const Sshd sshd;
        const TempDir disks;
        // Each even holds a copy of the other's workspace.
        std::ignore = Workbench(training(sshd, disks.path(), smallSet)).measure();
        for (const char* disk : {"node1", "node2"}) {
            for (const char* node : {"node1", "node2"}) {
                fs::create_directories(disks / disk);
                fs::copy(workspaceOf(disks.path(), node), workspaceOf(disks / disk, node), fs::copy_options::recursive);
            }
        }
        const Workbench workbench(training(sshd, disks / "{host}", smallSetWith("shared_dataset = true")));
        for (const Outcome& outcome : {workbench.command({"check", workbench.plan()}), workbench.run()}) {
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "node1: cannot share files in");
            VERIFY_CONTAINS(outcome.errors, "those of node1 are not to be seen there");
        }
        QVERIFY(workbench.runs().empty() && !holdsScratch(disks / "node1") && !holdsScratch(disks / "node2"));
    }

    void aDatasetWhoseWriterWasKilledIsResumed()
    {
        const Sshd sshd;
        Appliance appliance({.writeLatency = 20ms, .log = true});
        PlanParts parts = training(sshd, appliance.mountPoint(), "sample_size = '4KiB'\ndataset_size = '6MiB'");
        parts.hosts = "node1";
        const Workbench workbench(parts);
        const fs::path dataset = workspaceOf(appliance.backing(), "node1") / "dataset-1536x4096";
        const auto process = workbench.start();
        QVERIFY(eventually([&] { return fs::exists(dataset / "0/500"); }));
        for (const pid_t agent : agentsOn(sshd)) {
            kill(agent, SIGKILL);
        }
        QCOMPARE(process->wait(20s), 1);
        QVERIFY(!fs::exists(dataset / "manifest"));

        appliance.program({}, {{.only = "dataset-", .log = true}});
        QCOMPARE(workbench.measure()["state"], "complete");
        std::set<std::string> written;
        Duration whole{};
        for (const Request& write : ofKind(appliance.requests(), Request::Kind::Write)) {
            written.insert(fs::path(write.path).filename());
            whole = write.end;
        }
        QVERIFY(!written.contains("0") && !written.contains("400") && written.contains("1535"));
        const auto whileWriting = [&](const Request& sync) { return sync.start < whole; };
        QVERIFY(std::ranges::count_if(ofKind(appliance.requests(), Request::Kind::Sync), whileWriting) < 20);
    }

    void scratchGoesHoweverARunEnds()
    {
        const Sshd sshd;
        Appliance appliance;
        const std::string keys = smallSetWith("checkpoint.size = '1MiB'\ncheckpoint.every = '100ms'");
        QVERIFY(Workbench(training(sshd, appliance.mountPoint(), keys)).measure()["ops"]["write"]["count"] > 0);
        QVERIFY(!holdsScratch(appliance.backing()));

        const Workbench workbench(training(sshd, appliance.mountPoint(), keys, "2min"));
        auto process = workbench.startAndMeasure(0.25);
        QVERIFY(holdsScratch(appliance.backing()));
        process->signal(SIGINT);
        QCOMPARE(process->wait(20s), 130);
        QVERIFY(!holdsScratch(appliance.backing()));

        process = workbench.startAndMeasure(0.25);
        appliance.program({}, {{.only = "node2/scratch", .failWrites = true}});
        QCOMPARE(process->wait(20s), 1);
        QVERIFY2(!holdsScratch(appliance.backing()), process->errors().c_str());

        appliance.program({});
        process = workbench.startAndMeasure(0.25);
        process->signal(SIGKILL);
        QCOMPARE(process->wait(), 128 + SIGKILL);
        for (const pid_t agent : agentsOn(sshd)) {
            kill(agent, SIGKILL);
        }
        QVERIFY(holdsScratch(appliance.backing()));
        std::ignore = Workbench(training(sshd, appliance.mountPoint(), smallSet)).measure();
        QVERIFY(!holdsScratch(appliance.backing()));
    }

    void scratchThatCannotFitIsRefused_data()
    {
        QTest::addColumn<int>("freeMib");
        QTest::addColumn<QString>("message");
        QTest::newRow("on one node") << 8 << "they need 11.0 MiB with the datasets";
        QTest::newRow("on both") << 16 << "need 22.0 MiB together";
    }
    void scratchThatCannotFitIsRefused()
    {
        QFETCH(const int, freeMib);
        QFETCH(const QString, message);
        const Sshd sshd;
        const Appliance appliance({.freeSpace = Bytes{static_cast<std::uint64_t>(freeMib * mib)}});
        const Workbench workbench(
            training(sshd, appliance.mountPoint(), smallSetWith("checkpoint = { size = '10MiB', every = '500ms' }")));
        QCOMPARE(workbench.json({"plan", workbench.plan()})["bytes_per_candidate"], 22 * mib);
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, message);
        QVERIFY(fs::is_empty(appliance.backing()));
    }

    void aSharedFolderNeedsASharedPathAndARestoreDoesNot()
    {
        const Sshd sshd;
        const TempDir disks;
        fs::create_directory(disks / "node1");
        fs::create_directory(disks / "node2");
        PlanParts parts = training(sshd, disks / "{host}", "");
        parts.workload = "kind = 'metadata'\nfolders = 'shared'\nwarmup = '0s'\nduration = '300ms'";
        VERIFY_CONTAINS(refusalOf(Workbench(parts)), "cannot share files in");
        parts.candidates = {disks / "node1"};
        QCOMPARE(Workbench(parts).measure()["nodes"][1]["facts"]["path.shared"], "true");
        QVERIFY(fs::is_empty(disks / "node1"));

        parts.candidates = {disks / "{host}"};
        parts.workload = "kind = 'checkpoint'\nmode = 'restore'\nsize = '4MiB'\nranks = 2";
        const Json run = Workbench(parts).measure();
        for (const Json& node : run["nodes"]) {
            QVERIFY(node["facts"]["path.shared"] == "false" && !node["facts"].contains("dataset_shared"));
        }
        QVERIFY(!holdsScratch(disks / "node1"));
    }

    void theUsersDatasetIsReadOnAReadOnlyMount()
    {
        const Sshd sshd;
        const Appliance appliance({.readOnly = true, .log = true});
        writeSource(appliance.backing() / "sets/images");
        const Json run = Workbench(training(sshd, appliance.mountPoint(), "source = 'sets/images'")).measure();
        const Json& facts = run["nodes"][1]["facts"];
        QVERIFY(facts["dataset_files"] == "20" && facts["dataset_bytes"] == "780020");
        QVERIFY(facts["dataset_shared"] == "true" && run["data"]["checked"] == false);
        QVERIFY(run["caveats"].dump().find("sources_differ") == std::string::npos);
        std::set<std::string> read;
        for (const Request& request : ofKind(appliance.requests(), Request::Kind::Read)) {
            read.insert(request.path);
        }
        QCOMPARE(read.size(), 20U);
        QVERIFY(fs::is_empty(sshd.temporary()));
    }

    void aSourceThatIsUnfitIsRefusedAndOneThatDiffersIsACaveat()
    {
        const Sshd sshd;
        const TempDir disks;
        writeSource(disks / "node1/set");
        fs::create_directory(disks / "node2");
        const Workbench workbench(training(sshd, disks / "{host}", "source = 'set'"));
        VERIFY_CONTAINS(refusalOf(workbench), "node2/set: No such file or directory. Set source");
        writeFile(disks / "node2/set/one", "x");
        VERIFY_CONTAINS(refusalOf(workbench), "it holds 1 file with data, and one batch for 1 GPU takes 2");
        writeSource(disks / "node2/set");
        const Json run = workbench.measure();
        VERIFY_CONTAINS(run["caveats"].dump(), "node1 (20 files) and node2 (21)");
        QVERIFY(!run["nodes"][0]["facts"].contains("dataset_shared"));
        QCOMPARE(std::distance(fs::directory_iterator(disks / "node1"), {}), 1);
    }

    void stagingCopiesOnAllNodesAtOnceAndThenLeavesTheCandidateAlone()
    {
        const Sshd sshd;
        Appliance appliance;
        const TempDir local;
        const Workbench workbench(training(sshd, appliance.mountPoint(), smallSetWith("staging = true"), "1s"));
        VERIFY_CONTAINS(refusalOf(workbench), "the plan gives this node none");
        giveScratch(workbench, local / "absent");
        VERIFY_CONTAINS(refusalOf(workbench), "as scratch: there is no such folder");

        // One node is ready a second before the other, and the two then share 2 MiB/s.
        appliance.program({}, {{.only = "/0/", .bandwidth = Bytes{2 * mib}, .log = true},
                               {.only = "node2/dataset-64x16384/manifest", .syncLatency = 1s}});
        workbench.setPlan(training(sshd, appliance.mountPoint(), smallSetWith("staging = true"), "1s"));
        giveScratch(workbench, local.path());
        const Json run = workbench.measure();
        for (const Json& node : run["nodes"]) {
            QVERIFY(std::stod(node["facts"]["staging.time_ns"].get<std::string>()) > 0.7e9);
            QVERIFY(node["facts"]["scratch.path"] == local.path() && node["facts"].contains("scratch.mount.type"));
        }
        QCOMPARE(bytesOf(ofKind(appliance.requests(), Request::Kind::Read)), 2 * mib);
        QVERIFY(run["ops"]["read"]["bytes"] > 2 * mib && run["data"]["checked"] == true);
        QVERIFY(fs::is_empty(local.path()));

        appliance.program({}, {{.only = "/0/7", .zeroReads = true}});
        fs::remove(workbench.evaluation());
        VERIFY_CONTAINS(workbench.run().errors, "returned zeroes");
        QVERIFY(fs::is_empty(local.path()));
    }

    void compareSaysWhenStagingPays()
    {
        // An epoch of 128 samples computes for 0.32 s and reads for 2 s, which is also what staging takes.
        const Sshd sshd;
        const Appliance appliance({}, {{.only = "/0/", .bandwidth = Bytes{mib}}});
        const TempDir local;
        const Workbench workbench(
            training(sshd, appliance.mountPoint(), smallSetWith("staging = [false, true]"), "2s"));
        giveScratch(workbench, local.path());
        std::ignore = workbench.measure();
        const Json staging = workbench.json({"compare", workbench.evaluation()})["staging"];
        QCOMPARE(staging.size(), 1U);
        QCOMPARE(staging[0]["pays"], "after");
        VERIFY_BETWEEN(staging[0]["seconds"].get<double>(), 1.7, 4);
        VERIFY_BETWEEN(staging[0]["unstaged_epoch_seconds"].get<double>(), 1.6, 3);
        VERIFY_BETWEEN(staging[0]["epochs"].get<double>(), 0.7, 4);
        VERIFY_CONTAINS(workbench.command({"compare", workbench.evaluation()}).output, " epochs\n");
    }

    void whatIsStagedMustFitTheLocalDiskAndCleanRemovesIt()
    {
        const Sshd sshd;
        const TempDir disk;
        Appliance local({.freeSpace = Bytes{1536 * kib}});
        const Workbench workbench(
            training(sshd, disk.path(), smallSetWith("staging = true\nshared_dataset = true"), "2min"));
        giveScratch(workbench, local.mountPoint());
        VERIFY_CONTAINS(refusalOf(workbench), "they need 2.00 MiB and");

        local.program({});
        const auto process = workbench.startAndMeasure(0.25);
        for (const pid_t agent : agentsOn(sshd)) {
            kill(agent, SIGKILL);
        }
        QCOMPARE(process->wait(20s), 1);
        VERIFY_CONTAINS(process->errors(), "Files of the run may be left");
        QVERIFY(!fs::is_empty(local.backing()) && workbench.runs()[0]["simulated"] == true);
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QVERIFY(fs::is_empty(local.backing()) && fs::is_empty(disk.path()));
    }
};

QTEST_APPLESS_MAIN(DatasetsTest)
#include "datasets_test.moc"
