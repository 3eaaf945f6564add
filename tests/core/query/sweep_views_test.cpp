#include "core/measure/text.h"
#include "core/query/results.h"
#include "core/query/sweep_views.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using test::Evaluation;
using test::makeTick;

namespace {

using Texts = std::vector<std::string>;

Run sweptRun(const char* candidate, const std::string& key, const std::string& value, SettingTexts others = {},
             const std::string& name = "reads")
{
    others[key] = value;
    Run run = test::makeRun(candidate, 1, 1, others);
    run.streams[0].workload = name + " (" + key + " = " + value + ")";
    run.sweep = {name, key};
    run.nodes[0].facts[fact::engine] = run.lead().setting("engine");
    return run;
}

/// As a closed queue with so many servers of 1 ms would answer.
void addDepths(const Evaluation& evaluation, const char* candidate, int servers, const std::vector<int>& depths,
               const SettingTexts& others = {}, const std::string& name = "reads")
{
    for (const int depth : depths) {
        const int busy = std::min(depth, servers);
        evaluation.add(sweptRun(candidate, "queue_depth", std::to_string(depth), others, name),
                       {makeTick(0, busy * 1000UL, 1000us * depth / busy)});
    }
}

void addValues(const Evaluation& evaluation, const std::string& key, const Texts& values)
{
    for (const std::string& value : values) {
        evaluation.add(sweptRun("A", key, value), {makeTick(0, 2000, 1ms)});
    }
}

/// "reads, by queue_depth: 1 2; other: ".
std::string choicesIn(const Evaluation& evaluation)
{
    Texts choices;
    for (const Choice& choice : readContents(evaluation.file).choices) {
        choices.push_back(choice.workload + ":");
        for (const Choice::Value& value : choice.values) {
            choices.back() += " " + value.text;
        }
    }
    return join(choices, "; ");
}

} // namespace

class SweepViewsTest : public QObject {
    Q_OBJECT

private slots:
    void eachKindsCurveIsOfItsOwnLatencyAndRate()
    {
        for (const auto& [kind, key, operation, knee] : {std::tuple{"vector", "concurrency", "query", "(200/s)"},
                                                         {"kvcache", "concurrency", "restore", "(7.81 MiB/s)"},
                                                         {"metadata", "workers", "metadata", "(200/s)"}}) {
            const Evaluation evaluation;
            // A closed queue with two servers of 10 ms.
            for (const int load : {1, 2, 4}) {
                Run run = test::makeRun("A", 1, 1, {{key, std::to_string(load)}}, kind);
                run.streams[0].workload += std::to_string(load);
                run.sweep = {"work", key};
                const int busy = std::min(load, 2);
                Interval tick = makeTick(0, busy * 1000UL, 1ms);
                tick.ops[operation].count = busy * 100UL;
                tick.ops[operation].latency.record(10ms * load / busy, busy * 100UL);
                evaluation.add(run, {tick});
            }
            const SweepView view = readSweepViews(evaluation.file).at(0);
            QCOMPARE(view.operation, operation);
            QCOMPARE(view.figure.lines.at(0).pooled.points.at(2).y, 20e6);
            VERIFY_CONTAINS(view.summary.finding, std::string("the knee is at 2 on A ") + knee);
        }
    }

    void aSweepIsOneChoiceWithACurveForEachCandidate()
    {
        const Evaluation evaluation;
        addDepths(evaluation, "A", 4, {16, 1, 4});
        const std::string key = readContents(evaluation.file).choices.at(0).key;
        addDepths(evaluation, "A", 4, {2});
        addDepths(evaluation, "B", 2, {1, 2, 4, 16});
        QCOMPARE(choicesIn(evaluation), "reads, by queue_depth: 1 2 4 16");

        const SweepView view = readSweepView(evaluation.file, key);
        QCOMPARE(view.summary.match, "Matched · direct I/O · 1 repeat each");
        QCOMPARE(view.summary.finding, "Along queue_depth, the knee is at 4 on A (15.6 MiB/s) and at 2 on B (7.81 "
                                       "MiB/s). One repeat cannot rule out noise.");
        QCOMPARE(view.summary.cards.at(1).figures.at(0).value, "2");
        QCOMPARE(view.summary.cards.at(1).figures.at(3).label, "IOPS there");
        QCOMPARE(view.summary.cards.at(1).figures.at(3).value, "2.00k/s");
        QCOMPARE(view.figure.lines.at(0).knee, 2U);
        QCOMPARE(view.figure.lines.at(1).pooled.points.at(3).x, 2000.0 * 4096);
        QCOMPARE(view.figure.lines.at(1).pooled.points.at(3).y, 8e6);
        QCOMPARE(Comparison(evaluation.file, view.choice.values.at(3).key).view().cards.at(1).figures.at(1).value,
                 "8.00 ms");
    }

    void valuesRiseByAmountAndNotBySpelling()
    {
        const Evaluation evaluation;
        addValues(evaluation, "block_size", {"1MiB", "8KiB", "16KiB:50, 64KiB:50", "512KiB"});
        addValues(evaluation, "rate", {"1000", "1MiB/s", "90"});
        QCOMPARE(choicesIn(evaluation),
                 "reads, by block_size: 8KiB 16KiB:50, 64KiB:50 512KiB 1MiB; reads, by rate: 90 1MiB/s 1000");
    }

    void aValueThatRanBeforeItWasListedAndARenamedSweepJoinTheCurve()
    {
        const Evaluation evaluation;
        evaluation.add(test::makeRun("A", 1, 1, {{"queue_depth", "4"}}), {makeTick(0, 4000, 1ms)});
        addDepths(evaluation, "A", 4, {1});
        addDepths(evaluation, "A", 4, {16}, {}, "renamed");
        QCOMPARE(choicesIn(evaluation), "reads:; renamed, by queue_depth: 1 4 16");
    }

    void aRunFromBeforeASettingExistedStillFits()
    {
        const Evaluation evaluation;
        Run old = sweptRun("A", "queue_depth", "1");
        QCOMPARE(old.streams[0].settings.erase("dedup_ratio"), 1U);
        evaluation.add(old, {makeTick(0, 1000, 1ms)});
        addDepths(evaluation, "A", 4, {2});
        QCOMPARE(choicesIn(evaluation), "reads, by queue_depth: 1 2");
    }

    void sweepsThatDifferOrWereAskedForTwiceStayApart()
    {
        const Evaluation evaluation;
        addDepths(evaluation, "A", 4, {1, 2});
        addDepths(evaluation, "A", 4, {1, 2}, {}, "again");
        addDepths(evaluation, "B", 4, {1, 2}, {{"workers", "2"}});
        QCOMPARE(choicesIn(evaluation),
                 "reads (workers = 2), by queue_depth: 1 2; reads (workers = 1), by queue_depth: "
                 "1 2; again, by queue_depth: 1 2");
        QCOMPARE(readSweepViews(evaluation.file).at(0).summary.match, "Not matched: A ran with another workers");
    }

    void aFailedValueIsAGapAndIsNamed()
    {
        const Evaluation evaluation;
        addDepths(evaluation, "A", 2, {1, 2, 4, 8});
        addDepths(evaluation, "B", 8, {1, 2, 4});
        Run failed = sweptRun("B", "queue_depth", "8");
        failed.state = RunState::Failed;
        failed.error = "gpu1: it broke";
        evaluation.add(failed, {makeTick(0, 99'000, 1ms)});
        const SweepView view = readSweepViews(evaluation.file).at(0);
        QVERIFY(std::isnan(view.figure.lines.at(1).pooled.points.at(3).y) && !view.figure.lines.at(1).knee);
        QCOMPARE(view.summary.match, "Only one candidate has complete runs, at queue_depth = 8");
        VERIFY_CONTAINS(view.summary.finding,
                        "not reached by 4 on B. One repeat cannot rule out noise. A run failed on B.");
        QCOMPARE(view.summary.cards.at(1).basis, "3 of 4 values");
        QCOMPARE(view.summary.cards.at(1).caveats.at(0).message, "At queue_depth = 8: Run 8 failed. gpu1: it broke");
    }

    void aCurveNeverJoinsTwoPaths()
    {
        const Evaluation evaluation;
        addDepths(evaluation, "A", 2, {1, 2});
        Run moved = sweptRun("A", "queue_depth", "4");
        moved.streams[0].path = "/srv/new";
        evaluation.add(moved, {makeTick(0, 2000, 1ms)});
        const SweepView view = readSweepViews(evaluation.file).at(0);
        QCOMPARE(view.curves.at(0).points.size(), 1U);
        VERIFY_CONTAINS(view.summary.cards.at(0).caveats.at(0).message,
                        "At queue_depth = 1 (likewise 2): Its runs used");
    }

    void theNullEngineNeverSharesAFigureWithRealRuns()
    {
        const Evaluation evaluation;
        addValues(evaluation, "engine", {"sync", "null", "aio"});
        addDepths(evaluation, "A", 2, {1, 2, 4}, {{"engine", "null"}}, "idle");
        QCOMPARE(choicesIn(evaluation), "reads, by engine: aio sync; idle, by queue_depth: 1 2 4 32");
        const std::vector<SweepView> views = readSweepViews(evaluation.file);
        QVERIFY(!views.at(0).figure.continuous && !views.at(0).figure.lines.at(0).pooled.simulated);
        QVERIFY(views.at(1).figure.lines.at(0).pooled.simulated && !views.at(1).figure.lines.at(0).knee);
        VERIFY_CONTAINS(views.at(1).summary.match, "Null engine");
    }

    void aNullRunIsNotComparedWithARealOneOfTheSameName()
    {
        const Evaluation evaluation;
        evaluation.add(test::makeRun("A"), {makeTick(0, 2000, 1ms)});
        evaluation.add(test::makeRun("B", 1, 1, {{"engine", "null"}}), {makeTick(0, 9000, 1us)});
        const ComparisonReport comparison = readComparison(evaluation.file, "A");
        QVERIFY(comparison.rows.empty());
        QCOMPARE(comparison.unmatched.at(0).differences, Texts{"engine"});
        for (const ChoiceView& each : readAllCards(evaluation.file, std::nullopt)) {
            QCOMPARE(each.view.cards.size(), 1U);
        }
    }
};

QTEST_APPLESS_MAIN(SweepViewsTest)
#include "sweep_views_test.moc"
