#include "core/analysis/matching.h"
#include "core/analysis/standing.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

#include <random>

using namespace fg;
using test::makeRun;
using test::makeTick;
using Values = std::vector<double>;

namespace {

Metric metric(const char* name)
{
    return Metric::named(name).value();
}

Result resultOf(Run run, const std::vector<Interval>& nodes)
{
    Result result{.run = std::move(run), .nodes = nodes};
    for (const Interval& node : nodes) {
        result.pooled.pool(node);
    }
    return result;
}

Standing withIops(const std::string& candidate, const std::vector<std::uint64_t>& repeats)
{
    std::vector<Result> results;
    results.reserve(repeats.size());
    for (const std::uint64_t count : repeats) {
        results.push_back(resultOf(makeRun(candidate), {makeTick(0, count, 1ms)}));
    }
    return Standing(results);
}

/// A paced second: reads whose latencies rise evenly to `longest`, and `waiting` more that are spread the same way.
Interval pacedTick(std::uint64_t done, std::uint64_t waiting, Duration longest, std::uint64_t inFlight = 4)
{
    Interval tick{.length = 1s, .flow = {.inFlight = inFlight, .oldest = longest / 2}};
    Tally& reads = tick.ops["read"];
    const auto ramp = [&](std::uint64_t count) {
        for (std::uint64_t each = 1; each <= count; ++each) {
            reads.latency.record(longest * static_cast<std::int64_t>(each) / static_cast<std::int64_t>(count));
        }
    };
    ramp(done);
    ramp(waiting);
    reads.count = done;
    reads.unfinished = waiting;
    reads.service.record(1ms, done);
    return tick;
}

Standing paced(const std::string& candidate, const std::vector<Interval>& repeats)
{
    std::vector<Result> results;
    results.reserve(repeats.size());
    for (const Interval& tick : repeats) {
        results.push_back(resultOf(makeRun(candidate, 1, 2, {{"rate", "1000"}}), {tick, tick}));
    }
    return Standing(results);
}

std::string codesOf(const SettingTexts& settings, const Facts& facts, const Interval& node = makeTick(0, 5000, 1ms))
{
    Run run = makeRun("A", 1, 1, settings);
    run.nodes[0].facts = facts;
    std::string codes;
    for (const Caveat& caveat : caveatsOf(resultOf(run, {node}))) {
        codes += caveat.code + ' ';
    }
    return codes;
}

std::vector<MatchedSet> match(std::vector<Run>& runs)
{
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].id = static_cast<RunId>(index + 1);
    }
    return matchRuns(runs, std::vector<std::string>{"A", "B", "C"});
}

} // namespace

class AnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void operationsCutOffByTheEndMakeNoWinner()
    {
        const auto paced = [](std::uint64_t done, std::uint64_t cutOff) {
            Interval tick = makeTick(0, done, 1ms);
            tick.ops["read"].unfinished = cutOff;
            return Standing({resultOf(makeRun("A", 1), {tick}), resultOf(makeRun("A", 2), {tick})});
        };
        QCOMPARE(contrast(metric("read.iops"), paced(1000, 0), paced(997, 3)).verdict, Verdict::Unclear);
        QCOMPARE(contrast(metric("read.iops"), paced(1000, 0), paced(997, 0)).verdict, Verdict::Worse);
        QCOMPARE(contrast(metric("read.iops"), paced(1000, 0), paced(900, 100)).verdict, Verdict::Worse);
    }

    void nodesThatRunNoCommandAreNotRanked()
    {
        const auto worstOn = [](const char* nodes) {
            const Standing standing({resultOf(makeRun("A", 1, 2, {{"on", nodes}}, "command"),
                                              {makeTick(0, 50, 1ms), makeTick(0, 0, 1ms)})});
            return standing.worstNode(metric("read.iops")).value().host + '|' +
                   standing.worstNodeText(metric("read.iops"));
        };
        QCOMPARE(worstOn("first"), "gpu1|");
        QCOMPARE(worstOn("every"), "gpu2|gpu2: 0/s");
    }

    void pooledTailShowsTheOneSlowNode()
    {
        const Standing standing({resultOf(
            makeRun("A", 1, 3), {makeTick(0, 4900, 100us), makeTick(0, 200, 50ms), makeTick(0, 4900, 100us)})});
        QCOMPARE(metric("read.p99").of(standing.pooled), 50e6);
        VERIFY_NEAR(metric("read.p95").of(standing.pooled).value(), 100e3, 1e3);
        QCOMPARE(metric("read.iops").of(standing.pooled), 10'000.0);
        QCOMPARE(standing.worstNodeText(metric("read.p50")), "gpu2: 50.0 ms");
        QCOMPARE(standing.worstNodeText(metric("read.iops")), "gpu2: 200/s");
    }

    void aPercentileNeedsTenSamplesBeyondIt()
    {
        QVERIFY(metric("read.p99").hasFewSamples(makeTick(0, 999, 1ms)));
        QVERIFY(!metric("read.p99").hasFewSamples(makeTick(0, 1000, 1ms)));
        QVERIFY(metric("read.p99.9").hasFewSamples(makeTick(0, 1000, 1ms)));
    }

    void whatWasNotMeasuredIsNotZero()
    {
        QVERIFY(!metric("read.iops").of({}));
        QVERIFY(!metric("write.p99").of(makeTick(0, 10, 1ms)));
        QVERIFY(!metric("gpu.stall").of(makeTick(0, 10, 1ms)));
        QVERIFY(!Metric::named("read.stall") && !Metric::named("gpu.p99") && !Metric::named("p99"));
    }

    void welchsIntervalAgreesWithTheTables()
    {
        // Equal variances of 1 and three repeats: 4 degrees of freedom, t = 2.7764, standard error sqrt(2/3).
        const Estimate equal = welchDifference(Values{1, 2, 3}, Values{11, 12, 13});
        VERIFY_NEAR(equal.bounds.value().low, 10 - 2.26696, 1e-4);
        VERIFY_NEAR(equal.bounds.value().high, 10 + 2.26696, 1e-4);
        // One side without variance leaves the other's 2 degrees: t = 4.3027, standard error sqrt(1/3).
        VERIFY_NEAR(welchDifference(Values{5, 5, 5, 5}, Values{11, 12, 13}).bounds.value().high, 7 + 2.48414, 1e-4);
    }

    void aRatioIsOfGeometricMeans()
    {
        const Contrast result = contrast(metric("read.p99"), Values{1, 2, 4}, Values{50, 100, 200});
        VERIFY_NEAR(result.ratio.value().value, 50, 1e-9);
        VERIFY_NEAR(result.ratio.value().bounds.value().low, 50 / std::pow(2, 2.26696), 1e-3);
        QCOMPARE(result.verdict, Verdict::Worse);
        QCOMPARE(contrast(metric("read.iops"), Values{1, 2, 4}, Values{50, 100, 200}).verdict, Verdict::Better);
    }

    void withoutEvidenceTheVerdictIsUnclear()
    {
        const Contrast once = contrast(metric("read.p99"), Values{1}, Values{100, 101});
        QCOMPARE(once.verdict, Verdict::Unclear);
        QVERIFY(!once.ratio.value().bounds);
        QCOMPARE(contrast(metric("read.p99"), Values{1, 2, 4}, Values{2, 4, 8}).verdict, Verdict::Unclear);
        // Neighbouring buckets of a histogram.
        QCOMPARE(contrast(metric("read.p99"), Values{1000, 1000}, Values{1007, 1007}).verdict, Verdict::Unclear);
        QVERIFY(!contrast(metric("read.iops"), Values{0, 0}, Values{5, 6}).ratio);
    }

    void storageThatDeliversNothingIsWorse()
    {
        QCOMPARE(contrast(metric("read.iops"), Values{900, 910, 905}, Values{0, 0, 0}).verdict, Verdict::Worse);
        QCOMPARE(contrast(metric("step.throughput"), Values{0, 0}, Values{0, 0}).verdict, Verdict::Unclear);
    }

    void aMedianOfUnfinishedWorkIsALowerBound()
    {
        Interval slow = makeTick(0, 4, 1500ms);
        slow.ops["read"].unfinished = 4;
        slow.ops["read"].latency.record(400ms, 4);
        QVERIFY(metric("read.p50").text(slow).starts_with("≥ 40"));
    }

    void anyPercentileCanBeNamed()
    {
        // 1 to 200 ns, which a histogram holds exactly.
        Interval tick{.length = 1s};
        tick.ops["read"].latency.recordRamp(200ns, 1);
        QCOMPARE(metric("read.p75").of(tick), 150.0);
        QCOMPARE(metric("read.p2.5").of(tick), 5.0);
        QCOMPARE(metric("read.P99.950").name(), "read.p99.95");
        QCOMPARE(metric("read_in_checkpoint.p90").label(), "read p90 in checkpoints");
        QCOMPARE(metric("save.p100").label(), "save time, slowest rank");
        for (const char* name : {"read.p0", "read.p101", "read.p-5", "read.p", "read.p1e1", "read.pnan", "read.p99x",
                                 "read.p99.9999999", "read.p9.9.9", "read.", ".p99", "gpu.p75"}) {
            QVERIFY2(!Metric::named(name), name);
        }
        QCOMPARE(Metric::allIn(tick).size(), 7U);
        QVERIFY(test::holds([] {
            const int thousandths = *rc::gen::inRange(1000, 100'000);
            const Metric typed = metric(("read.p" + std::to_string(thousandths / 1000.0)).c_str());
            RC_ASSERT(std::lround(std::stod(typed.statistic().substr(1)) * 1000) == thousandths);
            RC_ASSERT(metric(typed.name().c_str()).name() == typed.name());
        }));
    }

    void aBacklogMakesEveryPercentileALowerBound()
    {
        const Standing overloaded = paced("A", {pacedTick(960, 40, 40ms)});
        for (const char* name : {"read.p50", "read.p95", "read.p99", "read.max"}) {
            QVERIFY2(overloaded.text(metric(name)).starts_with("≥ "), name);
        }
        QCOMPARE(overloaded.worstNodeText(metric("read.max")), "gpu1: ≥ 40.0 ms");
        QCOMPARE(overloaded.text(metric("read.iops")), "1.92k/s");

        // A deep queue that keeps up has as many in flight, at the end of each repeat.
        const Interval deep = pacedTick(960, 40, 40ms, 40);
        QCOMPARE(paced("A", {deep, deep, deep}).worstNodeText(metric("read.max")), "gpu1: 40.0 ms");
        QVERIFY(!paced("A", {deep, deep, deep}).isLowerBound(metric("read.p50")));
        QVERIFY(!paced("A", {pacedTick(9960, 40, 40ms)}).isLowerBound(metric("read.p50")));
        QVERIFY(
            paced("A", {pacedTick(9960, 0, 40ms), pacedTick(960, 40, 40ms)}).text(metric("read.p50")).starts_with("≥"));
    }

    void aLowerBoundCanLoseButNeverWin()
    {
        const Metric p99 = metric("read.p99");
        const Standing quick = paced("Quick", {pacedTick(1000, 0, 1000us), pacedTick(1000, 0, 1100us)});
        const Standing behind = paced("Behind", {pacedTick(900, 100, 100ms), pacedTick(900, 100, 110ms)});
        const Standing slow = paced("Slow", {pacedTick(1000, 0, 800ms), pacedTick(1000, 0, 880ms)});
        QCOMPARE(contrast(p99, quick, behind).verdict, Verdict::Worse);
        QCOMPARE(contrast(p99, behind, quick).verdict, Verdict::Better);
        QCOMPARE(contrast(p99, slow, behind).verdict, Verdict::Unclear);
        QCOMPARE(contrast(p99, behind, slow).verdict, Verdict::Unclear);
        VERIFY_CONTAINS(finding(std::vector{behind, quick}), "Quick has the lower read p99");
        VERIFY_CONTAINS(finding(std::vector{slow, behind}),
                        "A lower bound cannot show a difference in read p99 between Behind (≥ ");
        QCOMPARE(finding(std::vector{slow, behind}, metric("read.iops")),
                 "Slow has the higher read IOPS: 2.00k/s, against 1.80k/s on Behind.");
        QCOMPARE(finding(std::vector{slow, behind}, metric("write.p75")), "No run here measured write p75.");
    }

    void aTieAtTheTopStillNamesTheLoser()
    {
        VERIFY_CONTAINS(
            finding(std::vector{withIops("A", {1000, 1010}), withIops("B", {1012, 1000}), withIops("C", {500, 502})}),
            "between B (1.01k/s) and A (1.00k/s); C is worse (501/s).");
    }

    void caveatsSeeWarmUpOtherNodesAndFreezes()
    {
        Run cold = makeRun("A", 1, 1, {{"cache", "cold"}, {"pattern", "sequential"}});
        cold.nodes[0].facts = {{fact::datasetBytes, "30000000"}, {fact::memoryBytes, "800000000"}};
        Result reread = resultOf(cold, {makeTick(0, 5000, 1ms)});
        QCOMPARE(caveatsOf(reread).at(0).code, "small_dataset");
        reread.warmup = makeTick(-1, 5000, 1ms);
        QCOMPARE(caveatsOf(reread).at(0).code, "cache_served");

        Run partly = makeRun("A", 1, 2);
        partly.nodes[0].facts = {{fact::mountPoint, "/lustre"}, {fact::path, "/lustre"}};
        partly.nodes[1].facts = {{fact::mountPoint, "/"}, {fact::path, "/lustre"}};
        VERIFY_CONTAINS(caveatsOf(resultOf(partly, {makeTick(0, 5000, 1ms), makeTick(0, 5000, 1ms)})).at(0).message,
                        "Nothing is mounted at /lustre on gpu2");

        Interval gap = makeTick(0, 5000, 1ms);
        gap.flow.longestGap = 2s;
        QCOMPARE(codesOf({}, {}, gap), "");
        gap.ops["read"].latency.record(2s);
        QCOMPARE(codesOf({}, {}, gap), "freeze ");

        const Result fewSteps = resultOf(makeRun("A", 1, 1, {}, "training"), {makeTick(0, 5000, 1ms)});
        VERIFY_CONTAINS(caveatsOf(fewSteps).at(0).message, "Stall rests on only 0 steps");
    }

    void stallIsComparedInPoints()
    {
        const Contrast result = contrast(metric("gpu.stall"), Values{0, 0, 0}, Values{11, 12, 13});
        QVERIFY(!result.ratio);
        QCOMPARE(result.difference.value().value, 12.0);
        QCOMPARE(result.verdict, Verdict::Worse);
        QCOMPARE(contrast(metric("gpu.stall"), Values{0, 0}, Values{0, 0}).verdict, Verdict::Unclear);
    }

    void differentFilesOfTheUsersDoNotMatch()
    {
        std::vector<Run> runs{makeRun("A", 1, 1), makeRun("B", 1, 1)};
        runs[0].nodes[0].facts["source.digest"] = runs[1].nodes[0].facts["source.digest"] = "0123456789abcdef";
        QCOMPARE(match(runs).size(), 1U);
        runs[1].nodes[0].facts["source.digest"] = "fedcba9876543210";
        QCOMPARE(findUnmatched(match(runs)).at(0).differences, std::vector<std::string>{"source_files"});
    }

    void swappingSidesInvertsTheRatio()
    {
        QVERIFY(test::holds([] {
            const auto repeats = rc::gen::container<Values>(3, rc::gen::cast<double>(rc::gen::inRange(1, 100'000)));
            const Values one = *repeats;
            const Values other = *repeats;
            const Estimate there = contrast(metric("read.p99"), one, other).ratio.value();
            const Estimate back = contrast(metric("read.p99"), other, one).ratio.value();
            RC_ASSERT(std::abs((there.bounds.value().low * back.bounds.value().high) - 1) < 1e-9);
            RC_ASSERT(there.bounds.value().low <= there.value && there.value <= there.bounds.value().high);
        }));
    }

    void equalCandidatesRarelyHaveAWinner()
    {
        std::mt19937_64 random(20261225); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        std::lognormal_distribution<double> noise(10, 0.2);
        int winners = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            const auto draw = [&] { return Values{noise(random), noise(random), noise(random)}; };
            winners += contrast(metric("read.p99"), draw(), draw()).verdict == Verdict::Unclear ? 0 : 1;
        }
        VERIFY_BETWEEN(winners, 80, 220);
    }

    void theFindingClaimsOnlyWhatHoldsAgainstAll()
    {
        const Standing slow = withIops("A", {1000, 1010, 990});
        const Standing fast = withIops("B", {2000, 2010, 1990});
        QCOMPARE(finding(std::vector{slow, fast}), "B has the higher read IOPS: 2.00k/s, against 1.00k/s on A.");
        const Standing third = withIops("C", {499, 500, 501});
        QCOMPARE(finding(std::vector{slow, fast, third}),
                 "B has the highest read IOPS: 2.00k/s, against 1.00k/s on A and 500/s on C.");
        QCOMPARE(finding(std::vector{slow, fast, third, withIops("D", {699, 700, 701})}),
                 "B has the highest read IOPS: 2.00k/s, against between 1.00k/s on A and 500/s on C.");
        QCOMPARE(finding(std::vector{slow, fast, withIops("C", {100, 1400, 1200})}),
                 "The repeats vary too much to prove a difference in read IOPS between B (2.00k/s) and C (900/s).");
        VERIFY_CONTAINS(finding(std::vector{slow, withIops("B", {1020, 990, 1020}), withIops("C", {100, 1400, 1200})}),
                        "and A (1.00k/s); C is not proven worse (900/s).");
        QCOMPARE(finding(std::vector{slow, withIops("B", {1020, 990, 1020})}),
                 "There is no clear difference in read IOPS between B (1.01k/s) and A (1.00k/s).");
        VERIFY_CONTAINS(finding(std::vector{slow, withIops("B", {9000})}), "One repeat cannot show a difference");
    }

    void eachCaveatFollowsFromItsEvidence()
    {
        QCOMPARE(codesOf({}, {{fact::cachedPercent, "0.0"}, {fact::mountPoint, "/"}, {fact::path, "/scratch"}}), "");
        QCOMPARE(codesOf({}, {{fact::cachedPercent, "100.0"}}), "cache_served ");
        QCOMPARE(codesOf({{"cache", "warm"}}, {{fact::cachedPercent, "100.0"}}), "");
        QCOMPARE(codesOf({{"cache", "warm"}}, {{fact::cachedPercent, "40.0"}}), "cache_not_warm ");
        QCOMPARE(codesOf({{"cache", "cold"}}, {{fact::datasetBytes, "1000000"}, {fact::memoryBytes, "8000000"}}),
                 "cache_served small_dataset ");
        QCOMPARE(codesOf({{"cache", "cold"}}, {{fact::datasetBytes, "90000000"}, {fact::memoryBytes, "800000000"}}),
                 "small_dataset ");
        QCOMPARE(codesOf({{"cache", "cold"}}, {{fact::datasetBytes, "200000000"}, {fact::memoryBytes, "800000000"}}),
                 "");
        QCOMPARE(codesOf({}, {{fact::mountPoint, "/"}, {fact::path, "/mnt/vendor-a"}}), "not_mounted ");
        QCOMPARE(codesOf({}, {{fact::engineFallback, "it is forbidden"}}), "engine_fallback ");
        QCOMPARE(codesOf({{"engine", "null"}}, {}), "null_engine ");
        QCOMPARE(codesOf({}, {}, makeTick(0, 500, 1ms)), "too_few_samples ");

        Interval writing = makeTick(0, 5000, 1ms);
        writing.ops["write"] = writing.ops["read"];
        writing.counters[std::string(readBackCounter)] = 1;
        QCOMPARE(codesOf({{"cache", "cold"}}, {}, writing), "unflushed_writes ");
        QCOMPARE(codesOf({}, {}, writing), "");

        Interval frozen = makeTick(0, 5000, 1ms);
        frozen.ops["read"].unfinished = 400;
        frozen.ops["read"].latency.record(2s, 400);
        frozen.flow.oldest = 2s;
        QCOMPARE(codesOf({}, {}, frozen), "unfinished_work ");
        QCOMPARE(metric("read.p99").text(frozen), "≥ 2.00 s");
    }

    void aFreezeThatLastsToTheEndIsACaveatAtAnyDepth()
    {
        Interval frozen = makeTick(0, 500'000, 1ms);
        frozen.ops["read"].unfinished = 4;
        frozen.ops["read"].latency.record(20s, 4);
        frozen.flow.oldest = 20s;
        QCOMPARE(codesOf({}, {}, frozen), "unfinished_work ");
        QCOMPARE(metric("read.max").text(frozen), "≥ 20.0 s");
    }

    void otherSettingsOrNodeCountsDoNotMatch()
    {
        std::vector runs{makeRun("A"), makeRun("B", 1, 1, {{"block_size", "8KiB"}}), makeRun("C", 1, 2)};
        const std::vector<MatchedSet> sets = match(runs);
        QCOMPARE(sets.size(), 3U);
        QCOMPARE(sets[0].variant, "block_size = 8KiB, nodes = 1");
        QCOMPARE(findUnmatched(sets).at(0).differences, (std::vector<std::string>{"block_size", "nodes"}));
    }

    void aRenamedWorkloadStillMatches()
    {
        std::vector runs{makeRun("A"), makeRun("B")};
        runs[1].streams[0].workload = "small reads";
        const std::vector<MatchedSet> sets = match(runs);
        QCOMPARE(sets.size(), 1U);
        QCOMPARE(sets[0].workload, "small reads");
        QCOMPARE(sets[0].entries.size(), 2U);
        QVERIFY(findUnmatched(sets).empty());
    }

    void onlySoundRunsFromTheLastPlaceCount()
    {
        std::vector runs{makeRun("A", 3), makeRun("A", 1), makeRun("A", 1),
                         makeRun("A", 2), makeRun("A", 2), makeRun("B")};
        runs[0].streams[0].path = "/the/wrong/mount";
        runs[1].exclusion = "a backup ran";
        runs[3].state = RunState::Failed;
        runs[5].state = RunState::Cancelled;
        const MatchedSet set = match(runs).at(0);
        QCOMPARE(set.entries[0].runs, (std::vector<const Run*>{&runs[2], &runs[4]}));
        QVERIFY(!set.entries[1].counts());
    }
};

QTEST_APPLESS_MAIN(AnalysisTest)
#include "analysis_test.moc"
