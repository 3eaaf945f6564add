#include "core/record/job_facts.h"
#include "tests/agents/job_simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::milliseconds;
using test::Simulated;
using test::simulateJob;
using test::StorageModel;

namespace {

double seconds(const Interval& interval, std::string_view counter)
{
    return static_cast<double>(interval.counters.at(std::string(counter))) / 1e9;
}

double stallPercent(const Interval& interval)
{
    return 100 * seconds(interval, gpuStallCounter) /
           (seconds(interval, gpuStallCounter) + seconds(interval, gpuBusyCounter));
}

/// On each node, two GPUs that each want 4 samples of 1,024,000 bytes every 50 ms: 163.84 MB/s together.
SettingTexts loader(SettingTexts more = {})
{
    more.insert({{"gpus", "2"},
                 {"batch_size", "4"},
                 {"sample_size", "1000KiB"},
                 {"step_time", "50ms"},
                 {"warmup", "2s"},
                 {"duration", "20s"}});
    return more;
}
constexpr double demand = 163.84e6;

/// A loader that asks next to nothing of the storage, and 100 MB for each of three nodes to save every 10 s.
SettingTexts checkpointed(const char* mode, SettingTexts more = {})
{
    more.insert({{"sample_size", "4KiB"},
                 {"batch_size", "1"},
                 {"checkpoint.size", "300MB"},
                 {"checkpoint.every", "10s"},
                 {"checkpoint.mode", mode}});
    return loader(more);
}

} // namespace

/// One job across nodes on the virtual clock, against results that are worked out by hand.
class JobClockTest : public QObject {
    Q_OBJECT

private slots:
    void oneSlowNodeGivesAllItsStall_data()
    {
        QTest::addColumn<int>("latency");
        QTest::addColumn<int>("jitter");
        QTest::newRow("at once") << 0 << 0;
        QTest::newRow("over slow links") << 20 << 0;
        QTest::newRow("over uneven links") << 1 << 15;
    }
    void oneSlowNodeGivesAllItsStall()
    {
        QFETCH(const int, latency);
        QFETCH(const int, jitter);
        // One reader takes 4 x 20 ms for a batch that the GPU uses up in 50 ms.
        const auto nodes = simulateJob(loader({{"readers", "1"}}), {{}, {.latency = 20ms}, {.latency = 5ms}},
                                       {.latency = latency * 1ms, .jitter = jitter * 1ms});
        for (const Simulated& node : nodes) {
            VERIFY_NEAR(stallPercent(node.total), 37.5, 0.1);
            VERIFY_NEAR(node.total.ops.at("step").count, 250, 1);
            VERIFY_NEAR(milliseconds(node.total.ops.at("step").latency, 50), 80, 1);
        }
        VERIFY_NEAR(seconds(nodes[1].total, heldOthersCounter), 7.5, jitter > 0 ? 0.8 : 0.04);
        QCOMPARE(seconds(nodes[0].total, heldOthersCounter) + seconds(nodes[2].total, heldOthersCounter), 0.0);
    }

    void theJobStallsAsItsSlowestNodeWouldAlone()
    {
        const StorageModel capped{.bandwidth = 0.5 * demand};
        const auto nodes = simulateJob(loader(), {{.bandwidth = 0.8 * demand}, capped, {}});
        const Simulated alone = test::simulate("training", loader(), capped);
        VERIFY_NEAR(stallPercent(alone.total), 50, 1);
        for (const Simulated& node : nodes) {
            VERIFY_NEAR(stallPercent(node.total), stallPercent(alone.total), 0.01);
            VERIFY_NEAR(node.total.ops.at("read").bytes, 10 * demand, 0.02 * 10 * demand);
        }
    }

    void equallySlowNodesAreEquallyToBlame()
    {
        for (const Simulated& node : simulateJob(loader({{"readers", "1"}}), {{.latency = 20ms}, {.latency = 20ms}})) {
            VERIFY_NEAR(seconds(node.total, heldOthersCounter), 7.5, 0.04);
        }
    }

    void latencyAndLateTimersAreNoStall_data()
    {
        QTest::addColumn<int>("latency");
        QTest::addColumn<bool>("keepsPace");
        // Eight batches of 3.5 ms are prefetched.
        QTest::newRow("within the prefetch") << 10 << true;
        QTest::newRow("beyond it") << 80 << false;
    }
    void latencyAndLateTimersAreNoStall()
    {
        QFETCH(const int, latency);
        QFETCH(const bool, keepsPace);
        std::vector<StorageModel> models(12, {.latency = 100us, .overshoot = 2ms});
        if (!keepsPace) {
            models[3].overshoot = 60ms;
            models[7] = {.asleepFrom = 1s, .asleepUntil = 1500ms};
        }
        const SettingTexts settings = loader({{"step_time", "3500us"}, {"batch_size", "1"}, {"duration", "3s"}});
        for (const Simulated& node : simulateJob(settings, models, {.latency = latency * 1ms, .jitter = 3ms})) {
            QCOMPARE(seconds(node.total, gpuStallCounter), 0.0);
            QCOMPARE(node.total.ops.at("step").latency.max(), 3500us);
            VERIFY_BETWEEN(seconds(node.total, gpuBusyCounter), keepsPace ? 3 : 0.3, keepsPace ? 3 : 1.1);
        }
    }

    void aFreezeOnOneNodeShowsOnAllWhileItLasts()
    {
        const auto nodes = simulateJob(loader(), {{}, {.freezeFrom = 10s, .freezeUntil = 16s}}, {.latency = 1ms});
        for (const Simulated& node : nodes) {
            QCOMPARE(stallPercent(node.ticks.at(9)), 0.0);
            VERIFY_NEAR(seconds(node.ticks.at(10), gpuStallCounter), 0.6, 0.002);
            QCOMPARE(seconds(node.ticks.at(12), gpuStallCounter), 1.0);
            // Eight prefetched batches hide 0.4 s of the 6.
            VERIFY_NEAR(seconds(node.total, gpuStallCounter), 5.6, 0.002);
        }
        QCOMPARE(seconds(nodes[0].total, heldOthersCounter), 0.0);
        QCOMPARE(seconds(nodes[1].ticks.at(12), heldOthersCounter), 1.0);
    }

    void aCutIsStallOnceWhetherOrNotTheStorageIsCutToo()
    {
        for (const StorageModel& model : {StorageModel{}, {.freezeFrom = 10040ms, .freezeUntil = 13s}}) {
            for (const Simulated& node : simulateJob(loader(), {{}, model}, {.cutFrom = 10s, .cutUntil = 13s})) {
                VERIFY_NEAR(seconds(node.total, gpuStallCounter), 2.6, 0.002);
                QCOMPARE(stallPercent(node.ticks.at(12)), 100.0);
                QCOMPARE(seconds(node.ticks.at(14), gpuBusyCounter), 1.0);
            }
        }
    }

    void aSyncCheckpointHoldsAllUntilTheSlowestHasWritten()
    {
        const auto nodes = simulateJob(
            checkpointed("sync"), {{.bandwidth = 100e6}, {.bandwidth = 50e6}, {.bandwidth = 400e6}}, {.latency = 2ms});
        constexpr std::array saves{1.0, 2.0, 0.25};
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            const Interval& total = nodes[place].total;
            VERIFY_NEAR(milliseconds(total.ops.at("save").latency, 100), 1000 * saves.at(place), 1);
            QCOMPARE(total.ops.at("pause").count, 2U);
            VERIFY_NEAR(milliseconds(total.ops.at("pause").latency, 100), 2000, 1);
            VERIFY_NEAR(milliseconds(total.ops.at("step").latency, 100), 2050, 1);
            VERIFY_NEAR(seconds(total, checkpointStallCounter), 4, 0.003);
            QCOMPARE(seconds(total, gpuStallCounter), seconds(total, checkpointStallCounter));
            VERIFY_NEAR(seconds(total, heldOthersCounter), 2 * saves.at(place), 0.003);
            QCOMPARE(seconds(nodes[place].ticks.at(6), checkpointStallCounter), 1.0);
        }
    }

    void anAsyncOneHoldsNobody()
    {
        const std::vector<StorageModel> models(3, {.bandwidth = 100e6, .overshoot = 3ms});
        for (const Simulated& node : simulateJob(checkpointed("async"), models, {.latency = 2ms})) {
            QCOMPARE(seconds(node.total, gpuStallCounter), 0.0);
            QCOMPARE(node.total.ops.at("save").count, 2U);
            VERIFY_NEAR(seconds(node.total, checkpointActiveCounter), 2, 0.02);
        }
    }

    void aCollectiveLengthensTheStepAndIsNoStall()
    {
        for (const Simulated& node :
             simulateJob(loader({{"collective", "4MiB"}}), {{}, {}, {}, {}}, {.collective = 30ms})) {
            const Tally& collective = node.total.ops.at("collective");
            QCOMPARE(seconds(node.total, gpuStallCounter), 0.0);
            VERIFY_NEAR(seconds(node.total, gpuBusyCounter), 20, 0.002);
            QCOMPARE(node.total.ops.at("step").latency.max(), 80ms);
            QCOMPARE(collective.latency.max(), 30ms);
            VERIFY_NEAR(collective.count, 250, 1);
            // Six chunks of a quarter.
            QCOMPARE(collective.bytes, collective.count * 6 * 1024 * 1024);
        }
    }

    void waitingForASlowerNodesStorageIsNoCollectiveTime()
    {
        // A batch takes 120 ms, of which computing hides 50 and the collective 30.
        const SettingTexts settings = loader({{"collective", "4MiB"}, {"readers", "1"}});
        for (const Simulated& node :
             simulateJob(settings, {{}, {.latency = 30ms}}, {.latency = 500us, .collective = 30ms})) {
            QCOMPARE(node.total.ops.at("collective").latency.max(), 30ms);
            // The links' 1 ms in each step is time in which the storage catches up.
            VERIFY_NEAR(stallPercent(node.total), 100.0 * 39 / 119, 0.7);
        }
    }

    void aCheckpointFollowsItsStepsCollective()
    {
        const std::vector<StorageModel> models(3, {.bandwidth = 100e6});
        for (const Simulated& node :
             simulateJob(checkpointed("sync", {{"collective", "3MiB"}}), models, {.collective = 30ms})) {
            QCOMPARE(node.total.ops.at("collective").latency.max(), 30ms);
            VERIFY_NEAR(milliseconds(node.total.ops.at("step").latency, 100), 1080, 1);
            VERIFY_NEAR(seconds(node.total, checkpointStallCounter), 2, 0.003);
        }
    }
};

QTEST_APPLESS_MAIN(JobClockTest)
#include "job_clock_test.moc"
