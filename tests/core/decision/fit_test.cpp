#include "core/analysis/decision/network.h"
#include "core/analysis/decision/procurement.h"
#include "core/analysis/leader.h"
#include "core/decision/fit.h"
#include "core/measure/text.h"
#include "core/record/data_facts.h"
#include "tests/core/decision/deliberation.h"
#include "tests/support/property.h"
#include "tests/support/searches.h"

using namespace fg;
using namespace fg::test;

namespace {

using Names = std::vector<std::string>;

StageFit stageOf(const Deliberation& evaluation, std::string_view kind)
{
    const PipelineFit fit = fitOf(Grounds(evaluation.file));
    return *std::ranges::find(fit.stages, kind, &StageFit::kind);
}

Terms cluster(const char* gpus, const char* data)
{
    return {{"cost", {{"gpus", gpus}}},
            {"growth", {{"gpus_per_node", "8"}, {"data", data}, {"node_capacity", "30TB"}}}};
}

std::string_view advice(const Terms& terms, const PlacementEvidence& evidence = {})
{
    return nameOf(placementFor("training", clusterOf(terms), evidence).placement);
}

/// As the values of one list, with three repeats.
void addTraining(const Deliberation& evaluation, const std::string& candidate, bool staged, Duration stalled)
{
    for (int repeat = 1; repeat <= 3; ++repeat) {
        const std::string staging = staged ? "true" : "false";
        Run run =
            makeRun(candidate, repeat, 1,
                    {{"gpus", "4"}, {"batch_size", "5"}, {"step_time", "100ms"}, {"staging", staging}}, "training");
        run.streams[0].workload = "loader (staging = " + staging + ")";
        run.sweep = {"loader", "staging"};
        run.nodes[0].facts[fact::datasetFiles] = "2000";
        if (staged) {
            run.nodes[0].facts[fact::stagingTime] = "30000000000";
        }
        Interval tick = makeTick(0, 100, 1ms);
        tick.counters = {{std::string(gpuBusyCounter), (1s - stalled).count()},
                         {std::string(gpuStallCounter), stalled.count()}};
        evaluation.add(run, {tick});
    }
}

const TermValues job{{"ranks", "512"},
                     {"ranks_per_node", "8"},
                     {"read_volume", "720TB"},
                     {"read_within", "1h"},
                     {"checkpoint_size", "18TB"},
                     {"checkpoint_every", "30min"},
                     {"checkpoint_within", "9s"},
                     {"link", "200Gb/s"},
                     {"uplink", "400Gb/s"}};

} // namespace

class FitTest : public QObject {
    Q_OBJECT

private slots:
    void theBestIsOfTheLargestScaleThatWasMatched()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {}, {900, 910, 920});
        evaluation.addReads("B", 1, {}, {500, 510, 520});
        evaluation.addReads("A", 4, {}, {300, 310, 320});
        evaluation.addReads("B", 4, {}, {500, 510, 520});
        evaluation.addReads("A", 8, {}, {300, 310, 320});
        evaluation.addReads("C", 4, {{"queue_depth", "256"}}, {9000, 9100, 9200});
        const std::vector<WorkloadFit> fits = stageOf(evaluation, "block").workloads;
        QCOMPARE(fits.size(), 1U);
        QCOMPARE(fits[0].nodes, 4U);
        QCOMPARE(fits[0].leader, "B");
        QCOMPARE(fits[0].value, 2040);
        QCOMPARE(fits[0].unranked, Names{"C"});

        const Topic topic = fitTopic(Grounds(evaluation.file));
        QCOMPARE(topic.findings, Names{"B is best for reads. Not every candidate ran every workload."});
        VERIFY_CONTAINS(join(topic.gaps, "\n"), "training ingest; listing and opening files; checkpoints");
        VERIFY_CONTAINS(join(topic.gaps, "\n"), "Enter [cost] gpus, [growth] gpus_per_node, [growth] data and");
    }

    void overlappingRepeatsNameNoWinner()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {}, {900, 1000, 1100});
        evaluation.addReads("B", 1, {}, {950, 1050, 1150});
        evaluation.addReads("C", 1, {}, {100, 101, 102});
        const Topic topic = fitTopic(Grounds(evaluation.file));
        VERIFY_CONTAINS(wordsIn(topic), "|no clear winner|");
        QCOMPARE(topic.findings, Names{"No candidate is clearly best for reads."});
    }

    void aClearLeaderBeatsEveryRivalAndHasOne()
    {
        const Deliberation evaluation;
        const auto leader = [&] {
            const Grounds grounds(evaluation.file);
            const Standing* best =
                clearLeaderOn(*Metric::named("read.iops"), grounds.standingsIn(grounds.snapshot.sets.at(0)));
            return best != nullptr ? qs(best->run().candidate) : "nobody";
        };
        evaluation.addReads("A", 1, {}, {100, 101, 102});
        QCOMPARE(leader(), "nobody");
        evaluation.addReads("B", 1, {}, {900, 1000, 1100});
        QCOMPARE(leader(), "B");
        evaluation.addReads("C", 1, {}, {850, 950, 1050});
        QCOMPARE(leader(), "nobody");
    }

    void theStageIsNamedAfterWhatItsWorkloadsDid()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {{"read_percent", "0"}}, {100}, "writes");
        QCOMPARE(stageOf(evaluation, "block").title, "Writes");
        evaluation.addReads("A", 1, {}, {100});
        QCOMPARE(stageOf(evaluation, "block").title, "Reads and writes");
    }

    void aSearchCountsByItsAnswerAndNotItsOverload()
    {
        const Deliberation evaluation;
        addSearch(evaluation, "A", {{2, 20ms}, {3, 300ms}});
        addSearch(evaluation, "B", {{2, 10ms}, {3, 20ms}, {4, 400ms}});
        for (const Term& term : cluster("64", "10TB")) {
            evaluation.enter(term.table, term.values);
        }
        const StageFit stage = stageOf(evaluation, "training");
        QCOMPARE(stage.workloads.size(), 1U);
        QCOMPARE(stage.workloads[0].workload, "how many");
        QCOMPARE(stage.workloads[0].value, 3);
        VERIFY_CONTAINS(stage.workloads[0].finding, "2 on A; 3 on B.");
        QCOMPARE(nameOf(stage.advice.placement), "shared");
        QCOMPARE(fitTopic(Grounds(evaluation.file)).findings, Names{"B is best for training ingest."});

        // One of C's repeats keeps three GPUs busy enough.
        addSearch(evaluation, "C", {{2, 20ms}, {3, 100'500us}});
        QVERIFY(!stageOf(evaluation, "training").workloads.at(0).clear);
    }

    void fewNodesAndDataThatFitsFavourLocal()
    {
        QCOMPARE(advice(cluster("24", "30TB")), "local");
        QCOMPARE(advice(cluster("25", "30TB")), "shared");
        QCOMPARE(advice(cluster("24", "31TB")), "shared");
        QCOMPARE(advice(cluster("64", "30TB"), {.stall = 40}), "staged");
        QCOMPARE(advice(cluster("64", "30TB"), {.stall = 2}), "shared");
        QCOMPARE(advice(cluster("64", "600TB"), {.stall = 40}), "shared");
        QCOMPARE(advice(cluster("64", "30TB"), {.stall = 40, .staging = Staging{.payoff = Staging::Payoff::Never}}),
                 "shared");

        Terms partial = cluster("24", "30TB");
        partial[1].values.erase("node_capacity");
        QCOMPARE(advice(partial), "unknown");
        QCOMPARE(placementFor("training", clusterOf(partial), {}).reasons,
                 Names{"It depends on [growth] node_capacity."});
    }

    void measuredStagingDecides()
    {
        // 2000 samples are 10 s of computing, and 20 s at 50% stall, so a copy in 30 s pays after three epochs.
        const Deliberation evaluation;
        addTraining(evaluation, "A", true, 0ms);
        addTraining(evaluation, "B", true, 0ms);
        addTraining(evaluation, "A", false, 800ms);
        addTraining(evaluation, "B", false, 500ms);
        for (const Term& term : cluster("64", "10TB")) {
            evaluation.enter(term.table, term.values);
        }
        const Topic topic = fitTopic(Grounds(evaluation.file));
        VERIFY_CONTAINS(wordsIn(topic), "Training ingest|staged|");
        VERIFY_CONTAINS(wordsIn(topic), "Staging from B took 30.0 s, and paid after 3.00 epochs.");
        QCOMPARE(topic.findings, Names{"B is best for training ingest."});
    }

    void checkpointsAreStagedWhereRanksWaitLess()
    {
        const auto withLocalPause = [](Duration pause) {
            const Deliberation evaluation;
            for (const char* local : {"false", "true"}) {
                Run run = makeRun("A", 1, 1, {{"local_first", local}}, "checkpoint");
                run.streams[0].workload = local;
                Interval tick{.length = 1s};
                tick.ops["save"] = makeTick(0, 1, 500ms).ops["read"];
                tick.ops["pause"] = makeTick(0, 1, pause).ops["read"];
                evaluation.add(run, {tick});
            }
            return nameOf(stageOf(evaluation, "checkpoint").advice.placement);
        };
        QCOMPARE(withLocalPause(100ms), "staged");
        QCOMPARE(withLocalPause(700ms), "shared");
    }

    void aMissingRatingLeavesARange()
    {
        Terms terms{{"feature", {{"name", "snapshots"}, {"weight", "3"}}},
                    {"feature", {{"name", "Tenants"}}},
                    {"feature", {{"name", "Skills"}, {"weight", "0"}}},
                    {"rating", {{"candidate", "A"}, {"feature", "Snapshots"}, {"score", "5"}}},
                    {"rating", {{"candidate", "B"}, {"feature", "Tenants"}, {"score", "5"}}}};
        for (const char* name : {"Replication", "Compression", "Encryption", "QoS", "Upgrades", "Failure domains"}) {
            terms.push_back({"rating", {{"candidate", "A"}, {"feature", name}, {"score", "2"}}});
        }
        QCOMPARE(featureNames({}).size(), 8U);
        QCOMPARE(featureNames(terms).size(), 9U);
        // 3 × 5 + 6 × 2 of a weight of 10.
        const FeatureScore open = featureScoreOf("A", featuresOf(terms), terms);
        QCOMPARE(open.score(), std::nullopt);
        QCOMPARE(open.unrated, Names{"Tenants"});
        QCOMPARE(open.least.value(), 2.7);
        QCOMPARE(open.most.value(), 3.2);
        terms.push_back({"rating", {{"candidate", "A"}, {"feature", "Tenants"}, {"score", "0"}}});
        QCOMPARE(featureScoreOf("A", featuresOf(terms), terms).score().value(), 2.7);
    }

    void theBriefMarksDifferencesAndAsksForBlanks()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {}, {100}, "reads", {{fact::mountOptions, "rw,vers=4.1,mountproto=udp,proto=tcp"}});
        evaluation.enter("brief", {{"candidate", "A"},
                                   {"tested_order_code", "AX-400"},
                                   {"quoted_order_code", "ax 400"},
                                   {"tested_firmware", "1.23"},
                                   {"quoted_firmware", "12.3"},
                                   {"quoted_protocol", "NFSv4.1/TCP"},
                                   {"tested_server", "G8"},
                                   {"gpu_interfaces", "ib0"},
                                   {"storage_interfaces", "ib1"},
                                   {"dpu_runs", "None"}});
        const Grounds grounds(evaluation.file);
        const Topic topic = briefTopic(grounds);
        VERIFY_CONTAINS(wordsIn(topic), "Order code|AX-400|ax 400|same|");
        VERIFY_CONTAINS(wordsIn(topic), "Protocol|NFS 4.1 over TCP (found by the runs)|NFSv4.1/TCP|same|");
        VERIFY_CONTAINS(wordsIn(topic), "Firmware|1.23|12.3|differs|");
        QCOMPARE(topic.findings, Names{"What is quoted differs from what was tested for A (firmware)."});
        QCOMPARE(procurementOf("A", grounds.terms, grounds.snapshot.runs).questions,
                 (Names{"Will the results hold with the other firmware in the quote?",
                        "Which cable pairing did the tested system have?",
                        "Which server and cable pairing does the quote commit to?",
                        "Which interfaces carry external and management traffic?"}));
        QCOMPARE(procurementOf("B", {}, {}).questions.back(), "What does the DPU run, and from which image?");
    }

    void onlyAVersionMayLoseItsV()
    {
        const Terms terms{{"brief",
                           {{"candidate", "A"},
                            {"tested_order_code", "AX-400V"},
                            {"quoted_order_code", "AX-400"},
                            {"tested_firmware", "v1.23"},
                            {"quoted_firmware", "1.23"}}}};
        QCOMPARE(procurementOf("A", terms, {}).questions.at(0),
                 "Will the results hold with the other order code in the quote?");
    }

    void aVendorsCopyListsNoRivalAsMissing()
    {
        const Deliberation evaluation;
        evaluation.addReads("Ours", 1, {}, {100});
        evaluation.addReads("Theirs", 1, {}, {100});
        evaluation.enter("brief", {{"candidate", "Ours"}, {"dpu_runs", "none"}});
        const Grounds copy(evaluation.file, {.vendor = "Ours"});
        const Topic topic = briefTopic(copy);
        VERIFY_CONTAINS(wordsIn(topic), "Role|Ours|\n");
        QCOMPARE(topic.gaps, Names{"The procurement brief has open questions for Ours. Put them to the vendor."});
        QCOMPARE(featureTableOf(copy).scores.size(), 1U);
    }

    void theNetworkIsSizedByItsBusierDirection()
    {
        // 2 TB/s over 64 nodes are 31.25 GB/s each, and the links carry 25 and 50.
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {}, {100});
        evaluation.enter("network", job);
        const Topic topic = networkTopic(Grounds(evaluation.file));
        QCOMPARE(topic.findings, Names{"The storage network must carry 2.00 TB/s: 2 adapters of 200 Gb/s in each node, "
                                       "and 40 uplinks of 400 Gb/s."});
        VERIFY_CONTAINS(wordsIn(topic), "Reading|720 TB ÷ 1.00 h|200 GB/s|");
        VERIFY_CONTAINS(wordsIn(topic), "on average|18.0 TB ÷ 30.0 min|10.0 GB/s|");

        Terms terms{{"network", job}};
        terms[0].values["usable"] = "50%";
        QCOMPARE(networkNeedOf(networkInputsOf(terms)).adaptersPerNode, 3);
        terms[0].values.erase("checkpoint_within");
        QCOMPARE(networkNeedOf(networkInputsOf(terms)).total, 200e9);
    }

    void aMissingInputIsUnknownAndZeroIsNot()
    {
        Terms terms = cluster("64", "1TB");
        terms.push_back({"network", {{"checkpoint_size", "1TB"}, {"checkpoint_within", "10s"}, {"link", "100Gb/s"}}});
        NetworkNeed need = networkNeedOf(networkInputsOf(terms));
        QCOMPARE(need.nodes, 8);
        QCOMPARE(need.write, 100e9);
        QVERIFY(!need.total && !need.adaptersPerNode && !need.uplinks);
        QCOMPARE(need.missing, (Names{"read_volume", "read_within"}));
        terms.back().values["read_volume"] = "0";
        need = networkNeedOf(networkInputsOf(terms));
        QCOMPARE(need.adaptersPerNode, 1);
        QCOMPARE(need.uplinks, 8);
        QVERIFY(need.missing.empty());
    }

    void theLinksAreEnoughAndNoneIsSpare()
    {
        QVERIFY(holds([] {
            const std::int64_t link = *rc::gen::inRange(1, 50);
            const std::int64_t seconds = *rc::gen::inRange(1, 20);
            const std::int64_t usable = 10L * *rc::gen::inRange(1, 11);
            const std::int64_t volume = *rc::gen::inRange(1, 5000);
            const NetworkNeed need = networkNeedOf({.readVolume = static_cast<double>(volume) * 1e9,
                                                    .readWithin = seconds,
                                                    .checkpointSize = 0,
                                                    .uplink = static_cast<double>(link) * 1e9,
                                                    .usablePercent = static_cast<double>(usable)});
            const auto uplinks = static_cast<std::int64_t>(need.uplinks.value());
            RC_ASSERT(uplinks * link * seconds * usable >= volume * 100);
            RC_ASSERT((uplinks - 1) * link * seconds * usable < volume * 100);
        }));
    }
};

QTEST_APPLESS_MAIN(FitTest)
#include "fit_test.moc"
