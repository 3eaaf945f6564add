#include "core/decision/cluster_topics.h"
#include "core/decision/ladders.h"
#include "core/record/absence_facts.h"
#include "core/record/job_facts.h"
#include "tests/core/decision/deliberation.h"
#include "tests/support/property.h"

#include <algorithm>

using namespace fg;
using namespace fg::test;

namespace {

using Counts = std::vector<std::uint64_t>;

struct Trials : Deliberation {
    /// One second, with an interval for each node.
    void addRun(const Run& run, const std::vector<Interval>& byNode) const
    {
        StoreWriter writer(file);
        writer.adoptPlan("Trial", "", std::vector{run.candidate});
        writer.beginRun(run);
        for (std::size_t node = 0; node < byNode.size(); ++node) {
            writer.add(node, byNode[node]);
        }
        writer.endRun(run.state, run.error);
    }

    /// The reads of 4 KiB that each node does. The first half of the nodes is rack r1, and the rest r2.
    void addCounts(const std::string& candidate, int repeat, const Counts& counts,
                   const SettingTexts& settings = {}) const
    {
        Run run = makeRun(candidate, repeat, counts.size(), settings);
        run.scale = std::to_string(counts.size()) + " nodes";
        std::vector<Interval> ticks;
        ticks.reserve(counts.size());
        for (std::size_t node = 0; node < counts.size(); ++node) {
            run.nodes[node].rack = 2 * node < counts.size() ? "r1" : "r2";
            ticks.push_back(makeTick(0, counts[node], 1ms));
        }
        addRun(run, ticks);
    }

    void addAlone(const std::string& candidate, const Counts& counts) const
    {
        for (std::size_t node = 0; node < counts.size(); ++node) {
            Run run = makeRun(candidate);
            run.scale = "each";
            run.nodes[0].host = "gpu" + std::to_string(node + 1);
            add(run, {makeTick(0, counts[node], 1ms)});
        }
    }

    [[nodiscard]] std::string nodes() const { return wordsIn(nodesTopic(Grounds(file), NodeDetail::All)); }
};

} // namespace

class ScalingTest : public QObject {
    Q_OBJECT

private slots:
    void aSharedCapBendsTheLineWhereItIsReached()
    {
        // A node can do 2,560 reads, which is 10 MiB/s, and all together four times that.
        const Trials trials;
        for (const std::size_t nodes : {1, 2, 4, 8}) {
            for (const int repeat : {1, 2}) {
                trials.addCounts("A", repeat, Counts(nodes, std::min<std::size_t>(2560, 10240 / nodes)));
            }
        }
        const Grounds grounds(trials.file);
        const Ladder ladder = laddersOf(grounds).at(0);
        QCOMPARE(ladder.bend()->nodes, 8);
        QCOMPARE(ladder.rungs.back().total, 40.0 * mib);
        const std::string words = wordsIn(scalingTopic(grounds));
        VERIFY_CONTAINS(words, "falls to 50% from 1 node to 8; it keeps up as far as 4.");
        VERIFY_CONTAINS(words, "|8|40.0 MiB/s|5.00 MiB/s|50% (50–50)|1.00|");
    }

    void oneRepeatProvesNoLoss()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000});
        trials.addCounts("A", 1, {700, 700});
        VERIFY_CONTAINS(wordsIn(scalingTopic(Grounds(trials.file))), "70% from 1 node to 2, though the repeats do not");
    }

    void aLossNamesTheStragglerInIt()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000});
        trials.addCounts("A", 1, {1000, 1000, 100});
        VERIFY_CONTAINS(wordsIn(scalingTopic(Grounds(trials.file))), "That includes gpu3, which lags behind.");
    }

    void runsWithOtherSettingsAreNoRung()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000}, {{"queue_depth", "1"}});
        trials.addCounts("A", 1, {700, 700});
        QVERIFY(scalingTopic(Grounds(trials.file)).blocks.empty());
    }

    void aSlowNodeIsNamedWithWhatElseIsKnownOfIt()
    {
        const Trials trials;
        trials.addCounts("A", 1, {2560, 2560, 640, 2560});
        VERIFY_CONTAINS(trials.nodes(), "On A in reads, gpu3 gets 2.50 MiB/s against a typical 10.0 MiB/s.\n");
        trials.addAlone("A", {2560, 2560, 2560, 2560});
        VERIFY_CONTAINS(trials.nodes(), "Alone it keeps up");
        trials.addAlone("A", {2560, 2560, 640, 2560});
        VERIFY_CONTAINS(trials.nodes(), "It is slow alone too");
        VERIFY_CONTAINS(trials.nodes(), "\ngpu3|r2|2.50 MiB/s (straggler · alone 2.50 MiB/s)|\ngpu1|");
        QCOMPARE(Snapshot(trials.file).sets.size(), 1);
        trials.addCounts("B", 1, {5000, 5000, 640, 5000});
        VERIFY_CONTAINS(trials.nodes(), "It is slow alone and lags on B too, so the node may be at fault.");
    }

    void oneBadRepeatMakesNoStraggler()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000, 1000, 100});
        trials.addCounts("A", 2, {1000, 1000, 1000});
        VERIFY_CONTAINS(trials.nodes(), "No node lags behind the others.");
    }

    void aSlowHalfIsNamedByItsRack()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000, 1000, 1000, 400, 400, 400});
        VERIFY_CONTAINS(trials.nodes(), "all 3 nodes of rack r2 lag");
    }

    void atAFixedPaceTheTailGivesAStragglerAway()
    {
        const Trials trials;
        trials.addRun(makeRun("A", 1, 3, {{"rate", "2560"}}),
                      {makeTick(0, 2560, 1ms), makeTick(0, 2560, 8ms), makeTick(0, 2560, 1ms)});
        VERIFY_CONTAINS(trials.nodes(), "gpu2 has a read p99 of 8.0");
        VERIFY_CONTAINS(trials.nodes(), "|Yes (needs 10.0 MiB/s)|");
    }

    void aLongTailInOneRepeatMakesNoStraggler()
    {
        const Trials trials;
        const Interval quick = makeTick(0, 2560, 1ms);
        trials.addRun(makeRun("A", 1, 3), {quick, makeTick(0, 2560, 8ms), quick});
        trials.addRun(makeRun("A", 2, 3), {quick, quick, quick});
        VERIFY_CONTAINS(trials.nodes(), "No node lags behind the others.");
    }

    void eachNodeIsHeldToItsNeed()
    {
        const Trials trials;
        trials.addCounts("A", 1, {2560, 2300, 2560});
        VERIFY_CONTAINS(trials.nodes(), "|no need is set|");
        trials.enter(
            "requirement",
            {{"workload", "reads"}, {"metric", "read.throughput"}, {"of", "worst node"}, {"at_least", "9.5MiB/s"}});
        VERIFY_CONTAINS(trials.nodes(), "gpu2 gets less than the 9.50 MiB/s that a node needs.");
        VERIFY_CONTAINS(trials.nodes(), "\ngpu2|r1|8.98 MiB/s (short)|\ngpu1|r1|10.0 MiB/s (enough)|");
    }

    void inOneJobTheNodeThatAllWaitForIsTheStraggler()
    {
        // Two GPUs that take 4 samples of 1 MiB every 100 ms need 80 MiB/s.
        const SettingTexts job{{"gpus", "2"}, {"batch_size", "4"}, {"sample_size", "1MiB"}, {"step_time", "100ms"}};
        Interval waiting = makeTick(0, 10240, 1ms);
        waiting.counters = {{std::string(gpuBusyCounter), 500'000'000}, {std::string(gpuStallCounter), 500'000'000}};
        Interval last = waiting;
        last.counters[std::string(heldOthersCounter)] = 500'000'000;
        const Trials trials;
        trials.addRun(makeRun("A", 1, 3, job, "training"), {waiting, waiting, last});
        VERIFY_CONTAINS(trials.nodes(), "gpu3 holds up the others for 50% of the time.");
        VERIFY_CONTAINS(trials.nodes(), "|No: gpu3 (needs 80.0 MiB/s)|");
        VERIFY_CONTAINS(trials.nodes(), "|40.0 MiB/s (gpu3)|");
        VERIFY_CONTAINS(trials.nodes(), "gpu1|r1|40.0 MiB/s (waits for others)|");
        QVERIFY(!laddersOf(Grounds(trials.file)).at(0).rungs.at(0).spread.fairness);
    }

    void everyNodeHasAsManyRanksOfACheckpoint()
    {
        const Trials trials;
        trials.addRun(makeRun("A", 1, 3, {{"mode", "restore"}, {"ranks", "8"}}, "checkpoint"),
                      {makeTick(0, 2560, 1ms), makeTick(0, 640, 1ms), makeTick(0, 2560, 1ms)});
        VERIFY_CONTAINS(trials.nodes(), "gpu2 gets 2.50 MiB/s against a typical 10.0 MiB/s.");
    }

    void otherClientsAndMissingOnesAreSaid()
    {
        const Trials trials;
        trials.addCounts("A", 1, {1000, 1000, 1000});
        trials.addCounts("B", 1, {1000, 1000});
        QVERIFY(!qs(trials.nodes()).contains("other clients"));
        Run lab = makeRun("C", 1, 2);
        lab.nodes = {{"lab1", "", {{fact::nodesLeftOut, "2"}}}, {"lab2"}};
        trials.add(lab, {makeTick(0, 1000, 1ms)});
        VERIFY_CONTAINS(trials.nodes(), "\nC ran on other clients than A,");
        VERIFY_CONTAINS(trials.nodes(), "Runs on C went on without 2 nodes");
    }

    void fairnessIsTheShareOfNodesThatGetAnything()
    {
        QVERIFY(holds([] {
            const auto served = *rc::gen::inRange(1, 40);
            const auto starved = *rc::gen::inRange(1, 40);
            std::vector<double> rates(served, *rc::gen::inRange(1, 1'000'000'000));
            rates.resize(served + starved);
            RC_ASSERT(std::abs(jainIndex(rates).value() - (1.0 * served / (served + starved))) < 1e-9);
        }));
        QVERIFY(!jainIndex(std::vector{0.0, 0.0}));
    }

    void aHostHidingCopyNamesNoNode()
    {
        const Trials trials;
        trials.addCounts("A", 1, {2560, 2560, 640, 2560});
        const std::string words = wordsIn(nodesTopic(Grounds(trials.file, {.hideHosts = true}), NodeDetail::All));
        VERIFY_CONTAINS(words, "gets 2.50 MiB/s");
        QVERIFY2(words.find("gpu3") == std::string::npos, words.c_str());
    }
};

QTEST_GUILESS_MAIN(ScalingTest)
#include "scaling_test.moc"
