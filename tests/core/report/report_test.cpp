#include "core/measure/text.h"
#include "core/measure/version.h"
#include "core/plan/plan.h"
#include "core/query/results.h"
#include "core/record/fault_facts.h"
#include "core/record/job_facts.h"
#include "core/record/scales.h"
#include "core/report/description.h"
#include "core/report/pins.h"
#include "core/store/digest.h"
#include "core/store/margin.h"
#include "tests/core/decision/tenants.h"
#include "tests/core/report/documents.h"
#include "tests/lab/generated.h"
#include "tests/support/searches.h"

using namespace fg;
using namespace fg::test;

namespace {

/// A does 2,000 reads a second on each node. B does 1,000 alone, and 500 on each of four.
void addTwoCandidates(const Evaluation& evaluation)
{
    for (const std::size_t nodes : {1U, 4U}) {
        for (int repeat = 1; repeat <= 3; ++repeat) {
            evaluation.add(shortRun("A", repeat, nodes), steady(1998 + repeat, 1ms));
            evaluation.add(shortRun("B", repeat, nodes), steady((nodes == 1 ? 998 : 498) + repeat, 4ms));
        }
    }
}

/// Nothing completes for so many seconds from the tenth, and the objective is 5 s.
void addFault(const Evaluation& evaluation, const std::string& name, int seconds)
{
    Run run = makeRun("A", 1, 1, {{"warmup", "0s"}, {"duration", "30s"}});
    run.fingerprint += name;
    run.streams[0].workload = "reads (" + name + ")";
    run.nodes[0].facts.merge(factsOf(StoredFault{
        .by = StoredFault::By::Commands, .at = 10s, .lasts = 3s, .recoverWithin = 5s, .began = 10s, .ended = 13s}));
    run.nodes[0].facts.merge(Facts{{fact::scenarioName, name}, {fact::scenarioPart, fact::partFailure}});
    std::vector<Interval> ticks(30);
    for (int tick = 0; tick < 30; ++tick) {
        ticks[tick] = {.tick = tick, .length = 1s};
        if (tick < 10 || tick >= 10 + seconds) {
            ticks[tick] = makeTick(tick, 100, 1ms);
            ticks[tick].flow.firstCompletion = tick * 1s + 5ms;
            ticks[tick].flow.lastCompletion = tick * 1s + 995ms;
            ticks[tick].flow.longestGap = 10ms;
        }
    }
    evaluation.add(run, ticks);
}

const doc::Cell& cellUnder(const doc::Table& table, const doc::Row& row, std::string_view title)
{
    return row.cells.at(std::ranges::find(table.columns, title, &doc::Column::title) - table.columns.begin());
}

/// What every renderer relies on.
void verifySound(const doc::Document& document)
{
    QCOMPARE(document.sections.at(0).name, "summary");
    int number = 0;
    char letter = 'A';
    std::vector<doc::Table> tables = document.data;
    for (const doc::Section& section : document.sections) {
        const bool inAppendix = std::isalpha(section.number.at(0)) != 0;
        QCOMPARE(section.number, inAppendix ? std::string(1, letter++) : std::to_string(++number));
        QVERIFY(!section.blocks.empty());
        std::ranges::copy(allIn<doc::Table>(document, section.name), std::back_inserter(tables));
    }
    for (const doc::Table& table : tables) {
        QVERIFY2(!table.rows.empty(), table.title.c_str());
        for (const doc::Row& row : table.rows) {
            QCOMPARE(row.cells.size(), table.columns.size());
        }
    }
    const std::string text = Strings(document).text;
    QVERIFY(isUtf8(text));
    for (const char* slip : {"nan", "inf%", "()", " ."}) {
        QVERIFY2(text.find(std::string(" ") + slip) == std::string::npos, slip);
    }
}

} // namespace

class ReportTest : public QObject {
    Q_OBJECT

    Evaluation generated_;

private slots:
    void initTestCase()
    {
        lab::generateEvaluation(generated_.file,
                                {.ticks = 20, .repeats = 3, .smallerScales = {1}, .checkpointEvery = 10});
    }

    void figuresAreThoseOfCompare()
    {
        const doc::Document document = composeReport(generated_.file, {});
        verifySound(document);
        const CompareView view = Comparison(generated_.file, readContents(generated_.file).choices.back().key).view();
        VERIFY_CONTAINS(textOf(document, "results"), view.finding);
        const doc::Table table = allIn<doc::Table>(document, "results").at(0);
        QCOMPARE(table.rows.size(), 9U);
        for (std::size_t place = 0; place < table.rows.size(); ++place) {
            const doc::Row& row = table.rows[place];
            const Card& card = view.cards.at(place % 3);
            const Figure& figure = card.figures.at(place / 3);
            QCOMPARE(cellUnder(table, row, "Candidate").text, card.name);
            QCOMPARE(cellUnder(table, row, "Pooled").text, figure.value + (figure.fewSamples ? "*" : ""));
            QVERIFY(cellUnder(table, row, "Against the baseline").text.starts_with(figure.comparison));
            QCOMPARE(cellUnder(table, row, "Worst node").text, figure.worstNode);
        }
        QCOMPARE(document.marks, std::vector<std::string>{"Simulated data"});
        VERIFY_CONTAINS(textOf(document, "summary"), "None comes from real storage");
        VERIFY_CONTAINS(textOf(document, "checkpoints"), "emulated GPUs wait");
    }

    void pageOneSplitsCostAndDoubtsALaggingNode()
    {
        const Evaluation evaluation;
        std::filesystem::copy_file(generated_.file, evaluation.file);
        enter(evaluation, "cost",
              {{"currency", "USD"}, {"years", "1"}, {"gpus", "1000"}, {"gpu_hour", "2"}, {"gpu_use", "100%"}});
        for (const std::string name : {"Array A", "Array C"}) {
            enter(evaluation, "quote",
                  {{"candidate", name},
                   {"appliance", "1234567"},
                   {"fabric", "0"},
                   {"support", "0"},
                   {"kilowatts", "0"},
                   {"staff", "0"},
                   {"downtime", "0s"},
                   {"egress", "0"}});
        }
        enter(evaluation, "quote", {{"candidate", "Array B"}, {"appliance", "1"}});
        const doc::Document document = composeReport(evaluation.file, {});
        verifySound(document);
        const doc::Tiles tiles = allIn<doc::Tiles>(document, "summary").at(0);
        QCOMPARE(qs(tiles.tiles.at(0).lines.at(1)), "Buy and run: 1.23 million");
        QCOMPARE(tiles.tiles.at(1).lines, std::vector<std::string>{"Cost: unknown"});
        VERIFY_CONTAINS(textOf(document, "summary"),
                        "gpu03, weighs on the result of Array C in training. It is the laggard on no other");
        VERIFY_CONTAINS(textOf(document, "cost"), "On Array C, gpu03 stalls ");
        QVERIFY(!qs(textOf(document, "cost")).contains("On Array A, gpu"));
        VERIFY_CONTAINS(textOf(document, "untested"), "The quote of Array B lacks");
        QVERIFY(!qs(textOf(document, "untested")).contains("Enter "));
    }

    void pageOneLeadsWithTheWorstAndCountsTheRest()
    {
        Tenants evaluation;
        addTwoCandidates(evaluation);
        addFault(evaluation, "brief", 3);
        evaluation.name = "harmless";
        evaluation.addScenario("A", {900, 910, 890}, {900, 910, 890});
        const auto findings = [&] {
            return allIn<doc::List>(composeReport(evaluation.file, {}), "summary").at(0).items;
        };
        QVERIFY(findings().at(0).starts_with("In reads"));

        addFault(evaluation, "long", 7);
        addFault(evaluation, "longest", 9);
        for (const std::uint64_t beside : {450U, 100U, 300U}) {
            evaluation.name = std::to_string(beside);
            evaluation.addScenario("A", {900, 910, 890}, {beside, beside + 1, beside - 1});
        }
        VERIFY_CONTAINS(findings().at(0), "In “longest”");
        VERIFY_CONTAINS(findings().at(1), "goes from 1.80k/s to 200/s");
        const std::string page = textOf(composeReport(evaluation.file, {}), "summary");
        VERIFY_CONTAINS(page, "Not on this page: 1 more failed fault test (section");
        VERIFY_CONTAINS(page, "2 more proven slowdowns (section");
        QVERIFY(page.find("“brief”") == std::string::npos);
    }

    void theNodeThatAJobWaitsForIsADoubt()
    {
        const Evaluation evaluation;
        for (const std::string name : {"A", "B"}) {
            StoreWriter writer(evaluation.file);
            writer.adoptPlan("Trial", "", std::vector{name});
            writer.beginRun(makeRun(name, 1, 3, {}, "training"));
            for (std::size_t node = 0; node < 3; ++node) {
                Interval tick = makeTick(0, 2000, 1ms);
                tick.counters = {{std::string(gpuBusyCounter), 500'000'000},
                                 {std::string(gpuStallCounter), 500'000'000},
                                 {std::string(heldOthersCounter), name == "B" && node != 1 ? 0 : 500'000'000}};
                writer.add(node, tick);
            }
            writer.endRun(RunState::Complete, "");
        }
        const doc::Document document = composeReport(evaluation.file, {});
        VERIFY_CONTAINS(textOf(document, "results"), "On B, gpu2 holds up the other nodes for 50% of the time.");
        VERIFY_CONTAINS(textOf(document, "summary"), "gpu2, weighs on the result of B");
    }

    void runsOfEachNodeAloneCount()
    {
        const Evaluation evaluation;
        const auto add = [&](const char* host) {
            Run run = shortRun("A", 1, 1);
            run.scale = "each";
            run.nodes[0].host = host;
            evaluation.add(run, steady(2000, 1ms));
            return textOf(composeReport(evaluation.file, {}), "runs");
        };
        add("gpu1");
        VERIFY_CONTAINS(add("gpu2"), "has 2 runs. None failed, and none is left out.");
        VERIFY_CONTAINS(add("gpu2"), "1 of 3 runs does not count: 1 replaced");
    }

    void aScaleWithTheSameNodesCountsAsRun()
    {
        const Evaluation evaluation;
        Run run = shortRun("A", 1, 1);
        run.nodes[0].facts[fact::scales] = "node slice";
        evaluation.add(run, steady(2000, 1ms));
        VERIFY_CONTAINS(textOf(composeReport(evaluation.file, {}), "untested"), "Scales that were not run: rack.");
    }

    void theSpreadsheetHasWhatCompareJsonHas()
    {
        const doc::Document document = composeReport(generated_.file, {});
        const std::vector<ComparisonRow> rows = readComparison(generated_.file, std::nullopt).rows;
        const doc::Table& table = document.data.at(0);
        QCOMPARE(table.rows.size(), rows.size());
        std::size_t bounded = 0;
        for (std::size_t place = 0; place < rows.size(); ++place) {
            const auto cell = [&](const char* title) { return cellUnder(table, table.rows[place], title); };
            const Contrast& contrast = rows[place].contrast;
            QCOMPARE(cell("Metric").text + cell("Candidate").text, rows[place].metric + rows[place].candidate);
            QCOMPARE(cell("Verdict").text, nameOf(contrast.verdict));
            QCOMPARE(cell("Ratio").number.has_value(), contrast.ratio.has_value());
            if (contrast.ratio && contrast.ratio->bounds) {
                QCOMPARE(cell("Ratio").number->value, contrast.ratio->value);
                QCOMPARE(cell("Ratio, low").number->value, contrast.ratio->bounds->low);
                QCOMPARE(cell("Ratio, high").number->value, contrast.ratio->bounds->high);
                ++bounded;
            }
        }
        QVERIFY(bounded > 10);
        // Three candidates, three repeats, on one node and on four.
        QCOMPARE(document.data.at(2).rows.size(), 45U);
    }

    void everyRunHasItsDigest()
    {
        const doc::Document document = composeReport(generated_.file, {});
        const std::map<RunId, Digest> digests = digestsToPrint(generated_.file);
        QCOMPARE(document.digests.size(), 18U);
        for (const Run& run : StoreReader(generated_.file).runs()) {
            QCOMPARE(document.digests.at(run.id - 1), run.uuid + ' ' + digests.at(run.id).text());
            VERIFY_CONTAINS(textOf(document, "digests"), digests.at(run.id).text());
        }
    }

    void scalingGivesEachNodesShare()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation);
        const doc::Document document = composeReport(evaluation.file, {.date = "2026-03-21"});
        verifySound(document);
        const doc::Table table = allIn<doc::Table>(document, "scaling").at(0);
        QCOMPARE(cellUnder(table, table.rows.at(1), "Efficiency").text, "100%");
        QCOMPARE(cellUnder(table, table.rows.at(3), "Efficiency").text, "50%");
        VERIFY_CONTAINS(textOf(document, "summary"),
                        "On B, throughput per node in reads falls to 50% from 1 node to 4");
        VERIFY_CONTAINS(textOf(document, "summary"), "No decision is recorded yet");
        VERIFY_CONTAINS(textOf(document, "match"), "In all 2 comparisons");
        QCOMPARE(document.subtitle, "Storage evaluation · 2 candidates · 12 runs of 2026-01-02");
        QCOMPARE(document.date, "Printed 2026-03-21");
        QVERIFY(document.marks.empty());

        enter(evaluation, "report", {{"baseline", "B"}, {"decision", "Buy A."}, {"paper", "letter"}});
        const doc::Document decided = composeReport(evaluation.file, {});
        VERIFY_CONTAINS(textOf(decided, "results"), "4.00× (");
        QCOMPARE(allIn<doc::Text>(decided, "summary").at(0).text, "Buy A.");
        QVERIFY(decided.letterPaper);
    }

    void everyDifferenceAndEveryLostRunIsTold()
    {
        const Evaluation evaluation;
        std::array runs{shortRun("A", 1, 4), shortRun("B", 1, 4), shortRun("B", 2, 4), shortRun("B", 3, 4),
                        shortRun("C", 1, 4, {{"block_size", "64KiB"}})};
        runs[2].state = RunState::Failed;
        runs[2].error = "gpu2: the mount went stale";
        for (Run& run : runs) {
            for (RunNode& node : run.nodes) {
                node.facts[fact::kernel] = run.candidate == "B" && node.host == "gpu3" ? "5.15" : "6.8";
            }
            evaluation.add(run, steady(2000, 1ms));
        }
        setExclusion(evaluation.file, 4, "A cable was loose");
        const doc::Document document = composeReport(evaluation.file, {});
        verifySound(document);
        for (const char* part : {"5.15 on gpu3", "the clients differed: kernel", "block_size = 64KiB"}) {
            VERIFY_CONTAINS(textOf(document, "match"), part);
        }
        for (const char* part : {"the mount went stale", "A cable was loose"}) {
            VERIFY_CONTAINS(textOf(document, "runs"), part);
            VERIFY_CONTAINS(textOf(document, "results"), part);
        }
        for (const char* part : {"2 of 5 runs do not count: 1 excluded and 1 failed",
                                 "not the same for all candidates: kernel", "same settings", "One repeat cannot"}) {
            VERIFY_CONTAINS(textOf(document, "summary"), part);
        }
    }

    void candidatesOnOneFileSystemAreADoubt()
    {
        const Evaluation evaluation;
        // A and B are one disk in two places, and C and D are two mounts with a source that says nothing.
        for (const auto& [name, type, source] : {std::tuple("A", "xfs", "/dev/sda1"),
                                                 {"B", "xfs", "/dev/sda1"},
                                                 {"C", "fuse.other", "/dev/fuse"},
                                                 {"D", "fuse.other", "/dev/fuse"}}) {
            Run run = shortRun(name, 1, 2);
            for (RunNode& node : run.nodes) {
                node.facts[fact::mountType] = type;
                node.facts[fact::mountSource] = source;
                node.facts[fact::mountPoint] = std::string("/mnt/") + name;
            }
            evaluation.add(run, steady(2000, 1ms));
        }
        const doc::Document document = composeReport(evaluation.file, {});
        verifySound(document);
        for (const char* section : {"match", "summary"}) {
            VERIFY_CONTAINS(textOf(document, section), "A and B were the same file system (xfs at /mnt/A, on 2 nodes)");
            QVERIFY(textOf(document, section).find("D were the same") == std::string::npos);
        }
        VERIFY_CONTAINS(textOf(document, "match"), "C\nfuse.other\n/mnt/C\n/dev/fuse\n");
        for (const doc::Document& other :
             {composeReport(generated_.file, {}), composeReport(evaluation.file, {.audience = {.vendor = "C"}})}) {
            QVERIFY(textOf(other, "match").find("same file system") == std::string::npos);
        }
    }

    void theHighestStallIsTheWorstOnlyIfProven()
    {
        const auto findingWith = [](std::array<Duration, 3> stallsOfB) {
            const Evaluation evaluation;
            for (int repeat = 1; repeat <= 3; ++repeat) {
                for (const auto& [name, stall] :
                     {std::pair<const char*, Duration>("A", 10ms), {"B", stallsOfB.at(repeat - 1)}}) {
                    Interval tick = makeTick(0, 100, 1ms);
                    tick.counters = {{std::string(gpuBusyCounter), (1s - stall).count()},
                                     {std::string(gpuStallCounter), stall.count()}};
                    evaluation.add(makeRun(name, repeat, 1, {}, "training"), {tick});
                }
            }
            return allIn<doc::Text>(composeReport(evaluation.file, {}), "checkpoints").at(0).text;
        };
        VERIFY_CONTAINS(findingWith({99ms, 100ms, 101ms}), ", more than on any other candidate.");
        VERIFY_CONTAINS(findingWith({0ms, 0ms, 300ms}), ", which is not proven to be more than on A.");
    }

    void aRatioFarFromThePooledValuesIsExplained()
    {
        const auto resultsWith = [](std::array<Duration, 3> latenciesOfB) {
            const Evaluation evaluation;
            for (int repeat = 1; repeat <= 3; ++repeat) {
                evaluation.add(shortRun("A", repeat, 1), steady(2000, 1ms));
                evaluation.add(shortRun("B", repeat, 1), steady(2000, latenciesOfB.at(repeat - 1)));
            }
            return textOf(composeReport(evaluation.file, {}), "results");
        };
        // The geometric mean is 8 ms, and the pooled p99 is 16 ms.
        const std::string uneven = resultsWith({4ms, 8ms, 16ms});
        VERIFY_CONTAINS(uneven, "8.00× (");
        VERIFY_CONTAINS(uneven, "on B would be 16.00×");
        QVERIFY(resultsWith({8ms, 8ms, 8ms}).find("geometric") == std::string::npos);
    }

    void aRunsLengthIsNotRoundedUp()
    {
        VERIFY_CONTAINS(descriptionOf(shortRun("A", 1, 1, {{"duration", "700ms"}, {"warmup", "1500ms"}})),
                        "A run measures 700 ms, after 1.50 s of warm-up.");
        VERIFY_CONTAINS(descriptionOf(shortRun("A", 1, 1, {{"duration", "90s"}})), "A run measures 1 min 30 s.");
    }

    void aSearchsColumnsAndRangesSayWhatTheyAre()
    {
        const Evaluation evaluation;
        addSearch(evaluation, "A", {{1, 10ms}, {2, 20ms}, {3, 300ms}});
        addSearch(evaluation, "B", {{1, 400ms}});
        const doc::Document document = composeReport(evaluation.file, {});
        verifySound(document);
        const doc::Table table = allIn<doc::Table>(document, "results").at(0);
        QCOMPARE(cellUnder(table, table.rows.at(0), "Busy with that many").note, "with 2\nrepeats: 97.9% to 98.1%");
        QCOMPARE(cellUnder(table, table.rows.at(0), "Busy with too many").text, "70.0%");
        QCOMPARE(cellUnder(table, table.rows.at(1), "Busy with that many").text, "");
        QCOMPARE(cellUnder(table, table.rows.at(1), "Busy with too many").text, "60.0%");
        VERIFY_CONTAINS(textOf(document, "method"), nameAndVersion());
    }

    void sweepsAndMixesHaveTheirPlaces()
    {
        const Evaluation evaluation;
        for (int repeat = 1; repeat <= 3; ++repeat) {
            for (const unsigned depth : {1U, 2U, 8U}) {
                Run run = shortRun("A", repeat, 1, {{"queue_depth", std::to_string(depth)}, {"workers", "2"}});
                run.streams[0].workload = "deep (queue_depth = " + std::to_string(depth) + ")";
                run.sweep = Sweep{"deep", "queue_depth"};
                evaluation.add(run, steady(1000 * std::min(depth, 2U), depth == 8 ? 4ms : 1ms));
            }
            evaluation.add(shortRun("A", repeat, 1), steady(3000 + repeat, 1ms));
            Run mix = shortRun("A", repeat, 1);
            mix.fingerprint = "abcdef";
            mix.streams.push_back(shortRun("A", repeat, 1, {{"block_size", "1MiB"}}).lead());
            mix.streams[0].workload = "day: reads";
            mix.streams[1].workload = "day: bulk";
            std::vector<Interval> ticks = steady(1000 + repeat, 3ms);
            for (Interval tick : steady(100, 9ms)) {
                tick.stream = 1;
                ticks.push_back(tick);
            }
            evaluation.add(mix, ticks);
        }
        enter(evaluation, "figure", {{"shows", "load"}, {"workload", "Deep"}});
        enter(evaluation, "figure", {{"shows", "tail"}, {"workload", "deep"}, {"value", "8"}});
        const doc::Document document = composeReport(evaluation.file, {});
        verifySound(document);
        VERIFY_CONTAINS(textOf(document, "interference"), "from 3.00k/s alone to 1.00k/s in day: reads");
        VERIFY_CONTAINS(textOf(document, "results"), "deep, by queue_depth");
        VERIFY_CONTAINS(textOf(document, "results"), "is not a 95% interval");
        VERIFY_CONTAINS(textOf(document, "rerun"), "queue_depth = [1, 2, 8]");
        const std::vector<doc::Picture> pinned = allIn<doc::Picture>(document, "figures");
        QCOMPARE(std::get<LoadFigure>(pinned.at(0).figure).lines.at(0).knee, 1U);
        VERIFY_NEAR(std::get<doc::OverTime>(pinned.at(1).figure).series.at(0).points.at(0).y, 4e6, 4e4);
        QCOMPARE(document.digests.size(), 15U);
    }

    void thePrintedSettingsMakeTheSameWorkload()
    {
        const doc::Table table = allIn<doc::Table>(composeReport(generated_.file, {}), "rerun").at(0);
        const std::string settings =
            replaceAll(replaceAll(table.rows.at(0).cells.back().text, ",\n", "\n"), ", ", "\n");
        const Plan plan = parsePlan(
            "[[node]]\nhost = 'a'\n[[candidate]]\nname = 'A'\npath = '/a'\n[[workload]]\n" + settings, "again.toml");
        QCOMPARE(plan.workloads.at(0).settings.fingerprint(), StoreReader(generated_.file).runs().at(0).fingerprint);
    }

    void pinsShowWhatWasOnTheScreen()
    {
        const Evaluation evaluation;
        lab::generateEvaluation(evaluation.file, {.ticks = 20, .repeats = 2, .smallerScales = {1}});
        const Choice choice = readContents(evaluation.file).choices.back();
        const Viewpoint view{.key = choice.key,
                             .workload = "renamed since",
                             .scale = choice.scale,
                             .lens = {.percentile = "p50", .repeat = 2},
                             .candidate = "Array B",
                             .selection = Band{5, 15}};
        const TermNames names{.candidates = {"Array A", "Array B", "Array C"}};
        std::vector<Term> pins;
        for (const char* shows : {"tail", "nodes", "throughput", "stall", "percentiles", "scaling", "busy"}) {
            pins.push_back(pinOf(view, shows, "See this"));
        }
        for (const char* shows : {"run nodes", "run latency"}) {
            pins.push_back(pinOf(evaluation.file, {{.run = 12}, "read", "read.max", {-3, 10}}, shows));
        }
        for (const Term& pin : pins) {
            checkTerm(pin, names);
            saveTerm(evaluation.file, pin);
        }
        const doc::Document document = composeReport(evaluation.file, {});
        const std::vector<doc::Picture> pictures = allIn<doc::Picture>(document, "figures");
        QCOMPARE(pictures.size(), pins.size() - 1);
        VERIFY_CONTAINS(textOf(document, "untested"), "The pinned figure \"busy");
        QVERIFY(pictures[0].caption.starts_with("See this. "));

        const Comparison screen(evaluation.file, choice.key, view.lens);
        const std::vector<Point> drawn = std::get<doc::OverTime>(pictures[0].figure).series.at(1).points;
        QCOMPARE(drawn.size(), 10U);
        for (std::size_t tick = 0; tick < drawn.size(); ++tick) {
            QCOMPARE(drawn[tick].y, screen.view().plots.tail.at(1).points.at(5 + tick).y);
        }
        QCOMPARE(std::get<Heat>(pictures[1].figure).values, screen.heats({5, 15}, 1).at(1).values);
        QCOMPARE(std::get<Heat>(pictures[6].figure).values,
                 readRunHeats(evaluation.file, {{.run = 12}, "read", "read.max", {0, 10}}).nodes.heat.values);
    }

    void whatIsLeftOutIsSaidToBe()
    {
        const doc::Document document = composeReport(generated_.file, {.without = {" Scaling", "digests"}});
        verifySound(document);
        QVERIFY(blocksOf(document, "scaling").empty());
        VERIFY_CONTAINS(textOf(document, "untested"), "The author left out “Scaling” and “Digests”");
        for (const char* part :
             {"Cost: no price", "Failure: ", "Interference: ", "metadata, vector search", "not run: rack"}) {
            VERIFY_CONTAINS(textOf(document, "untested"), part);
        }
        VERIFY_CONTAINS(errorOf<BadInput>([&] { composeReport(generated_.file, {.without = {"runs"}}); }), "mislead");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { composeReport(generated_.file, {.without = {"prices"}}); }),
                        "cost, growth");
    }

    void aLongDecisionMovesOffTheFirstPage()
    {
        const Evaluation evaluation;
        addTwoCandidates(evaluation);
        for (const char* word : {"because ", "理由", "a\n"}) {
            std::string decision;
            while (decision.size() < 3000) {
                decision += word;
            }
            Term report = termIn(termsOf(evaluation.file), "report");
            report.table = "report";
            report.values["decision"] = decision + "END";
            saveTerm(evaluation.file, report);
            const doc::Document document = composeReport(evaluation.file, {});
            verifySound(document);
            VERIFY_BETWEEN(allIn<doc::Text>(document, "summary").at(0).text.size(), 10, 700);
            VERIFY_CONTAINS(textOf(document, "signatures"), decision + "END");
        }
    }

    void nextToNothingStillMakesAReport()
    {
        const Evaluation evaluation;
        StoreWriter(evaluation.file).adoptPlan("Early", "", std::vector<std::string>{"A"});
        verifySound(composeReport(evaluation.file, {}));
        VERIFY_CONTAINS(textOf(composeReport(evaluation.file, {}), "summary"), "nothing has been measured");

        Run failed = shortRun("A", 1, 2);
        failed.state = RunState::Failed;
        failed.error = "No space";
        evaluation.add(failed, {});
        verifySound(composeReport(evaluation.file, {}));
        VERIFY_CONTAINS(textOf(composeReport(evaluation.file, {}), "untested"), "A has no complete run");

        evaluation.add(shortRun("A", 2, 2), steady(2000, 1ms));
        verifySound(composeReport(evaluation.file, {}));
        VERIFY_CONTAINS(textOf(composeReport(evaluation.file, {}), "results"), "Only A has complete runs");
    }

    void itStopsWhenAsked()
    {
        std::stop_source source;
        source.request_stop();
        QCOMPARE(errorOf<Cancelled>([&] { composeReport(generated_.file, {}, source.get_token()); }), "stopped");
    }
};

QTEST_GUILESS_MAIN(ReportTest)
#include "report_test.moc"
