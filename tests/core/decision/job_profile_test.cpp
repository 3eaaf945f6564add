#include "core/decision/job_topic.h"
#include "core/plan/plan.h"
#include "core/plan/terms.h"
#include "core/record/hardware_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"
#include "core/record/signals/system.h"
#include "core/record/watch_facts.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <algorithm>

using namespace fg;

namespace {

constexpr double megabyte = 1e6;
constexpr double gigabyte = 1e9;

/// Adds a transfer at an even rate, which need not begin or end with a step.
void move(StepValues& rates, double from, double lasts, double bytes)
{
    for (std::size_t step = 0; step < rates.size(); ++step) {
        const auto start = static_cast<double>(step);
        rates[step] += std::max(0.0, std::min(start + 1, from + lasts) - std::max(start, from)) * bytes / lasts;
    }
}

/// Made-up beats of 1 s, which go through the same intake as stored ones.
struct MadeUpNode {
    explicit MadeUpNode(std::size_t length, const char* mount = "nfs4") : steps(length), node{.host = "gpu"}
    {
        node.facts[fact::mountType] = mount;
    }

    StepValues& operator[](const Signal& signal) { return tracks.try_emplace(signal, steps, 0).first->second; }
    StepValues& reading()
    {
        (*this)[{sig::pathWriteBytes, "/mnt"}];
        return (*this)[{sig::pathReadBytes, "/mnt"}];
    }
    StepValues& writing()
    {
        reading();
        return (*this)[{sig::pathWriteBytes, "/mnt"}];
    }
    void saveEvery(double interval, double first, double lasts, double bytes)
    {
        for (int number = 0; first + (number * interval) < static_cast<double>(steps); ++number) {
            move(writing(), first + (number * interval), lasts, bytes);
        }
    }

    [[nodiscard]] NodeTraffic traffic(const JobTraffic& grid) const
    {
        return trafficOf(node, profile, grid, 1s, [&](RunTime from, RunTime to) {
            NodeTracks part{.start = from, .step = 1s};
            for (const auto& [signal, values] : tracks) {
                part.tracks.push_back({signal, {values.begin() + (from / 1s), values.begin() + (to / 1s)}});
            }
            return part;
        });
    }

    std::size_t steps;
    RunNode node;
    NodeProfile profile;
    std::map<Signal, StepValues> tracks;
};

WatchedJob jobOf(const std::vector<MadeUpNode>& nodes, std::size_t beatsOfAStep = 1)
{
    JobTraffic traffic{.step = 1s * beatsOfAStep, .steps = nodes.front().steps / beatsOfAStep};
    WatchedJob job{.run = {.id = 1, .state = RunState::Complete, .streams = {{.workload = "a \"job\" # \\"}}}};
    for (const MadeUpNode& node : nodes) {
        traffic.nodes.push_back(node.traffic(traffic));
        job.run.nodes.push_back(node.node);
    }
    job.profile = profileOf(traffic);
    return job;
}

MadeUpNode reader(std::size_t steps, double rate)
{
    MadeUpNode node(steps);
    std::ranges::fill(node.reading(), rate);
    return node;
}

/// As a plan reads it, with the network brief.
WorkloadSettings fittedSettings(const WatchedJob& job)
{
    std::string text = "[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '/a'\n[network]\n";
    for (const auto& [key, value] : networkKeysOf(networkInputsOf(job.profile, {}))) {
        text.append(value.empty() ? "#" : "").append(key).append(" = ").append(value).append("\n");
    }
    return parsePlan(text + workloadFittedTo(job).toml(), "plan.toml").workloads.at(0).settings;
}

double demandOf(const WorkloadSettings& training)
{
    return static_cast<double>(training.count("gpus") * training.count("batch_size") * training.count("sample_size")) /
           toSeconds(training.time("step_time"));
}

} // namespace

class JobProfileTest : public QObject {
    Q_OBJECT

private slots:
    void aTrainingJobGivesItsRatesCheckpointsNetworkAndWorkload()
    {
        std::vector<MadeUpNode> nodes(4, MadeUpNode(600));
        for (MadeUpNode& node : nodes) {
            move(node.reading(), 30.5, 540, 540 * 500 * megabyte);
            std::ranges::transform(node.reading(), node[{sig::pathReads, "/mnt"}].begin(),
                                   [](double rate) { return rate / mib; });
            std::ranges::fill(node[{sig::pathReadLatency, "/mnt"}], 2e6);
            node.profile.facts[fact::gpus] = "8";
        }
        nodes[0].saveEvery(100, 80.5, 9, 20 * gigabyte);
        nodes[2].saveEvery(100, 80.5, 9, 20 * gigabyte);
        std::ranges::fill(nodes[1].writing(), 20e3);
        std::ranges::fill(nodes[0][{sig::netRxBytes, "stor0"}], 470 * megabyte);
        std::ranges::fill(nodes[0][{sig::netSpeed, "stor0"}], 1.25 * gigabyte);
        std::ranges::fill(nodes[0][{sig::netSpeed, "mgmt0"}], 50 * gigabyte);

        const WatchedJob job = jobOf(nodes);
        const JobProfile& profile = job.profile;
        QCOMPARE(profile.read.sustained, 2 * gigabyte);
        QCOMPARE(profile.nodes[3].read.peak, 500 * megabyte);
        QCOMPARE(profile.read.requestSize.value(), 1.0 * mib);
        QCOMPARE(profile.read.latency.value(), 2e6);
        QVERIFY(!profile.write.requestSize && !profile.write.latency);
        VERIFY_NEAR(profile.readPercent(), 100 * 1080.0 / (1080 + (6 * 40)), 0.01);
        const JobCheckpoints& checkpoints = profile.checkpoints.value();
        VERIFY_NEAR(checkpoints.size, 40 * gigabyte, megabyte);
        VERIFY_NEAR(checkpoints.series.interval.value(), 100, 0.01);
        QVERIFY(checkpoints.series.regular && checkpoints.stopReading == false);
        QCOMPARE(checkpoints.writers, 2U);

        const NetworkNeed need = networkNeedOf(networkInputsOf(profile, {}));
        VERIFY_NEAR(need.total.value(), 4 * gigabyte, megabyte);
        QCOMPARE(need.uplinks.value(), 4);
        const WorkloadSettings fitted = fittedSettings(job);
        VERIFY_NEAR(demandOf(fitted), 500 * megabyte, 3 * megabyte);
        VERIFY_NEAR(fitted.count("checkpoint.size"), 40 * gigabyte, 0.1 * gigabyte);
        QCOMPARE(fitted.time("checkpoint.every"), 100s);
        QCOMPARE(fitted.choice("checkpoint.mode"), "async");
        QCOMPARE(fitted.count("gpus"), 8U);
    }

    void aJobThatStopsForItsCheckpointsIsFittedByItsRateBetweenThem()
    {
        MadeUpNode node = reader(400, 100 * megabyte);
        node.saveEvery(100, 40, 30, 30 * gigabyte);
        for (std::size_t step = 0; step < 400; ++step) {
            node.reading()[step] *= node.writing()[step] > 0 ? 0 : 1;
        }
        const WatchedJob job = jobOf({node});
        QCOMPARE(job.profile.read.sustained, 70 * megabyte);
        VERIFY_NEAR(demandOf(fittedSettings(job)), 100 * megabyte, megabyte);
        QCOMPARE(fittedSettings(job).choice("checkpoint.mode"), "sync");
    }

    void checkpointsOfAnySizeAndPhaseAreRecovered()
    {
        QVERIFY(test::holds([] {
            const double interval = *rc::gen::inRange(60, 3000) / 10.0;
            const double lasts = interval * *rc::gen::inRange(1, 35) / 100;
            const double bytes = *rc::gen::inRange(100, 1'000'000) * megabyte;
            MadeUpNode node = reader(static_cast<std::size_t>(interval * *rc::gen::inRange(5, 20)), 50 * megabyte);
            std::ranges::fill(node.writing(), *rc::gen::inRange(0, 10'000));
            node.saveEvery(interval, interval * *rc::gen::inRange(0, 100) / 100, lasts, bytes);
            const JobCheckpoints found = jobOf({node}).profile.checkpoints.value();
            RC_ASSERT(found.series.regular);
            RC_ASSERT(std::abs((found.size / bytes) - 1) < 0.01);
            RC_ASSERT(std::abs((found.series.interval.value() / interval) - 1) < 0.06);
        }));
    }

    void lumpsOfWritebackAreOneCheckpointAndACopiedDatasetIsNone()
    {
        MadeUpNode node(1000);
        move(node.writing(), 5, 40, 80 * gigabyte);
        move(node.reading(), 50, 950, 95 * gigabyte);
        node.saveEvery(200, 150, 4, 7 * gigabyte);
        node.saveEvery(200, 180, 2, 3 * gigabyte);
        for (const std::size_t beatsOfAStep : {1, 5}) {
            const JobProfile profile = jobOf({node}, beatsOfAStep).profile;
            QCOMPARE(profile.read.sustained, 100 * megabyte);
            QCOMPARE(profile.checkpoints.value().size, 10 * gigabyte);
            QCOMPARE(profile.checkpoints->series.interval.value(), 200);
        }
    }

    void oneBurstHasNoIntervalAndOneThatWasCutHasNoSize()
    {
        MadeUpNode node = reader(300, 100 * megabyte);
        move(node.writing(), 100, 3, 5 * gigabyte);
        move(node.writing(), 110, 3, 5 * gigabyte);
        const WatchedJob job = jobOf({node});
        QCOMPARE(job.profile.checkpoints.value().size, 10 * gigabyte);
        QVERIFY(!job.profile.checkpoints->series.interval);
        VERIFY_CONTAINS(workloadFittedTo(job).toml(), "assumed: only one was seen");

        node.writing()[101] = NAN;
        move(node.writing(), 295, 10, 10 * gigabyte);
        QVERIFY(!jobOf({node}).profile.checkpoints);
    }

    void steadyWritingIsNoCheckpoint()
    {
        MadeUpNode node = reader(100, 30.0 * mib);
        std::ranges::fill(node.writing(), 10.0 * mib);
        std::ranges::fill(node[{sig::pathReads, "/mnt"}], 30 * 64);
        std::ranges::fill(node[{sig::pathWrites, "/mnt"}], 10 * 64);
        const WatchedJob job = jobOf({node});
        QVERIFY(!job.profile.checkpoints);
        const WorkloadSettings fitted = fittedSettings(job);
        QCOMPARE(fitted.count("read_percent"), 75U);
        QCOMPARE(fitted.count("block_size"), 16U * kib);
        QCOMPARE(fitted.count("rate"), 40U * 64);
    }

    void theWorkingSetIsKnownOnlyWhereTheCacheKeptIt()
    {
        MadeUpNode node(100);
        move(node.reading(), 10, 20, 8 * gigabyte);
        StepValues& cached = node[{sig::pageCacheBytes}];
        std::ranges::fill(cached, gigabyte);
        node.node.facts.insert({{fact::totalBytes, "9000000000"}, {fact::freeBytes, "6000000000"}});
        WorkingSet set = jobOf({node}).profile.workingSet;
        QVERIFY(!set.isKnown && !set.least);
        QCOMPARE(set.most.value(), 3 * gigabyte);

        node.node.facts[fact::totalBytes] = "90000000000";
        for (std::size_t step = 1; step < 100; ++step) {
            cached[step] = cached[step - 1] + node.reading()[step];
        }
        set = jobOf({node}).profile.workingSet;
        QVERIFY(set.isKnown);
        QCOMPARE(set.most.value(), 8 * gigabyte);

        node.node.facts[fact::pathIdentity] = "one file system";
        set = jobOf({node, node}).profile.workingSet;
        QVERIFY(!set.isKnown);
        QCOMPARE(set.least.value(), 8 * gigabyte);
        QCOMPARE(set.most.value(), 16 * gigabyte);
    }

    void sharedCountersCountOnceAndASilentNodeIsNamed()
    {
        MadeUpNode twin = reader(60, 100 * megabyte);
        twin.profile.facts[fact::machineId] = "one kernel";
        MadeUpNode silent = reader(60, NAN);
        silent.node.host = "gpu9";
        const WatchedJob job = jobOf({twin, twin, silent});
        QCOMPARE(job.profile.read.sustained, 100 * megabyte);
        VERIFY_NEAR(demandOf(fittedSettings(job)), 50 * megabyte, megabyte);
        VERIFY_CONTAINS(limitsOf(job).at(1), "leave out gpu9");
    }

    void aPathWithoutCountersIsEstimatedOrUnknown()
    {
        MadeUpNode fuse(60, "fuse.vendor");
        std::ranges::fill(fuse[{sig::netRxBytes, "eth0"}], 3e3);
        std::ranges::fill(fuse[{sig::netTxBytes, "eth0"}], 1e3);
        std::ranges::fill(fuse[{sig::rdmaRxBytes, "mlx5_0/1"}], 20 * gigabyte);
        std::ranges::fill(fuse[{sig::rdmaTxBytes, "mlx5_0/1"}], 20 * gigabyte);
        VERIFY_CONTAINS(whyNoProfile(jobOf({fuse})), "(fuse.vendor) has no counters");

        move(fuse[{sig::netRxBytes, "eth0"}], 0, 60, 60 * 200 * megabyte);
        const WatchedJob job = jobOf({fuse});
        VERIFY_NEAR(job.profile.read.sustained, 200 * megabyte, megabyte);
        QVERIFY(!job.profile.read.requestSize && !job.profile.read.latency);
        VERIFY_CONTAINS(limitsOf(job).at(0), "estimates from the network");
        fuse.node.facts[fact::mountType] = "tmpfs";
        QVERIFY(!jobOf({fuse}).profile.hasFigures());

        MadeUpNode layered(60, "btrfs");
        layered.node.facts[fact::pathDevices] = "sda, sdb";
        for (const char* device : {"sda", "sdb", "dm-0"}) {
            std::ranges::fill(layered[{sig::diskReadBytes, device}], 10 * megabyte);
        }
        QCOMPARE(jobOf({layered}).profile.read.sustained, 20 * megabyte);
    }

    void whateverWasSeenAPlanTakesWhatIsFittedToIt()
    {
        QVERIFY(test::holds([] {
            MadeUpNode node(*rc::gen::inRange<std::size_t>(0, 60));
            node.profile.facts[fact::gpus] = *rc::gen::element<std::string>("", "1", "8", "3.5", "100000", "-1");
            for (const char* name :
                 {sig::pathReadBytes, sig::pathWriteBytes, sig::pathReads, sig::pathWrites, sig::pathReadLatency}) {
                const double scale = std::pow(10, *rc::gen::inRange(0, 13));
                const int sparseness = *rc::gen::inRange(1, 12);
                for (double& value : node[{name, "/mnt"}]) {
                    const int draw = *rc::gen::resize(100, rc::gen::inRange(0, 20 * sparseness));
                    value = draw == 0 ? NAN : scale * (draw < 20 ? draw : 0);
                }
            }
            const WatchedJob job = jobOf({node});
            RC_ASSERT(!jobBlocks(job, {}).empty());
            if (job.profile.hasFigures()) {
                RC_ASSERT(fittedSettings(job).kind().name == workloadFittedTo(job).kind);
            }
        }));
    }
};

QTEST_GUILESS_MAIN(JobProfileTest)
#include "job_profile_test.moc"
