#include "core/measure/text.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <set>

using namespace fg;
using namespace fg::lab;
using test::qs;
namespace fs = std::filesystem;

namespace {

constexpr const char* shortReads = "kind = 'block'\nblock_size = '256KiB'\nqueue_depth = 2\ndataset_size = '16MiB'\n"
                                   "warmup = '0s'\nduration = '1s'\n";

/// A node with stand-ins for these of NVIDIA's libraries.
struct Site {
    explicit Site(std::initializer_list<const char*> libraries, const std::string& work = "")
        : workbench({.candidates = {storage.path()}, .workload = shortReads + work})
    {
        std::string& path = workbench.options.environment["LD_LIBRARY_PATH"];
        const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "stand_ins";
        for (const char* library : libraries) {
            path += (path.empty() ? "" : ":") + (folder / library).string();
        }
        workbench.options.environment["TMPDIR"] = temporary.path();
    }

    void steer(const std::string& knob, const char* value)
    {
        workbench.options.environment["FEEDGAUGE_STAND_IN_" + knob] = value;
    }
    /// Sets `status`.
    Json test(std::vector<std::string> more = {})
    {
        more.insert(more.begin(), {"gpu-test", storage.path(), "--for", "1s", "--json"});
        const Outcome outcome = workbench.command(more);
        status = outcome.status;
        return Json::parse(outcome.output);
    }
    [[nodiscard]] std::set<fs::path> files() const
    {
        std::set<fs::path> all(fs::recursive_directory_iterator(storage.path()), {});
        all.insert(fs::recursive_directory_iterator(temporary.path()), {});
        return all;
    }

    TempDir storage;
    TempDir temporary;
    Workbench workbench;
    int status = -1;
};

QString resultsIn(const Json& found)
{
    std::vector<std::string> parts;
    for (const Json& check : found.at("checks")) {
        parts.push_back(check.at("name").get<std::string>() + ": " + check.at("result").get<std::string>());
    }
    return qs(join(parts, ", "));
}

bool hasRealGpus()
{
    return fs::exists("/dev/nvidiactl");
}

} // namespace

class GpuViewsTest : public QObject {
    Q_OBJECT

private slots:
    void everyPartPassesAndOnlyTheTestsOwnFilesAreRemoved()
    {
        Site site({"libcuda", "libcufile", "libnvidia-ml"});
        std::ignore = site.workbench.measure();
        const std::set<fs::path> before = site.files();
        const Json found = site.test({"--require-direct"});
        QVERIFY2(site.status == 0, found.dump(1).c_str());
        QCOMPARE(resultsIn(found), "NVML: pass, cuda writes: pass, cuda reads: pass, cufile writes: pass, "
                                   "cufile reads: pass, training: pass, direct path: pass");
        QCOMPARE(found.at("gpu_path").at("verdict"), "direct");
        QCOMPARE(found.at("simulated"), true);
        QCOMPARE(found.at("versions").at("driver"), "999.1 (stand-in)");
        QVERIFY(!before.empty() && site.files() == before);
    }

    void whatIsBrokenFailsAndStopsNoOtherPart()
    {
        Site site({"libcuda", "libcufile", "libnvidia-ml"});
        site.steer("CUFILE_LOSE", "1");
        site.steer("DIRECT_WRITES", "0");
        site.steer("KERNEL_FACTOR", "2");
        const Json found = site.test({"--require-direct"});
        QCOMPARE(site.status, 1);
        QCOMPARE(resultsIn(found), "NVML: pass, cuda writes: pass, cuda reads: pass, cufile writes: pass, "
                                   "cufile reads: fail, training: fail, direct path: fail");
        QCOMPARE(found.at("gpu_path").at("verdict"), "fallback");
        QVERIFY(site.files().empty());
    }

    void aNodeWithoutNvidiasLibrariesIsToldWhatItLacks()
    {
        if (hasRealGpus()) {
            QSKIP("This machine has them.");
        }
        Site site({});
        const Json found = site.test();
        QCOMPARE(site.status, 1);
        QCOMPARE(resultsIn(found), "NVML: lacking, cuda writes: lacking, cuda reads: lacking, cufile writes: lacking, "
                                   "cufile reads: lacking, training: lacking");
        VERIFY_CONTAINS(found.dump(), "libnvidia-ml.so.1");
        VERIFY_CONTAINS(found.dump(), "libcuda.so.1");
        QVERIFY(found.at("gpu_path").is_null() && site.files().empty());
    }

    void ctrlCLeavesNothingBehind()
    {
        const Site site({"libcuda", "libcufile"});
        Process test({binary("feedgauge"), "gpu-test", site.storage.path(), "--for", "1min"}, site.workbench.options);
        QVERIFY(test.waitFor("[1/"));
        test.signal(SIGINT);
        QCOMPARE(test.wait(), 130);
        QVERIFY(site.files().empty());
    }

    void badInputIsRefusedBeforeAnythingRuns()
    {
        const Site site({});
        const std::string here = site.storage.path();
        const std::string plan = readFile(site.workbench.plan());
        for (const auto& [arguments, words] : std::vector<std::pair<std::vector<std::string>, std::string>>{
                 {{"gpu-test", "s3://bucket/prefix"}, "not the whole path of a directory"},
                 {{"gpu-test", here, "--for", "0s"}, "--for"},
                 {{"gpu-test", here, "--gpus", "0"}, "--gpus"},
                 {{"gpu-test", here, "--store", site.workbench.plan()}, "it exists"}}) {
            const Outcome outcome = site.workbench.command(arguments);
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, words);
        }
        QCOMPARE(site.workbench.command({"gpu-test", here + "/absent"}).status, 1);
        QVERIFY(site.files().empty() && readFile(site.workbench.plan()) == plan);
    }

    void aListOfEnginesIsShownSideBySideEverywhere()
    {
        Site site({"libcuda", "libcufile", "libnvidia-ml"}, "engine = ['cuda', 'cufile']");
        site.steer("DIRECT_CALLS", "0");
        const Outcome ran = site.workbench.run();
        QVERIFY2(ran.status == 0, ran.errors.c_str());
        const std::string evaluation = site.workbench.evaluation();

        const Json runs = site.workbench.runs();
        QCOMPARE(runs.at(0).at("gpu_path").at("verdict"), "host memory");
        QCOMPARE(runs.at(1).at("gpu_path").at("verdict"), "fallback");
        QCOMPARE(runs.at(1).at("validity"), "invalid");
        const Json engines = site.workbench.json({"compare", evaluation}).at("engines");
        QCOMPARE(engines.size(), 2U);
        for (std::size_t place = 0; place < 2; ++place) {
            QCOMPARE(engines[place].at("workload"), "work");
            QCOMPARE(engines[place].at("bytes_per_s"), runs[place].at("ops").at("read").at("bytes_per_s"));
            QCOMPARE(engines[place].at("cpu_s_per_gb"), runs[place].at("telemetry").at("cpu_s_per_gb"));
        }
        QCOMPARE(engines[1].at("against").at("engine"), "cuda");

        const fs::path report = site.temporary / "report.html";
        QCOMPARE(site.workbench.command({"report", evaluation, "-o", report}).status, 0);
        for (const std::string& shown : {ran.output, readFile(report)}) {
            for (const char* words : {"CPU per GB", "host memory, by design", "Simulated: cuFile fell back"}) {
                VERIFY_CONTAINS(shown, words);
            }
        }
        VERIFY_CONTAINS(ran.output, "GPUDirect fell back on A.");
        const std::string results = site.workbench.command({"results", evaluation}).output;
        VERIFY_CONTAINS(results, "host memory by design");
        VERIFY_CONTAINS(results, "fell back to host memory");
    }
};

QTEST_GUILESS_MAIN(GpuViewsTest)
#include "gpu_views_test.moc"
