#include "core/query/diagnoses.h"
#include "core/record/mixes.h"
#include "core/store/reader.h"
#include "tests/lab/appliance.h"
#include "tests/lab/network.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/diagnoses.h"
#include "tests/support/web_page.h"

#include <sched.h>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

// A busy machine adds episodes of its own, so each test looks for the planted cause among them.
#define VERIFY_BLAMES(found, cause) QVERIFY2(firstOf(found, cause) != nullptr, wordsOf(found).c_str())

namespace {

constexpr const char* fineTicks = "repeats = 1\nscales = ['slice']\ninterval = '100ms'";
constexpr const char* smallReads = "kind = 'block'\nqueue_depth = 8\ndataset_size = '4MiB'\nwarmup = '0s'\n";

std::string training(std::string_view keys)
{
    return fmt::format("kind = 'training'\ngpus = 1\nbatch_size = 1\nwarmup = '0s'\n{}\n", keys);
}

std::vector<Diagnosis> diagnosesIn(const Workbench& workbench)
{
    const StoreReader store(workbench.evaluation());
    std::vector<Diagnosis> found = diagnosesOf(store, splitMixes({store.runs().back()}).front());
    if (qEnvironmentVariableIsSet("FEEDGAUGE_SHOW")) {
        qInfo("%s", wordsOf(found).c_str());
    }
    return found;
}

std::vector<Diagnosis> runAndDiagnose(const Workbench& workbench)
{
    std::ignore = workbench.measure();
    return diagnosesIn(workbench);
}

const Diagnosis* firstOf(std::span<const Diagnosis> found, std::string_view code)
{
    const auto first = std::ranges::find(found, code, &Diagnosis::code);
    return first == found.end() ? nullptr : &*first;
}

/// Lets a run go on for so much longer by its own clock, and stops it.
bool stopsAfter(const Workbench& workbench, Process& process, double seconds)
{
    const auto measured = [&] { return workbench.runs().back()["seconds"].get<double>(); };
    const double until = measured() + seconds;
    const bool reached = eventually([&] { return measured() >= until; }, 60s);
    process.signal(SIGINT);
    return process.wait().has_value() && reached;
}

} // namespace

class DiagnosisRunsTest : public QObject {
    Q_OBJECT

private slots:
    void aSteadyTailIsPutDownToNothingInTheStorage()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.readLatency = 2ms, .tailShare = 0.01, .tailLatency = 50ms});
        const auto found = runAndDiagnose(Workbench({.candidates = {appliance.mountPoint()},
                                                     .workload = smallReads + std::string("duration = '3s'"),
                                                     .run = fineTicks}));
        for (const Diagnosis& each : found) {
            QVERIFY2(each.code == "unexplained" || each.code == "client_cpu", wordsOf(found).c_str());
        }
    }

    void writesThatDelayReadsAreACheckpointBurst()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.writeLatency = 50ms, .readLatencyUnderWrites = 200ms});
        const auto found = runAndDiagnose(
            Workbench({.candidates = {appliance.mountPoint()},
                       .workload = training("readers = 1\nstep_time = '40ms'\nsample_size = '16KiB'\nduration = '8s'\n"
                                            "samples_per_file = 64\ndataset_size = '4MiB'\n"
                                            "checkpoint = { size = '24MiB', every = '4s', mode = 'async' }"),
                       .run = fineTicks}));
        VERIFY_BLAMES(found, "checkpoint_burst");
    }

    void slowOpensAreMetadata()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({}, {{.only = "/0/", .openLatency = 150ms}});
        const auto found = runAndDiagnose(
            Workbench({.candidates = {appliance.mountPoint()},
                       .workload = training("readers = 2\nstep_time = '10ms'\nsample_size = '16KiB'\nduration = '2s'\n"
                                            "samples_per_file = 1\ndataset_size = '128KiB'")}));
        VERIFY_BLAMES(found, "metadata_contention");
        QCOMPARE(firstOf(found, "metadata_contention")->cause, "Slow metadata");
    }

    void theNodeThatIsServedSlowlyIsNamed()
    {
        REQUIRE_APPLIANCE();
        REQUIRE_SSHD();
        const Sshd sshd;
        const Appliance appliance({.readLatency = 5ms}, {{.only = "node2", .readLatency = 200ms}});
        const auto found = runAndDiagnose(
            Workbench({.sshd = &sshd,
                       .hosts = "node[1-3]",
                       .candidates = {appliance.mountPoint()},
                       .workload = training("readers = 1\nstep_time = '50ms'\nsample_size = '16KiB'\nduration = '3s'\n"
                                            "samples_per_file = 64\ndataset_size = '1MiB'")}));
        VERIFY_BLAMES(found, "slow_node");
        QCOMPARE(firstOf(found, "slow_node")->host, "node2");
    }

    void aCappedLinkIsPreferredToItsSlowNode()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1});
        network.cap("node2", Bytes{1'000'000});
        const Workbench workbench({});
        writeFile(workbench.plan(),
                  network.plan() + "[run]\nrepeats = 1\nscales = ['slice']\n[[workload]]\nname = 'work'\n" +
                      training("readers = 8\nstep_time = '10ms'\nsample_size = '64KiB'\nduration = '4s'\n"
                               "samples_per_file = 16\ndataset_size = '1MiB'\nmeet = 'node'"));
        const auto found = runAndDiagnose(workbench);
        VERIFY_BLAMES(found, "link_saturated");
        VERIFY_CONTAINS(firstOf(found, "link_saturated")->evidence.at(0), "stor0 on node2 received");
    }

    void aWorkerThatLosesItsCpuIsClientCpu()
    {
        REQUIRE_LAB(fs::exists("/proc/self/schedstat") ? "" : "this kernel does not count waits for a CPU");
        const TempDir folder;
        // Eight workers that need no storage share one CPU with the loader, which needs none either.
        const Workbench workbench(
            {.candidates = {folder.path()},
             .workload = training(
                 "readers = 2\nstep_time = '100us'\nread_size = '4KiB'\nsample_size = '8MiB'\nsamples_per_file = 2\n"
                 "dataset_size = '16MiB'\ncache = 'warm'\nengine = 'null'\nduration = '100ms'\n"
                 "[[workload]]\nname = 'rival'\nkind = 'block'\nengine = 'null'\nworkers = 8\n"
                 "cache = 'warm'\ndataset_size = '16MiB'\nwarmup = '0s'\nduration = '100ms'\n"
                 "[[workload]]\nname = 'both'\nmix = ['work', 'rival']\nduration = '4s'")});
        const Outcome outcome = run({"taskset", "-c", std::to_string(sched_getcpu()), binary("feedgauge"), "run",
                                     workbench.plan(), "--store", workbench.evaluation()});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const auto found = diagnosesIn(workbench);
        VERIFY_BLAMES(found, "client_cpu");
        VERIFY_CONTAINS(wordsOf(found), "and waited for a CPU for");
    }

    void anEndpointWhoseQueueFillsIsASaturatedTarget()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({.readLatency = 2ms});
        WebPage page("array_queue 2\n");
        const Workbench workbench(
            {.candidates = {appliance.mountPoint()},
             .workload = fmt::format("{}duration = '2min'\n[[endpoint]]\nname = 'array'\nurl = '{}'\n"
                                     "queue = 'array_queue'\nqueue_limit = 128",
                                     smallReads, page.url()),
             .run = fineTicks});
        const std::unique_ptr<Process> process = workbench.startAndMeasure(3);
        page.show("array_queue 128\n");
        appliance.program({.readLatency = 400ms});
        QVERIFY(stopsAfter(workbench, *process, 5));
        const auto found = diagnosesIn(workbench);
        VERIFY_BLAMES(found, "target_queue");
        VERIFY_CONTAINS(firstOf(found, "target_queue")->evidence.at(0), "of at most 128");
    }

    void aFreezeInAFailureScenarioIsItsFault()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1, .nodesPerRack = 1});
        const Workbench workbench({});
        writeFile(
            workbench.plan(),
            fmt::format("{0}[run]\n{1}\n[[scenario]]\nkind = 'failure'\nwarmup = '0s'\nduration = '5s'\nat = '2s'\n"
                        "lasts = '2s'\nworkload = {{ kind = 'block', rate = 100, dataset_size = '1MiB' }}\n"
                        "inject = {{ start = '{2} node1 cut', stop = '{2} node1 restore' }}\n",
                        network.plan(), fineTicks, network.linkProgram().string()));
        const Outcome outcome =
            workbench.command({"run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const auto found = diagnosesIn(workbench);
        VERIFY_BLAMES(found, "planned_fault");
    }
};

QTEST_GUILESS_MAIN(DiagnosisRunsTest)
#include "diagnosis_runs_test.moc"
