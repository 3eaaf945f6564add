#include "tests/lab/appliance.h"
#include "tests/lab/known_answers.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <future>

using namespace fg;
using namespace fg::lab;

namespace {

/// As a container's default profile does. It binds only this thread and the processes that it starts.
bool forbidIoUring()
{
    std::array<sock_filter, 4> filter{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{filter.size(), filter.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

constexpr std::string_view brief = "dataset_size = '4MiB'\nwarmup = '200ms'\nduration = '1s'\n";

} // namespace

/// Real agents against known answers. A busy machine only ever adds delay, so the upper bounds are generous.
class MeasuringTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        REQUIRE_SSHD();
        REQUIRE_APPLIANCE();
    }

    void aPlantedTailShowsAtItsPercentile()
    {
        const TailAnswers answers = measureTail(Sshd(), 2);
        VERIFY_BETWEEN(answers.p50Milliseconds.measured, 2, 8);
        VERIFY_BETWEEN(answers.p995Milliseconds.measured, 50, 150);
    }

    void nodesShareABandwidthCap() { VERIFY_BETWEEN(measureBandwidthCap(Sshd(), 2).measured, 30, 41.5); }

    void oneSlowNodeIsThePooledP99()
    {
        const SlowNodeAnswers answers = measureSlowNode(Sshd(), 2);
        VERIFY_BETWEEN(answers.p99Milliseconds.measured, 22, 70);
        VERIFY_BETWEEN(answers.percentOfReads.measured, 2.5, 12);
    }

    void halfTheDemandIsHalfStall()
    {
        const Sshd sshd;
        VERIFY_BETWEEN(measureStall(sshd, 0.5, 3).measured, 45, 65);
        VERIFY_BETWEEN(measureStall(sshd, 8, 2).measured, 0, 10);
    }

    void everyEngineKeepsItsDepth_data()
    {
        QTest::addColumn<QString>("engine");
        for (const char* engine : {"io_uring", "aio", "sync"}) {
            QTest::newRow(engine) << engine;
        }
    }
    void everyEngineKeepsItsDepth()
    {
        QFETCH(const QString, engine);
        const Appliance appliance({.readLatency = 20ms});
        const Json run = Workbench({.candidates = {appliance.mountPoint()},
                                    .workload = "kind = 'block'\nqueue_depth = 16\nworkers = 2\nengine = '" +
                                                engine.toStdString() + "'\n" + std::string(brief)})
                             .measure();
        QCOMPARE(run["nodes"][0]["engine"], engine.toStdString());
        // 32 in flight at 20 ms each.
        VERIFY_BETWEEN(run["ops"]["read"]["iops"].get<double>(), 1000, 1632);
        VERIFY_BETWEEN(run["ops"]["read"]["latency_ns"]["p50"].get<double>(), 20e6, 32e6);
        QCOMPARE(run["simulated"], true);
    }

    void everyEngineReadsAndWritesARealDisk_data() { everyEngineKeepsItsDepth_data(); }
    void everyEngineReadsAndWritesARealDisk()
    {
        QFETCH(const QString, engine);
        const TempDir disk;
        const std::string common = "engine = '" + engine.toStdString() + "'\n" + std::string(brief);
        const Json mixed =
            Workbench({.candidates = {disk.path()}, .workload = "kind = 'block'\nread_percent = 50\n" + common})
                .measure();
        for (const char* operation : {"read", "write"}) {
            const Json& tally = mixed["ops"][operation];
            QVERIFY(tally["count"] > 0 && tally["errors"] == 0);
            QCOMPARE(tally["bytes"].get<std::uint64_t>(), tally["count"].get<std::uint64_t>() * 4096);
        }
        const Json loader =
            Workbench(
                {.candidates = {disk.path()},
                 .workload = "kind = 'training'\ngpus = 2\nsample_size = '100kB'\nsamples_per_file = 4\n" + common})
                .measure();
        QCOMPARE(loader["gpu"]["count"], 2);
        VERIFY_BETWEEN(loader["ops"]["step"]["count"].get<double>(), 1, 10);
        VERIFY_NEAR(loader["ops"]["read"]["count"].get<double>(), 4 * loader["ops"]["open"]["count"].get<double>(), 32);
    }

    void slowOpensDoNotHoldUpOtherReaders()
    {
        // Sixteen readers can open 800 files a second side by side, and 50 one after another. The GPUs want 200.
        const Appliance appliance({.openLatency = 20ms});
        const Json run =
            Workbench({.candidates = {appliance.mountPoint()},
                       .workload =
                           "kind = 'training'\ngpus = 4\nbatch_size = 1\nsample_size = '4KiB'\nstep_time = '20ms'\n"
                           "dataset_size = '32KiB'\nwarmup = '300ms'\nduration = '1s'"})
                .measure();
        VERIFY_BETWEEN(run["gpu"]["stall_percent"].get<double>(), 0, 25);
        VERIFY_BETWEEN(run["ops"]["open"]["latency_ns"]["p50"].get<double>(), 20e6, 40e6);
    }

    void cachedWritesDoNotOutliveTheirRun()
    {
        const TempDir disk;
        const Workbench workbench(
            {.candidates = {disk.path()},
             .workload = "kind = 'block'\nread_percent = 0\nrate = 1000\ncache = 'warm'\n" + std::string(brief)});
        const Json run = workbench.measure();
        VERIFY_CONTAINS(run["caveats"].dump(), "unflushed_writes");
        const auto cachedBytes = [&] {
            std::int64_t bytes = 0;
            for (const std::filesystem::path& file : datasetFiles(disk.path())) {
                bytes += std::stoi(lab::run({"fincore", "-nbo", "RES", file}).output);
            }
            return bytes;
        };
        const bool inMemory = run["nodes"][0]["facts"]["mount.type"] == "tmpfs";
        // Only clean pages can leave the cache.
        QVERIFY(eventually([&] { return cachedBytes() == (inMemory ? 4 * mib : 0); }, 5s));
    }

    void whereIoUringIsForbiddenTheThreadPoolRuns()
    {
        const TempDir disk;
        const Workbench automatic({.candidates = {disk.path()}, .workload = "kind = 'block'\n" + std::string(brief)});
        const Workbench insisting(
            {.candidates = {disk.path()}, .workload = "kind = 'block'\nengine = 'io_uring'\n" + std::string(brief)});
        const auto [forbidden, run, refused] =
            std::async(std::launch::async, [&] {
                return std::tuple{forbidIoUring(), automatic.measure(), insisting.run()};
            }).get();
        QVERIFY(forbidden);
        QCOMPARE(run["nodes"][0]["engine"], "sync");
        VERIFY_CONTAINS(run["caveats"].dump(), "engine_fallback");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.errors, "local: cannot use the io_uring engine: io_uring is forbidden here");
    }

    void aFreezeIsChargedToTheRequestsThatItHeldBack()
    {
        Appliance appliance;
        const Workbench workbench(
            {.candidates = {appliance.mountPoint()},
             .workload =
                 "kind = 'block'\nrate = 500\nqueue_depth = 1\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '5s'",
             .run = "repeats = 1\ninterval = '100ms'"});
        const auto process = workbench.startAndMeasure(0.3);
        appliance.program({.freeze = 2s});
        QCOMPARE(process->wait(), 0);
        const Json run = workbench.runs()[0];
        VERIFY_BETWEEN(run["ops"]["read"]["latency_ns"]["p99"].get<double>(), 1.8e9, 2.6e9);
        VERIFY_BETWEEN(run["ops"]["read"]["service_ns"]["p99"].get<double>(), 0, 0.2e9);
        VERIFY_BETWEEN(run["nodes"][0]["longest_gap_ns"].get<double>(), 1.9e9, 2.6e9);
    }

    void aNodeWithAnotherClockStartsWithTheRest()
    {
        REQUIRE_ROOT();
        const TempDir tools;
        writeScript(tools / "shell", "exec unshare --time --monotonic=900000 --fork /bin/sh \"$@\"");
        const Sshd sshd({.shell = tools / "shell"});
        const TempDir disk;
        const Json run = Workbench({.sshd = &sshd,
                                    .hosts = "local,node1",
                                    .candidates = {disk.path()},
                                    .workload = "kind = 'block'\nrate = 200\n" + std::string(brief)})
                             .measure();
        VERIFY_BETWEEN(run["nodes"][1]["ops"]["read"]["count"].get<double>(), 150, 250);
        VERIFY_BETWEEN(std::stod(run["nodes"][1]["facts"]["clock.uncertainty_ns"].get<std::string>()), 1, 50e6);
    }
};

QTEST_APPLESS_MAIN(MeasuringTest)
#include "measuring_test.moc"
