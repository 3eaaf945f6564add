#include "core/record/run.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;

namespace {

/// One second with `count` reads of 4 KiB, and one error.
Interval reads(std::uint64_t count, Duration latency, Flow flow = {})
{
    Interval interval{.length = 1s, .flow = flow};
    Tally& tally = interval.ops["read"];
    tally = {.count = count, .bytes = count * 4096, .errors = 1};
    tally.latency.record(latency, count);
    interval.counters["gpu.stall_ns"] = 10;
    return interval;
}

} // namespace

class RecordTest : public QObject {
    Q_OBJECT

private slots:
    void pooledTailShowsTheOneSlowNode()
    {
        Interval pool;
        pool.pool(reads(970, 1ms));
        pool.pool(reads(30, 50ms));
        const Tally& tally = pool.ops.at("read");
        QCOMPARE(tally.latency.percentile(99), 50ms);
        VERIFY_BETWEEN(tally.latency.percentile(97)->count(), 1e6, 1.01e6);
        QCOMPARE(tally.count, 1000U);
        QCOMPARE(tally.bytes, 4'096'000U);
        QCOMPARE(tally.errors, 2U);
        QCOMPARE(pool.counters.at("gpu.stall_ns"), 20U);
        QCOMPARE(pool.length, 1s);
    }

    void talliesKeepUnfinishedWorkAndServiceTimes()
    {
        Tally paced{.unfinished = 2};
        paced.service.record(7ns);
        Tally sum;
        sum.merge(paced);
        sum.merge(paced);
        QCOMPARE(sum.unfinished, 4U);
        QCOMPARE(sum.service.sum(), 14U);
    }

    void aPoolAddsWhatIsInFlightAndKeepsTheWorstFreeze()
    {
        Interval pool = reads(1, 1ms, {4, 3ms, 200ms, 900ms, 5ms});
        pool.pool(reads(0, 1ms, {32, 8s, std::nullopt, std::nullopt, 0s}));
        pool.pool(reads(1, 1ms, {1, 1ms, 100ms, 800ms, 600ms}));
        QVERIFY(pool.flow == (Flow{37, 8s, 100ms, 900ms, 600ms}));
    }

    void aGapAcrossSilentTicksIsMeasuredWhole()
    {
        Interval sum = reads(1, 1ms, {4, 700ms, 100ms, 300ms, 200ms});
        sum.append(reads(0, 1ms, {4, 1700ms, std::nullopt, std::nullopt, 0s}));
        sum.append(reads(1, 1ms, {2, 1ms, 2300ms, 2900ms, 10ms}));
        QVERIFY(sum.flow == (Flow{2, 1700ms, 100ms, 2900ms, 2s}));
        QCOMPARE(sum.length, 3s);
        QCOMPARE(sum.ops.at("read").count, 2U);
    }

    void anotherRepeatAddsNoGap()
    {
        Interval sum = reads(1, 1ms, {0, 0s, 1ms, 30s, 2ms});
        sum.append(reads(1, 1ms, {0, 0s, 1ms, 30s, 3ms}));
        QCOMPARE(sum.flow.longestGap, 3ms);
    }

    void theFirstAndTheLastTickCanBeShort()
    {
        const Timeline timeline{2500ms, 3200ms, 1s};
        QCOMPARE(timeline.firstTick(), -3);
        QCOMPARE(timeline.endTick(), 4);
        QCOMPARE(timeline.startOf(-3), -2500ms);
        QCOMPARE(timeline.endOf(3), 3200ms);
        QCOMPARE(timeline.tickAt(-1ns), -1);
        QCOMPARE(timeline.tickAt(0ns), 0);
    }

    void ticksCoverARunWithoutGapOrOverlap()
    {
        QVERIFY(holds([] {
            const Timeline timeline{Duration(*rc::gen::inRange(0, 500)), Duration(*rc::gen::inRange(1, 500)),
                                    Duration(*rc::gen::inRange(1, 50))};
            RunTime reached = -timeline.warmup;
            for (std::int64_t tick = timeline.firstTick(); tick < timeline.endTick(); ++tick) {
                RC_ASSERT(timeline.startOf(tick) == reached);
                RC_ASSERT(timeline.endOf(tick) > reached);
                RC_ASSERT(timeline.tickAt(reached) == tick);
                reached = timeline.endOf(tick);
                RC_ASSERT(timeline.tickAt(reached - 1ns) == tick);
            }
            RC_ASSERT(reached == timeline.duration);
        }));
    }

    void statesKeepTheirStoredNames()
    {
        const std::map<std::string_view, RunState> states{{"running", RunState::Running},
                                                          {"complete", RunState::Complete},
                                                          {"cancelled", RunState::Cancelled},
                                                          {"failed", RunState::Failed},
                                                          {"interrupted", RunState::Interrupted}};
        for (const auto& [name, state] : states) {
            QCOMPARE(nameOf(state), name);
            QVERIFY(runStateNamed(name) == state);
        }
        QVERIFY(!runStateNamed("done"));
    }

    void aFactIsANumberOnlyWhenAllOfItIs()
    {
        const RunNode node{.facts = {{"cpus", "12.5"}, {"kernel", "6.1.0-18"}, {"odd", "inf"}}};
        QCOMPARE(node.number("cpus"), 12.5);
        QVERIFY(!node.number("kernel"));
        QVERIFY(!node.number("odd"));
        QVERIFY(!node.number("absent"));
    }

    void oneSimulatedNodeLabelsTheRun()
    {
        Run run{.nodes = {{.facts = {{fact::mountType, "nfs4"}}}, {}}};
        QVERIFY(!run.simulated());
        run.nodes[1].facts = {{fact::mountType, "fuse.feedgauge-simulated"}};
        QVERIFY(run.simulated());
        run.nodes[1].facts = {{fact::engine, "null"}};
        QVERIFY(run.simulated());
    }
};

QTEST_APPLESS_MAIN(RecordTest)
#include "record_test.moc"
