#include "core/analysis/decision/named_sets.h"
#include "core/analysis/interference.h"
#include "core/decision/cluster_topics.h"
#include "core/query/details.h"
#include "core/query/evidence_run.h"
#include "core/record/scenario_facts.h"
#include "core/store/digest.h"
#include "core/store/merge.h"
#include "core/store/slim.h"
#include "tests/core/decision/tenants.h"

using namespace fg;
using namespace fg::test;

namespace {

/// "gpu2 2 gpu4 4 | gpu1 1 gpu3 3 | ": each stream's hosts, with the latency that is read for them.
QString latenciesIn(const std::filesystem::path& file)
{
    const Snapshot snapshot(file);
    std::string text;
    for (const Run& run : snapshot.runs) {
        const Result result = snapshot.resultOf(run);
        for (std::size_t node = 0; node < run.nodes.size(); ++node) {
            const double latency = valueOf("read.max", result.nodes[node]).value_or(0) / 1e6;
            text += run.nodes[node].host + ' ' + std::to_string(std::lround(latency)) + ' ';
        }
        text += "| ";
    }
    return qs(text);
}

} // namespace

class InterferenceTest : public QObject {
    Q_OBJECT

private slots:
    void eachStreamIsReadOnItsOwnNodesInEveryCopy()
    {
        const Tenants evaluation;
        evaluation.addBeside("A", 1, 100, 500);
        const QString expected = "gpu2 2 gpu4 4 | gpu1 1 gpu3 3 | ";
        QCOMPARE(latenciesIn(evaluation.file), expected);
        {
            const StoreReader store(evaluation.file);
            QCOMPARE(store.ticks(1, 0, 1).at(0).ops.at("read").latency.max(), 4ms);
            QCOMPARE(store.ticks(1, 1, 1).at(0).ops.at("read").latency.max(), 3ms);
            QVERIFY(store.ticks(1, 0, 2).empty());
            QCOMPARE(store.pooledEnd(1, 1), 1);
        }
        const std::string digest = digestsToPrint(evaluation.file).at(1).totals;
        const std::filesystem::path slim = evaluation.folder / "slim.feedgauge";
        writeSlimCopy(evaluation.file, slim);
        QCOMPARE(latenciesIn(slim), expected);
        QCOMPARE(digestsToPrint(slim).at(1).totals, digest);

        const Tenants other;
        other.addHalf("B", 1, fact::partAlone, 100);
        mergeEvaluations(other.file, evaluation.file);
        QCOMPARE(latenciesIn(other.file), "gpu2 4 gpu4 4 | " + expected);
        QCOMPARE(digestsToPrint(other.file).at(2).totals, digest);
    }

    void aRatioAndItsIntervalAreThoseOfTheRepeats()
    {
        const Tenants evaluation;
        evaluation.addScenario("A", {1000, 1100, 900}, {500, 550, 450});
        evaluation.addScenario("B", {1000, 1100, 900}, {1000, 1100, 900});
        const Grounds grounds(evaluation.file);
        const std::vector<Interference> found = findInterference(grounds.snapshot.sets, grounds.standingsIn);
        QCOMPARE(found.size(), 1U);
        const Interference& noisy = found[0];
        // The logarithms have a deviation of 0.100378. Student's t is 2.7764 at 4 degrees of freedom, and 2.3060 at 8.
        const Contrast change = noisy.exposures.at(0).change(noisy.governing());
        VERIFY_NEAR(change.ratio.value().value, 0.5, 1e-9);
        VERIFY_NEAR(change.ratio.value().bounds.value().high, 0.5 * std::exp(2.7764 * 0.100378 * std::sqrt(2 / 3.0)),
                    1e-4);
        const Contrast gap = contrastOfChanges(noisy.governing(), noisy.exposures.at(1), noisy.exposures.at(0));
        VERIFY_NEAR(gap.ratio.value().bounds.value().high, 0.5 * std::exp(2.3060 * 0.100378 * std::sqrt(4 / 3.0)),
                    1e-4);
        QCOMPARE(gap.verdict, Verdict::Worse);
        QCOMPARE(contrastOfChanges(noisy.governing(), noisy.exposures[0], noisy.exposures[1]).verdict, Verdict::Better);

        const std::string words = evaluation.words();
        VERIFY_CONTAINS(words, "“reads” suffers beside “bulk” on A: read IOPS goes from 2.00k/s to 1.00k/s, 0.50× "
                               "(0.40–0.63). No loss is proven on B. B shields it better than A.\n");
        VERIFY_CONTAINS(words, "gpu4: 4.00 ms");
        VERIFY_CONTAINS(words, "nodes of its own");
    }

    void aProvenLossLeadsThoughTheGoverningMetricHasNone()
    {
        Tenants evaluation;
        evaluation.alsoAlone = {{"step", 100ms}, {"collective", 10ms}};
        evaluation.alsoBeside = {{"step", 200ms}, {"collective", 40ms}};
        evaluation.addScenario("A", {1000, 1100, 900}, {1000, 1100, 900});
        evaluation.alsoBeside["step"] = 100ms;
        evaluation.addScenario("B", {1000, 1100, 900}, {1000, 1100, 900});
        const Topic topic = interferenceTopic(Grounds(evaluation.file));
        const std::string& lead = std::get<doc::Text>(topic.blocks.at(1)).text;
        VERIFY_CONTAINS(lead, "“reads” suffers beside “bulk” on A: step p50 goes from 100 ms to 200 ms, 2.00×");
        VERIFY_CONTAINS(lead, "; collective p50 goes from 10.0 ms to 40.0 ms, 4.00×");
        VERIFY_CONTAINS(lead, "No loss in step p50 is proven on B.");
        QCOMPARE(std::get<doc::Picture>(topic.blocks.at(4)).title, "Noisy: step p50 in each repeat");
    }

    void candidatesThatLoseAlikeAreNotRanked()
    {
        const Tenants evaluation;
        evaluation.addScenario("A", {1000, 1100, 900}, {500, 550, 450});
        evaluation.addScenario("B", {4000, 4400, 3600}, {2100, 2300, 1900});
        VERIFY_CONTAINS(evaluation.words(), "on A and B, most on A");
        VERIFY_CONTAINS(evaluation.words(), "No candidate is proven to shield it better");
    }

    void oneRepeatProvesNothingAndHidesNothing()
    {
        const Tenants evaluation;
        evaluation.addScenario("A", {1000}, {100});
        VERIFY_CONTAINS(evaluation.words(), "not proven to suffer beside “bulk” in read IOPS. On A read IOPS goes from "
                                            "2.00k/s to 200/s, but one repeat gives no interval.");
        VERIFY_CONTAINS(evaluation.words(), "one repeat: unclear");
    }

    void starvingTheNeighbourDoesNotPassForIsolation()
    {
        const Tenants evaluation;
        evaluation.addScenario("A", {1000, 1100, 900}, {500, 550, 450}, 500);
        evaluation.addScenario("B", {1000, 1100, 900}, {1000, 1100, 900}, 50);
        VERIFY_CONTAINS(evaluation.words(), "But “bulk” was held back on B: it got 10% of what it got on A.");

        for (const char* rate : {"1000", "4096000B/s"}) {
            Tenants paced;
            paced.neighbourSettings = {{"rate", rate}};
            paced.addScenario("A", {1000, 1100}, {1000, 1100}, 250);
            VERIFY_CONTAINS(paced.words(), "held back on A: it got 25% of the rate that it asked for.");
        }
    }

    void besideIsSetAgainstItsOwnHalfAlone()
    {
        const Tenants evaluation;
        for (const int repeat : {1, 2}) {
            Run plain = makeRun("A", repeat, 2);
            plain.nodes = {{"gpu2"}, {"gpu4"}};
            evaluation.add(plain, {makeTick(0, 7000, 1ms)});
            evaluation.addHalf("A", repeat, fact::partFailure, 10);
            evaluation.addBeside("A", repeat, 500, 500);
        }
        VERIFY_CONTAINS(evaluation.words(), "lacks a complete run of one half on A");

        evaluation.addHalf("A", 1, fact::partAlone, 1000);
        evaluation.addHalf("A", 2, fact::partAlone, 1001);
        const Snapshot snapshot(evaluation.file);
        const Standing beside = snapshot.standingsIn(*setsCalled("reads (noisy)", snapshot.sets).at(0)).at(0);
        VERIFY_CONTAINS(remarksOn(beside, snapshot).back(), "Alone, read IOPS is 2.00k/s, and beside “bulk” 1.00k/s.");
        for (const char* name : {"reads", ""}) {
            const std::vector<const MatchedSet*> called = setsCalled(name, snapshot.sets);
            QCOMPARE(called.size(), 1U);
            QCOMPARE(called[0]->workload, "reads");
        }
    }

    void aScenarioAloneDecidesNoFitAndNoClaim()
    {
        const Tenants evaluation;
        evaluation.addScenario("A", {1000, 1001}, {500, 501});
        evaluation.enter("claim", {{"candidate", "A"}, {"iops", "100"}});
        const Grounds grounds(evaluation.file);
        QVERIFY(wordsIn(fitTopic(grounds)).find("noisy") == std::string::npos);
        QVERIFY(wordsIn(claimsTopic(grounds)).find("noisy") == std::string::npos);
    }

    void aVendorsCopyNamesNoRivalAndNoHost()
    {
        const Tenants evaluation;
        evaluation.addScenario("Beside", {1000, 1100}, {500, 550}, 500);
        evaluation.addScenario("Acme", {1000, 1100}, {1000, 1100}, 50);
        const std::string words =
            wordsIn(interferenceTopic(Grounds(evaluation.file, {.vendor = "Acme", .hideHosts = true})));
        VERIFY_CONTAINS(words, "10% of what it got on Candidate 1");
        VERIFY_CONTAINS(words, "node-4: 4.00 ms");
        QVERIFY(words.find("gpu") == std::string::npos);
    }
};

QTEST_APPLESS_MAIN(InterferenceTest)
#include "interference_test.moc"
