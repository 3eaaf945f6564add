#include "core/decision/grounds.h"
#include "core/decision/priced_stall.h"
#include "core/decision/requirements.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/measure/version.h"
#include "core/plan/plan.h"
#include "core/query/overview.h"
#include "core/record/absence_facts.h"
#include "core/record/job_facts.h"
#include "core/record/scales.h"
#include "core/store/terms.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/requirements.h"

using namespace fg;
using namespace fg::test;

namespace {

using Values = std::map<std::string, std::string, std::less<>>;

Run runAt(const std::string& candidate, const char* scale, std::size_t nodes, const SettingTexts& settings = {})
{
    Run run = makeRun(candidate, 1, nodes, settings);
    run.scale = scale;
    return run;
}

struct Trial : Evaluation {
    /// Two equal repeats.
    void measure(Run run, Duration latency) const
    {
        for (const int repeat : {1, 2}) {
            run.repeat = repeat;
            run.uuid = randomUuid();
            add(run, {makeTick(0, 2000, latency)});
        }
    }

    void require(const Values& values) const { saveTerm(file, makeRequirement(values)); }

    /// Of the last requirement: "pass at node, not_run at slice".
    [[nodiscard]] QString rulings() const
    {
        QStringList all;
        const Scorecard card = scorecardOf(Grounds(file));
        for (const Ruling& ruling : card.lines.back().rulings) {
            const Judgement& judgement = ruling.judgement;
            all << qs(judgement.obstacles.empty() ? std::string(nameOf(judgement.outcome))
                                                  : judgement.obstacles.front().code) +
                       " at " + qs(ruling.scale);
        }
        return all.join(", ");
    }

    /// A keeps to 1 ms, B slows to 4 ms on four nodes, and C ran only on one.
    void measureThree() const
    {
        for (const char* name : {"A", "B", "C"}) {
            measure(runAt(name, "node", 1), name == std::string("A") ? 1500us : 1ms);
        }
        measure(runAt("A", "slice", 4), 1ms);
        measure(runAt("B", "slice", 4), 4ms);
    }
};

template <class Block>
std::vector<Block> blocksIn(const Topic& topic)
{
    std::vector<Block> blocks;
    for (const doc::Block& block : topic.blocks) {
        if (const auto* own = std::get_if<Block>(&block)) {
            blocks.push_back(*own);
        }
    }
    return blocks;
}

QString textsOf(const doc::Row& row)
{
    QStringList texts;
    for (const doc::Cell& cell : row.cells) {
        texts << qs(cell.text);
    }
    return texts.join(" | ");
}

Plan planAround(const std::string& text)
{
    return parsePlan(text + "\n[[node]]\nhost = 'n[1-4]'\n[[candidate]]\nname = 'D'\npath = '/srv/d'\n", "a.toml");
}

constexpr const char* variedWorkloads = R"toml(
[[workload]]
name = 'the "odd" \ one'
kind = "block"
queue_depth = [1, 8]
rate = 500
dataset_size = "3GiB"
[[workload]]
name = "loader"
kind = "training"
duration = "2min"
checkpoint = { size = "1GiB", every = "20s" }
[[workload]]
name = "search"
kind = "vector"
duration = "1min"
[[workload]]
name = "a day"
mix = ["loader", "search"]
)toml";

} // namespace

class RequirementsTest : public QObject {
    Q_OBJECT

private slots:
    void withoutAScaleItMustHoldAtEveryScale()
    {
        const Trial trial;
        trial.measureThree();
        trial.require({{"at_most", "2ms"}});
        QCOMPARE(trial.rulings(), "pass at node, fail at slice, not_run at slice");
        trial.require({{"at_most", "2ms"}, {"scale", "node"}, {"workload", "READS"}});
        QCOMPARE(trial.rulings(), "pass at node, pass at node, pass at node");
        trial.require({{"at_most", "2ms"}, {"scale", "rack"}});
        QCOMPARE(trial.rulings(), "not_run at rack, not_run at rack, not_run at rack");
    }

    void aScaleWithTheSameNodesStandsIn()
    {
        const Trial trial;
        Run run = runAt("A", "rack", 2);
        run.nodes[0].facts[fact::scales] = "rack slice";
        trial.measure(run, 1ms);
        trial.require({{"at_most", "2ms"}, {"scale", "slice"}});
        QCOMPARE(trial.rulings(), "pass at slice");
        // The cluster has grown since.
        trial.measure(runAt("A", "slice", 4), 4ms);
        QCOMPARE(trial.rulings(), "fail at slice");
    }

    void aSliceThatLacksNodesProvesNothing()
    {
        const Trial trial;
        for (Run run : {runAt("A", "node", 1), runAt("A", "slice", 3)}) {
            run.nodes[0].facts[fact::nodesLeftOut] = "1";
            trial.measure(run, 1ms);
        }
        trial.require({{"at_most", "2ms"}, {"scale", "node"}});
        QCOMPARE(trial.rulings(), "pass at node");
        trial.require({{"at_most", "2ms"}, {"scale", "slice"}});
        QCOMPARE(trial.rulings(), "nodes_left_out at slice");
        VERIFY_CONTAINS(acceptanceTopic(Grounds(trial.file)).gaps.at(0), "could not be reached");
        trial.measure(runAt("A", "slice", 4), 1ms);
        QCOMPARE(trial.rulings(), "pass at slice");
    }

    void aSmallLabThatRanLastIsNotTheSlice()
    {
        const Trial trial;
        trial.measure(runAt("A", "slice", 4), 1ms);
        Run lab = runAt("B", "slice", 1);
        lab.nodes[0].host = "lab1";
        trial.measure(lab, 1ms);
        trial.require({{"at_most", "2ms"}, {"scale", "slice"}});
        QCOMPARE(trial.rulings(), "pass at slice, other_settings at slice");
        VERIFY_CONTAINS(requirementsTopic(Grounds(trial.file)).gaps.at(0), "had 1 node, and that of the others 4.");
    }

    void nobodyPassesOnSettingsThatHaveBeenGivenUp()
    {
        const Trial trial;
        trial.measure(runAt("A", "node", 1, {{"block_size", "4KiB"}}), 1ms);
        trial.measure(runAt("B", "node", 1, {{"block_size", "4KiB"}}), 1ms);
        trial.measure(runAt("B", "node", 1, {{"block_size", "1MiB"}}), 4ms);
        Run slip = runAt("A", "node", 1, {{"block_size", "8KiB"}});
        slip.state = RunState::Cancelled;
        trial.add(slip, {makeTick(0, 2000, 1ms)});
        trial.require({{"at_most", "2ms"}});
        QCOMPARE(trial.rulings(), "other_settings at node, fail at node");
        VERIFY_CONTAINS(requirementsTopic(Grounds(trial.file)).gaps.at(0), "with block_size = 4KiB,");
    }

    void aSweepsNameStandsForAllItsValues()
    {
        const Trial trial;
        for (const int depth : {1, 8}) {
            Run run = runAt("A", "node", 1, {{"queue_depth", std::to_string(depth)}});
            run.sweep = {"reads", "queue_depth"};
            run.streams[0].workload = "reads (queue_depth = " + std::to_string(depth) + ")";
            trial.measure(run, depth * 1ms);
        }
        trial.require({{"at_most", "2ms"}, {"workload", "reads (queue_depth = 1)"}});
        QCOMPARE(qs(readOverview(trial.file).summary), "1 pass");
        trial.require({{"at_most", "2ms"}});
        QCOMPARE(qs(readOverview(trial.file).summary), "1 fail");
        QCOMPARE(qs(scorecardOf(Grounds(trial.file)).lines[1].rulings[0].workload), "reads (queue_depth = 8)");
    }

    void membersWithoutTheMetricAreLeftOut()
    {
        const Trial trial;
        Run run = runAt("A", "node", 1);
        run.streams[0].workload = "day: reader";
        trial.measure(run, 1ms);
        run = runAt("A", "node", 1, {{"read_percent", "0"}});
        run.streams[0].workload = "day: writer";
        Interval writes = makeTick(0, 2000, 9ms);
        writes.ops = {{"write", writes.ops.at("read")}};
        trial.add(run, {writes});
        trial.require({{"at_most", "2ms"}, {"workload", "day"}});
        QCOMPARE(trial.rulings(), "pass at node");
        trial.require({{"at_most", "2ms"}, {"workload", "day: writer"}});
        QCOMPARE(trial.rulings(), "did_not_occur at node");
    }

    void itSaysWhetherTheLimitOrTheRunsCameFirst()
    {
        const Trial trial;
        const auto add = [&](const char* candidate, int repeat, const char* startedAt) {
            Run run = makeRun(candidate, repeat);
            run.startedAt = startedAt;
            trial.add(run, {makeTick(0, 2000, 1ms)});
        };
        // A's clock ran ahead, and D's older run is merged in later.
        add("A", 1, "2999-01-01T00:00:00Z");
        add("B", 1, "2001-01-01T00:00:00Z");
        trial.require({{"at_most", "2ms"}});
        add("B", 2, "2999-01-01T00:00:00Z");
        add("C", 1, "2999-01-01T00:00:00Z");
        add("D", 1, "2001-01-01T00:00:00Z");
        QStringList timings;
        const Scorecard card = scorecardOf(Grounds(trial.file));
        for (const Ruling& ruling : card.lines[0].rulings) {
            timings << qs(std::string(nameOf(*ruling.timing)));
        }
        QCOMPARE(timings.join(' '), "after during before after");
    }

    void whatCannotBeReadIsNeverMet()
    {
        const Trial trial;
        trial.measure(runAt("A", "node", 1), 1ms);
        trial.require({{"at_least", "1us"}, {"at_most", "2 fortnights"}});
        QCOMPARE(trial.rulings(), "unreadable at ");
        QVERIFY(!requirementsTopic(Grounds(trial.file)).blocks.empty());
        QVERIFY(acceptanceTopic(Grounds(trial.file)).blocks.empty());
    }

    void theScorecardGivesVerdictsFiguresAndNextSteps()
    {
        const Trial trial;
        trial.measureThree();
        QVERIFY(requirementsTopic(Grounds(trial.file)).blocks.empty());
        trial.require({{"at_most", "2ms"}, {"name", "Quick"}});
        trial.require({{"metric", "read.iops"}, {"at_least", "1000"}, {"scale", "node"}});
        const Topic topic = requirementsTopic(Grounds(trial.file));
        QCOMPARE(qs(join(topic.findings, " ")),
                 "A meets both requirements, set after the runs. B fails “Quick”; C has 1 unproven.");
        const std::vector<doc::Table> tables = blocksIn<doc::Table>(topic);
        const std::vector<doc::Row>& rows = tables.at(0).rows;
        QCOMPARE(textsOf(rows.at(0)), "Requirements met | 2 of 2 | 1 of 2 | 1 of 2");
        QCOMPARE(textsOf(rows.at(1)), "Quick | pass | fail | unproven");
        QCOMPARE(textsOf(rows.at(2)), "read p99 ≤ 2.00 ms | 1.50 ms at node scale | 4.00 ms at slice scale | unknown");
        QCOMPARE(rows[1].cells[2].tone, doc::Tone::Bad);
        QCOMPARE(qs(rows[1].cells[2].note), "at slice");
        QCOMPARE(qs(rows[2].cells[0].note), "set after the runs");
        VERIFY_NEAR(rows[2].cells[2].number->value, 4, 0.04);
        VERIFY_CONTAINS(textsOf(tables.at(1).rows.at(0)), "Quick | C | It has not run");
        const std::vector<doc::Picture> pictures = blocksIn<doc::Picture>(topic);
        QCOMPARE(pictures.size(), 1U);
        QCOMPARE(std::get<doc::Repeats>(pictures[0].figure).limits.at(0).value, 2e6);
    }

    void whatIsUnprovenOrUntestedIsMissingBeforeABoxGoesBack()
    {
        const Trial trial;
        trial.add(runAt("A", "node", 1, {{"block_size", "4KiB"}}), {makeTick(0, 2000, 1ms)});
        const auto shortfall = [&] { return readOverview(trial.file).shortfalls.at(0); };
        const auto claim = [&](const char* name, const char* size) {
            saveTerm(trial.file, {"claim", {{"candidate", "A"}, {"name", name}, {"iops", "9"}, {"block_size", size}}});
        };
        claim("Small", "4KiB");
        QCOMPARE(qs(shortfall().summary), "nothing is missing");
        trial.require({{"at_most", "2ms"}, {"name", "Quick"}});
        QCOMPARE(qs(shortfall().summary), "1 requirement unproven");
        VERIFY_CONTAINS(shortfall().lines.at(0), "“Quick” is unproven at node scale.");
        VERIFY_CONTAINS(shortfall().lines.at(0), "repeat");
        claim("Large", "1MiB");
        QCOMPARE(qs(shortfall().summary), "1 requirement unproven; 1 claim untested");
        VERIFY_CONTAINS(shortfall().lines.at(1), "“Large” has not run");
    }

    void cardsAreJudgedOnlyOnTheWhole()
    {
        const Trial trial;
        trial.measureThree();
        trial.require({{"at_most", "2ms"}});
        trial.require({{"metric", "read.throughput"}, {"at_least", "1MiB/s"}, {"of", "worst node"}});
        QCOMPARE(qs(readOverview(trial.file).summary), "4 pass, 1 fail, 1 not run");
        const std::string slice = readContents(trial.file).choices.at(1).key;
        const Comparison whole(trial.file, slice);
        QCOMPARE(qs(whole.view().cards.at(0).compliance->text), "Meets 2 of 2 requirements");
        QCOMPARE(qs(whole.view().cards.at(1).compliance->text), "Fails read p99 ≤ 2.00 ms");
        QCOMPARE(qs(whole.view().plots.tailLimits.at(0).label), "required ≤ 2.00 ms");
        QVERIFY(whole.view().plots.throughputLimits.empty());
        QVERIFY(!whole.excerpt({0, 1}, Comparison::Reach::Pool).cards.at(0).compliance);
        QVERIFY(!whole.instant(1, Comparison::Reach::Pool).cards.at(0).compliance);
        QVERIFY(!Comparison(trial.file, slice, {.repeat = 2}).view().cards.at(0).compliance);
        QVERIFY(Comparison(trial.file, slice, {.percentile = "p50"}).view().plots.tailLimits.empty());
    }

    void hiddenNamesStayHidden()
    {
        const Trial trial;
        Run run = runAt("Zenith", "node", 1);
        trial.measure(run, 1ms);
        run.state = RunState::Failed;
        run.error = "Zenith dropped /srv/Zenith.";
        trial.add(run, {});
        trial.require({{"at_most", "2ms"}, {"name", "As Zenith promised"}});
        const Comparison hidden(trial.file, readContents(trial.file).choices.at(0).key, {.hideNames = true});
        const Compliance& compliance = *hidden.view().cards.at(0).compliance;
        const QString all = qs(compliance.text + join(compliance.details, ""));
        VERIFY_CONTAINS(all, "Candidate 1 dropped");
        QVERIFY2(!all.contains("Zenith"), qPrintable(all));
    }

    void theAcceptancePlanRunsTheSameWorkloads()
    {
        const Plan original = planAround(variedWorkloads);
        const Trial trial;
        QStringList expected;
        for (const NamedWorkload& workload : original.workloads) {
            Run run = runAt("A", "slice", 4);
            run.fingerprint = workload.fingerprint();
            run.streams.clear();
            for (const NamedWorkload& stream : workload.streams()) {
                run.streams.push_back({stream.name, std::string(stream.settings.kind().name), stream.settings.texts(),
                                       "read.p99", "/srv/a", Timeline{0s, 1s, 1s}});
            }
            trial.add(run, {makeTick(0, 2000, 1ms)});
            trial.require({{"at_most", "2ms"}, {"workload", run.streams.back().workload}});
            expected << qs(workload.fingerprint());
        }
        const Topic topic = acceptanceTopic(Grounds(trial.file));
        QVERIFY(topic.gaps.empty());
        VERIFY_CONTAINS(join(blocksIn<doc::List>(topic).at(0).items, " "), "judged with " + nameAndVersion());
        const Plan again = planAround(blocksIn<doc::Text>(topic).back().text);
        QCOMPARE(again.repeats, 3);
        for (const NamedWorkload& workload : again.workloads) {
            expected.removeAll(qs(workload.fingerprint()));
        }
        QCOMPARE(expected, QStringList());
        VERIFY_CONTAINS(blocksIn<doc::Text>(topic).back().text,
                        "name = \"search\"\nkind = \"vector\"\nduration = \"1min\"\n\n");
    }

    void acceptanceGivesEachScalesFingerprint()
    {
        const Trial trial;
        const Run single = runAt("A", "node", 1);
        Run job = runAt("A", "slice", 4);
        job.fingerprint = "0123456789abcdef";
        job.nodes[0].facts[fact::jobFingerprintAlone] = single.fingerprint;
        trial.measure(single, 1ms);
        trial.measure(job, 1ms);
        trial.require({{"at_most", "2ms"}});
        const doc::Table table = blocksIn<doc::Table>(acceptanceTopic(Grounds(trial.file))).at(0);
        VERIFY_CONTAINS(textsOf(table.rows.at(0)), qs("1 (node) | " + single.fingerprint));
        VERIFY_CONTAINS(textsOf(table.rows.at(1)), "4 (slice) | 0123456789abcdef");
    }

    void aShrunkWorkloadIsLeftOutOfAcceptance()
    {
        const Trial trial;
        trial.measure(runAt("A", "node", 1, {{"shrink", "8"}, {"dataset_size", "128MiB"}}), 1ms);
        trial.require({{"at_most", "2ms"}});
        const Topic topic = acceptanceTopic(Grounds(trial.file));
        QVERIFY(topic.blocks.empty());
        VERIFY_CONTAINS(topic.gaps.at(0), "as its workload was shrunk");
    }

    void costPricesTheRunsThatARequirementWouldJudge()
    {
        const Trial trial;
        for (const auto& [scale, nodes, step] : {std::tuple{"slice", 4U, "900ms"}, {"node", 1U, "100ms"}}) {
            Run run = makeRun("A", 1, nodes, {{"step_time", step}}, "training");
            run.scale = scale;
            run.streams[0].workload = "day: loader";
            trial.measure(run, 1ms);
        }
        Grounds grounds(trial.file);
        grounds.terms = {{"cost", {{"workload", "Day"}}}};
        const StallRuns runs = stallRunsOf(grounds);
        QVERIFY(runs.set != nullptr);
        QCOMPARE(runs.set->scale, "node");
        grounds.terms = {{"cost", {{"scale", "slice"}}}};
        VERIFY_CONTAINS(stallRunsOf(grounds).problem, "at slice scale had settings that have since changed");
    }
};

QTEST_APPLESS_MAIN(RequirementsTest)
#include "requirements_test.moc"
