#include "core/query/live.h"
#include "core/query/results.h"
#include "core/query/views.h"
#include "core/store/margin.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using test::Evaluation;
using test::makeRun;
using test::makeTick;

namespace {

Interval stalled(std::int64_t tick, std::uint64_t percent)
{
    Interval interval = makeTick(tick, 2000, 1ms);
    interval.counters = {{"gpu.stall_ns", percent * 10'000'000}, {"gpu.busy_ns", (100 - percent) * 10'000'000}};
    return interval;
}

} // namespace

class ViewsTest : public QObject {
    Q_OBJECT

private slots:
    void cardsPoolTheRepeatsAndLeaveOutWarmUp()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 3; ++repeat) {
            evaluation.add(makeRun("A", repeat, 2, {}, "training"),
                           {stalled(-1, 90), stalled(0, repeat), stalled(1, repeat)});
            evaluation.add(makeRun("B", repeat, 2, {}, "training"),
                           {stalled(-1, 90), stalled(0, 10 + repeat), stalled(1, 10 + repeat)});
        }
        const CompareView view = evaluation.view();
        QCOMPARE(view.match, "Matched · direct I/O · 3 repeats each");
        QCOMPARE(view.finding, "A stalls 16 emulated GPUs 2.0% of the time, against 12.0% on B.");
        const Figure& stall = view.cards.at(1).figures.at(0);
        QCOMPARE(stall.value, "12.0%");
        QCOMPARE(stall.comparison, "+10.0 points (7.7 to 12.3)");
        QCOMPARE(stall.verdict, Verdict::Worse);
        QCOMPARE(view.plots.stall.at(1).points.size(), 2U);
        QCOMPARE(view.plots.stall.at(1).points[1].x, 2.0);
        QCOMPARE(view.plots.throughput.at(0).points[0].y, 2 * 2000 * 4096.0);

        const ComparisonRow row = readComparison(evaluation.file, "B").rows.at(0);
        QCOMPARE(row.metric, "gpu.stall");
        QCOMPARE(row.candidate, "A");
        QCOMPARE(row.contrast.verdict, Verdict::Better);
        VERIFY_CONTAINS(test::errorOf<BadInput>([&] { readComparison(evaluation.file, "Z"); }), "Name one of: A, B.");
    }

    void aFrozenTickPlotsTheAgeOfWhatWaits()
    {
        const Evaluation evaluation;
        evaluation.add(makeRun("A"), {makeTick(0, 100, 1ms),
                                      {.tick = 1, .length = 1s, .flow = {.inFlight = 4, .oldest = 1s}},
                                      {.tick = 2, .length = 1s}});
        const Plots plots = evaluation.view().plots;
        QCOMPARE(plots.tail.at(0).points.at(1).y, 1e9);
        QCOMPARE(plots.throughput.at(0).points.at(1).y, 0.0);
        QVERIFY(std::isnan(plots.tail.at(0).points.at(2).y));
        QCOMPARE(plots.percentiles.at(0).points.back().x, 90.0);
    }

    void aFailedRunIsShownButNeverCompared()
    {
        const Evaluation evaluation;
        Run failed = makeRun("A");
        failed.state = RunState::Failed;
        failed.error = "gpu1: it broke";
        evaluation.add(failed, {makeTick(0, 9000, 1ms)});
        evaluation.add(makeRun("B"), {makeTick(0, 2000, 1ms)});
        const CompareView view = evaluation.view();
        QVERIFY(!view.matched);
        QCOMPARE(view.cards.at(0).basis, "failed after 0:01");
        QCOMPARE(view.cards.at(0).caveats.at(0).message, "Run 1 failed. gpu1: it broke");
        VERIFY_CONTAINS(view.finding, "Only B has complete runs");
        QVERIFY(readComparison(evaluation.file, std::nullopt).rows.empty());
    }

    void aWinnersFailedAndExcludedRunsAreNotHidden()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 4; ++repeat) {
            Run run = makeRun("B", repeat);
            run.state = repeat == 3 ? RunState::Failed : RunState::Complete;
            run.error = repeat == 3 ? "gpu1: wrong data" : "";
            evaluation.add(makeRun("A", repeat), {makeTick(0, 2000 + repeat, 1ms)});
            evaluation.add(run, {makeTick(0, 9000 + repeat, 1ms)});
        }
        setExclusion(evaluation.file, 8, "it was slow");
        const CompareView view = evaluation.view();
        QCOMPARE(view.finding, "B has the higher read IOPS: 9.00k/s, against 2.00k/s on A. A run failed on B.");
        QCOMPARE(view.cards.at(1).caveats.at(0).message, "Run 6 failed. gpu1: wrong data");
        QCOMPARE(view.cards.at(1).caveats.at(1).message, "Run 8 is excluded: it was slow");
        QCOMPARE(readComparison(evaluation.file, std::nullopt).caveats.size(), 2U);
    }

    void aMixShowsItsWritesAndAMoveIsNamed()
    {
        const Evaluation evaluation;
        Run run = makeRun("A", 1, 1, {{"read_percent", "70"}});
        evaluation.add(run, {makeTick(0, 2000, 1ms)});
        run.uuid = randomUuid();
        run.streams[0].path = "/srv/new";
        evaluation.add(run, {makeTick(0, 2000, 1ms)});
        const Card card = evaluation.view().cards.at(0);
        QCOMPARE(card.figures.at(2).label, "write p99");
        VERIFY_CONTAINS(card.caveats.at(0).message, "These figures are from /srv/new");
    }

    void oneFrozenNodeShowsInThePooledTail()
    {
        const Evaluation evaluation;
        Interval pool = makeTick(0, 2000, 1ms);
        pool.pool({.length = 1s, .flow = {.inFlight = 4, .oldest = 3s, .longestGap = 3s}});
        evaluation.add(makeRun("A"), {pool});
        QCOMPARE(evaluation.view().plots.tail.at(0).points.at(0).y, 3e9);
    }

    void unmatchedRunsSayWhatDiffers()
    {
        const Evaluation evaluation;
        evaluation.add(makeRun("A"), {makeTick(0, 2000, 1ms)});
        evaluation.add(makeRun("B", 1, 1, {{"queue_depth", "8"}}), {makeTick(0, 2000, 1ms)});
        QCOMPARE(readContents(evaluation.file).choices.at(0).workload, "reads (queue_depth = 8)");
        QCOMPARE(evaluation.view().match, "Not matched: A ran with another queue_depth");
    }

    void simulatedDataSaysSo()
    {
        const Evaluation evaluation;
        Run run = makeRun("A");
        run.nodes[0].facts[fact::mountType] = "fuse.feedgauge-simulated";
        evaluation.add(run, {makeTick(0, 2000, 1ms)});
        const CompareView view = evaluation.view();
        QVERIFY(view.finding.starts_with("Simulated: ") && view.cards.at(0).simulated);
        QVERIFY(view.plots.tail.at(0).simulated && view.plots.percentiles.at(0).simulated);
    }

    void theLiveViewSetsARunBesideItsRival()
    {
        const Evaluation evaluation;
        evaluation.add(makeRun("A"), {makeTick(-1, 10, 1ms), makeTick(0, 2000, 1ms)});
        evaluation.add(makeRun("B"), {makeTick(-1, 10, 1ms)});
        const Plots plots = LiveReader(evaluation.file).read({.run = 2}).plots;
        QCOMPARE(plots.from, -5.0);
        QCOMPARE(plots.tail.at(0).points.size(), 2U);
        QCOMPARE(plots.tail.at(1).name, "B");
    }
};

QTEST_APPLESS_MAIN(ViewsTest)
#include "views_test.moc"
