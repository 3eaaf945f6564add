#include "core/analysis/caveats/company.h"
#include "core/analysis/decision/judgement.h"
#include "core/analysis/path_traffic.h"
#include "core/analysis/validity.h"
#include "core/measure/text.h"
#include "core/record/fault_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/gpus.h"
#include "core/record/signals/path.h"
#include "core/record/signals/system.h"
#include "tests/support/checks.h"
#include "tests/support/requirements.h"

using namespace fg;
using test::makeRun;
using test::qs;

namespace {

using Means = std::map<Signal, double>;

/// Ten seconds at that rate, in requests of 100 kB.
Interval moving(double bytesPerSecond, const char* operation = "read", Duration latency = 1ms)
{
    Interval interval{.length = 10s};
    Tally& tally = interval.ops[operation];
    tally.bytes = static_cast<std::uint64_t>(10 * bytesPerSecond);
    tally.count = tally.bytes / 100'000;
    tally.latency.record(latency, tally.count);
    interval.counters[std::string(readBackCounter)] = 64;
    return interval;
}

Result resultOf(const Run& run, const std::vector<Interval>& nodes)
{
    Result result{.run = run, .nodes = nodes};
    for (const Interval& node : nodes) {
        result.pooled.pool(node);
    }
    return result;
}

/// Each node reads 100 MB/s.
Result reading(const SettingTexts& settings = {}, const Facts& facts = {}, std::size_t nodes = 1)
{
    Run run = makeRun("A", 1, nodes, settings);
    for (RunNode& node : run.nodes) {
        for (const auto& [name, value] : facts) {
            node.facts[name] = value;
        }
    }
    return resultOf(run, std::vector(nodes, moving(100e6)));
}

NodeGists steady(WatchedNode node, const Means& means, Duration covered)
{
    NodeGists seen{.node = std::move(node)};
    for (const auto& [signal, mean] : means) {
        seen.gists.push_back({signal, mean, mean, mean, mean, mean, covered});
    }
    return seen;
}

/// Every node of the run saw the same, and the server "oss1" its own.
Result seeing(Result result, const Means& clients, const Means& server = {}, Duration covered = 10s)
{
    RunGists gists;
    for (const RunNode& node : result.run.nodes) {
        gists.nodes.push_back(steady({node.host}, clients, covered));
    }
    gists.nodes.push_back(steady({"oss1", true}, server, covered));
    result.seen = std::make_shared<const RunGists>(std::move(gists));
    return result;
}

Means path(double read, double written = 0)
{
    return {{{sig::pathReadBytes, "/srv/A"}, read}, {{sig::pathWriteBytes, "/srv/A"}, written}};
}

/// Each as "code: message".
QString textOf(const std::vector<Caveat>& caveats)
{
    std::string text;
    for (const Caveat& caveat : caveats) {
        text += caveat.code + ": " + caveat.message + '\n';
    }
    return qs(text);
}

QString caveats(const Result& result)
{
    return textOf(caveatsOf(result));
}

QString validity(const Result& result)
{
    const Appraisal appraisal = appraise(result, caveatsOf(result));
    return qs(std::string(nameOf(appraisal.validity)) + ' ' + join(appraisal.deciding, " ")).trimmed();
}

/// The caveats that A has for being compared with B.
QString beside(const Run& own, const Run& rival)
{
    const MatchedSet set{.entries = {{"A", {&own}}, {"B", {&rival}}}};
    return textOf(sharedCaveats(Standing({resultOf(own, std::vector(own.nodes.size(), moving(100e6)))}), &set));
}

Run having(const char* candidate, Facts facts)
{
    Run run = makeRun(candidate);
    run.nodes[0].facts = std::move(facts);
    return run;
}

Result hitByFault(Result result)
{
    result.run.nodes[0].facts.merge(factsOf(StoredFault{.at = 2s, .lasts = 2s}));
    return result;
}

} // namespace

class EvidenceCaveatsTest : public QObject {
    Q_OBJECT

private slots:
    void readsThatThePathNeverSawCameFromACache()
    {
        const Result served = seeing(reading(), path(10e6));
        VERIFY_CONTAINS(caveats(served), "cache_served: gpu1 read 954 MiB, but only 95.4 MiB came from the storage");
        QCOMPARE(validity(served), "invalid cache_served");
        QCOMPARE(validity(seeing(reading(), path(98e6))), "sound");
        QCOMPARE(caveats(seeing(reading({{"cache", "warm"}}), path(0))), "");
        QCOMPARE(caveats(seeing(reading({{"compression_ratio", "4"}}), path(25e6))), "");
        QCOMPARE(caveats(seeing(reading(), path(10e6), {}, 6s)), "");
        QCOMPARE(caveats(seeing(hitByFault(reading()), path(10e6))), "");
    }

    void theCacheNoteSaysWhatWasProved()
    {
        VERIFY_CONTAINS(cacheNote(seeing(reading(), path(100e6))),
                        "saw 954 MiB for the 954 MiB that it read, so the reads did reach the storage.");
        QVERIFY(!qs(cacheNote(seeing(reading(), path(70e6)))).contains("did reach"));
        // The other stream of a mix, and a second agent on the machine, may have read all that was counted.
        Result mix = reading();
        mix.run.streams.push_back(mix.run.lead());
        VERIFY_CONTAINS(cacheNote(seeing(mix, path(100e6))), "but they count others' reads too.");
        const Result twins = reading({}, {{fact::boot, "1"}}, 2);
        VERIFY_CONTAINS(cacheNote(seeing(twins, path(100e6))), "but they count others' reads too.");
        VERIFY_CONTAINS(cacheNote(seeing(twins, path(200e6))), "did reach");
        VERIFY_CONTAINS(cacheNote(seeing(reading(), path(300e6))), "but they count others' reads too.");
        VERIFY_CONTAINS(cacheNote(reading({}, {{fact::mountType, "tmpfs"}})),
                        "was to be bypassed with O_DIRECT. Yet reads came from memory.");
        const Result blind = seeing(reading(), {{{sig::cpuBusyPercent}, 5}});
        VERIFY_CONTAINS(cacheNote(blind), "is unknown, as the path has no counters.");
        QCOMPARE(validity(blind), "sound");
        VERIFY_CONTAINS(cacheNote(reading()), "is unknown, as no counters were collected.");
    }

    void invalidRunsAreCalledSoInTheFindingAndNoRepeatsWouldMendThem()
    {
        const Result memory = reading({}, {{fact::mountType, "tmpfs"}});
        const Result disk = resultOf(makeRun("B"), {moving(10e6)});
        const std::vector standings{Standing({memory, memory}), Standing({disk, disk})};
        VERIFY_CONTAINS(finding(standings), "on B, but all runs are invalid on A (served from memory).");

        const Result slow = resultOf(memory.run, {moving(100e6, "read", 50ms)});
        const Requirement requirement(test::makeRequirement({{"metric", "read.p50"}, {"at_most", "5ms"}}));
        const Judgement judgement = judge(requirement, Standing({memory, slow}));
        QCOMPARE(judgement.obstacles.size(), 1U);
        QCOMPARE(judgement.obstacles[0].code, "cache_served");
        QCOMPARE(judgement.intervalText(), "too scattered for an interval");
    }

    void trafficBeyondTheRunsOwnIsSomeoneElses()
    {
        const Result shared = seeing(reading(), path(200e6));
        VERIFY_CONTAINS(caveats(shared), "background_traffic: The path on gpu1 moved 191 MiB/s, and the run only 95.4");
        QCOMPARE(validity(shared), "doubtful background_traffic");
        VERIFY_CONTAINS(caveats(seeing(reading(), path(100e6, 30e6))), "background_traffic");
        VERIFY_CONTAINS(caveats(seeing(reading({{"cache", "cold"}}), path(100e6, 30e6))), "background_traffic");
        VERIFY_CONTAINS(caveats(seeing(reading({}, {{fact::boot, "1"}}, 3), path(500e6))), "the run only 286 MiB/s");
        Result apart = reading({}, {{fact::boot, "1"}}, 2);
        apart.run.nodes[1].facts[fact::boot] = "2";
        VERIFY_CONTAINS(caveats(seeing(apart, path(200e6))), "background_traffic");
    }

    void whatTheRunItselfCausesIsNoBackground()
    {
        QCOMPARE(caveats(seeing(reading(), path(115e6, 3e6))), "");
        // Read-ahead, three agents on one machine, a fault's retries, and the other stream of a mix.
        QCOMPARE(caveats(seeing(reading({{"cache", "cold"}}), path(900e6))), "");
        QCOMPARE(caveats(seeing(reading({}, {{fact::boot, "1"}}, 3), path(300e6))), "");
        QCOMPARE(caveats(seeing(hitByFault(reading()), path(200e6))), "");
        Result mix = reading();
        mix.run.streams.push_back(mix.run.lead());
        QCOMPARE(caveats(seeing(mix, path(200e6, 500e6))), "");
        // A journal that takes the data too, and parity that is read to be written.
        const Result writes = resultOf(makeRun("A", 1, 1, {{"read_percent", "0"}}), {moving(100e6, "write")});
        QCOMPARE(caveats(seeing(writes, path(20e6, 210e6))), "");
        VERIFY_CONTAINS(caveats(seeing(writes, path(0, 400e6))), "background_traffic");
    }

    void aLinkBindsOnlyIfTheRunFillsIt()
    {
        const auto link = [](double received, double speed) {
            return Means{{{sig::netRxBytes, "eth1"}, received}, {{sig::netSpeed, "eth1"}, speed}};
        };
        VERIFY_CONTAINS(caveats(seeing(reading(), link(105e6, 110e6))),
                        "link_bound: gpu1 received 100 MiB/s on eth1, which can carry 105 MiB/s");
        QCOMPARE(caveats(seeing(reading(), link(105e6, 125e6))), "");
        // The collective's link, the slow link of a node that reads a local drive, and the candidate's own.
        QCOMPARE(caveats(seeing(reading(), link(1200e6, 1250e6))), "");
        QCOMPARE(caveats(seeing(reading(), link(12e6, 12.5e6))), "");
        QCOMPARE(caveats(seeing(reading(), {}, link(105e6, 110e6))), "");
        // A local drive that is as fast as a full link, and two bonded ports that give the speed of one.
        QCOMPARE(caveats(seeing(reading({}, {{fact::pathTransport, "PCIe, SATA"}}), link(105e6, 110e6))), "");
        VERIFY_CONTAINS(caveats(seeing(reading({}, {{fact::pathTransport, "PCIe, NVMe/TCP"}}), link(105e6, 110e6))),
                        "link_bound");
        QCOMPARE(caveats(seeing(reading(), link(105e6, 70e6))), "");
        const Result writes = resultOf(makeRun("A", 1, 1, {{"read_percent", "0"}}), {moving(100e6, "write")});
        QCOMPARE(caveats(seeing(writes, link(105e6, 110e6))), "");
        const Means port{{{sig::rdmaTxBytes, "mlx5_0/1"}, 102e6}, {{sig::rdmaSpeed, "mlx5_0/1"}, 110e6}};
        VERIFY_CONTAINS(caveats(seeing(writes, port)), "link_bound: gpu1 sent 97.3 MiB/s on mlx5_0/1");
    }

    void fullCpusBindOnlyIfTheWorkloadFillsThem()
    {
        const auto onFourCores = [](double busy, Duration agent, const SettingTexts& settings = {}) {
            Result result = reading(settings);
            result.nodes[0].counters[std::string(agentCpuCounter)] = static_cast<std::uint64_t>(agent.count());
            return seeing(result, {{{sig::cpuBusyPercent}, 25 * busy}, {{sig::cpuBusyCores}, busy}});
        };
        VERIFY_CONTAINS(caveats(onFourCores(3.8, 30s)), "client_bound: gpu1 had its CPUs 95% busy, 3.0 of 3.8 cores");
        QCOMPARE(validity(onFourCores(3.8, 30s)), "invalid client_bound");
        QCOMPARE(caveats(onFourCores(3.2, 30s)), "");
        QCOMPARE(caveats(onFourCores(4, 5s)), "");
        QCOMPARE(caveats(onFourCores(4, 40s, {{"poll", "spin"}})), "");
    }

    void aDatasetIsSmallOnlyBesideACacheThatCanServeIt()
    {
        // The run reads a fifth of it.
        Facts fits{{fact::datasetBytes, "5000000000"}, {fact::memoryBytes, std::to_string(64 * gib)}};
        VERIFY_CONTAINS(caveats(reading({{"cache", "cold"}}, fits)),
                        "small_dataset: The dataset of 4.66 GiB fits in the 64.0 GiB of memory of gpu1");
        QCOMPARE(validity(reading({{"cache", "cold"}}, fits)), "doubtful small_dataset");
        QCOMPARE(caveats(reading({{"cache", "cold"}, {"pattern", "sequential"}}, fits)), "");
        QCOMPARE(caveats(reading({}, fits)), "");
        Result onZfs = reading({}, fits);
        onZfs.run.nodes[0].facts[fact::mountType] = "zfs";
        VERIFY_CONTAINS(caveats(onZfs), "small_dataset");

        const auto server = [](double sent, double fromDrives) {
            return Means{{{sig::netTxBytes, "eth0"}, sent},
                         {{sig::diskReadBytes, "nvme0n1"}, fromDrives},
                         {{sig::pageCacheBytes}, 6e9}};
        };
        VERIFY_CONTAINS(caveats(seeing(reading({}, fits), {}, server(103e6, 1e6))),
                        "small_dataset: The servers' drives gave only 9.54 MiB of the 954 MiB");
        QCOMPARE(caveats(seeing(reading({}, fits), {}, server(103e6, 100e6))), "");
        QCOMPARE(caveats(seeing(reading({}, fits), {}, server(1e5, 0))), "");
        QCOMPARE(caveats(seeing(reading({{"compression_ratio", "8"}}, fits), {}, server(103e6, 13e6))), "");
    }

    void heatCountsWhereTheRunUsedWhatGotHot()
    {
        const auto drive = [](const char* signal, double value) {
            return Means{{{signal, "nvme1"}, value}, {{sig::driveTemperature, "nvme1"}, 78}};
        };
        VERIFY_CONTAINS(caveats(seeing(reading(), {}, drive(sig::driveThrottledPercent, 40))),
                        "thermal_throttle: nvme1 on oss1 was throttled for 40% of the time, at up to 78 °C");
        QCOMPARE(caveats(seeing(reading(), drive(sig::driveThrottledPercent, 0))), "");
        VERIFY_CONTAINS(caveats(seeing(reading(), drive(sig::driveCriticalWarning, 3))), "warned of its temperature");
        QCOMPARE(caveats(seeing(reading(), drive(sig::driveCriticalWarning, 5))), "");
        Means withDisks = drive(sig::driveThrottledPercent, 40);
        withDisks.insert({{{sig::diskBusyPercent, "nvme1n1"}, 0.1}, {{sig::diskBusyPercent, "nvme12n1"}, 80}});
        QCOMPARE(caveats(seeing(reading(), {}, withDisks)), "");
        withDisks[{sig::diskBusyPercent, "nvme1n1"}] = 80;
        VERIFY_CONTAINS(caveats(seeing(reading(), {}, withDisks)), "thermal_throttle");
        const Means gpu{{{sig::gpuThrottledPercent, "gpu0"}, 100}};
        QCOMPARE(caveats(seeing(reading(), gpu)), "");
        const Result job = resultOf(makeRun("A", 1, 1, {{"command", "train"}}, "command"), {moving(1e6, "command")});
        VERIFY_CONTAINS(caveats(seeing(job, gpu)), "thermal_throttle: gpu0 on gpu1");
    }

    void aFallbackFromGpuDirectProvesNoRequirement()
    {
        const auto through = [](double direct) {
            Means means = path(100e6);
            means.insert({{{sig::gdsReadBytes}, direct}, {{sig::gdsWriteBytes}, 0}, {{sig::gdsBypass}, 0}});
            const Run run = makeRun("A", 1, 1, {{"command", "gdsio -x 0 -f /srv/A/file"}}, "command");
            return seeing(resultOf(run, {moving(1e6, "command")}), means);
        };
        const auto outcome = [](const Result& result, const char* limit) {
            const Requirement requirement(test::makeRequirement({{"metric", "command.p50"}, {"at_most", limit}}));
            return judge(requirement, Standing({result, result})).outcome;
        };
        VERIFY_CONTAINS(caveats(through(0)), "gds_fallback: On gpu1, nvidia-fs counted 0");
        QCOMPARE(validity(through(0)), "invalid gds_fallback");
        QCOMPARE(outcome(through(0), "5ms"), Outcome::Unproven);
        QCOMPARE(outcome(through(0), "100us"), Outcome::Unproven);
        QCOMPARE(caveats(through(100e6)), "");
        QCOMPARE(outcome(through(100e6), "5ms"), Outcome::Pass);
        QCOMPARE(outcome(through(100e6), "100us"), Outcome::Fail);
    }

    void aClockMattersOnlyBesideOthers()
    {
        VERIFY_CONTAINS(caveats(reading({}, {{fact::clockUncertainty, "150000000"}}, 2)),
                        "clock_uncertain: The clock of gpu1 is known only to within 150 ms, against ticks of 1s");
        QCOMPARE(caveats(reading({}, {{fact::clockUncertainty, "60000000"}}, 2)), "");
        QCOMPARE(caveats(reading({}, {{fact::clockUncertainty, "150000000"}})), "");
    }

    void fewSamplesInvalidateOnlyTheFigureThatRestsOnThem()
    {
        QCOMPARE(validity(resultOf(makeRun("A"), {moving(1e6)})), "doubtful too_few_samples");
        Result paced = resultOf(makeRun("A", 1, 1, {{"rate", "10"}}), {moving(1e6)});
        QCOMPARE(paced.run.lead().governingMetric, "read.p99");
        QCOMPARE(validity(paced), "invalid too_few_samples");
        Interval mixed = moving(1e6);
        mixed.ops["write"] = moving(100e6, "write").ops["write"];
        const Run mostlyWrites = makeRun("A", 1, 1, {{"rate", "1000"}, {"read_percent", "1"}});
        QCOMPARE(validity(resultOf(mostlyWrites, {mixed})), "doubtful too_few_samples");
        mixed.ops["write"] = moving(5e6, "write").ops["write"];
        QCOMPARE(validity(resultOf(mostlyWrites, {mixed})), "invalid too_few_samples");
        VERIFY_CONTAINS(caveats(resultOf(mostlyWrites, {mixed})), "lie beyond write p99");
        paced.run.state = RunState::Cancelled;
        QCOMPARE(validity(paced), "incomplete");

        const auto outcomeAfter = [](std::uint64_t steps) {
            Interval interval = moving(100e6);
            interval.ops["step"].count = steps;
            interval.counters = {{std::string(gpuBusyCounter), 5'000'000'000},
                                 {std::string(gpuStallCounter), 5'000'000'000}};
            const Result result = resultOf(makeRun("A", 1, 1, {}, "training"), {interval});
            const Requirement requirement(test::makeRequirement({{"metric", "gpu.stall"}, {"at_most", "5%"}}));
            return judge(requirement, Standing({result, result})).outcome;
        };
        QCOMPARE(outcomeAfter(3), Outcome::Unproven);
        QCOMPARE(outcomeAfter(500), Outcome::Fail);
    }

    void repeatsAreNoisyBeyondWhatEqualRunsShow()
    {
        const auto repeats = [](double first, double second) {
            const Run run = makeRun("A");
            return textOf(
                sharedCaveats(Standing({resultOf(run, {moving(first)}), resultOf(run, {moving(second)})}), nullptr));
        };
        VERIFY_CONTAINS(repeats(100e6, 50e6), "noisy_repeats: Over 2 repeats, read IOPS ranged from 500/s to 1.00k/s");
        QCOMPARE(repeats(100e6, 116e6), "");
    }

    void aStragglerLagsByMoreThanChance()
    {
        const auto threeNodes = [](double usual, const Interval& last) {
            return resultOf(makeRun("A", 1, 3), {moving(usual), moving(usual), last});
        };
        const auto shared = [](const Result& result) { return textOf(sharedCaveats(Standing({result}), nullptr)); };
        VERIFY_CONTAINS(
            shared(threeNodes(100e6, moving(50e6))),
            "straggler: gpu3 lagged in read throughput, with 47.7 MiB/s against the typical node's 95.4 MiB/s");
        VERIFY_CONTAINS(shared(threeNodes(100e6, moving(100e6, "read", 9ms))), "gpu3 lagged in read p99");
        QCOMPARE(shared(threeNodes(100e6, moving(90e6))), "");
        QCOMPARE(shared(threeNodes(400e3, moving(300e3))), "");
        QCOMPARE(shared(hitByFault(threeNodes(100e6, moving(50e6)))), "");
    }

    void aLoanMountedWhereTheLastWasIsOtherStorage()
    {
        const auto mounted = [](const char* candidate, const char* source, const char* point) {
            return having(candidate,
                          {{fact::mountType, "xfs"}, {fact::mountSource, source}, {fact::mountPoint, point}});
        };
        const Run own = mounted("A", "/dev/md0", "/srv/a");
        VERIFY_CONTAINS(beside(own, mounted("B", "/dev/md0", "/srv/b")),
                        "same_storage: It lies on the same file system (xfs at /srv/a on gpu1) as B");
        QCOMPARE(beside(own, mounted("B", "/dev/md1", "/srv/a")), "");
        QCOMPARE(beside(mounted("A", "tmpfs", "/srv/a"), mounted("B", "tmpfs", "/srv/b")), "");
        Run first = own;
        Run swapped = mounted("B", "/dev/md0", "/srv/a");
        first.nodes[0].facts[fact::pathSerials] = "S1";
        swapped.nodes[0].facts[fact::pathSerials] = "S2";
        QCOMPARE(beside(first, swapped), "");
        VERIFY_CONTAINS(beside(having("A", {{fact::pathIdentity, "7"}}), having("B", {{fact::pathIdentity, "7"}})),
                        "same_storage");
        QCOMPARE(beside(having("A", {}), having("B", {})), "");
    }

    void clientsDifferByNameOrByWhatTheyAre()
    {
        Run elsewhere = makeRun("B");
        elsewhere.nodes[0].host = "lab7";
        VERIFY_CONTAINS(beside(makeRun("A"), elsewhere),
                        "different_clients: It ran on other clients than B (gpu1, not lab7)");
        VERIFY_CONTAINS(beside(having("A", {{fact::kernel, "6.8"}}), having("B", {{fact::kernel, "5.15"}})),
                        "gpu1 had kernel 6.8, not 5.15");
        QCOMPARE(beside(having("A", {{fact::memoryBytes, "1000000"}}), having("B", {{fact::memoryBytes, "1000400"}})),
                 "");
    }
};

QTEST_GUILESS_MAIN(EvidenceCaveatsTest)
#include "evidence_caveats_test.moc"
