#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::milliseconds;
using test::paced;
using test::simulate;

namespace {

double depthOf(const Interval& interval)
{
    return static_cast<double>(interval.counters.at("engine.flight_ns")) / static_cast<double>(interval.length.count());
}

SettingTexts flatOut(const char* depth)
{
    return {{"queue_depth", depth}, {"warmup", "100ms"}, {"duration", "100ms"}};
}

} // namespace

/// What the agent itself costs, or how late it runs, is kept apart from what the storage does.
class OwnDelaysTest : public QObject {
    Q_OBJECT

private slots:
    void aLateWakeUpIsRecordedAndNotCharged()
    {
        const Tally reads = simulate("block", paced(), {.latency = 200us, .overshoot = 300us}).total.ops.at("read");
        QCOMPARE(reads.latency.max(), 200us);
        QCOMPARE(reads.lateness.percentile(50), 300us);
        QCOMPARE(reads.lateness.count(), reads.count);
    }

    void catchingUpAfterALongSleepIsNotChargedEither()
    {
        const auto run = simulate("block", paced("4"), {.latency = 900us, .asleepFrom = 3s, .asleepUntil = 3500ms});
        const Tally& reads = run.total.ops.at("read");
        QCOMPARE(reads.count + reads.unfinished, 10'000U);
        QCOMPARE(reads.latency.max(), 900us);
        VERIFY_NEAR(milliseconds(reads.lateness, 100), 500, 2);
    }

    void catchingUpBuildsNoQueueInTheStorage()
    {
        // A link that takes 0.5 ms for each request: a volley of 32 would wait up to 16 ms.
        const test::StorageModel model{.bandwidth = 8'192'000, .asleepFrom = 3s, .asleepUntil = 3300ms};
        const Tally reads = simulate("block", paced("32"), model).total.ops.at("read");
        QCOMPARE(reads.count + reads.unfinished, 10'000U);
        QCOMPARE(reads.latency.max(), 500us);
    }

    void anAgentThatSleepsThroughTheEndBlamesNobody()
    {
        const auto run = simulate("block", paced(), {.latency = 10us, .asleepFrom = 8s, .asleepUntil = 1min});
        QCOMPARE(run.total.ops.at("read").count, 8000U);
        QCOMPARE(run.total.ops.at("read").unfinished, 0U);
        QCOMPARE(run.total.flow.oldest, 0s);
    }

    void aFreezeStillShowsBesideLateWakeUps()
    {
        const auto run =
            simulate("block", paced("32"), {.latency = 10us, .freezeFrom = 3s, .freezeUntil = 5s, .overshoot = 400us});
        VERIFY_NEAR(milliseconds(run.total.ops.at("read").latency, 99), 1901, 16);
    }

    void aFreezeInsideTheSubmittingCallIsTheStorages()
    {
        const test::StorageModel model{.latency = 10us, .freezeFrom = 3s, .freezeUntil = 5s, .submitBlocks = true};
        const Tally reads = simulate("block", paced("32"), model).total.ops.at("read");
        VERIFY_NEAR(milliseconds(reads.latency, 99), 1901, 16);
        VERIFY_BETWEEN(milliseconds(reads.lateness, 100), 0, 1);
    }

    void soIsOneThatLastsToTheEnd()
    {
        const auto run = simulate("block", paced("32"), {.freezeFrom = 6s, .freezeUntil = 1h, .submitBlocks = true});
        QCOMPARE(run.total.ops.at("read").unfinished, 4000U);
        VERIFY_NEAR(toSeconds(run.ticks.at(7).flow.oldest), 2, 0.001);
    }

    void storageThatCannotKeepUpIsChargedForItsQueue()
    {
        // Request n is due at n ms and done at 2 (n + 1) ms. The unsent half is between 0 and 5 s old at the end.
        const Tally reads = simulate("block", paced(), {.latency = 2ms, .overshoot = 100us}).total.ops.at("read");
        VERIFY_NEAR(milliseconds(reads.latency, 50), 2500, 25);
        VERIFY_NEAR(milliseconds(reads.latency, 100), 5000, 3);
    }

    void aBatchDoesNotAddItsLengthToADevicesLatency()
    {
        // Sent as one batch, 64 requests would each show 128 µs more.
        const auto run = simulate("block", flatOut("64"), {.latency = 200us, .submitCost = 2us});
        VERIFY_BETWEEN(milliseconds(run.total.ops.at("read").latency, 99), 0.202, 0.215);
        VERIFY_BETWEEN(depthOf(run.total), 62, 64.2);
    }

    void slowStorageAndMemoryGetLargeBatches()
    {
        const test::StorageModel together{.latency = 10ms, .freezeFrom = 0s, .freezeUntil = 20ms, .submitCost = 2us};
        QVERIFY(simulate("block", flatOut("64"), together).largestBatch >= 16);
        QCOMPARE(simulate("block", flatOut("64"), {.submitCost = 1us}).largestBatch, 64U);
    }

    void theDepthReachedIsWhatWasReallyInFlight()
    {
        VERIFY_NEAR(depthOf(simulate("block", flatOut("8"), {.latency = 2ms}).total), 8, 0.001);
        VERIFY_NEAR(depthOf(simulate("block", paced("8"), {.latency = 2500us}).total), 2.5, 0.001);
        VERIFY_NEAR(depthOf(simulate("block", flatOut("32"), {.submitCost = 1us}).total), 1, 0.001);
    }

    void frozenStorageHoldsTheWholeDepth()
    {
        for (const RunTime from : {-50ms, 30ms}) {
            const auto run = simulate("block", flatOut("32"), {.latency = 7ms, .freezeFrom = from, .freezeUntil = 1h});
            VERIFY_NEAR(depthOf(run.total), 32, 0.001);
        }
    }

    void aCallThatBlocksReachesADepthOfOneAndKeepsItsLatency()
    {
        const auto run = simulate("block", flatOut("32"), {.latency = 2ms, .submitBlocks = true});
        VERIFY_NEAR(depthOf(run.total), 1, 0.001);
        QCOMPARE(run.largestBatch, 1U);
        QCOMPARE(run.total.ops.at("read").count, 50U);
        VERIFY_NEAR(milliseconds(run.total.ops.at("read").latency, 50), 2, 0.02);
    }
};

QTEST_APPLESS_MAIN(OwnDelaysTest)
#include "own_delays_test.moc"
