#include "agents/loaded/steps/event_clock.h"
#include "agents/loaded/steps/step_kernel.h"
#include "tests/agents/job_simulation.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"
#include "workloads/gpu_link.h"

#include <QStandardPaths>

#include <deque>

using namespace fg;
using namespace fg::test;

namespace {

struct GpuModel {
    /// From a batch's last read to its arrival.
    Duration copy{};
    /// From queueing a step to its beginning, at the soonest.
    Duration launch{};
    /// Between two steps that are both queued.
    Duration between{};
    Duration kernel = 50ms;
};

class ModelGpus final : public GpuLink {
public:
    ModelGpus(GpuModel model, const Engine& engine) : model_(model), engine_(engine) {}

    void batchIsRead(std::uint64_t batch) override { arrivals_.push_back({batch, engine_.now() + model_.copy}); }
    void queueStep() override
    {
        const RunTime begin = std::max(engine_.now() + model_.launch, free_ + model_.between);
        free_ = begin + model_.kernel;
        steps_.push_back({begin, free_});
        mostQueued = std::max(mostQueued, steps_.size());
    }
    std::optional<GpuArrival> takeArrival() override { return take(arrivals_, &GpuArrival::at); }
    std::optional<GpuStep> takeStep() override { return take(steps_, &GpuStep::end); }

    std::size_t mostQueued = 0;

private:
    template <typename News>
    std::optional<News> take(std::deque<News>& from, RunTime News::* at)
    {
        if (from.empty() || from.front().*at > engine_.now()) {
            return std::nullopt;
        }
        const News oldest = from.front();
        from.pop_front();
        return oldest;
    }

    GpuModel model_;
    const Engine& engine_;
    RunTime free_ = -1h;
    std::deque<GpuArrival> arrivals_;
    std::deque<GpuStep> steps_;
};

struct ModelNode {
    ModelNode(const WorkloadSettings& settings, const StorageModel& storage, GpuModel gpu, Board& board,
              std::uint64_t place)
        : engine(storage, -settings.time("warmup")),
          link(board, engine),
          gpus(gpu, engine),
          workloads(makeWorkloads(
              settings, place,
              {.node = place, .nodes = board.nodes, .link = board.nodes > 1 ? &link : nullptr, .gpus = &gpus})),
          load(workloads, {settings.time("warmup"), settings.time("duration"), 1s}),
          buffers(workloads[0]->needs().slotCount, workloads[0]->needs().bufferSize),
          worker(
              {.workload = *workloads[0], .engine = engine, .buffers = buffers, .load = load, .meter = load.meter(0)})
    {
    }

    SimulatedEngine engine;
    SimulatedLink link;
    ModelGpus gpus;
    Workloads workloads;
    Load load;
    Buffers buffers;
    Worker worker;
};

struct Trained : Simulated {
    std::size_t mostQueued = 0;
};

/// Two GPUs that each want 4 samples of 1,024,000 bytes every 50 ms: 163.84 MB/s together, on each node.
std::vector<Trained> trainJob(SettingTexts texts, const std::vector<StorageModel>& storages, GpuModel gpu,
                              NetworkModel network)
{
    texts.insert({{"real_gpus", "true"},
                  {"gpus", "2"},
                  {"batch_size", "4"},
                  {"sample_size", "1000KiB"},
                  {"step_time", "50ms"},
                  {"warmup", "2s"},
                  {"duration", "30s"}});
    const WorkloadSettings settings("training", texts);
    Board board{network, storages.size()};
    std::vector<Trained> results(storages.size());
    std::list<ModelNode> nodes;
    for (std::size_t place = 0; place < storages.size(); ++place) {
        ModelNode& node = nodes.emplace_back(settings, storages[place], gpu, board, place);
        node.load.start(0s);
        node.engine.onWait = [&node, &result = results[place]](Duration clock) {
            result.collect(node.load, clock);
            result.mostQueued = node.gpus.mostQueued;
        };
    }
    while (!nodes.empty()) {
        const auto next = std::ranges::min_element(nodes, {}, [](const ModelNode& node) { return node.engine.now(); });
        if (!next->worker.turn()) {
            next->engine.onWait(next->engine.now() + 1ms);
            nodes.erase(next);
        }
    }
    return results;
}
constexpr double demand = 163.84e6;

Trained train(const SettingTexts& texts, const StorageModel& storage, GpuModel gpu = {})
{
    return trainJob(texts, {storage}, gpu, {}).front();
}

double seconds(const Interval& interval, const char* counter)
{
    return static_cast<double>(interval.counters.at(counter)) / 1e9;
}

double stallPercent(const Interval& interval)
{
    return 100 * seconds(interval, "gpu.stall_ns") /
           (seconds(interval, "gpu.stall_ns") + seconds(interval, "gpu.busy_ns"));
}

/// Next to no reading, and 100 MB to save every 10 s.
SettingTexts checkpointed(const char* mode)
{
    return {{"sample_size", "4KiB"},
            {"batch_size", "1"},
            {"checkpoint.size", "100MB"},
            {"checkpoint.every", "10s"},
            {"checkpoint.mode", mode}};
}

Duration hostTime{};

Duration readHostClock()
{
    return hostTime += 1us;
}

struct NoQueue {};

/// Of a GPU whose clock runs 50 parts in a million fast, and which passes a mark 5 µs after it is recorded.
struct DriftingMark {
    void record(NoQueue /*queue*/) const { at = hostTime + 5us; }
    [[nodiscard]] bool passed() const { return hostTime >= at; }
    void await() const { hostTime = std::max(hostTime, at + 200us); }
    [[nodiscard]] Duration since(const DriftingMark& earlier) const
    {
        const auto milliseconds = static_cast<float>(toSeconds(at - earlier.at) * 1000.05);
        return Duration(std::llround(static_cast<double>(milliseconds) * 1e6));
    }

    mutable Duration at{};
};

} // namespace

/// `training` with `real_gpus` on the virtual clock, against results that are worked out by hand.
class RealStepsTest : public QObject {
    Q_OBJECT

private slots:
    void stallIsOneMinusSupplyOverDemand_data()
    {
        QTest::addColumn<double>("supply");
        for (const double supply : {0.25, 0.5, 0.9}) {
            QTest::addRow("%g", supply) << supply;
        }
    }
    void stallIsOneMinusSupplyOverDemand()
    {
        QFETCH(const double, supply);
        const Trained run = train({{"duration", "60s"}}, {.bandwidth = supply * demand}, {.copy = 40us, .launch = 2ms});
        VERIFY_NEAR(stallPercent(run.total), 100 * (1 - supply), 0.4);
    }

    void stepsAreQueuedAheadSoThatLaunchingCostsNothing()
    {
        const Trained run = train({}, {.latency = 1ms, .overshoot = 3ms}, {.copy = 1ms, .launch = 10ms});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
        VERIFY_NEAR(seconds(run.total, "gpu.busy_ns"), 30, 0.004);
        QCOMPARE(run.total.ops.at("step").count, 600U);
        QCOMPARE(run.total.ops.at("step").latency.max(), 50ms);
        VERIFY_NEAR(run.total.ops.at("read").bytes, 30 * demand, 0.002 * 30 * demand);
        // Eight prefetched batches, and the one that is being computed.
        QCOMPARE(run.mostQueued, 9U);
        QCOMPARE(train({{"prefetch", "100"}}, {}).mostQueued, GpuLink::mostStepsQueued);
    }

    void theGapBetweenTwoKernelsIsNeitherStallNorCompute()
    {
        const Trained run = train({}, {}, {.between = 10ms});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
        VERIFY_NEAR(seconds(run.total, "gpu.busy_ns"), 25, 0.06);
    }

    void norIsOurOwnSleep()
    {
        const Trained run = train({}, {.asleepFrom = 10s, .asleepUntil = 13s});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 0U);
        // The nine steps that were queued go on without us.
        VERIFY_NEAR(seconds(run.total, "gpu.busy_ns"), 27.4, 0.001);
    }

    void aBatchIsThereOnlyOnceItIsCopied()
    {
        // With one batch ahead, 4 x 10 ms of reading and 30 ms of copying overlap a step of 50 ms.
        const Trained run = train({{"readers", "1"}, {"prefetch", "1"}}, {.latency = 10ms}, {.copy = 30ms});
        QCOMPARE(run.total.ops.at("step").latency.max(), 70ms);
        VERIFY_NEAR(stallPercent(run.total), 100 * 20 / 70.0, 0.1);
    }

    void theGpusOwnTimesCountAndNotTheStepTime()
    {
        // One reader takes 4 x 20 ms for a batch. Emulated GPUs would stall 37.5%.
        const Trained slower = train({{"readers", "1"}}, {.latency = 20ms}, {.kernel = 70ms});
        VERIFY_NEAR(stallPercent(slower.total), 12.5, 0.1);
        const Trained slowest = train({{"readers", "1"}}, {.latency = 20ms}, {.kernel = 100ms});
        VERIFY_NEAR(stallPercent(slowest.total), 0, 0.01);
        QCOMPARE(slowest.total.ops.at("step").count, 300U);
    }

    void frozenStorageIsFullStallWhileItLasts_data()
    {
        QTest::addColumn<bool>("holdsWorker");
        QTest::newRow("the worker goes on") << false;
        QTest::newRow("the worker is stuck") << true;
    }
    void frozenStorageIsFullStallWhileItLasts()
    {
        QFETCH(const bool, holdsWorker);
        const Trained run = train({}, {.freezeFrom = 10s, .freezeUntil = 16s, .submitBlocks = holdsWorker});
        QCOMPARE(stallPercent(run.ticks.at(9)), 0.0);
        QCOMPARE(seconds(run.ticks.at(12), "gpu.stall_ns"), 1.0);
        QCOMPARE(seconds(run.ticks.at(12), "gpu.busy_ns"), 0.0);
        // The eight steps that are queued hide 0.4 s of the 6.
        VERIFY_NEAR(seconds(run.total, "gpu.stall_ns"), 5.6, 0.001);
        QCOMPARE(stallPercent(run.ticks.at(17)), 0.0);
    }

    void aStepThatNeverGetsItsBatchCountsAtItsAge()
    {
        const Trained run = train({}, {.freezeFrom = 20s, .freezeUntil = 1h});
        QCOMPARE(run.total.ops.at("step").unfinished, 1U);
        QCOMPARE(run.total.ops.at("step").latency.max(), 9600ms);
    }

    void aLongWaitForTheFirstBatchIsStall()
    {
        // Four readers are allowed four steps of start-up.
        const Trained run = train({{"warmup", "0s"}}, {.freezeFrom = 0s, .freezeUntil = 3s});
        QCOMPARE(run.total.counters.at("gpu.stall_ns"), 2'800'000'000U);
    }

    void aSyncCheckpointStopsTheGpusAndAnAsyncOneDoesNot()
    {
        const Trained sync = train(checkpointed("sync"), {.bandwidth = 100e6}, {.launch = 1ms});
        QCOMPARE(sync.total.ops.at("pause").count, 3U);
        VERIFY_NEAR(milliseconds(sync.total.ops.at("step").latency, 100), 1050, 1);
        VERIFY_NEAR(seconds(sync.total, "gpu.checkpoint_stall_ns"), 3, 0.003);
        QCOMPARE(sync.total.counters.at("gpu.stall_ns"), sync.total.counters.at("gpu.checkpoint_stall_ns"));
        VERIFY_BETWEEN(seconds(sync.ticks.at(5), "gpu.checkpoint_stall_ns"), 0.94, 1);

        const Trained async = train(checkpointed("async"), {.bandwidth = 100e6, .overshoot = 3ms}, {.launch = 1ms});
        QCOMPARE(async.total.ops.at("save").count, 3U);
        QCOMPARE(async.total.counters.at("gpu.stall_ns"), 0U);
    }

    void aCheckpointThatHangsIsStallToTheEnd()
    {
        const Trained run = train(checkpointed("sync"), {.bandwidth = 100e6, .freezeFrom = 25500ms, .freezeUntil = 1h});
        VERIFY_NEAR(seconds(run.total, "gpu.checkpoint_stall_ns"), 2 + 4.975, 0.03);
        QCOMPARE(run.total.ops.at("pause").unfinished, 1U);
    }

    void theSlowestNodeHoldsUpTheJob()
    {
        const auto nodes = trainJob({{"readers", "1"}}, {{}, {.latency = 20ms}}, {.launch = 100us}, {.latency = 2ms});
        for (const Trained& node : nodes) {
            VERIFY_NEAR(stallPercent(node.total), 37.5, 0.2);
        }
        QCOMPARE(nodes[0].total.counters.at("gpu.held_others_ns"), 0U);
        VERIFY_NEAR(seconds(nodes[1].total, "gpu.held_others_ns"), 30 * 0.375, 0.1);
    }

    void slowLinksAreNoStallButAnotherNodesFreezeIsAtOnce()
    {
        const SettingTexts tight{{"readers", "1"}, {"prefetch", "1"}};
        for (const Trained& node : trainJob(tight, {{}, {}}, {}, {.latency = 80ms})) {
            QCOMPARE(node.total.counters.at("gpu.stall_ns"), 0U);
            VERIFY_NEAR(seconds(node.total, "gpu.busy_ns"), 30 * 50 / 80.0, 0.4);
        }
        const auto nodes = trainJob({}, {{}, {.freezeFrom = 10s, .freezeUntil = 16s}}, {}, {.latency = 1ms});
        VERIFY_NEAR(seconds(nodes[0].ticks.at(10), "gpu.stall_ns"), 0.6, 0.06);
        VERIFY_NEAR(seconds(nodes[0].total, "gpu.stall_ns"), 5.6, 0.06);
    }

    void allNodesWaitForTheSlowestCheckpoint()
    {
        // Each node writes 50 MB.
        for (const Trained& node :
             trainJob(checkpointed("sync"), {{.bandwidth = 100e6}, {.bandwidth = 25e6}}, {}, {.latency = 1ms})) {
            QCOMPARE(node.total.ops.at("pause").count, 3U);
            VERIFY_NEAR(seconds(node.total, "gpu.checkpoint_stall_ns"), 6, 0.01);
        }
    }

    void aCollectiveIsRefused()
    {
        VERIFY_CONTAINS(errorOf([] { train({{"collective", "1MiB"}}, {}); }), "Leave out collective, or real_gpus");
    }

    void nvidiasAssemblerTakesTheKernel()
    {
        const std::string ptxas = QStandardPaths::findExecutable("ptxas").toStdString();
        if (ptxas.empty()) {
            QSKIP("this needs ptxas, of the CUDA toolkit, on the path");
        }
        const lab::TempDir folder;
        lab::writeFile(folder / "step.ptx", stepPtx);
        const lab::Outcome outcome = lab::run({ptxas, "-arch=sm_80", "-v", folder / "step.ptx", "-o", folder / "step"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output + outcome.errors, "entry function 'feedgauge_step'");
    }

    void marksKeepTheirPrecisionForADay()
    {
        EventClock<NoQueue, DriftingMark, readHostClock> clock;
        Duration worst{};
        for (Random random(1); hostTime < 24h; hostTime += Duration(random.next() % 900'000'000)) {
            const DriftingMark mark;
            mark.record({});
            mark.await();
            clock.keepUp();
            worst = std::max(worst, std::chrono::abs(clock.timeOf(mark) - mark.at));
        }
        // A second's drift and a little. Against one anchor, it would be 4.3 s.
        VERIFY_BETWEEN(worst.count(), 0, 60'000);
    }
};

QTEST_APPLESS_MAIN(RealStepsTest)
#include "real_steps_test.moc"
