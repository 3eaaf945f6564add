#include "core/query/results.h"
#include "core/query/search_views.h"
#include "core/query/sweep_views.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using namespace fg::test;

namespace {

Run trial(const std::string& candidate, int gpus, int repeat = 1, SettingTexts texts = {})
{
    texts["gpus"] = std::to_string(gpus);
    Run run = makeRun(candidate, repeat, 2, texts, "training");
    run.streams[0].workload = "loader (gpus = " + texts["gpus"] + ")";
    run.sweep = {"loader", "gpus at 90% busy"};
    return run;
}

std::vector<Interval> busy(double percent)
{
    Interval tick = makeTick(0, 2000, 1ms);
    tick.counters[std::string(gpuBusyCounter)] = std::llround(percent * 1e7);
    tick.counters[std::string(gpuStallCounter)] = std::llround((100 - percent) * 1e7);
    return {tick};
}

} // namespace

class SearchViewsTest : public QObject {
    Q_OBJECT

private slots:
    void eachKindOfAnswerIsSaidWithItsBracket()
    {
        const Evaluation evaluation;
        evaluation.add(trial("A", 32), busy(35));
        evaluation.add(trial("A", 12), busy(92.1));
        evaluation.add(trial("A", 13), busy(89.99));
        evaluation.add(trial("B", 32), busy(100));
        evaluation.add(trial("B", 64), busy(99));
        evaluation.add(trial("C", 1), busy(45));
        evaluation.add(trial("D", 8), busy(95));
        evaluation.add(trial("D", 16), busy(50));

        const std::vector<Choice> choices = readContents(evaluation.file).choices;
        QCOMPARE(choices.size(), 1U);
        const SearchView view = readSearchView(evaluation.file, choices[0].key);
        QCOMPARE(view.capacities.at(0).answer(), "12 GPUs: 92.1% busy; 13: 89.9%");
        QCOMPARE(view.capacities.at(1).answer(), "at least 64 GPUs: 99.0% busy");
        QCOMPARE(view.capacities.at(2).answer(), "not even one GPU: 45.0% busy");
        QCOMPARE(view.capacities.at(3).answer(), "at least 8 GPUs: 95.0% busy; 16: 50.0% (unfinished)");
        VERIFY_CONTAINS(view.summary.finding,
                        "90% busy: 12 on A; at least 64 on B; not even one on C; 8 to 15 on D (unfinished).");
        QVERIFY(view.summary.matched);
        QCOMPARE(view.summary.cards[0].figures[0].comparison, "24 in all");

        QVERIFY(readComparison(evaluation.file, {}).rows.empty() && readSweepViews(evaluation.file).empty());
        QCOMPARE(choices[0].values.at(5).text, "32");
        QCOMPARE(Comparison(evaluation.file, choices[0].values[5].key).view().cards.size(), 2U);
    }

    void repeatsThatDisagreeMakeItUnclear()
    {
        const Evaluation evaluation;
        evaluation.add(trial("A", 11), busy(97));
        evaluation.add(trial("A", 12), busy(93));
        evaluation.add(trial("A", 12, 2), busy(89));
        evaluation.add(trial("A", 13), busy(85));
        QCOMPARE(readSearchViews(evaluation.file).at(0).capacities.at(0).answer(),
                 "12 GPUs: 91.0% busy; 13: 85.0% (unclear: 11 to 12)");
    }

    void fewReadsAreNoReasonToDoubtTheAnswerButFewStepsAre()
    {
        const Evaluation evaluation;
        std::vector<Interval> ticks = busy(99);
        ticks[0].ops = makeTick(0, 200, 1ms).ops;
        evaluation.add(trial("A", 4), ticks);
        ticks[0].ops["step"] = ticks[0].ops["read"];
        evaluation.add(trial("B", 4), ticks);
        const std::vector<Card> cards = readSearchViews(evaluation.file).at(0).summary.cards;
        VERIFY_CONTAINS(cards.at(0).caveats.at(0).message, "Stall rests on only 0 steps");
        QVERIFY(cards.at(1).caveats.empty());
    }

    void onlyCompleteTrialsOnTheLastPathCount()
    {
        const Evaluation evaluation;
        Run elsewhere = trial("A", 16);
        elsewhere.streams[0].path = "/old";
        Run failed = trial("A", 8);
        failed.state = RunState::Failed;
        failed.error = "It broke.";
        evaluation.add(elsewhere, busy(50));
        evaluation.add(trial("A", 4), busy(99));
        evaluation.add(failed, busy(10));
        const SearchView view = readSearchViews(evaluation.file).at(0);
        VERIFY_CONTAINS(view.summary.finding, "at least 4 on A. A run failed on A.");
        VERIFY_CONTAINS(view.summary.cards.at(0).caveats.back().message, "With 8 GPUs: ");
    }

    void searchesWithOtherSettingsAreNotSetSideBySide()
    {
        const Evaluation evaluation;
        evaluation.add(trial("A", 4), busy(99));
        evaluation.add(trial("B", 8, 1, {{"shrink", "10"}}), busy(99));
        const std::vector<SearchView> views = readSearchViews(evaluation.file);
        QCOMPARE(views.at(0).summary.match, "Not matched: B ran with another shrink");
        QCOMPARE(views.at(1).choice.workload, "loader (shrink = 10), search");
        QCOMPARE(views[1].summary.cards.at(0).caveats.at(0).code, "shrunk");
        QVERIFY(std::ranges::count(views[0].summary.cards.at(0).caveats, "shrunk", &Caveat::code) == 0);
        QCOMPARE(readComparison(evaluation.file, {}).unmatched.size(), 1U);
    }
};

QTEST_APPLESS_MAIN(SearchViewsTest)
#include "search_views_test.moc"
