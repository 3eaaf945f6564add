#include "core/conduct/overtime.h"
#include "core/conduct/pulse.h"
#include "core/conduct/rounds.h"
#include "core/record/flush.h"
#include "core/store/reader.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

#include <unistd.h>

using namespace fg;
using test::makeRun;
using test::makeTick;

namespace {

/// A run that has begun in an evaluation of its own.
struct Recording {
    Recording(std::size_t nodes, Timeline agents, RunTime origin) : timeline(agents), recorder(store, agents, origin)
    {
        Run run = makeRun("A", 1, nodes);
        run.streams[0].timeline = {agents.warmup + origin, agents.duration, agents.interval};
        store.adoptPlan("Trial", "# a plan", std::vector{run.candidate});
        store.beginRun(run);
    }

    std::unique_ptr<StoreReader> end()
    {
        store.endRun(RunState::Complete, "");
        return std::make_unique<StoreReader>(folder / "e.feedgauge");
    }

    lab::TempDir folder;
    StoreWriter store{folder / "e.feedgauge"};
    Timeline timeline;
    Recorder recorder;
};

/// A node's ticks, with 10 reads each, up to the end of its flush.
void report(Overtime& flush, std::size_t node, RunTime end)
{
    for (std::int64_t tick = 0; tick * 1s < end; ++tick) {
        Interval interval = makeTick(tick, 10, 1ms);
        interval.length = std::min<Duration>(1s, end - (tick * 1s));
        flush.add(node, interval);
        flush.catchUp();
    }
}

} // namespace

class RecordingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        // A property makes hundreds of evaluations, and on a disk each is synced several times.
        if (access("/dev/shm", W_OK) == 0) {
            qputenv("TMPDIR", "/dev/shm");
        }
    }

    void roundsPoolTheNodesAndBecomeWarmUp()
    {
        Recording recording(2, {1s, 30s, 1s}, 50s);
        Rounds rounds(recording.recorder, 2, recording.timeline, 2s);
        // A burst in the first two rounds, on one node. The other runs far ahead.
        const auto tickOf = [](std::size_t node, std::int64_t tick) {
            Interval interval = makeTick(tick, node == 1 && tick < 4 ? 900 : 100, 1ms);
            interval.counters["n"] = static_cast<std::uint64_t>(tick + 1);
            return interval;
        };
        for (std::int64_t tick = -1; tick < 16; ++tick) {
            rounds.add(0, tickOf(0, tick));
        }
        for (std::int64_t tick = -1; tick < 14; ++tick) {
            QVERIFY(!rounds.over());
            rounds.add(1, tickOf(1, tick));
        }
        QVERIFY(rounds.over());
        QCOMPARE(rounds.end(), 14s);
        recording.recorder.moveOrigin(14s);
        for (const auto& [place, interval] : rounds.takeEarly()) {
            recording.recorder.add(place, interval);
        }
        recording.recorder.add(1, tickOf(1, 14));

        const auto reader = recording.end();
        const Run run = reader->runs().at(0);
        QCOMPARE(run.lead().timeline.warmup, 15s);
        QCOMPARE(settlingOf(run).value().rounds,
                 (std::vector<double>{4'096'000, 4'096'000, 819'200, 819'200, 819'200, 819'200, 819'200}));
        std::int64_t number = -15;
        for (const Interval& tick : reader->ticks(run.id, 0, 1)) {
            Interval expected = makeTick(number, number < -10 ? 900 : 100, 1ms);
            expected.counters["n"] = static_cast<std::uint64_t>(15 + number++);
            QCOMPARE(tick, expected);
        }
        QCOMPARE(number, 1);
        QCOMPARE(reader->pooledEnd(run.id, 0), 1);
        QCOMPARE(reader->ticks(run.id, 0, 0).back().tick, 1);
    }

    void totalsRunThroughTheSlowestFlush()
    {
        QVERIFY(test::holds([] {
            const auto quarters = *rc::gen::container<std::vector<int>>(3, rc::gen::inRange(0, 90));
            Recording recording(quarters.size(), {0s, 1500ms, 1s}, 0s);
            Overtime flush(recording.recorder, quarters.size(), recording.timeline);
            std::uint64_t reads = 0;
            for (std::size_t node = 0; node < quarters.size(); ++node) {
                report(flush, node, 1500ms + (quarters[node] * 250ms));
                flush.done(node);
                flush.recordFlush(node);
                reads += 10 * ceilDivide(6 + quarters[node], 4);
            }
            flush.finish();
            const auto reader = recording.end();
            const Run run = reader->runs().at(0);
            const Duration slowest = 1500ms + (std::ranges::max(quarters) * 250ms);
            Interval total = reader->merged(run.id, 0, {}, 0, reader->pooledEnd(run.id, 0));
            RC_ASSERT(total.length.count() == slowest.count());
            RC_ASSERT(total.ops["read"].count == reads);
            RC_ASSERT(run.lead().timeline.duration.count() == slowest.count());
            RC_ASSERT(run.nodes[1].number(fact::flushTime) == quarters[1] * 250e6);
        }));
    }

    void aNodeThatWasLostIsAGapAndNotIdle()
    {
        Recording recording(2, {0s, 1s, 1s}, 0s);
        Overtime flush(recording.recorder, 2, recording.timeline);
        report(flush, 0, 2s);
        report(flush, 1, 5500ms);
        flush.finish();
        const auto reader = recording.end();
        QCOMPARE(reader->pooledEnd(1, 0), 2);
        QCOMPARE(reader->ticks(1, 0, 1).back().length, 500ms);
    }

    void thePulseNamesTheNodeThatWaits()
    {
        const Run run = makeRun("A", 1, 3);
        Pulse pulse(run);
        QCOMPARE(pulse.motion(), Motion::Unknown);
        for (std::size_t node = 0; node < 3; ++node) {
            pulse.add(node, makeTick(0, 512, 1ms), 1s);
        }
        QCOMPARE(pulse.describe("Measuring"), "Measuring (6.00 MiB/s, 1.54k IOPS)");

        // Neither a slow rate, nor one old request among others that complete.
        pulse.add(0, {.tick = 3, .length = 1s}, 4s);
        Interval busy = makeTick(3, 512, 1ms);
        busy.flow.inFlight = 1;
        busy.flow.oldest = 3s;
        pulse.add(1, busy, 4s);
        QCOMPARE(pulse.motion(), Motion::Moving);

        pulse.add(2, {.tick = 3, .length = 1s, .flow = {.inFlight = 32, .oldest = 3100ms}}, 4s);
        QCOMPARE(pulse.describe("Flushing"),
                 "Nothing has completed on gpu3 for 3 s, with 32 requests waiting · Flushing");
        pulse.add(0, {.tick = 3, .length = 1s, .flow = {.inFlight = 1, .oldest = 1s}}, 4s);
        VERIFY_CONTAINS(pulse.describe("Flushing"), "gpu3 for 3 s, with 32 requests waiting, nor on 1 other node");
    }
};

QTEST_APPLESS_MAIN(RecordingTest)
#include "recording_test.moc"
