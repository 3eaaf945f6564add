#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/query/evidence.h"
#include "core/query/live.h"
#include "core/query/overview.h"
#include "core/query/results.h"
#include "core/query/sweep_views.h"
#include "core/record/data_facts.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using test::Evaluation;
using test::makeRun;
using test::makeTick;

namespace {

void addTimes(Interval& tick, const std::string& operation, std::uint64_t count, Duration each)
{
    tick.ops[operation].count += count;
    tick.ops[operation].latency.record(each, count);
}

/// A second in which the GPUs waited for these shares of it, in percent.
Interval trainingTick(std::int64_t number, std::uint64_t forData, std::uint64_t forCheckpoint)
{
    constexpr std::uint64_t percent = 10'000'000;
    const Duration latency = forCheckpoint > 0 ? 65ms : 800us;
    Interval tick = makeTick(number, 2000, latency);
    addTimes(tick, forCheckpoint > 0 ? "read_in_checkpoint" : "read_between_checkpoints", 2000, latency);
    tick.counters = {{"gpu.stall_ns", (forData + forCheckpoint) * percent},
                     {"gpu.busy_ns", (100 - forData - forCheckpoint) * percent},
                     {"gpu.checkpoint_stall_ns", forCheckpoint * percent},
                     {"checkpoint.active_ns", forCheckpoint * percent}};
    return tick;
}

Run checkpointing(const char* candidate, int repeat = 1)
{
    return makeRun(candidate, repeat, 2, {{"checkpoint.size", "1GiB"}}, "training");
}

std::string figuresOf(const Card& card)
{
    std::vector<std::string> figures;
    figures.reserve(card.figures.size());
    for (const Figure& figure : card.figures) {
        figures.push_back(figure.label + " " + figure.value);
    }
    return join(figures, "; ");
}

ComparisonRow rowOf(const Evaluation& evaluation, const std::string& metric)
{
    const std::vector<ComparisonRow> rows = readComparison(evaluation.file, std::nullopt).rows;
    return rows.at(static_cast<std::size_t>(std::ranges::find(rows, metric, &ComparisonRow::metric) - rows.begin()));
}

/// B takes twice as long as A for `count` of the operation in a second, and does half as many.
void addTwoCandidates(const Evaluation& evaluation, const char* kind, const SettingTexts& texts,
                      const std::string& operation, std::uint64_t count)
{
    for (int repeat = 1; repeat <= 2; ++repeat) {
        for (const auto& [candidate, factor] : {std::pair{"A", 1}, {"B", 2}}) {
            Interval tick = makeTick(0, 2560, 1ms);
            addTimes(tick, operation, count / factor, 20ms * factor);
            evaluation.add(makeRun(candidate, repeat, 1, texts, kind), {tick});
        }
    }
}

/// 1600 samples are 10 s of computing. Staging takes 45 s.
void addHybrid(const Evaluation& evaluation, const char* candidate, const std::string& staging, std::uint64_t stall,
               Duration latency = 1ms)
{
    for (int repeat = 1; repeat <= 2; ++repeat) {
        Run run = makeRun(candidate, repeat, 1, {{"gpus", "2"}, {"staging", staging}}, "training");
        run.streams[0].workload = "hybrid (staging = " + staging + ")";
        run.sweep = {"hybrid", "staging"};
        run.nodes[0].facts = {{fact::datasetFiles, "1600"}, {fact::stagingTime, "45000000000"}};
        Interval tick = makeTick(0, 2000, latency);
        tick.counters = trainingTick(0, stall, 0).counters;
        evaluation.add(run, {tick});
    }
}

/// 100 s of training, with checkpoints that stop the GPUs for 5 s.
struct Pauses {
    /// In percent.
    std::uint64_t stall = 0;
    std::uint64_t whole = 0;
    std::uint64_t cut = 1;
};

CompareView afterPauses(Pauses ofA, Pauses ofB)
{
    const Evaluation evaluation;
    for (int repeat = 1; repeat <= 2; ++repeat) {
        for (const auto& [candidate, pauses] : {std::pair{"A", ofA}, {"B", ofB}}) {
            Interval tick = makeTick(0, 2000, 1ms);
            tick.counters = trainingTick(0, 0, pauses.stall).counters;
            for (auto& [name, amount] : tick.counters) {
                amount *= 100;
            }
            for (const char* name : {"save", "pause"}) {
                tick.ops[name] = {.count = pauses.whole, .unfinished = pauses.cut};
                tick.ops[name].latency.record(5s, pauses.whole + pauses.cut);
            }
            evaluation.add(makeRun(candidate, repeat, 1, {{"checkpoint.size", "1GiB"}}, "training"), {tick});
        }
    }
    return evaluation.view();
}

/// B's read p99 against A's, with one latency for each repeat.
std::string comparisonOf(const std::vector<Duration>& ofA, const std::vector<Duration>& ofB)
{
    const Evaluation evaluation;
    for (const auto& [candidate, latencies] : {std::pair{"A", ofA}, {"B", ofB}}) {
        for (int repeat = 1; const Duration latency : latencies) {
            evaluation.add(makeRun(candidate, repeat++), {makeTick(0, 2000, latency)});
        }
    }
    return evaluation.view().cards.at(1).figures.at(1).comparison;
}

} // namespace

class StagesTest : public QObject {
    Q_OBJECT

private slots:
    void stallIsSplitAndComparedInPoints()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 3; ++repeat) {
            evaluation.add(checkpointing("A", repeat), {trainingTick(0, 2, 0), trainingTick(1, 2, 2UL * repeat)});
            evaluation.add(checkpointing("B", repeat),
                           {trainingTick(0, 2, 0), trainingTick(1, 2, 20 + (2UL * repeat))});
        }
        const Card card = evaluation.view().cards.at(1);
        QCOMPARE(figuresOf(card), "GPU stall, emulated 14.0%; read p99 in checkpoints 65.0 ms; read p99 between "
                                  "checkpoints 800 µs; data stall, emulated 2.0%; checkpoint stall, emulated 12.0%");
        QCOMPARE(card.figures.at(3).comparison, "no clear difference");
        QCOMPARE(card.figures.at(4).comparison, "+10.0 points (7.7 to 12.3)");
        QCOMPARE(rowOf(evaluation, "gpu.checkpoint_stall").contrast.verdict, Verdict::Worse);
        QCOMPARE(rowOf(evaluation, "gpu.data_stall").contrast.verdict, Verdict::Unclear);
    }

    void thePartsOfStallNeverExceedIt()
    {
        Interval tick = trainingTick(0, 0, 10);
        tick.counters["gpu.checkpoint_stall_ns"] *= 5;
        QCOMPARE(valueOf("gpu.checkpoint_stall", tick), 10.0);
        QCOMPARE(valueOf("gpu.data_stall", tick), 0.0);
        tick.counters.erase("gpu.checkpoint_stall_ns");
        QCOMPARE(valueOf("gpu.data_stall", tick), 10.0);
    }

    void checkpointsAreBandsOnAllThreePlots()
    {
        const Evaluation evaluation;
        evaluation.add(checkpointing("A"), {trainingTick(-1, 0, 50), trainingTick(0, 0, 50), trainingTick(1, 0, 0),
                                            trainingTick(2, 0, 10), trainingTick(3, 0, 100), trainingTick(4, 0, 0)});
        const Plots plots = evaluation.view().plots;
        for (const std::vector<Series>& figure : {plots.tail, plots.throughput, plots.stall}) {
            QCOMPARE(figure.at(0).bands, (std::vector<Band>{{0, 1}, {2, 4}}));
        }
        QCOMPARE(LiveReader(evaluation.file).read({.run = 1}).plots.stall.at(0).bands,
                 (std::vector<Band>{{-1, 1}, {2, 4}}));
    }

    void aFinalFlushIsNotDrawnAsLatencyNorItsLastMomentAsARate()
    {
        const Evaluation evaluation;
        Run run = makeRun("A", 1, 1, {{"read_percent", "50"}, {"fsync_at_end", "true"}, {"duration", "1s"}});
        run.streams[0].timeline.duration = 2001ms;
        const Interval waiting{.tick = 1, .length = 1s, .flow = {.inFlight = 1, .oldest = 1s}};
        Interval last = makeTick(2, 4, 1ms);
        last.length = 1ms;
        evaluation.add(run, {makeTick(0, 1000, 1ms), waiting, last});
        const Plots plots = evaluation.view().plots;
        QCOMPARE(plots.tail.at(0).points.size(), 1U);
        QCOMPARE(plots.throughput.at(0).points.at(1).y, 0);
        QVERIFY(std::isnan(plots.throughput.at(0).points.at(2).y));
    }

    void vectorSearchLeadsWithItsQueries()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation, "vector", {}, "query", 4000);
        const CompareView view = evaluation.view();
        QCOMPARE(view.finding, "A has the lower query p99: 20.0 ms, against 40.0 ms on B.");
        QCOMPARE(figuresOf(view.cards.at(1)), "query p99 40.0 ms; query rate 2.00k/s; read p99 1.00 ms");
        QCOMPARE(view.plots.tail.at(1).points.at(0).y, 40e6);
        QCOMPARE(view.plots.percentiles.at(1).points.at(0).y, 40e6);
        QCOMPARE(view.plots.throughputUnit, Unit::PerSecond);
        QCOMPARE(view.plots.throughput.at(1).points.at(0).y, 2000);
    }

    void aKvCacheLeadsWithItsRestores()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation, "kvcache", {}, "restore", 4000);
        const CompareView view = evaluation.view();
        QCOMPARE(view.finding, "A has the lower restore p99: 20.0 ms, against 40.0 ms on B.");
        QCOMPARE(figuresOf(view.cards.at(0)), "restore p99 20.0 ms; read throughput 10.0 MiB/s; write p99 –");
        QCOMPARE(view.cards.at(0).figures.at(2).comparison, "none occurred");
        QCOMPARE(view.plots.operation, "restore");
        QCOMPARE(view.plots.throughputLabel, "read throughput");
    }

    void aCheckpointLeadsWithItsSlowestRankAndDrawsItsRequests()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation, "checkpoint", {{"mode", "restore"}}, "restore", 2);
        const CompareView view = evaluation.view();
        QCOMPARE(view.finding, "A has the shorter restore time: 20.0 ms, against 40.0 ms on B.");
        QCOMPARE(figuresOf(view.cards.at(1)),
                 "restore time, slowest rank 40.0 ms; read throughput 250 MiB/s; read p99 1.00 ms");
        QCOMPARE(view.plots.tail.at(1).points.at(0).y, 1e6);

        const Evaluation staged;
        addTwoCandidates(staged, "checkpoint", {{"local_first", "true"}}, "pause", 2);
        QCOMPARE(figuresOf(staged.view().cards.at(0)),
                 "save time, slowest rank –; pause time, slowest rank 20.0 ms; fsync max –");
        QCOMPARE(staged.view().plots.throughputLabel, "write throughput");
    }

    void metadataLeadsWithItsRate()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation, "metadata", {}, "metadata", 4000);
        const CompareView view = evaluation.view();
        QCOMPARE(view.finding, "A has the higher metadata rate: 4.00k/s, against 2.00k/s on B.");
        QCOMPARE(view.plots.throughputLabel, "metadata rate");
        QCOMPARE(view.plots.throughput.at(0).points.at(0).y, 4000);
        VERIFY_CONTAINS(view.cacheNote, "caches of names and attributes");
        QCOMPARE(view.match, "Matched · caches not emptied · 2 repeats each");
    }

    void metadataGivesEachOperationForEachCandidate()
    {
        const Evaluation evaluation;
        Interval tick{.length = 1s};
        addTimes(tick, "create", 2000, 3ms);
        evaluation.add(makeRun("A", 1, 1, {}, "metadata"), {tick});
        addTimes(tick, "lock", 50, 7ms);
        evaluation.add(makeRun("B", 1, 1, {}, "metadata"), {tick});
        const std::vector<CompareView::Table> tables = evaluation.view().tables;
        QCOMPARE(join(tables.at(1).heading, " "), "Candidate create lock");
        VERIFY_CONTAINS(tables.at(1).title, "p99 of each operation (* under ten");
        QCOMPARE(join(tables.at(1).rows.at(0), "; "), "A; 3.00 ms; none");
        QCOMPARE(join(tables.at(1).rows.at(1), "; "), "B; 3.00 ms; 7.00 ms*");
        QCOMPARE(join(tables.at(2).rows.at(1), "; "), "B; 2.00k/s; 50/s");
    }

    void aStagedRunSaysWhoseDisksItReadAndWhenItPays()
    {
        const Evaluation evaluation;
        addHybrid(evaluation, "A", "true", 0, 100us);
        addHybrid(evaluation, "B", "true", 0, 900us);
        addHybrid(evaluation, "C", "true", 0);
        addHybrid(evaluation, "A", "false", 60);
        addHybrid(evaluation, "B", "false", 0);
        const CompareView view = readAllCards(evaluation.file, std::nullopt).at(0).view;
        VERIFY_CONTAINS(view.finding, "All reads were of local disks.");
        QCOMPARE(view.cards.at(1).figures.at(1).label, "read p99, local disks");
        QCOMPARE(view.cards.at(1).figures.at(1).comparison, "not compared");
        QCOMPARE(rowOf(evaluation, "read.p99").contrast.verdict, Verdict::Unclear);
        VERIFY_CONTAINS(view.cards.at(0).remarks.at(0), "local disks, not from the candidate");
        QCOMPARE(view.cards.at(0).remarks.at(1),
                 "Staging took 45.0 s and pays after 3.00 epochs: one takes 10.0 s instead of 25.0 s.");
        VERIFY_CONTAINS(view.cards.at(1).remarks.at(1), "never pays");
        VERIFY_CONTAINS(view.cards.at(2).remarks.at(1), "run with staging = [false, true]");
    }

    void eachValueOfAListThatIsNoCurveHasItsGoverningMetric()
    {
        const Evaluation evaluation;
        addHybrid(evaluation, "A", "false", 60);
        addHybrid(evaluation, "A", "true", 0);
        for (const auto& [mode, time] : {std::pair{"save", 300ms}, {"restore", 200ms}}) {
            Run run = makeRun("A", 1, 1, {{"mode", mode}}, "checkpoint");
            run.streams[0].workload = mode;
            run.sweep = {"both", "mode"};
            Interval tick = makeTick(0, 2000, 1ms);
            addTimes(tick, mode, 1, time);
            evaluation.add(run, {tick});
        }
        std::vector<std::string> rows;
        for (const OverviewRow& row : readOverview(evaluation.file, {}).rows) {
            rows.push_back(row.workload + ": " + row.metric + " " + row.cells.at(0).value);
        }
        QCOMPARE(join(rows, "; "), "hybrid (staging = false): GPU stall, emulated 60.0%; hybrid (staging = true): GPU "
                                   "stall, emulated 0.0%; save: save time, slowest rank 300 ms; restore: restore "
                                   "time, slowest rank 200 ms");
        QVERIFY(readSweepViews(evaluation.file).empty());
    }

    void aPauseThatTheEndCutOffCannotWin()
    {
        const CompareView view = afterPauses({.stall = 49}, {.stall = 45});
        VERIFY_CONTAINS(view.finding,
                        "A lower bound cannot show a difference in emulated GPU stall between B (≥ 45.0%)");
        QCOMPARE(view.cards.at(1).figures.at(0).verdict, Verdict::Unclear);
        QCOMPARE(view.cards.at(1).figures.at(3).value, "0.0%");
        QCOMPARE(view.cards.at(1).figures.at(4).verdict, Verdict::Unclear);
        VERIFY_CONTAINS(view.cards.at(1).caveats.at(0).message, "stall misses the rest of that pause");
        VERIFY_CONTAINS(view.cards.at(1).remarks.at(0), "the loader waits with the GPUs");

        const CompareView lost = afterPauses({.stall = 20, .whole = 1, .cut = 0}, {.stall = 45});
        QCOMPARE(lost.finding, "A stalls 8 emulated GPUs 20.0% of the time, against ≥ 45.0% on B.");
    }

    void wholeCheckpointsTellHowMuchWasCutOff()
    {
        // Another pause of 5 s would take 50 s in 100 to 55 in 105, which is 52.4%.
        const auto against = [](std::uint64_t stall) {
            return afterPauses({.stall = stall, .whole = 9}, {.stall = 50, .whole = 9}).cards.at(1).figures.at(0);
        };
        QCOMPARE(against(52).verdict, Verdict::Unclear);
        QCOMPARE(against(53).verdict, Verdict::Better);
        QCOMPARE(against(53).value, "≥ 50.0%");
    }

    void oneRestoresThroughputIsOverItsOwnTime()
    {
        const auto restored = [](const SettingTexts& texts) {
            const Evaluation evaluation;
            for (int repeat = 1; repeat <= 2; ++repeat) {
                Interval tick = makeTick(0, 2560, 1ms);
                tick.length = 250ms;
                addTimes(tick, "restore", 1, 200ms);
                evaluation.add(makeRun("A", repeat, 1, texts, "checkpoint"), {tick});
            }
            RunList list = readRunList(evaluation.file);
            addTotals(list, readRunTotals(evaluation.file, std::array{list.runs.at(0).key}, 1s));
            const auto listed = [&](const char* heading) {
                const auto& columns = list.cells.columns;
                const auto column = std::ranges::find(columns, heading, &Cells::Column::heading) - columns.begin();
                return list.cells.rows.at(0).at(static_cast<std::size_t>(column)).text;
            };
            return listed("Time") + "; " + listed("Checkpoint") + "; " + listed("Throughput") + "; " +
                   evaluation.view().cards.at(0).figures.at(1).value;
        };
        QCOMPARE(restored({{"mode", "restore"}}), "250 ms; 200 ms; 50.0 MiB/s; 50.0 MiB/s");
        VERIFY_CONTAINS(restored({{"mode", "restore"}, {"every", "250ms"}, {"duration", "1s"}}), "40.0 MiB/s");
    }

    void aPartOfAJobsRanksIsSaidToBe()
    {
        const auto remarks = [](std::size_t nodes) {
            const Evaluation evaluation;
            evaluation.add(makeRun("A", 1, nodes, {{"size", "128GiB"}, {"job_ranks", "64"}}, "checkpoint"),
                           {makeTick(0, 1, 1ms)});
            return join(evaluation.view().cards.at(0).remarks, " ");
        };
        VERIFY_CONTAINS(remarks(1), "8 of the job's 64 ranks, with 16.0 GiB of its 128 GiB");
        VERIFY_CONTAINS(remarks(4), "32 of the job's 64 ranks, with 64.0 GiB");
        QCOMPARE(remarks(8), "");
    }

    void aMemberOfAMixIsSetBesideTheSameRunAlone()
    {
        const Evaluation evaluation;
        const SettingTexts rate{{"rate", "2000"}, {"duration", "5s"}};
        for (int repeat = 1; repeat <= 2; ++repeat) {
            evaluation.add(makeRun("A", repeat, 1, {{"rate", "1000"}}), {makeTick(0, 1000, 100us)});
            evaluation.add(makeRun("A", repeat, 1, rate), {makeTick(0, 2000, 400us)});
            for (const char* candidate : {"A", "B"}) {
                Run mix = makeRun(candidate, repeat, 1, {{"rate", "2000"}});
                mix.streams[0].workload = "day: reads";
                mix.streams.push_back(makeRun(candidate, repeat, 1, {}, "metadata").lead());
                mix.streams[1].workload = "day: files";
                evaluation.add(mix, {makeTick(0, 2000, 4800us)});
            }
        }
        const std::vector<ChoiceView> views = readAllCards(evaluation.file, std::nullopt);
        QCOMPARE(views.at(2).choice.workload, "day: reads");
        QCOMPARE(join(views[2].view.cards.at(0).remarks, " "),
                 "Alone, read p99 is 400 µs, and in the mix 4.80 ms. By the means of the repeats: 12.0× (12.0–12.0).");
        QVERIFY(views[2].view.cards.at(1).remarks.empty() && views[0].view.cards.at(0).remarks.empty());
    }

    void anIntervalOfManyOrdersIsPutInWords()
    {
        QCOMPARE(comparisonOf({1ms, 1ms}, {2ms, 20ms}), "unclear: repeats vary too much");
        // t is 12.706 with one degree of freedom, so the interval is 141.4 times 2^±6.353.
        QCOMPARE(comparisonOf({1ms, 1ms}, {100ms, 200ms}), "141× (at least 1.73)");
        QCOMPARE(comparisonOf({1s, 1s}, {39us, 39us}), "0.000039× (0.000039–0.000039)");
    }

    void whatMeansNothingKeepsItsRowButGetsNoVerdict()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation, "training", {}, "pause", 2);
        QCOMPARE(rowOf(evaluation, "pause.iops").value, 1.0);
        QCOMPARE(rowOf(evaluation, "pause.iops").contrast.verdict, Verdict::Unclear);
        QCOMPARE(rowOf(evaluation, "pause.max").contrast.verdict, Verdict::Worse);
    }
};

QTEST_APPLESS_MAIN(StagesTest)
#include "stages_test.moc"
