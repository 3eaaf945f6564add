#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

#include <thread>

using namespace fg;
using test::milliseconds;
using test::paced;
using test::simulate;

namespace {

SettingTexts writes(SettingTexts more)
{
    more.insert(
        {{"read_percent", "0"}, {"queue_depth", "1"}, {"files", "1"}, {"warmup", "0s"}, {"duration", "2500ms"}});
    return more;
}

} // namespace

class VirtualClockTest : public QObject {
    Q_OBJECT

private slots:
    void flatOutFollowsLittlesLaw()
    {
        const auto run =
            simulate("block", {{"queue_depth", "8"}, {"warmup", "1500ms"}, {"duration", "2500ms"}}, {.latency = 2ms});
        const Tally& reads = run.total.ops.at("read");
        QCOMPARE(reads.count, 10'000U);
        QCOMPARE(reads.bytes, 10'000U * 4096);
        QCOMPARE(reads.latency.percentile(50), 2ms);
        QCOMPARE(reads.service.count(), 0U);
        QCOMPARE(run.ticks.size(), 5U);
        QCOMPARE(run.ticks.at(-2).length, 500ms);
        QCOMPARE(run.ticks.at(1).ops.at("read").count, 4000U);
        QCOMPARE(run.ticks.at(1).flow.inFlight, 8U);
        QCOMPARE(run.ticks.at(2).length, 500ms);
    }

    void pacedWorkKeepsItsRate()
    {
        const Tally reads = simulate("block", paced("4"), {.latency = 2500us}).total.ops.at("read");
        QCOMPARE(reads.count + reads.unfinished, 10'000U);
        QCOMPARE(reads.latency.max(), 2500us);
        QCOMPARE(reads.service.max(), 2500us);
    }

    void freezeOfTwoSecondsAppearsInP99()
    {
        const auto run = simulate("block", paced(), {.latency = 10us, .freezeFrom = 3s, .freezeUntil = 5s});
        const Tally& reads = run.total.ops.at("read");
        // The slowest 100 of 10,000 are those due in the freeze's first 100 ms.
        VERIFY_NEAR(milliseconds(reads.latency, 99), 1901, 16);
        VERIFY_NEAR(milliseconds(reads.service, 99), 0.01, 0.0001);
        VERIFY_NEAR(toSeconds(run.total.flow.longestGap), 2, 0.002);
    }

    void aFreezeShowsWhileItLasts()
    {
        const auto run = simulate("block", paced("4"), {.latency = 10us, .freezeFrom = 3s, .freezeUntil = 6500ms});
        const Interval& frozen = run.ticks.at(4);
        QVERIFY(frozen.ops.empty());
        QVERIFY(!frozen.flow.firstCompletion);
        QCOMPARE(frozen.flow.inFlight, 4U);
        VERIFY_NEAR(toSeconds(frozen.flow.oldest), 2, 0.001);
        QCOMPARE(run.ticks.at(6).flow.firstCompletion, 6500ms);
    }

    void aGapInsideATickIsMeasured()
    {
        const auto run = simulate("block", {{"warmup", "0s"}, {"duration", "1s"}},
                                  {.latency = 1ms, .freezeFrom = 200500us, .freezeUntil = 500ms});
        QCOMPARE(run.total.flow.longestGap, 300ms);
    }

    void workUnfinishedAtTheEndCountsAtItsAge()
    {
        const Tally reads = simulate("block", paced("4"), {.freezeFrom = 6s, .freezeUntil = 1h}).total.ops.at("read");
        QCOMPARE(reads.count, 6000U);
        QCOMPARE(reads.unfinished, 4000U);
        VERIFY_NEAR(milliseconds(reads.latency, 100), 4000, 1);
        VERIFY_NEAR(milliseconds(reads.latency, 80), 2000, 16);
    }

    void aStopEndsInAShortTick()
    {
        const auto run = simulate("block", paced(), {}, 2250ms);
        QCOMPARE(run.total.length, 2250ms);
        QCOMPARE(run.total.ops.at("read").count, 2250U);
    }

    void aShortTransferIsContinued()
    {
        const auto run =
            simulate("block", {{"block_size", "16KiB"}, {"queue_depth", "1"}, {"warmup", "1s"}, {"duration", "1s"}},
                     {.latency = 1ms, .longestTransfer = 4096});
        QCOMPARE(run.total.ops.at("read").count, 250U);
        QCOMPARE(run.total.ops.at("read").bytes, 250U * 16384);
        QCOMPARE(run.total.ops.at("read").latency.max(), 4ms);
    }

    void aFailedReadIsNoFastSuccess()
    {
        const auto run = simulate("block", paced(), {.failFrom = 7s});
        const Tally& reads = run.total.ops.at("read");
        QCOMPARE(reads.count, 7000U);
        QCOMPARE(reads.errors, 3000U);
        QCOMPARE(reads.latency.count(), 7000U);
        QCOMPARE(reads.bytes, 7000U * 4096);
        VERIFY_CONTAINS(run.trouble, "Input/output error");
    }

    void everyNthWriteIsFollowedByASync()
    {
        // Four writes of 1 ms and a sync of 6 ms.
        const auto run = simulate("block", writes({{"fsync_every", "4"}}), {.latency = 1ms, .syncLatency = 6ms});
        VERIFY_NEAR(run.total.ops.at("write").count, 1000, 1);
        VERIFY_NEAR(run.total.ops.at("fsync").count, 250, 1);
        QCOMPARE(run.total.ops.at("fsync").latency.max(), 6ms);
        QCOMPARE(run.total.ops.at("fsync").bytes, 0U);
    }

    void theRunLastsThroughTheFinalFlush()
    {
        const SettingTexts settings = writes({{"fsync_at_end", "true"}, {"files", "3"}});
        const auto run = simulate("block", settings, {.latency = 1ms, .syncLatency = 900ms});
        QCOMPARE(run.total.ops.at("write").count, 2500U);
        QCOMPARE(run.total.ops.at("fsync").count, 3U);
        VERIFY_NEAR(toSeconds(run.total.length), 2.5 + 2.7, 1e-6);
        QCOMPARE(run.ticks.at(2).length, 1s);
        QCOMPARE(run.ticks.at(3).flow.inFlight, 1U);

        const auto shortened = simulate("block", settings, {.latency = 1ms, .syncLatency = 100ms}, 1s, true);
        VERIFY_NEAR(toSeconds(shortened.total.length), 1.3, 1e-6);
        const auto stopped = simulate("block", settings, {.latency = 1ms, .syncLatency = 1h}, 4s);
        QCOMPARE(stopped.total.length, 4s);
        QCOMPARE(stopped.total.ops.at("fsync").unfinished, 1U);
    }

    void pacedWritesThatWereNeverSentAreNotLostInTheFlush()
    {
        const auto run = simulate("block", writes({{"fsync_at_end", "true"}, {"rate", "1000"}}),
                                  {.latency = 2ms, .syncLatency = 3s});
        const Tally& written = run.total.ops.at("write");
        VERIFY_NEAR(written.count, 1250, 1);
        VERIFY_NEAR(written.count + written.unfinished, 2500, 1);
    }

    void aReporterBesideABusyWorkerLosesNothing()
    {
        Meter meter({.kinds = {OpKind::Read}}, {.duration = 300ms, .interval = 1ms});
        const Duration zero = monotonicNow();
        std::array<std::uint64_t, 300> written{};
        std::jthread worker([&] {
            for (RunTime now{}; now < 300ms; meter.leave()) {
                meter.enter();
                if (now = monotonicNow() - zero; now < 300ms) {
                    meter.sheetAt(now).row(OpKind::Read).latency.record(5us);
                    ++written.at(now / 1ms);
                }
            }
        });
        std::array<std::uint64_t, 300> reported{};
        for (std::int64_t tick = 0; tick < 300; ++tick) {
            // It falls behind now and then, as on a loaded node.
            std::this_thread::sleep_for(zero + (tick + (tick % 50 == 0 ? 20 : 1)) * 1ms - monotonicNow());
            Interval interval{.tick = tick};
            CompletionTimes completions;
            meter.collect((tick + 1) * 1ms, false, interval, completions);
            reported.at(tick) = interval.ops["read"].count;
        }
        worker.join();
        QVERIFY(std::ranges::max(written) > 0);
        QCOMPARE(reported, written);
    }
};

QTEST_APPLESS_MAIN(VirtualClockTest)
#include "virtual_clock_test.moc"
