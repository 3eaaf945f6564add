#include "tests/app/cli/on_appliance.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/network.h"

#include <QTemporaryDir>

using namespace fg;
using namespace fg::lab;
using test::qs;

namespace {

constexpr const char* block = "kind = 'block'\ndataset_size = '4MiB'\nworkers = 1\nqueue_depth = 4\nwarmup = '0s'\n";

/// Its message, or else all the caveats that there are, after "none".
QString caveatOf(const Json& holder, std::string_view code)
{
    for (const Json& caveat : holder.at("caveats")) {
        if (caveat.at("code") == code) {
            return qs(caveat.at("message").get<std::string>());
        }
    }
    return qs("none: " + holder.at("caveats").dump());
}

#define VERIFY_NO_CAVEAT(holder, code)                                                                                 \
    QVERIFY2(caveatOf(holder, code).startsWith("none"), qPrintable(caveatOf(holder, code)))

/// Only this test uses the device, so its counters hold whatever else the machine does.
Json measureOn(const LoopDevice& loop)
{
    const Workbench workbench({});
    workbench.setPlan({.workload = fmt::format("{}block_size = '64KiB'\nrate = 200\nduration = '4s'\n[[candidate]]\n"
                                               "name = 'A'\npath = '{}'\ndisposable = ['{}']",
                                               block, loop.path().string(), loop.backing().string())});
    return workbench.measure();
}

} // namespace

class PlantedCaveatsTest : public QObject {
    Q_OBJECT

private slots:
    void aColdRunOnTmpfsRunsAndProvesNothing()
    {
        const QTemporaryDir memory("/dev/shm/feedgauge-test-XXXXXX");
        QVERIFY(memory.isValid());
        const std::string limit = "[[requirement]]\nworkload = 'work'\nmetric = 'read.p50'\nat_most = ";
        const Workbench workbench(
            {.candidates = {memory.path().toStdString()},
             .workload = fmt::format("{0}cache = 'cold'\nduration = '700ms'\n{1}'1s'\n{1}'2ns'", block, limit),
             .run = "repeats = 3\ninterval = '100ms'"});
        const Json run = workbench.measure();
        VERIFY_CONTAINS(caveatOf(run, "cache_served"), "tmpfs on local");
        VERIFY_CONTAINS(caveatOf(run, "small_dataset"), "The dataset of 4.00 MiB fits");
        QVERIFY(run.at("state") == "complete" && run.at("validity") == "invalid");
        QCOMPARE(run.at("validity_reasons").at(0), "cache_served");
        const Json requirements = workbench.json({"compare", workbench.evaluation()}).at("requirements");
        QCOMPARE(requirements.size(), 2U);
        for (const Json& requirement : requirements) {
            QCOMPARE(requirement.at("verdict"), "unproven");
            QCOMPARE(requirement.at("reasons").at(0), "cache_served");
        }
    }

    void aSecondReaderOfTheDeviceIsBackgroundTraffic()
    {
        REQUIRE_LOOP_DEVICES();
        const LoopDevice loop(Bytes{32 * mib});
        const Json quiet = measureOn(loop);
        VERIFY_NO_CAVEAT(quiet, "background_traffic");
        VERIFY_NO_CAVEAT(quiet, "cache_served");
        VERIFY_NO_CAVEAT(quiet, "small_dataset");

        const Process other({"sh", "-c",
                             "for pass in $(seq 600); do dd if=$0 of=/dev/null bs=4M iflag=direct; sleep 0.1; done",
                             loop.path()});
        VERIFY_CONTAINS(caveatOf(measureOn(loop), "background_traffic"), "The path on local moved");
    }

    void twoFoldersOfOneMountAreTheSameStorage()
    {
        REQUIRE_APPLIANCE();
        const Appliance one;
        const Appliance other;
        for (const char* folder : {"a", "b"}) {
            std::filesystem::create_directory(one.mountPoint() / folder);
        }
        const Workbench workbench({.candidates = {one.mountPoint() / "a", one.mountPoint() / "b", other.mountPoint()},
                                   .workload = std::string(block) + "duration = '200ms'"});
        VERIFY_CONTAINS(workbench.measure().at("cache").at("note").get<std::string>(), "is unknown");
        const Json runs = workbench.runs();
        VERIFY_CONTAINS(caveatOf(runs.at(0), "same_storage"), "on local) as B");
        VERIFY_CONTAINS(caveatOf(runs.at(1), "same_storage"), "on local) as A");
        VERIFY_NO_CAVEAT(runs.at(2), "same_storage");
        VERIFY_NO_CAVEAT(runs.at(2), "different_clients");
        VERIFY_CONTAINS(caveatOf(workbench.json({"compare", workbench.evaluation()}), "same_storage"), "as B");
        VERIFY_CONTAINS(workbench.command({"compare", workbench.evaluation()}).output, "! B: It lies on the same");
        const std::filesystem::path report = workbench.evaluation().replace_extension("html");
        QCOMPARE(workbench.command({"report", workbench.evaluation(), "-o", report}).status, 0);
        VERIFY_CONTAINS(readFile(report), "It lies on the same file system");
    }

    void storageThatChangesBetweenRepeatsIsNoisy()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({.readLatency = 1ms});
        PlanParts plan{.candidates = {appliance.mountPoint()}, .workload = std::string(block) + "duration = '1s'"};
        const Workbench workbench(plan);
        VERIFY_NO_CAVEAT(workbench.measure(), "noisy_repeats");
        appliance.program({}, {{.only = "/0/", .readLatency = 200ms}});
        plan.run = "repeats = 2\nscales = ['slice']";
        workbench.setPlan(plan);
        VERIFY_CONTAINS(caveatOf(workbench.measure(), "noisy_repeats"), "Over 2 repeats, read IOPS ranged from");
        VERIFY_CONTAINS(caveatOf(workbench.runs().at(0), "noisy_repeats"), "Over 2 repeats");
    }

    void aCandidateWithItsOwnClientsIsSaidToHaveThem()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir folder;
        std::string workload = std::string(block) + "duration = '200ms'\nrate = 100\n";
        for (const char* node : {"node1", "node2"}) {
            workload += fmt::format("[[candidate]]\nname = 'On {0}'\npath = '{1}'\nclients = '{0}'\n", node,
                                    folder.path().string());
        }
        const Workbench workbench({.sshd = &sshd, .hosts = "node[1-2]", .workload = workload});
        VERIFY_CONTAINS(caveatOf(workbench.measure(), "different_clients"), "than On node1 (node2, not node1)");
    }

    void aCappedLinkBindsItsNodeWhichThenStraggles()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1});
        const Workbench workbench({});
        writeFile(
            workbench.plan(),
            fmt::format("{}[run]\nrepeats = 1\nscales = ['slice']\n[[workload]]\nname = 'reads'\nkind = 'block'\n"
                        "block_size = '16KiB'\nqueue_depth = 16\nworkers = 1\nfiles = 1\ndataset_size = '256KiB'\n"
                        "warmup = '500ms'\nduration = '4s'\n",
                        network.plan()));
        network.cap("node1", Bytes{500'000});
        network.cap("node2", Bytes{8'000'000});
        const Json run = workbench.measure();
        VERIFY_CONTAINS(caveatOf(run, "link_bound"), "node1 received");
        VERIFY_CONTAINS(caveatOf(run, "link_bound"), "on stor0, which can carry 488 KiB/s");
        VERIFY_CONTAINS(caveatOf(run, "straggler"), "node1 lagged in read throughput");
    }

    void aLauncherThatDelaysLeavesTheClockUncertain()
    {
        const TempDir folder;
        // It holds back what goes to the agent, but not the large pieces of its upload. The last `cat` keeps the
        // agent from making the one socket non-blocking for `dd` too.
        writeScript(folder / "slow", "shift\npiece=$0.$$\n"
                                     "while dd bs=1M count=1 of=$piece 2>/dev/null && [ -s $piece ]; do\n"
                                     "  [ $(wc -c <$piece) -gt 4000 ] || sleep 0.1; cat $piece\n"
                                     "done | \"$@\" | cat");
        const Workbench workbench({.hosts = "far[1-2]",
                                   .candidates = {folder.path()},
                                   .workload = fmt::format("{}duration = '1s'\nrate = 100\n[reach]\nby = 'command'\n"
                                                           "command = 'HOME={} {} {{host}}'",
                                                           block, folder.path().string(), (folder / "slow").string()),
                                   .run = "repeats = 1\nscales = ['slice']\ninterval = '200ms'"});
        const Outcome outcome =
            workbench.command({"run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(caveatOf(workbench.runs().back(), "clock_uncertain"), "against ticks of 200ms");
    }
};

QTEST_GUILESS_MAIN(PlantedCaveatsTest)
#include "planted_caveats_test.moc"
