#include "core/analysis/curve.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

using namespace fg;
using enum Knee::State;

namespace {

struct Repeat {
    std::uint64_t iops;
    Duration latency;
};

Standing standingOf(const std::vector<Repeat>& repeats)
{
    std::vector<Result> results;
    results.reserve(repeats.size());
    for (const auto& [iops, latency] : repeats) {
        results.push_back({.run = test::makeRun("A"), .pooled = test::makeTick(0, iops, latency)});
    }
    return Standing(results);
}

std::vector<CurvePoint> pointsOf(const std::vector<std::vector<Repeat>>& values)
{
    std::vector<CurvePoint> points;
    points.reserve(values.size());
    for (const std::vector<Repeat>& repeats : values) {
        points.push_back(curvePoint(points.size(), standingOf(repeats), "read").value());
    }
    return points;
}

/// Servers that each take `service`, with so many requests always in flight. The latency is Little's.
std::vector<CurvePoint> closedQueue(int servers, Duration service, const std::vector<int>& depths)
{
    std::vector<std::vector<Repeat>> values;
    for (const int depth : depths) {
        const int busy = std::min(depth, servers);
        values.push_back({{static_cast<std::uint64_t>(busy * 1s / service), service * depth / busy}});
    }
    return pointsOf(values);
}

Knee kneeOf(const std::vector<CurvePoint>& points)
{
    return findKnee(points, "queue_depth", false);
}

Curve curveOf(const char* name, const std::vector<CurvePoint>& points, const char* key = "queue_depth")
{
    return {.candidate = name, .points = points, .knee = findKnee(points, key, false)};
}

const std::vector<std::string> oneToEight{"1", "2", "4", "8"};

} // namespace

class CurveTest : public QObject {
    Q_OBJECT

private slots:
    void aClosedQueueHasItsKneeAtItsNumberOfServers()
    {
        QVERIFY(test::holds([] {
            const int servers = *rc::gen::inRange(2, 200);
            auto depths = *rc::gen::container<std::set<int>>(rc::gen::inRange(1, 400));
            depths.insert({1, servers, 400});
            const std::vector<int> rising(depths.begin(), depths.end());
            const Knee knee = kneeOf(closedQueue(servers, *rc::gen::element(10us, 200us, 5000us), rising));
            RC_ASSERT(knee.state == Found && rising.at(knee.point) == servers);
            RC_ASSERT(knee.from == knee.point && knee.to == knee.point);
        }));
    }

    // One server with random arrivals and service answers in 1 / (capacity - rate) on average.
    void anOpenQueueHasItsKneeAtHalfItsCapacity()
    {
        std::vector<std::vector<Repeat>> values;
        for (std::uint64_t rate = 100; rate < 1000; rate += 100) {
            values.push_back({{rate, Duration(1'000'000'000 / (1000 - rate))}});
        }
        const std::vector<CurvePoint> points = pointsOf(values);
        QCOMPARE(points.at(findKnee(points, "rate", false).point).iops.pooled, 500.0);
    }

    void aKneeBeyondEitherEndIsNotClaimed()
    {
        QCOMPARE(kneeOf(closedQueue(16, 1ms, {1, 2, 4, 8})).state, NotReached);
        QCOMPARE(kneeOf(closedQueue(16, 1ms, {4, 8, 16})).state, NotReached);
        QCOMPARE(kneeOf(closedQueue(16, 1ms, {16, 32, 64})).state, AtOrBeforeFirst);
        QCOMPARE(kneeOf(closedQueue(2, 1ms, {1, 2})).state, TooFewValues);
        QCOMPARE(kneeOf({}).state, TooFewValues);
        QCOMPARE(findKnee(closedQueue(2, 1ms, {1, 2, 4}), "block_size", false).state, NotALoad);
        QCOMPARE(findKnee(closedQueue(2, 1ms, {1, 2, 4}), "queue_depth", true).state, NullEngine);
    }

    void aUniformlyFasterSystemHasTheSameKneeAndNoPointBeatsItOnBothCounts()
    {
        QVERIFY(test::holds([] {
            std::vector<std::vector<Repeat>> slow(*rc::gen::inRange(3, 9));
            std::vector<std::vector<Repeat>> fast;
            for (std::vector<Repeat>& value : slow) {
                value = {{*rc::gen::inRange<std::uint64_t>(1, 100'000), *rc::gen::inRange(1, 9000) * 1us}};
                fast.push_back({{value[0].iops * 4, value[0].latency / 2}});
            }
            const Knee knee = kneeOf(pointsOf(slow));
            RC_ASSERT(knee.point == kneeOf(pointsOf(fast)).point);
            for (const std::vector<Repeat>& other : slow) {
                RC_ASSERT(other[0].iops <= slow[knee.point][0].iops || other[0].latency > slow[knee.point][0].latency);
            }
        }));
    }

    void aKneeThatLooksBeatenInTheFigureIsUnclear()
    {
        std::vector<CurvePoint> points = closedQueue(4, 1ms, {1, 4, 8});
        points[2].throughput = {2 * points[1].throughput.pooled};
        points[2].p99 = {5e5, 5e5, 5e5};
        QCOMPARE(kneeOf(points).point, 1U);
        QCOMPARE(kneeOf(points).to, 2U);
    }

    void aPointPoolsItsRepeatsAndKeepsTheirRange()
    {
        const CurvePoint point = pointsOf({{{3000, 1ms}, {1000, 5ms}}}).at(0);
        QCOMPARE(point.iops.pooled, 2000.0);
        QCOMPARE(point.throughput.least, 1000.0 * 4096);
        QCOMPARE(point.throughput.most, 3000.0 * 4096);
        QCOMPARE(point.meanLatency, 2e6);
        QCOMPARE(point.p99.pooled, 5e6);
        QCOMPARE(point.rangeText(point.p99, Unit::Nanoseconds), "1.00 to 5.00 ms");
    }

    void aMixPoolsItsReadsAndWrites()
    {
        Interval tick = test::makeTick(0, 900, 1ms);
        tick.ops["write"] = test::makeTick(0, 100, 11ms).ops["read"];
        const Standing standing({{.run = test::makeRun("A"), .pooled = tick}});
        const CurvePoint point = curvePoint(0, standing, std::string(bothOperations)).value();
        QCOMPARE(point.iops.pooled, 1000.0);
        QCOMPARE(point.meanLatency, 2e6);
        QCOMPARE(point.p99.pooled, 11e6);
    }

    void theFindingSaysWhereEachKneeIs()
    {
        const std::vector<int> depths{1, 2, 4, 8};
        const std::vector curves{curveOf("A", closedQueue(4, 1ms, depths)), curveOf("B", closedQueue(64, 1ms, depths)),
                                 curveOf("C", closedQueue(1, 1ms, depths)), curveOf("D", closedQueue(1, 1ms, {1}))};
        QCOMPARE(
            kneeFinding(curves, "queue_depth", oneToEight),
            "Along queue_depth, the knee is at 4 on A (15.6 MiB/s), not reached by 8 on B, at or before 1 on C and "
            "unknown on D (under three values). One repeat cannot rule out noise.");
        QCOMPARE(kneeFinding(std::vector{curveOf("A", closedQueue(64, 1ms, depths), "files")}, "files", oneToEight),
                 "Along files, the highest throughput is at 8 on A (31.2 MiB/s). One repeat cannot rule out noise.");
    }

    void repeatsThatOverlapLeaveTheKneeUnclear()
    {
        const std::vector<CurvePoint> points = pointsOf({{{1000, 1ms}, {1000, 1ms}},
                                                         {{2000, 1ms}, {1900, 1ms}},
                                                         {{3900, 2ms}, {3000, 2ms}},
                                                         {{4000, 4ms}, {4000, 4ms}}});
        QCOMPARE(kneeFinding(std::vector{curveOf("A", points)}, "workers", oneToEight),
                 "Along workers, the knee is unclear on A (2 to 4).");
    }
};

QTEST_APPLESS_MAIN(CurveTest)
#include "curve_test.moc"
