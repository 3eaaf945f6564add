#include "core/analysis/decision/claim_workload.h"
#include "core/decision/claims.h"
#include "tests/core/decision/deliberation.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;

namespace {

Term claimTerm(TermValues values)
{
    values.insert({{"candidate", "A"}, {"name", "Peak"}});
    return {"claim", values};
}

/// With all the conditions of the default block workload, on two nodes.
TermValues stated(TermValues values)
{
    values.insert({{"block_size", "4KiB"},
                   {"read_percent", "100"},
                   {"pattern", "random"},
                   {"queue_depth", "32"},
                   {"workers", "1"},
                   {"clients", "2"},
                   {"cache", "direct"}});
    return claimTerm(values).values;
}

QString contradictions(const TermValues& values)
{
    QStringList codes;
    for (const Contradiction& each : contradictionsIn(claimOf(claimTerm(values)))) {
        codes << qs(each.code);
    }
    return codes.join(' ');
}

CheckedClaim checked(const Deliberation& evaluation, const TermValues& values)
{
    Grounds grounds(evaluation.file);
    grounds.terms = {claimTerm(values)};
    return checkClaims(grounds).claims.at(0);
}

QString outcome(const Deliberation& evaluation, const TermValues& values)
{
    const ClaimedFigure figure = checked(evaluation, values).figures.at(0);
    return qs(std::string(nameOf(figure.outcome)) + (figure.why.empty() ? "" : ": " + figure.why));
}

QString answered(const Deliberation& evaluation, const TermValues& values)
{
    QStringList codes;
    for (const ClaimQuestion& question : checked(evaluation, values).questions) {
        if (question.answered) {
            codes << qs(std::string(question.code));
        }
    }
    return codes.join(' ');
}

NamedWorkload planned(const TermValues& values)
{
    return parsePlan(node + candidate + workloadForClaim(claimTerm(values)), "plan.toml").workloads.at(0);
}

} // namespace

class ClaimsTest : public QObject {
    Q_OBJECT

private slots:
    void iopsTimesBlockSizeMustBeTheThroughput()
    {
        const TermValues values{{"iops", "2M"}, {"block_size", "4KiB"}, {"throughput", "40GB/s"}};
        VERIFY_CONTAINS(contradictionsIn(claimOf(claimTerm(values))).at(0).message,
                        "2,000,000 IOPS × 4 KiB is 8.19 GB/s, and 40.0 GB/s is claimed");
        QCOMPARE(contradictions({{"iops", "2M"}, {"block_size", "4KiB"}, {"throughput", "4GB/s"}}), "throughput");
        // 8.19 GB/s are 7.63 GiB/s, and data sheets mix the two up and round both.
        for (const char* rate : {"8GB/s", "7.6GB/s", "8.2GiB/s"}) {
            QCOMPARE(contradictions({{"iops", "2M"}, {"block_size", "4kB"}, {"throughput", rate}}), "");
        }
        QCOMPARE(contradictions({{"iops", "2M"}, {"throughput", "40GB/s"}}), "");
    }

    void littlesLawTiesIopsAndLatencyToTheDepth()
    {
        // 64 in flight at 64,000 IOPS wait 1 ms on average.
        const auto at = [](const char* latency, const char* statistic) {
            return contradictions(stated({{"iops", "64000"}, {"latency", latency}, {"statistic", statistic}}));
        };
        QCOMPARE(at("1ms", "mean"), "");
        QCOMPARE(at("100us", "mean"), "littles_law");
        QCOMPARE(at("5ms", "mean"), "littles_law");
        QCOMPARE(at("5ms", "p99"), "");
        QCOMPARE(at("500us", "p99"), "littles_law");
        QCOMPARE(at("600us", "p50"), "");
        // More clients than are stated could explain a long wait, and never a short one.
        TermValues vague{{"iops", "64000"}, {"latency", "5ms"}, {"statistic", "mean"}, {"queue_depth", "64"}};
        QCOMPARE(contradictions(vague), "");
        vague["latency"] = "100us";
        VERIFY_CONTAINS(
            contradictionsIn(claimOf(claimTerm(vague))).at(0).message,
            "64,000 IOPS × 100 µs is 6.4 in flight, and depth 64 is 64. At that load the mean latency is 1.00 ms");
    }

    void nothingIsFasterThanItsLinks()
    {
        // 100 Gb/s are 12.5 GB/s.
        QCOMPARE(contradictions({{"throughput", "14GB/s"}, {"link", "100Gb/s"}}), "link");
        QCOMPARE(contradictions({{"throughput", "13GB/s"}, {"link", "100Gb/s"}}), "");
        QCOMPARE(contradictions({{"throughput", "12.5GiB/s"}, {"link", "100Gb/s"}}), "");
        QCOMPARE(contradictions({{"throughput", "24GB/s"}, {"link", "100Gb/s"}, {"links", "2"}}), "");
        QCOMPARE(contradictions({{"throughput", "24GB/s"}, {"link", "100Gb/s"}, {"read_percent", "50"}}), "");
        QCOMPARE(contradictions({{"iops", "4M"}, {"block_size", "4KiB"}, {"link", "100Gb/s"}}), "link");
    }

    void anHonestRoundedClaimIsNeverMarked()
    {
        QVERIFY(holds([] {
            const double block = std::ldexp(512, *rc::gen::inRange(0, 14));
            const double depth = *rc::gen::inRange(1, 1000);
            const double clients = *rc::gen::inRange(1, 100);
            const double latency = 1e3 * *rc::gen::inRange(10, 50'000);
            const double iops = depth * clients * 1e9 / latency;
            const auto rounded = [](double value) { return std::stod(fmt::format("{:.2g}", value)); };
            const Claim claim{.iops = rounded(iops),
                              .throughput = rounded(iops * block / (*rc::gen::arbitrary<bool>() ? 1.073741824 : 1)),
                              .latency = rounded(latency),
                              .statistic = "mean",
                              .load = {.blockSize = block, .queueDepth = depth, .workers = 1, .clients = clients},
                              .link = iops * block};
            RC_ASSERT(contradictionsIn(claim).empty());
        }));
    }

    void onlyTheSameTestCanRefuteAClaim()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 2, {}, {9'900, 10'000, 10'100});
        QCOMPARE(checked(evaluation, stated({{"iops", "50000"}})).figures.at(0).measured, 20'000);
        QCOMPARE(outcome(evaluation, stated({{"iops", "50000"}})), "not reached");
        QCOMPARE(outcome(evaluation, stated({{"iops", "20000"}})), "reached");
        QCOMPARE(outcome(evaluation, stated({{"iops", "21000"}})), "unproven: The repeats' interval covers it.");
        for (const auto& [key, value] : TermValues{{"clients", "8"},
                                                   {"block_size", "8KiB"},
                                                   {"queue_depth", "64"},
                                                   {"workers", "2"},
                                                   {"pattern", "sequential"},
                                                   {"cache", "warm"},
                                                   {"read_percent", "70"}}) {
            QCOMPARE(outcome(evaluation, stated({{"iops", "50000"}, {key, value}})), "other conditions");
            TermValues silent = stated({{"iops", "50000"}});
            silent.erase(key);
            VERIFY_CONTAINS(outcome(evaluation, silent), "unproven: The claim does not state its");
        }
        QCOMPARE(outcome(evaluation, stated({{"latency", "200us"}, {"statistic", "p99"}})), "not reached");
        QCOMPARE(outcome(evaluation, stated({{"latency", "2ms"}, {"statistic", "mean"}})), "reached");
        QCOMPARE(outcome(evaluation, stated({{"latency", "200us"}})),
                 "unproven: The claim does not say which latency.");
    }

    void aDoubtfulRunSettlesNothing()
    {
        const auto with = [](const Facts& facts, const char* iops) {
            const Deliberation evaluation;
            evaluation.addReads("A", 2, {}, {9'900, 10'000, 10'100}, "reads", facts);
            return outcome(evaluation, stated({{"iops", iops}}));
        };
        QCOMPARE(with({{fact::ceilingIops, "11000"}}, "50000"), "unproven: In doubt: limited by the client.");
        QCOMPARE(with({{fact::ceilingIops, "11000"}}, "10000"), "reached");
        QCOMPARE(with({{fact::cachedPercent, "100"}}, "10000"), "unproven: In doubt: served from memory.");

        const Deliberation once;
        once.addReads("A", 2, {}, {10'000});
        QCOMPARE(outcome(once, stated({{"iops", "50000"}})), "unproven: One repeat cannot show it.");
        const Deliberation paced;
        paced.addReads("A", 2, {{"rate", "10000"}}, {10'000, 10'000});
        QCOMPARE(outcome(paced, stated({{"iops", "50000"}})), "other conditions");
    }

    void whatLeavesARequirementUnprovenReachesNoClaim()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 2, {}, {990, 1000, 1010});
        QCOMPARE(outcome(evaluation, stated({{"latency", "2ms"}, {"statistic", "p99"}})), "reached");
        // Of 2000 reads, two lie beyond it.
        QCOMPARE(outcome(evaluation, stated({{"latency", "2ms"}, {"statistic", "p99.9"}})),
                 "unproven: In doubt: too few samples.");
        QCOMPARE(outcome(evaluation, stated({{"latency", "200us"}, {"statistic", "p99.9"}})), "not reached");

        Run failed = makeRun("A", 4, 2);
        failed.state = RunState::Failed;
        evaluation.add(failed, {});
        QCOMPARE(outcome(evaluation, stated({{"iops", "1000"}})), "unproven: In doubt: a run failed.");
        QCOMPARE(outcome(evaluation, stated({{"iops", "9000"}})), "not reached");
    }

    void theDoubtsOnWritesCountToo()
    {
        const Deliberation evaluation;
        Interval tick = makeTick(0, 1000, 1ms);
        tick.ops = {{"write", tick.ops.at("read")}};
        for (const int repeat : {1, 2}) {
            evaluation.add(makeRun("A", repeat, 2, {{"read_percent", "0"}, {"cache", "cold"}}), {tick});
        }
        VERIFY_CONTAINS(outcome(evaluation, stated({{"iops", "1000"}, {"read_percent", "0"}, {"cache", "cold"}})),
                        "unproven: In doubt: writes not flushed");
    }

    void aWorkloadIsNamedAsInARequirement()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 4, {{"dataset_size", "1GiB"}}, {100}, "day: reader");
        evaluation.addReads("A", 2, {{"dataset_size", "64GiB"}}, {100}, "day: reader");
        const auto trial = checked(evaluation, {{"iops", "1"}, {"workload", "Day"}}).trial;
        QCOMPARE(trial.value().workload, "day: reader");
        QCOMPARE(trial.value().nodes, 2U);
    }

    void readsAndWritesCountTogether()
    {
        const Deliberation evaluation;
        Interval tick = makeTick(0, 700, 1ms);
        tick.ops["write"] = makeTick(0, 300, 11ms).ops["read"];
        evaluation.add(makeRun("A", 1, 1, {{"read_percent", "70"}}), {tick});
        const std::vector<ClaimedFigure> figures =
            checked(evaluation, {{"iops", "1"}, {"throughput", "1GB/s"}, {"latency", "1ms"}}).figures;
        QCOMPARE(figures.at(0).measured, 1000);
        QCOMPARE(figures.at(1).measured, 4'096'000);
        QCOMPARE(figures.at(2).measured, 4e6);
    }

    void theRunThatFitsIsChosenUnlessOneIsNamed()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 2, {{"block_size", "1MiB"}, {"pattern", "sequential"}}, {100}, "streams");
        evaluation.addReads("A", 1, {}, {100}, "small");
        evaluation.addReads("A", 2, {}, {100}, "small");
        evaluation.addReads("B", 8, {}, {100}, "small");
        const auto trial = [&](const TermValues& values) { return checked(evaluation, values).trial.value(); };
        QCOMPARE(trial(stated({{"iops", "1"}, {"clients", "1"}})).nodes, 1U);
        QCOMPARE(trial(stated({{"iops", "1"}, {"clients", "8"}})).differences, Names{"2 clients, not 8"});
        QCOMPARE(trial({{"throughput", "1GB/s"}}).workload, "streams");
        QCOMPARE(trial({{"iops", "1"}}).workload, "small");
        QCOMPARE(trial({{"iops", "1"}}).nodes, 2U);
        QCOMPARE(trial(stated({{"iops", "1"}, {"workload", "streams"}})).differences,
                 (Names{"blocks of 1 MiB, not 4 KiB", "sequential, not random"}));
        QCOMPARE(outcome(evaluation, {{"iops", "1"}, {"candidate", "B"}, {"workload", "streams"}}), "untested");
    }

    void theFiveQuestionsFollowWhatIsStated()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 2, {}, {100});
        QCOMPARE(answered(evaluation, {{"iops", "1"}}), "");
        QCOMPARE(answered(evaluation, stated({{"latency", "1ms"}, {"statistic", "p99"}})),
                 "method pattern tail concurrency cache");
        QCOMPARE(answered(evaluation, stated({{"latency", "1ms"}, {"statistic", "mean"}, {"clients", "64"}})),
                 "method pattern cache");

        // Testing a claim does not make its pattern ours.
        const TermValues large = stated({{"iops", "1"}, {"block_size", "1MiB"}});
        const NamedWorkload own = planned(large);
        evaluation.addReads("A", 2, own.settings.texts(), {100}, own.name);
        QCOMPARE(checked(evaluation, large).trial.value().workload, own.name);
        QCOMPARE(answered(evaluation, large), "method concurrency cache");
    }

    void aClaimBecomesAWorkloadThatAPlanAccepts()
    {
        const TermValues values{{"name", "\"x\"\n[run]\nrepeats = 'ü' \\"},
                                {"throughput", "9GB/s"},
                                {"block_size", "1MB"},
                                {"read_percent", "70"},
                                {"workers", "16"}};
        const NamedWorkload own = planned(values);
        QCOMPARE(own.name, "claim: 1MiB sequential 70% reads, 8x16");
        QCOMPARE(own.settings.count("block_size"), 1'048'576U);
        QCOMPARE(own.settings.count("read_percent"), 70U);
        VERIFY_CONTAINS(workloadForClaim(claimTerm(values)), "queue_depth = 8  # assumed");
        VERIFY_CONTAINS(workloadForClaim(claimTerm(values)), "workers = 16\n");

        QVERIFY(holds([] {
            TermValues any{{"iops", "1"}, {"name", *rc::gen::nonEmpty<std::string>()}};
            for (const char* key : {"block_size", "queue_depth", "workers", "clients"}) {
                if (*rc::gen::arbitrary<bool>()) {
                    any[key] = std::to_string(*rc::gen::inRange(1, 1000) * (1L << *rc::gen::inRange(0, 20)));
                }
            }
            any["read_percent"] = std::to_string(*rc::gen::inRange(0, 101)) + '%';
            any["cache"] = *rc::gen::element<std::string>("direct", "cold", "warm");
            RC_ASSERT(isClaimWorkload(planned(any).name));
        }));
    }

    void theIndexIsShownAndRanksNothing()
    {
        const Deliberation evaluation;
        evaluation.addReads("A", 1, {}, {250'000});
        evaluation.addReads("B", 1, {}, {100});
        evaluation.addReads("C", 1, {}, {100});
        evaluation.enter("claim", {{"candidate", "B"}, {"name", "x"}, {"iops", "9M"}, {"throughput", "90GB/s"}});
        evaluation.enter("claim", {{"candidate", "C"}, {"name", "x"}, {"iops", "5"}});
        evaluation.enter("claim", {{"candidate", "A"}, {"name", "Small"}, {"iops", "100,000"}});
        evaluation.enter("claim", {{"candidate", "A"}, {"name", "Large"}, {"throughput", "10GB/s"}});
        const Topic topic = claimsTopic(Grounds(evaluation.file));
        VERIFY_CONTAINS(wordsIn(topic), "Index (unitless, non-standard)|\n"
                                        "A|100,000|10.0 GB/s|not claimed|1,000,000|\n"
                                        "B|9,000,000|90.0 GB/s|not claimed|810,000,000|\n"
                                        "C|5|not claimed|not claimed|unknown|");
        // 250,000 reads of 4 KiB are 977 MiB/s, which is given as the claim is.
        VERIFY_CONTAINS(wordsIn(topic), "A: Large|Throughput|10.0 GB/s|1.02 GB/s|–|unproven");
        VERIFY_CONTAINS(topic.gaps.at(0), "is too vague to test. Ask for its block size, mix");
        QCOMPARE(topic.findings, Names{"Of 5 claimed figures, 5 are unproven."});
    }
};

QTEST_APPLESS_MAIN(ClaimsTest)
#include "claims_test.moc"
