#include "core/query/events.h"
#include "core/query/tick_range.h"
#include "core/store/margin.h"
#include "core/store/slim.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

using namespace fg;
using test::Evaluation;
using test::makeRun;
using test::makeTick;

namespace {

// Latencies under 256 ns are stored exactly.

std::vector<Interval> steady(std::int64_t ticks, std::uint64_t count, Duration latency)
{
    std::vector<Interval> all;
    all.reserve(ticks);
    for (std::int64_t tick = 0; tick < ticks; ++tick) {
        all.push_back(makeTick(tick, count, latency));
    }
    return all;
}

Run runOf(const std::string& candidate, int repeat, std::size_t nodes = 1, SettingTexts texts = {})
{
    texts.try_emplace("duration", "10s");
    return makeRun(candidate, repeat, nodes, texts);
}

/// A does 1,000 reads a second, and one more in each repeat. So does B, but in seconds 4 and 5 a tenth, and slowly.
void addDip(const Evaluation& evaluation, const std::string& a = "A", const std::string& b = "B")
{
    for (int repeat = 1; repeat <= 3; ++repeat) {
        std::vector<Interval> ticks = steady(10, 1000 + repeat, 100ns);
        evaluation.add(runOf(a, repeat), ticks);
        for (const std::int64_t tick : {4, 5}) {
            ticks[tick] = makeTick(tick, 100 + repeat, 200ns);
        }
        evaluation.add(runOf(b, repeat), ticks);
    }
}

Comparison open(const Evaluation& evaluation, const Lens& lens = {}, std::size_t choice = 0)
{
    return {evaluation.file, readContents(evaluation.file).choices.at(choice).key, lens};
}

const Figure& figureOf(const Card& card, const std::string& label)
{
    return card.figures.at(std::ranges::find(card.figures, label, &Figure::label) - card.figures.begin());
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void aSelectionHasFiguresAndAFindingOfItsOwn()
    {
        const Evaluation evaluation;
        addDip(evaluation);
        const Comparison comparison = open(evaluation);
        QCOMPARE(figureOf(comparison.view().cards.at(1), "read IOPS").value, "822/s");

        const Excerpt dip = comparison.excerpt({4.2, 5.7}, Comparison::Reach::Pool);
        QCOMPARE(dip.finding, "From 0:04 to 0:06 only: A has the higher read IOPS: 1.00k/s, against 102/s on B.");
        QCOMPARE(dip.cards.at(1).basis, "0:04 to 0:06");
        QCOMPARE(figureOf(dip.cards.at(1), "read p99").value, "200 ns");
        QCOMPARE(dip.percentiles.at(1).points.front().y, 200.0);
        VERIFY_CONTAINS(comparison.excerpt({6, 10}, Comparison::Reach::Pool).finding, "There is no clear difference");
    }

    void aSelectionThatEndsInAFreezeCreditsNobody()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 3; ++repeat) {
            evaluation.add(runOf("A", repeat, 1, {{"rate", "1000"}}), steady(10, 1000, 200ns + repeat * 1ns));
            std::vector<Interval> ticks = steady(10, 1000, 100ns + repeat * 1ns);
            ticks[4] = {.tick = 4, .length = 1s, .flow = {.inFlight = 1, .oldest = 1s, .longestGap = 1s}};
            evaluation.add(runOf("B", repeat, 1, {{"rate", "1000"}}), ticks);
        }
        Run failed = runOf("B", 4, 1, {{"rate", "1000"}});
        failed.state = RunState::Failed;
        evaluation.add(failed, {});
        const Comparison comparison = open(evaluation);
        QCOMPARE(comparison.excerpt({0, 4}, Comparison::Reach::Pool).finding,
                 "From 0:00 to 0:04 only: B has the lower read p99: 103 ns, against 203 ns on A. A run failed on B.");
        for (const double from : {0, 4}) {
            const Excerpt cut = comparison.excerpt({from, 5}, Comparison::Reach::Pool);
            VERIFY_CONTAINS(cut.finding, "Operations still wait on B at the end");
            QCOMPARE(cut.cards.at(1).figures.at(0).verdict, Verdict::Unclear);
            QCOMPARE(cut.cards.at(1).figures.at(0).comparison, "still waiting after 1.00 s");
        }
    }

    void aSelectionCoversOneTimeAndSaysWhatEndedEarly()
    {
        const Evaluation evaluation;
        evaluation.add(runOf("A", 1), steady(10, 1000, 100ns));
        Run coarse = runOf("B", 1);
        coarse.streams[0].timeline.interval = 5s;
        evaluation.add(coarse, steady(2, 1000, 100ns));
        Run cut = runOf("C", 1);
        cut.state = RunState::Cancelled;
        evaluation.add(cut, steady(3, 1000, 100ns));
        const std::vector<Card> cards = open(evaluation).excerpt({1, 2}, Comparison::Reach::Pool).cards;
        QCOMPARE(cards.at(0).basis, "0:00 to 0:05");
        QCOMPARE(cards.at(1).basis, "0:00 to 0:05");
        QCOMPARE(cards.at(2).basis, "0:00 to 0:03, cancelled");
    }

    void everyRunThatIsLeftOutIsNamed()
    {
        const Evaluation evaluation;
        addDip(evaluation);
        setExclusion(evaluation.file, 2, "slow");
        setExclusion(evaluation.file, 4, "slower");
        QCOMPARE(evaluation.view().cards.at(1).caveats.at(0).message,
                 "Run 2 is excluded: slow. Run 4 is excluded: slower");
    }

    void aSlimCopySaysThatItIsOne()
    {
        const Evaluation evaluation;
        addDip(evaluation);
        const Evaluation copy;
        writeSlimCopy(evaluation.file, copy.file, {}, {});
        QCOMPARE(copy.view().match, evaluation.view().match + " · slim copy");
        VERIFY_CONTAINS(copy.view().cards.at(0).remarks.at(0), "without each node's ticks");
    }

    void anInstantHasNoVerdictAndNamesAFrozenNode()
    {
        const Evaluation evaluation;
        {
            StoreWriter writer(evaluation.file);
            writer.adoptPlan("", "", std::vector<std::string>{"A"});
            writer.beginRun(runOf("A", 1, 2));
            for (const Interval& tick : steady(3, 1000, 100ns)) {
                const Interval frozen{.tick = 1, .length = 1s, .flow = {.inFlight = 1, .oldest = 2s, .longestGap = 2s}};
                writer.add(0, tick);
                writer.add(1, tick.tick == 1 ? frozen : tick);
            }
            writer.endRun(RunState::Complete, "");
        }
        const Comparison comparison = open(evaluation);
        QCOMPARE(figureOf(comparison.instant(1, Comparison::Reach::Nodes).cards.at(0), "read p99").value, "100 ns");
        const Instant instant = comparison.instant(1.5, Comparison::Reach::Nodes);
        const Figure& tail = figureOf(instant.cards.at(0), "read p99");
        QCOMPARE(instant.cards.at(0).basis, "at 0:02");
        QCOMPARE(tail.value, "≥ 2.00 s");
        QCOMPARE(tail.worstNode, "gpu2: 2.00 s");
        QCOMPARE(tail.comparison, "overall 100 ns");
        QCOMPARE(instant.plots.throughput.at(0).points.at(0).y, 1000 * 4096.0);
        QCOMPARE(comparison.instant(9, Comparison::Reach::Nodes).cards.at(0).basis, "no data now");
        QCOMPARE(comparison.view().plots.events, (std::vector<Event>{{2, Event::Kind::Trouble, "A freeze on A"}}));
        QCOMPARE(comparison.excerpt({0, 3}, Comparison::Reach::Nodes).cards.at(0).figures.at(0).worstNode,
                 "gpu2: 667/s");
    }

    void theLensPicksBaselineRepeatAndPercentile()
    {
        const Evaluation evaluation;
        addDip(evaluation);
        const CompareView turned = open(evaluation, {.baseline = "B"}).view();
        QCOMPARE(turned.cards.at(1).figures.at(0).comparison, "baseline");
        QCOMPARE(turned.cards.at(0).figures.at(0).verdict, Verdict::Better);
        QCOMPARE(open(evaluation, {.baseline = "gone"}).view().cards.at(0).figures.at(0).comparison, "baseline");

        const CompareView third = open(evaluation, {.repeat = 3}).view();
        QCOMPARE(third.plots.throughput.at(0).points.at(0).y, 1003 * 4096.0);
        VERIFY_CONTAINS(third.finding, "One repeat cannot show a difference");

        // 2.5% of B's reads are slow. The finding stays on the governing metric, whatever is drawn.
        const CompareView other = open(evaluation, {.operation = "unknown", .percentile = "p97"}).view();
        QCOMPARE(figureOf(other.cards.at(1), "read p97").value, "100 ns");
        QCOMPARE(figureOf(open(evaluation, {.percentile = "p98"}).view().cards.at(1), "read p98").value, "200 ns");
        QCOMPARE(other.finding, open(evaluation).view().finding);
    }

    void unmatchedRunsAreShownWithoutAVerdict()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 3; ++repeat) {
            evaluation.add(runOf("A", repeat, 1, {{"queue_depth", "1"}}), steady(10, 100 + repeat, 100ns));
            evaluation.add(runOf("B", repeat, 1, {{"queue_depth", "64"}}), steady(10, 9000 + repeat, 100ns));
        }
        const LensOptions::Other other = open(evaluation).options().others.at(0);
        QVERIFY(other.namesake);
        const Comparison both = open(evaluation, {.beside = {other.key}});
        QVERIFY(!both.view().matched);
        QCOMPARE(both.view().differences, (std::vector<std::string>{"A: queue_depth = 1", "B: queue_depth = 64"}));
        const Excerpt part = both.excerpt({0, 5}, Comparison::Reach::Pool);
        for (const std::vector<Card>& cards : {both.view().cards, part.cards}) {
            QCOMPARE(cards.at(1).figures.at(0).value, "9.00k/s");
            QCOMPARE(cards.at(1).figures.at(0).comparison, "");
            QCOMPARE(cards.at(1).figures.at(0).verdict, Verdict::Unclear);
        }
        QCOMPARE(part.finding, "These runs differ, so they cannot say which candidate is better.");
    }

    void aSpikeOfOneTickOutlastsTheOutlineAndZoomingBringsTheRest()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 2; ++repeat) {
            std::vector<Interval> ticks = steady(7000, 10, 100ns);
            ticks[4321] = repeat == 2 ? makeTick(4321, 30, 250ns) : ticks[4321];
            evaluation.add(runOf("A", repeat, 1, {{"duration", "7000s"}}), ticks);
        }
        const Comparison comparison = open(evaluation);
        const Plots& whole = comparison.view().plots;
        QVERIFY(whole.outlined && whole.tail.at(0).points.size() < 500);
        QCOMPARE(worstMoment(whole, {0, 7000})->time, 4322.0);
        QCOMPARE(worstMoment(whole, {0, 7000})->text, "The worst moment: read p99 of 250 ns on A");
        QCOMPARE(std::ranges::max(whole.throughput.at(0).points, {}, &Point::y).y, 20 * 4096.0);
        QCOMPARE(comparison.moments().size(), 7000U);

        const std::vector<Point> near = comparison.plots({4000, 4500}).tail.at(0).points;
        QCOMPARE(std::ranges::count_if(near, [](Point point) { return point.x > 4000 && point.x <= 4500; }), 500);
        QVERIFY(std::ranges::is_sorted(near, {}, &Point::x) && near.back().x == 7000);
    }

    void aShortLastTickHasNoRate()
    {
        const Evaluation evaluation;
        std::vector<Interval> ticks = steady(3, 1000, 100ns);
        ticks.back().length = 1ms;
        evaluation.add(runOf("A", 1, 1, {{"duration", "2001ms"}}), ticks);
        const std::vector<Point> rates = evaluation.view().plots.throughput.at(0).points;
        QCOMPARE(rates.at(1).y, 1000 * 4096.0);
        QVERIFY(std::isnan(rates.at(2).y));
    }

    void aMixDrawsItsCheckpointsOnEveryMember()
    {
        const Evaluation evaluation;
        Run run = runOf("A", 1);
        run.streams.push_back(makeRun("A", 1, 1, {}, "checkpoint").lead());
        run.streams[1].workload = "saves";
        std::vector<Interval> ticks = steady(10, 1000, 100ns);
        for (std::int64_t tick = 0; tick < 10; ++tick) {
            ticks.push_back({.stream = 1, .tick = tick, .length = 1s});
            ticks.back().counters[std::string(flightCounter)] = tick == 3 || tick == 4 ? 1000 : 0;
        }
        evaluation.add(run, ticks);
        QCOMPARE(evaluation.view().plots.tail.at(0).bands, (std::vector<Band>{{3, 5}}));
    }

    void scalingIsPerNode()
    {
        const Evaluation evaluation;
        for (const auto& [nodes, each] : {std::pair(1, 1000), {4, 600}}) {
            Run run = runOf("A", 1, nodes);
            run.scale = nodes == 1 ? "node" : "slice";
            evaluation.add(run, steady(10, each, 100ns));
        }
        const std::vector<Point> points = evaluation.view().scaling.at(0).points;
        QCOMPARE(points.at(0).y, 1000 * 4096.0);
        QCOMPARE(points.at(1).x, 4.0);
        QCOMPARE(points.at(1).y, 600 * 4096.0);
    }

    void hiddenNamesLeaveNoTraceAndChangeNoFigure()
    {
        const Evaluation evaluation;
        Run moved = runOf("Zenith Z9", 1);
        moved.streams[0].path = "/mnt/old";
        evaluation.add(moved, steady(10, 1000, 100ns));
        addDip(evaluation, "Zenith Z9", "Хранилище");
        setExclusion(evaluation.file, 7, "No: Хранилище had ZENITH's cable");
        addNote(evaluation.file, {.run = 2, .at = 3s, .text = "zenith rebooted /srv/Zenith Z9"});

        const CompareView plain = open(evaluation).view();
        const CompareView hidden = open(evaluation, {.baseline = "Хранилище", .hideNames = true}).view();
        QCOMPARE(hidden.cards.at(1).name, "Candidate 2");
        QCOMPARE(hidden.cards.at(1).figures.at(0).comparison, "baseline");
        QCOMPARE(hidden.cards.at(1).figures.at(0).value, plain.cards.at(1).figures.at(0).value);
        VERIFY_CONTAINS(hidden.finding, "Candidate 1 has the higher");
        VERIFY_CONTAINS(plain.cards.at(0).caveats.at(0).message, "from /srv/Zenith Z9;");
        VERIFY_CONTAINS(hidden.cards.at(0).caveats.at(0).message, "from (hidden);");
        VERIFY_CONTAINS(hidden.cards.at(1).caveats.at(0).message, "No: Candidate 2 had Candidate 1's cable");
        QCOMPARE(hidden.plots.events.at(0).text, "Candidate 1: Candidate 1 rebooted (hidden)");
        QCOMPARE(readContents(evaluation.file).disguise.words("Zeniths at the zenith"), "Zeniths at the Candidate 1");
    }

    void percentilesAreReadAsPeopleTypeThem()
    {
        for (const char* text : {"99.95", "p99.95", " P99,95 % ", "99.950"}) {
            QCOMPARE(percentileNamed(text), "p99.95");
        }
        QCOMPARE(percentileNamed("MAX"), "max");
        for (const char* text : {"", "p", "0", "100", "-5", "nan", "ninety", "9 9"}) {
            QCOMPARE(percentileNamed(text), std::nullopt);
        }
    }

    void aBookmarkKeepsItsViewAndSurvivesNonsense()
    {
        QVERIFY(test::holds([](const std::string& name, bool columns) {
            const double from = *rc::gen::inRange(0, 1'000'000) / 7.0;
            const Viewpoint view{.key = "key",
                                 .workload = name,
                                 .lens = {.baseline = name, .percentile = "p99.9", .repeat = 2, .beside = {"a", "b/1"}},
                                 .columns = columns,
                                 .selection = Band{from, from + 0.1},
                                 .playhead = from};
            RC_ASSERT(viewpointOf(storedForm(view)) == view);
        }));
        const Viewpoint odd =
            viewpointOf({{"from", "9"}, {"to", "1"}, {"at", "inf"}, {"repeat", "-3"}, {"percentile", "x"}});
        QVERIFY(odd == Viewpoint());
    }

    void ticksAndTimesGoBothWays()
    {
        QVERIFY(test::holds([] {
            const Timeline timeline{.warmup = 2s, .duration = 24h, .interval = 100ms * *rc::gen::inRange(1, 30)};
            const std::int64_t from = *rc::gen::inRange(timeline.firstTick(), timeline.endTick());
            const std::int64_t to = *rc::gen::inRange(from + 1, timeline.endTick() + 1);
            const TickRange back = ticksOf(timeOf({from, to}, timeline), timeline);
            RC_ASSERT(back.from == from && back.to == to);
        }));
    }
};

QTEST_APPLESS_MAIN(ComparisonTest)
#include "comparison_test.moc"
