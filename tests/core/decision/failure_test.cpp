#include "core/analysis/outage.h"
#include "core/decision/cluster_topics.h"
#include "core/decision/grounds.h"
#include "core/query/failures.h"
#include "core/query/overview.h"
#include "core/record/scenario_facts.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

#include <algorithm>

using namespace fg;
using namespace fg::test;

namespace {

/// When a node completed its operations, in order.
using Times = std::vector<RunTime>;

constexpr Duration length = 40s;
constexpr StoredFault byCommands{
    .by = StoredFault::By::Commands, .at = 10s, .lasts = 3s, .recoverWithin = 5s, .began = 10s, .ended = 13s};
constexpr StoredFault byHand{.at = 10s, .lasts = 3s, .recoverWithin = 5s};

/// Every 10 ms, from 5 ms on.
Times steady()
{
    Times times;
    for (RunTime time = 5ms; time < length; time += 10ms) {
        times.push_back(time);
    }
    return times;
}

/// With only `percent` of those in that time.
Times thinned(Times times, RunTime from, RunTime to, int percent = 0)
{
    int number = 0;
    std::erase_if(times, [&](RunTime time) { return time >= from && time < to && number++ % 10 >= percent / 10; });
    return times;
}

std::vector<Interval> ticksOf(const Times& times, Duration interval = 1s)
{
    std::vector<Interval> ticks(length / interval);
    for (std::size_t tick = 0; tick < ticks.size(); ++tick) {
        ticks[tick] = {.tick = static_cast<std::int64_t>(tick), .length = interval};
    }
    for (const RunTime time : times) {
        Interval& tick = ticks.at(time / interval);
        Flow& flow = tick.flow;
        flow.longestGap = std::max(flow.longestGap, time - flow.lastCompletion.value_or(time));
        flow.firstCompletion = flow.firstCompletion.value_or(time);
        flow.lastCompletion = time;
        Tally& reads = tick.ops["read"];
        ++reads.count;
        reads.bytes += 4096;
        reads.latency.record(1ms);
    }
    return ticks;
}

Course courseOf(const StoredFault& fault, const std::vector<Times>& nodes, Duration interval = 1s)
{
    Course course{.fault = fault, .rates = std::vector<TickRate>(length / interval)};
    for (const Times& times : nodes) {
        std::vector<Stretch>& stretches = course.nodes.emplace_back();
        for (Interval& tick : ticksOf(times, interval)) {
            stretches.push_back({tick.tick * interval, (tick.tick + 1) * interval, tick.flow});
            TickRate& rate = course.rates.at(tick.tick);
            rate = {stretches.back().from, stretches.back().to,
                    rate.perSecond + (static_cast<double>(tick.ops["read"].count) / toSeconds(interval))};
        }
    }
    return course;
}

Disruption after(const StoredFault& fault, const std::vector<Times>& nodes)
{
    return disruptionIn(courseOf(fault, nodes));
}

void addRun(const Evaluation& evaluation, const std::string& candidate, int repeat, const StoredFault& fault,
            const std::vector<Times>& nodes, RunState state = RunState::Complete)
{
    Run run = makeRun(candidate, repeat, nodes.size(), {{"warmup", "0s"}, {"duration", "40s"}});
    run.nodes.front().facts.merge(factsOf(fault));
    run.nodes.front().facts.merge(Facts{{fact::scenarioName, "pull a link"}, {fact::scenarioWorkload, "reads"}});
    StoreWriter writer(evaluation.file);
    writer.adoptPlan("Trial", "", std::vector{candidate});
    writer.beginRun(run);
    std::vector<std::vector<Interval>> ticks(nodes.size());
    std::ranges::transform(nodes, ticks.begin(), [](const Times& times) { return ticksOf(times); });
    for (std::size_t tick = 0; tick < ticks.front().size(); ++tick) {
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            writer.add(node, ticks[node][tick]);
        }
    }
    writer.endRun(state, "");
}

template <class Block>
const Block& firstOf(const Topic& topic)
{
    return std::get<Block>(*std::ranges::find_if(
        topic.blocks, [](const doc::Block& block) { return std::holds_alternative<Block>(block); }));
}

std::string rowsOf(const Topic& topic)
{
    std::string text;
    for (const doc::Row& row : firstOf<doc::Table>(topic).rows) {
        for (const doc::Cell& cell : row.cells) {
            text += cell.text + (cell.note.empty() ? "" : " (" + cell.note + ')') + '|';
        }
        text += '\n';
    }
    return text;
}

} // namespace

class FailureTopicTest : public QObject {
    Q_OBJECT

private slots:
    void theOutageIsTheLongestGapWhateverTheTicks()
    {
        QVERIFY(holds([] {
            const Duration interval = *rc::gen::element<Duration>(100ms, 1s, 5s);
            std::vector<Times> nodes(*rc::gen::inRange(1, 4));
            Duration longest{};
            for (Times& times : nodes) {
                for (const int at :
                     *rc::gen::container<std::set<int>>(rc::gen::resize(100, rc::gen::inRange(0, 40000)))) {
                    times.emplace_back(at * 1ms);
                }
                RunTime latest = 10s;
                for (const RunTime time : times) {
                    longest = std::max(longest, time - latest);
                    latest = std::max(latest, time);
                }
                longest = std::max(longest, length - latest);
            }
            RC_ASSERT(disruptionIn(courseOf(byCommands, nodes, interval)).outage.count() == longest.count());
        }));
    }

    void recoveryIsWhenThePlantedDipEnds()
    {
        QVERIFY(holds([] {
            const Duration interval = *rc::gen::element<Duration>(100ms, 1s);
            const Duration lasts = *rc::gen::resize(100, rc::gen::inRange(1, 20)) * 1s;
            const int percent = 10 * *rc::gen::resize(100, rc::gen::inRange(0, 9));
            const Disruption found =
                disruptionIn(courseOf(byCommands, {thinned(steady(), 10s, 10s + lasts, percent)}, interval));
            RC_ASSERT(found.recovery.has_value());
            RC_ASSERT(std::abs(toSeconds(*found.recovery - lasts)) <= 0.01);
            RC_ASSERT(std::abs(found.dip - (1 - (percent / 100.0))) < 1e-6);
            RC_ASSERT(*found.met == (*found.recovery <= 5s));
        }));
    }

    void ninetyPercentCountsAsHeld()
    {
        const Disruption found = after(byCommands, {thinned(steady(), 10s, length, 90)});
        QVERIFY(found.recovery == 0s && !found.leftTrace());
        QVERIFY(after(byCommands, {thinned(steady(), 10s, length, 80)}).neverRecovered());
    }

    void aBriefReturnIsNoRecoveryAndALateHiccupUndoesNone()
    {
        const Times cut = thinned(steady(), 10s, 12s);
        QVERIFY(after(byCommands, {thinned(cut, 15s, 17s, 50)}).recovery == 7s);
        VERIFY_NEAR(toSeconds(after(byCommands, {thinned(cut, 30s, 31s)}).recovery.value()), 2, 0.01);
    }

    void oneNodeInTwentyThatStaysAwayIsNoRecovery()
    {
        std::vector<Times> nodes(20, steady());
        nodes[7] = thinned(steady(), 10s, length);
        const Disruption found = after(byCommands, nodes);
        QVERIFY(found.outage == 30s && found.outageIsOpen && found.node == 7);
        VERIFY_NEAR(found.dip, 0.05, 1e-6);
        QVERIFY(found.neverRecovered() && found.met == false);
    }

    void aJobThatIdlesBetweenStepsIsNotTakenToFail()
    {
        Times bursts = steady();
        std::erase_if(bursts, [](RunTime time) { return time % 3s > 500ms; });
        const StoredFault fault{.by = StoredFault::By::Commands, .at = 18s, .lasts = 3s};
        const Disruption calm = after(fault, {bursts});
        QVERIFY(calm.usualGap == 2510ms && calm.window == 3s && calm.wasSteady && !calm.leftTrace());
        QVERIFY(calm.recovery == 0s && !calm.met);
        const Disruption cut = after(fault, {thinned(bursts, 18s, 27s)});
        QVERIFY(cut.outageStandsOut);
        VERIFY_NEAR(toSeconds(cut.recovery.value()), 9, 0.01);
    }

    void anOperatorMayBeEarlyOrLate()
    {
        for (const RunTime from : {7s, 10s, 14s}) {
            const Disruption found = after(byHand, {thinned(steady(), from, from + 3s)});
            QVERIFY(found.outage == 3010ms && found.start == from - 5ms && found.met == true);
            VERIFY_NEAR(toSeconds(found.recovery.value()), 3, 0.011);
            VERIFY_NEAR(found.formerLevel.value(), 100, 1e-6);
        }
    }

    void aFaultThatNobodyMayHaveMadeMeetsNothing()
    {
        QVERIFY(!after(byHand, {steady()}).met.has_value());
        QVERIFY(after(byCommands, {steady()}).met == true);
    }

    void aRepeatThatFailedLeavesTheObjectiveUnproven()
    {
        const Evaluation evaluation;
        addRun(evaluation, "A", 1, byCommands, {thinned(steady(), 10s, 13s)});
        VERIFY_CONTAINS(rowsOf(failureTopic(Grounds(evaluation.file))), "|met|");
        addRun(evaluation, "A", 2, byCommands, {thinned(steady(), 10s, length)}, RunState::Failed);
        const Topic topic = failureTopic(Grounds(evaluation.file));
        VERIFY_CONTAINS(rowsOf(topic), "|unproven|");
        VERIFY_CONTAINS(std::get<doc::Text>(topic.blocks.at(2)).text, "A: Run 2 failed.");
    }

    void withoutAFormerLevelNothingIsMet()
    {
        const Disruption found = after(byCommands, {thinned(steady(), 0s, 12s)});
        QVERIFY(!found.formerLevel && !found.recovery && !found.met && !found.neverRecovered());
    }

    void theWorstRepeatDecidesAndEachIsShown()
    {
        const Evaluation evaluation;
        addRun(evaluation, "A", 1, byCommands, {steady(), thinned(steady(), 10s, 13s)});
        addRun(evaluation, "A", 2, byCommands, {thinned(steady(), 10s, 16s), steady()});
        addRun(evaluation, "B", 1, byCommands, {steady(), thinned(steady(), 10s, length)});
        addRun(evaluation, "C", 1, byCommands, {steady(), steady()});
        addRun(evaluation, "D", 1, byCommands, {steady(), steady()}, RunState::Failed);
        const Topic topic = failureTopic(Grounds(evaluation.file));
        QCOMPARE(qs(topic.findings.at(0)),
                 "In “pull a link”, C shows no trace of the fault; A has an outage of 6.00 s and recovers in 6.00 s; B "
                 "has an outage of ≥ 30.0 s and does not recover. A and B miss the objective of 5 s.");
        const std::string rows = rowsOf(topic);
        VERIFY_CONTAINS(rows, "A|6.00 s (gpu1)|10.0 ms|0|50%|6.00 s|missed|\n"
                              "repeat 1|3.00 s (gpu2)|10.0 ms|0|50%|3.00 s|met|\n");
        VERIFY_CONTAINS(rows, "B|≥ 30.0 s (gpu2)|10.0 ms|0|50%|not recovered (after 30.0 s)|missed|");
        VERIFY_CONTAINS(rows, "0 s (no trace of the fault)|met, if the fault struck|");
        VERIFY_CONTAINS(std::get<doc::Text>(topic.blocks.at(2)).text, "C: The fault left no trace");
        VERIFY_CONTAINS(topic.gaps.at(0), "has no complete run on D");

        const auto& figure = std::get<doc::OverTime>(firstOf<doc::Picture>(topic).figure);
        QVERIFY(figure.series.at(0).fault == (Band{10, 13}));
        QCOMPARE(figure.series.at(0).points.at(15).y, 100.0 * 4096);
        const Plots plots = evaluation.view().plots;
        QVERIFY(plots.tail.at(0).fault == (Band{10, 13}));
        QCOMPARE(std::ranges::count(plots.events, Event{10, Event::Kind::Trouble, "The fault is made"}), 1);

        const std::string veiled = rowsOf(failureTopic(Grounds(evaluation.file, {.hideHosts = true})));
        VERIFY_CONTAINS(veiled, "repeat 1|3.00 s (node-2)");
    }

    void compareAndOverviewJudgeByTheOutage()
    {
        const Evaluation evaluation;
        for (const int repeat : {1, 2}) {
            addRun(evaluation, "A", repeat, byHand, {steady(), thinned(steady(), 10s, 13s)});
            addRun(evaluation, "B", repeat, byHand, {thinned(steady(), 10s, 18s), steady()});
            addRun(evaluation, "C", repeat, byHand, {steady(), steady()});
        }
        const CompareView view = evaluation.view();
        QCOMPARE(qs(view.finding),
                 "C shows no trace of the fault; A has an outage of 3.01 s and recovers in 3.01 s; B has an outage of "
                 "8.01 s and recovers in 8.01 s. B misses the objective of 5 s. Where a fault left no trace, check "
                 "that it was made.");
        QCOMPARE(qs(view.cards.at(0).remarks.at(0)),
                 "At its worst, it has an outage of 3.01 s and recovers in 3.01 s.");
        QCOMPARE(qs(view.cards.at(0).compliance.value().text), "Meets recovery within 5 s");
        QCOMPARE(qs(view.cards.at(1).compliance.value().text), "Misses recovery within 5 s (8.01 s)");
        QCOMPARE(qs(view.cards.at(2).caveats.at(0).code), "no_trace");
        QCOMPARE(std::ranges::count(view.cards.at(2).figures, Verdict::Better, &Figure::verdict), 0);

        using State = OverviewCell::State;
        const OverviewRow row = readOverview(evaluation.file).rows.at(0);
        QCOMPARE(qs(row.metric), "outage");
        QVERIFY(row.cells.at(0).state == State::Pass && row.cells.at(1).state == State::Fail);
        QCOMPARE(qs(row.cells.at(1).worstNode), "gpu1: 8.01 s");
        QCOMPARE(qs(row.cells.at(1).value), "8.01 s");
        QVERIFY(row.cells.at(2).state == State::Unproven);
        QCOMPARE(qs(row.cells.at(2).value), "no trace");
    }

    void aPlainWorkloadIsOfferedBeforeAScenarioWithGpus()
    {
        const Evaluation evaluation;
        Run training = makeRun("A", 1, 1, {}, "training");
        training.streams.front().workload = "training (cut)";
        training.nodes.front().facts.merge(Facts{{fact::scenarioName, "cut"}, {fact::scenarioPart, fact::partFailure}});
        evaluation.add(training, {makeTick(0, 10, 1ms)});
        QVERIFY(readContents(evaluation.file).choices.at(0).gpus);
        evaluation.add(makeRun("A"), {makeTick(0, 10, 1ms)});
        const std::vector<Choice> choices = readContents(evaluation.file).choices;
        QCOMPARE(qs(choices.at(0).workload), "reads");
        QVERIFY(!choices.at(1).gpus);
    }

    void withoutSuchARunItSaysWhatToAdd()
    {
        const Evaluation evaluation;
        evaluation.add(makeRun("A"), {makeTick(0, 10, 1ms)});
        const Topic topic = failureTopic(Grounds(evaluation.file));
        QVERIFY(topic.blocks.empty());
        VERIFY_CONTAINS(topic.gaps.at(0), "Add a [[scenario]]");
    }
};

QTEST_GUILESS_MAIN(FailureTopicTest)
#include "failure_test.moc"
