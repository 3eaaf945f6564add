#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <QRegularExpression>

#include <sstream>

using namespace fg;
using namespace fg::lab;

namespace {

using Keys = std::map<std::string, std::string>;

/// Two GPUs that each ask for 32 KiB in 40 ms, which is 1,600 KiB/s together.
std::string loader(Keys keys = {})
{
    keys.insert({{"kind", "'training'"},
                 {"real_gpus", "true"},
                 {"batch_size", "2"},
                 {"step_time", "'40ms'"},
                 {"sample_size", "'16KiB'"},
                 {"readers", "1"},
                 {"dataset_size", "'512KiB'"},
                 {"warmup", "'0s'"},
                 {"duration", "'1s'"}});
    std::string text = keys.contains("search") ? "" : "gpus = 2\n";
    for (const auto& [key, value] : keys) {
        text.append(key).append(" = ").append(value).append("\n");
    }
    return text;
}

/// With the stand-in for CUDA, and its knobs.
struct GpuBench : Workbench {
    explicit GpuBench(const PlanParts& parts, const Keys& knobs = {}) : Workbench(parts)
    {
        options.environment = {{"LD_LIBRARY_PATH", binary("feedgauge").parent_path() / "../tests/stand_ins/libcuda"},
                               {"FEEDGAUGE_STAND_IN_LOG", folder / "log"}};
        for (const auto& [name, value] : knobs) {
            options.environment["FEEDGAUGE_STAND_IN_" + name] = value;
        }
    }

    struct Seen {
        double bytes = 0;
        double launches = 0;
    };

    /// By the driver, on one GPU.
    [[nodiscard]] Seen seenOn(int gpu) const
    {
        std::istringstream log(readFile(folder / "log"));
        Seen seen;
        double fromGpu = 0;
        for (int number = -1; number != gpu && log >> number >> seen.bytes >> fromGpu >> seen.launches;) {
        }
        return seen;
    }

    TempDir folder;
};

bool hasCaveat(const Json& run, const std::string& code)
{
    return std::ranges::any_of(run["caveats"], [&](const Json& caveat) { return caveat["code"] == code; });
}

/// The line that has the word, if any.
QString speaksOfEmulation(const std::string& text)
{
    return QRegularExpression(".{0,80}\\b[Ee]mulated.{0,80}").match(test::qs(text)).captured();
}

} // namespace

/// The workbench and the dynamic agent, on the stand-in for CUDA.
class RealGpusTest : public QObject {
    Q_OBJECT

private slots:
    void storageThatGivesHalfStallsTheGpusHalfTheTime_data()
    {
        QTest::addColumn<std::string>("engine");
        QTest::newRow("copied after reading") << std::string("'auto'");
        QTest::newRow("copied by the engine") << std::string("'cuda'");
    }
    void storageThatGivesHalfStallsTheGpusHalfTheTime()
    {
        REQUIRE_APPLIANCE();
        QFETCH(const std::string, engine);
        const Appliance capped({.bandwidth = Bytes{800 * kib}});
        // Where the engine copies, the GPUs have no room for a second copy, which takes at least read_size.
        const GpuBench bench(
            {.candidates = {capped.mountPoint()},
             .workload = loader({{"engine", engine}, {"duration", "'3s'"}, {"read_size", "'256MiB'"}})},
            {{"GPU_BYTES", engine == "'cuda'" ? "1e8" : "1e9"}});
        const Json run = bench.measure();
        // A busy machine can only add to it.
        VERIFY_BETWEEN(run["gpu"]["stall_percent"].get<double>(), 44, 85);
        QCOMPARE(run["gpu"]["basis"], "measured");
        QCOMPARE(run["gpu"]["measured_by"], "cuda_events");
        QVERIFY(!hasCaveat(run, "gpu_shared"));

        // The stand-in writes its log as the agent tidies up.
        QVERIFY(eventually([&] { return bench.seenOn(1).launches > 0; }));
        // Each GPU got its half of what was read, once. They are at most the prefetch of two batches apart.
        const auto read = run["ops"]["read"]["bytes"].get<double>();
        const auto steps = run["ops"]["step"]["count"].get<double>();
        for (const int gpu : {0, 1}) {
            if (engine == "'auto'") {
                VERIFY_NEAR(bench.seenOn(gpu).bytes, read / 2, 64 * 1024);
            }
            // One launch loads the kernel, and three steps can be queued at the end.
            VERIFY_BETWEEN(bench.seenOn(gpu).launches, steps + 1, steps + 4);
        }
    }

    void storageThatCostsNothingGivesNextToNoStall()
    {
        const TempDir folder;
        const GpuBench bench({.candidates = {folder.path()},
                              .workload = loader({{"engine", "'null'"}, {"prefetch", "32"}, {"warmup", "'1s'"}})});
        const Json run = bench.measure();
        VERIFY_BETWEEN(run["gpu"]["stall_percent"].get<double>(), 0, 1);
        VERIFY_NEAR(run["ops"]["step"]["latency_ns"]["p50"].get<double>(), 40e6, 0.5e6);
    }

    void slowCopiesAreStallButNoLatencyOfTheStorage()
    {
        // Four copies of 40 ms feed a step of 40 ms. Most reads find their buffer still being copied.
        const TempDir folder;
        const GpuBench bench({.candidates = {folder.path()},
                              .workload = loader({{"engine", "'null'"}, {"batch_size", "4"}, {"duration", "'2s'"}})},
                             {{"COPY_US", "40000"}});
        const Json run = bench.measure();
        VERIFY_BETWEEN(run["gpu"]["stall_percent"].get<double>(), 70, 90);
        VERIFY_BETWEEN(run["ops"]["read"]["latency_ns"]["p50"].get<double>(), 0, 20e6);
    }

    /// Not on a disk, whose sync can outlast the run.
    void checkpointsHoldTheGpus()
    {
        const TempDir folder;
        const GpuBench bench({.candidates = {folder.path()},
                              .workload = loader({{"engine", "'null'"},
                                                  {"duration", "'1500ms'"},
                                                  {"checkpoint", "{ size = '64KiB', every = '200ms' }"}})});
        const Json run = bench.measure();
        QVERIFY(run["ops"]["save"]["count"] >= 1);
        QVERIFY(run["gpu"]["checkpoint_stall_percent"] > 0);
    }

    void everyViewSaysMeasuredAndNoneEmulated()
    {
        const TempDir first;
        const TempDir second;
        const GpuBench bench(
            {.candidates = {first.path(), second.path()},
             .workload =
                 loader({{"cache", "'warm'"},
                         {"duration", "'600ms'"},
                         {"checkpoint", "{ size = '64KiB', every = '300ms' }"}}) +
                 "[[requirement]]\nworkload = 'work'\nmetric = 'gpu.stall'\nat_most = '50%'\n"
                 "[cost]\ngpus = 8\ngpu_hour = 2\n[[quote]]\ncandidate = 'A'\nusable = '1PB'\nappliance = 1000\n",
             .run = "repeats = 2\ninterval = '100ms'"});
        const Json run = bench.measure();
        QVERIFY(run["simulated"].get<bool>());
        for (const char* command : {"results", "compare", "decide"}) {
            const std::string output = bench.command({command, bench.evaluation()}).output;
            VERIFY_CONTAINS(output, "measured by CUDA");
            QCOMPARE(speaksOfEmulation(output), "");
            QCOMPARE(speaksOfEmulation(bench.json({command, bench.evaluation()}).dump()), "");
        }
        QCOMPARE(bench.command({"report", bench.evaluation(), "-o", bench.folder / "r.html"}).status, 0);
        VERIFY_CONTAINS(readFile(bench.folder / "r.html"), "GPU stall, measured by CUDA");
        QCOMPARE(speaksOfEmulation(readFile(bench.folder / "r.html")), "");
        QCOMPARE(bench.command({"export", bench.evaluation(), "--format", "csv", "-o", bench.folder / "r.csv"}).status,
                 0);
        VERIFY_CONTAINS(readFile(bench.folder / "r.csv"), ",%,measured");
        QCOMPARE(speaksOfEmulation(readFile(bench.folder / "r.csv")), "");

        // Emulated runs are other work, and keep their word.
        bench.setPlan({.candidates = {first.path()},
                       .workload = loader({{"cache", "'warm'"}, {"duration", "'300ms'"}, {"real_gpus", "false"}})});
        QCOMPARE(bench.measure()["gpu"]["basis"], "emulated");
    }

    void aSearchCountsRealGpusAndNeedsItsMost()
    {
        const TempDir folder;
        const auto upTo = [&](const std::string& most) {
            return PlanParts{
                .candidates = {folder.path()},
                .workload = loader(
                    {{"cache", "'warm'"}, {"duration", "'400ms'"}, {"search", "{ busy = 5, most = " + most + " }"}})};
        };
        const GpuBench bench(upTo("3"));
        const Outcome refused = bench.command({"check", bench.plan()});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.output + refused.errors, "real_gpus needs 3, and CUDA shows 2");
        bench.setPlan(upTo("2"));
        const Outcome found = bench.run();
        VERIFY_CONTAINS(found.output, "Real GPUs per node that stay at least 5% busy: at least 2");
        QCOMPARE(speaksOfEmulation(found.output), "");
    }

    void whatTheNodeLacksIsFoundAtCheck_data()
    {
        QTest::addColumn<Keys>("knobs");
        QTest::addColumn<QString>("message");
        QTest::newRow("GPUs") << Keys{{"GPUS", "1"}} << "real_gpus needs 2, and CUDA shows 1";
        QTest::newRow("memory") << Keys{{"GPU_BYTES", "1048576"}}
                                << "two batches take 2.00 MiB, and GPU 0 has 1.00 MiB free";
        QTest::newRow("compiler") << Keys{{"FAIL", "cuModuleLoadData:0:221"}} << "cannot compile a kernel for the GPU";
    }
    void whatTheNodeLacksIsFoundAtCheck()
    {
        QFETCH(const Keys, knobs);
        QFETCH(const QString, message);
        const TempDir folder;
        const GpuBench bench(
            {.candidates = {folder.path()},
             .workload = loader({{"engine", "'null'"}, {"sample_size", "'512KiB'"}, {"dataset_size", "'2MiB'"}})},
            knobs);
        const Outcome outcome = bench.command({"check", bench.plan()});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.output + outcome.errors, message);
    }

    void aGpuThatSomeoneElseUsesIsNoticed()
    {
        const TempDir folder;
        const GpuBench bench({.candidates = {folder.path()}, .workload = loader({{"cache", "'warm'"}})},
                             {{"KERNEL_FACTOR", "2"}});
        QVERIFY(hasCaveat(bench.measure(), "gpu_shared"));
    }

    void aGpuThatFailsFailsTheRun()
    {
        const TempDir folder;
        const GpuBench bench(
            {.candidates = {folder.path()}, .workload = loader({{"cache", "'warm'"}, {"duration", "'30s'"}})},
            {{"FAIL", "cuLaunchKernel:10:719"}});
        QCOMPARE(bench.run().status, 1);
        QCOMPARE(bench.runs().back()["state"], "failed");
        VERIFY_CONTAINS(bench.runs().back()["error"].get<std::string>(), "cannot start a kernel on the GPU");
    }

    void aKernelEndsWithItsRun()
    {
        const TempDir folder;
        const GpuBench bench(
            {.candidates = {folder.path()}, .workload = loader({{"engine", "'null'"}, {"step_time", "'10min'"}})});
        QCOMPARE(bench.measure()["state"], "complete");
        // The stand-in writes its log once a stream's work is over.
        QVERIFY(eventually([&] { return bench.seenOn(1).launches == 4; }));
    }
};

QTEST_APPLESS_MAIN(RealGpusTest)
#include "real_gpus_test.moc"
