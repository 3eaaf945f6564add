#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::milliseconds;
using test::simulate;

namespace {

double stallPercent(const Interval& interval)
{
    const auto stall = static_cast<double>(interval.counters.at("gpu.stall_ns"));
    return 100 * stall / (stall + static_cast<double>(interval.counters.at("gpu.busy_ns")));
}

/// Two GPUs that each want 4 samples of 1,024,000 bytes every 50 ms: 163.84 MB/s together.
SettingTexts loader(SettingTexts more = {})
{
    more.insert({{"gpus", "2"},
                 {"batch_size", "4"},
                 {"sample_size", "1000KiB"},
                 {"step_time", "50ms"},
                 {"warmup", "2s"},
                 {"duration", "60s"}});
    return more;
}
constexpr double demand = 163.84e6;

double seconds(const Interval& interval, const char* counter)
{
    return static_cast<double>(interval.counters.at(counter)) / 1e9;
}

/// A loader that asks next to nothing of the storage, and 100 MB to save every 10 s.
SettingTexts checkpointed(const char* mode, const char* every = "10s")
{
    return loader({{"sample_size", "4KiB"},
                   {"batch_size", "1"},
                   {"checkpoint.size", "100MB"},
                   {"checkpoint.every", every},
                   {"checkpoint.mode", mode}});
}

} // namespace

/// `training` on the virtual clock, against results that are worked out by hand.
class TrainingClockTest : public QObject {
    Q_OBJECT

private slots:
    void stallIsOneMinusSupplyOverDemand_data()
    {
        QTest::addColumn<double>("supply");
        for (const double supply : {0.1, 0.25, 0.5, 0.9}) {
            QTest::addRow("%g", supply) << supply;
        }
    }
    void stallIsOneMinusSupplyOverDemand()
    {
        QFETCH(const double, supply);
        const auto run = simulate("training", loader(), {.bandwidth = supply * demand});
        VERIFY_NEAR(stallPercent(run.total), 100 * (1 - supply), 0.4);
        const Histogram& steps = run.total.ops.at("step").latency;
        VERIFY_NEAR(static_cast<double>(steps.sum()) / static_cast<double>(steps.count()), 50e6 / supply,
                    1.5e6 / supply);
    }

    void ampleStorageGivesNoStallAndDrawsTheDemand()
    {
        const auto run = simulate("training", loader(), {.latency = 1ms, .bandwidth = 3 * demand});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
        QCOMPARE(run.total.ops.at("step").count, 1200U);
        QCOMPARE(run.total.ops.at("step").latency.max(), 50ms);
        VERIFY_NEAR(run.total.ops.at("read").bytes, 60 * demand, 0.001 * 60 * demand);
        VERIFY_NEAR(run.total.ops.at("open").count, 9600, 8);
    }

    void aLateTimerIsNeitherStallNorCompute()
    {
        const auto slightly = simulate("training", loader(), {.overshoot = 3ms});
        QCOMPARE(slightly.total.counters.at("gpu.stall_ns"), 0U);
        QCOMPARE(slightly.total.counters.at("gpu.busy_ns"), 60'000'000'000U);

        // So late that the prefetched batch runs out.
        const auto badly =
            simulate("training", loader({{"readers", "1"}, {"prefetch", "1"}}), {.latency = 1ms, .overshoot = 200ms});
        QCOMPARE(badly.total.counters.at("gpu.stall_ns"), 0U);
        VERIFY_NEAR(badly.total.counters.at("gpu.busy_ns"),
                    static_cast<double>(badly.total.ops.at("step").count) * 50e6, 100e6);
    }

    void aSlowReaderSetsThePace()
    {
        // One reader takes 4 x 20 ms for a batch that the GPU uses up in 50 ms.
        const auto run = simulate("training", loader({{"readers", "1"}}), {.latency = 20ms});
        VERIFY_NEAR(stallPercent(run.total), 37.5, 0.05);
        QCOMPARE(run.total.ops.at("step").latency.percentile(50), 80ms);
    }

    void frozenStorageIsFullStallWhileItLasts()
    {
        const auto run = simulate("training", loader(), {.freezeFrom = 10s, .freezeUntil = 16s});
        QCOMPARE(stallPercent(run.ticks.at(9)), 0.0);
        QCOMPARE(stallPercent(run.ticks.at(12)), 100.0);
        // Eight prefetched batches and the one on the GPU hide 0.4 s of the 6.
        VERIFY_NEAR(run.total.counters.at("gpu.stall_ns"), 5.6e9, 1e6);
    }

    void aStepThatNeverGetsItsBatchCountsAtItsAge()
    {
        const auto run = simulate("training", loader(), {.freezeFrom = 50s, .freezeUntil = 1h});
        QCOMPARE(run.total.ops.at("step").unfinished, 1U);
        QCOMPARE(run.total.ops.at("step").latency.max(), 9600ms);
        QCOMPARE(run.total.flow.longestGap, 10s);
    }

    void aLongWaitForTheFirstBatchIsStall()
    {
        // Four readers are allowed four steps of start-up.
        const auto run = simulate("training", loader({{"warmup", "0s"}}), {.freezeFrom = 0s, .freezeUntil = 3s});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 2'800'000'000U);
    }

    void failedReadsFeedNoGpu()
    {
        const auto run = simulate("training", loader(), {.latency = 1ms, .failFrom = 30s});
        VERIFY_NEAR(stallPercent(run.total), 49.3, 0.1);
    }

    void oneGpuDrawsTheDemandOfItsModel_data()
    {
        QTest::addColumn<SettingTexts>("settings");
        QTest::addColumn<double>("megabytes");
        QTest::newRow("unet3d") << SettingTexts{{"sample_size", "146600628"},
                                                {"sample_deviation", "68341808"},
                                                {"batch_size", "7"},
                                                {"step_time", "323ms"},
                                                {"dataset_size", "50GB"}}
                                << 3177.1;
        QTest::newRow("resnet50") << SettingTexts{{"sample_size", "114660"},
                                                  {"samples_per_file", "1251"},
                                                  {"batch_size", "400"},
                                                  {"step_time", "224ms"},
                                                  {"readers", "8"}}
                                  << 204.8;
        QTest::newRow("cosmoflow") << SettingTexts{{"sample_size", "2828486"},
                                                   {"sample_deviation", "71311"},
                                                   {"batch_size", "1"},
                                                   {"step_time", "3500us"}}
                                   << 808.1;
        QTest::newRow("retinanet") << SettingTexts{{"sample_size", "322957"},
                                                   {"batch_size", "24"},
                                                   {"step_time", "47550us"},
                                                   {"readers", "8"}}
                                   << 163.0;
    }
    void oneGpuDrawsTheDemandOfItsModel()
    {
        QFETCH(SettingTexts, settings);
        QFETCH(const double, megabytes);
        settings.insert({{"gpus", "1"}, {"warmup", "3s"}, {"duration", "60s"}});
        const auto run = simulate("training", settings, {.latency = 20us});
        VERIFY_NEAR(static_cast<double>(run.total.ops.at("read").bytes) / 60e6, megabytes, 0.02 * megabytes);
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
    }

    void aSyncCheckpointStopsTheGpusWhileItIsWritten()
    {
        const auto run = simulate("training", checkpointed("sync"), {.bandwidth = 100e6});
        QCOMPARE(run.total.ops.at("pause").count, 6U);
        VERIFY_NEAR(milliseconds(run.total.ops.at("pause").latency, 100), 1000, 1);
        VERIFY_NEAR(milliseconds(run.total.ops.at("save").latency, 100), 1000, 1);
        VERIFY_NEAR(milliseconds(run.total.ops.at("step").latency, 100), 1050, 1);
        VERIFY_NEAR(seconds(run.total, "gpu.checkpoint_stall_ns"), 6, 0.005);
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), run.total.counters.at("gpu.checkpoint_stall_ns"));
        VERIFY_NEAR(stallPercent(run.total), 10, 0.01);
        // The first is due at 5 s, in the middle of a step or at its end.
        QCOMPARE(seconds(run.ticks.at(4), "checkpoint.active_ns"), 0.0);
        VERIFY_BETWEEN(seconds(run.ticks.at(5), "checkpoint.active_ns"), 0.95, 1);
        QCOMPARE(run.total.ops.at("delete").count, 10U);
    }

    void anAsyncOneIsHidden()
    {
        const auto run = simulate("training", checkpointed("async"), {.bandwidth = 100e6});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
        QCOMPARE(run.total.ops.at("step").count, 1200U);
        QCOMPARE(run.total.ops.at("pause").latency.max(), 0s);
        VERIFY_NEAR(seconds(run.total, "checkpoint.active_ns"), 6, 0.02);
    }

    void unlessTheOneBeforeIsStillBeingWritten()
    {
        // Each takes 4 s, and the next is due within 1 s of its start. From the second on, the GPUs work for at most
        // that second and one more step, whose read can queue for 0.34 s, and wait for the rest.
        const auto run = simulate("training", checkpointed("async", "1s"), {.bandwidth = 25e6});
        VERIFY_NEAR(run.total.ops.at("save").count, 14, 0);
        VERIFY_BETWEEN(milliseconds(run.total.ops.at("pause").latency, 50), 2600, 3300);
        VERIFY_BETWEEN(seconds(run.total, "gpu.checkpoint_stall_ns"), 42, 50);
        QCOMPARE(run.total.ops.at("save").unfinished, 1U);
    }

    void readsInsideABurstAreKeptApart()
    {
        // A read queues behind the eight writes of 1 MiB that are in flight: 84 ms at most.
        const auto run = simulate("training", checkpointed("async"), {.bandwidth = 100e6});
        const Tally& inside = run.total.ops.at("read_in_checkpoint");
        const Tally& between = run.total.ops.at("read_between_checkpoints");
        VERIFY_BETWEEN(milliseconds(inside.latency, 99), 73, 85);
        VERIFY_BETWEEN(milliseconds(between.latency, 100), 0.04, 0.09);
        QCOMPARE(inside.count + between.count, run.total.ops.at("read").count);
    }

    void waitingForDataIsNotBlamedOnTheCheckpoint()
    {
        SettingTexts settings = checkpointed("sync");
        settings.insert({{"readers", "1"}, {"prefetch", "1"}});
        const auto run = simulate("training", settings, {.bandwidth = 100e6, .freezeFrom = 8s, .freezeUntil = 11s});
        VERIFY_NEAR(seconds(run.total, "gpu.checkpoint_stall_ns"), 6, 0.005);
        VERIFY_NEAR(seconds(run.total, "gpu.stall_ns"), 6 + 2.925, 0.03);
    }

    void aLateTimerIsNoCheckpointStall()
    {
        const auto run = simulate("training", checkpointed("async"), {.bandwidth = 100e6, .overshoot = 3ms});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
    }

    void aCheckpointThatHangsIsStallToTheEnd()
    {
        const auto run =
            simulate("training", checkpointed("sync"), {.bandwidth = 100e6, .freezeFrom = 55500ms, .freezeUntil = 1h});
        VERIFY_NEAR(seconds(run.total, "gpu.checkpoint_stall_ns"), 5 + 4.975, 0.03);
        QCOMPARE(run.total.ops.at("pause").unfinished, 1U);
    }
};

QTEST_APPLESS_MAIN(TrainingClockTest)
#include "training_clock_test.moc"
