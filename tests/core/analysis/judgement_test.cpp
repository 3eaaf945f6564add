#include "core/analysis/decision/judgement.h"
#include "core/analysis/decision/repeats_mean.h"
#include "core/measure/text.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/requirements.h"

#include <random>

using namespace fg;
using namespace fg::test;

namespace {

using Values = std::map<std::string, std::string, std::less<>>;

Metric metric(std::string_view name)
{
    return *Metric::named(name);
}

Interval reads(double milliseconds, std::uint64_t count = 2000)
{
    return makeTick(0, count, Duration(std::llround(milliseconds * 1e6)));
}

Interval stalled(double percent)
{
    Interval interval = reads(1);
    const auto stall = static_cast<std::uint64_t>(std::llround(percent * 1e8));
    interval.counters = {{std::string(gpuStallCounter), stall}, {std::string(gpuBusyCounter), 10'000'000'000 - stall}};
    return interval;
}

Result repeatOf(const Run& run, const std::vector<Interval>& nodes)
{
    Result result{.run = run, .nodes = nodes};
    for (const Interval& node : nodes) {
        result.pooled.append(node);
    }
    result.pooled.length = nodes.front().length;
    return result;
}

/// On one node.
Standing standingOf(const std::vector<Interval>& repeats, const Run& run = makeRun("A"))
{
    std::vector<Result> results(repeats.size());
    std::ranges::transform(repeats, results.begin(), [&](const Interval& each) { return repeatOf(run, {each}); });
    return Standing(std::move(results));
}

Judgement judged(const Values& values, const Standing& standing)
{
    return judge(Requirement(makeRequirement(values)), standing);
}

/// "pass", "fail", or the codes of what keeps it unproven.
QString verdict(const Values& values, const Standing& standing)
{
    const Judgement judgement = judged(values, standing);
    std::vector<std::string> codes(judgement.obstacles.size());
    std::ranges::transform(judgement.obstacles, codes.begin(), &Obstacle::code);
    return qs(judgement.outcome == Outcome::Unproven ? join(codes, " ") : std::string(nameOf(judgement.outcome)));
}

/// Repeats of a candidate whose true p99 is 2 ms, or whose true stall is 10%. Latencies go through a real histogram.
class Luck {
public:
    Luck(bool ofStall, double spread) : ofStall_(ofStall), spread_(spread) {}

    Standing draw(const Run& run, int count)
    {
        std::vector<Interval> repeats(static_cast<std::size_t>(count));
        std::ranges::generate(repeats, [&] {
            const double noise = spread_ * normal_(random_);
            return ofStall_ ? stalled(10 * (1 + noise)) : reads(2 * std::exp(noise));
        });
        return standingOf(repeats, run);
    }

private:
    bool ofStall_;
    double spread_;
    std::mt19937_64 random_{20261225}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
    std::normal_distribution<double> normal_;
};

constexpr int trials = 2000;
/// 5%, and three standard errors of so many trials.
constexpr double aboutFivePercent = 6.5;

void addLuckRows()
{
    QTest::addColumn<bool>("ofStall");
    QTest::addColumn<double>("spread");
    QTest::addColumn<int>("repeats");
    for (const bool ofStall : {false, true}) {
        // A spread of 1% is about one of the histogram's buckets.
        for (const auto& [spread, repeats] : {std::pair{0.2, 2}, {0.2, 3}, {0.2, 5}, {0.01, 5}}) {
            QTest::addRow("%s, spread %.0f%%, %d repeats", ofStall ? "stall" : "p99", 100 * spread, repeats)
                << ofStall << spread << repeats;
        }
    }
}

} // namespace

class JudgementTest : public QObject {
    Q_OBJECT

private slots:
    void intervalsAgreeWithTheTableOfT()
    {
        // Mean 10, s = 2, t(2) = 4.303: 4.968 either way.
        auto mean = meanOfRepeats(metric("gpu.stall"), std::vector{8.0, 10.0, 12.0});
        VERIFY_NEAR(mean->bounds->low, 5.032, 0.001);
        VERIFY_NEAR(mean->bounds->high, 14.968, 0.001);
        // With ten at that spread, t(9) = 2.262: 1.431.
        mean = meanOfRepeats(metric("gpu.stall"), std::vector{8.0, 10.0, 12.0}, 10);
        VERIFY_NEAR(mean->bounds->high, 11.431, 0.001);
        // In powers of two, s = 1, and 2^(4.303 / sqrt 3) = 5.595.
        mean = meanOfRepeats(metric("read.iops"), std::vector{1000.0, 2000.0, 4000.0});
        VERIFY_NEAR(mean->value, 2000, 1e-6);
        VERIFY_NEAR(mean->bounds->low, 2000 / 5.595, 0.1);
        VERIFY_NEAR(mean->bounds->high, 2000 * 5.595, 2);
        // A zero has no logarithm. Mean 50, t(1) = 12.706, and the standard error is 50.
        mean = meanOfRepeats(metric("read.iops"), std::vector{0.0, 100.0});
        QCOMPARE(mean->bounds->low, 0.0);
        VERIFY_NEAR(mean->bounds->high, 685.3, 0.1);
        QVERIFY(!meanOfRepeats(metric("read.p99"), std::vector{5.0})->bounds);
        QCOMPARE(qs(boundsText({1.8e6, 2.1e6}, Unit::Nanoseconds)), "1.80 to 2.10 ms");
        QCOMPARE(qs(boundsText({9.5e5, 1.1e6}, Unit::Nanoseconds)), "950 µs to 1.10 ms");
    }

    void onlyAnIntervalOnOneSideDecides()
    {
        // The interval is 1000 to 1440 reads a second: 1200 times 1.2 either way, from 1.0762^(4.303 / sqrt 3).
        const Standing standing = standingOf({reads(1, 1115), reads(1, 1200), reads(1, 1291)});
        const auto onIops = [&](Values limits) {
            limits["metric"] = "read.iops";
            return verdict(limits, standing);
        };
        QCOMPARE(onIops({{"at_least", "990"}}), "pass");
        QCOMPARE(onIops({{"at_least", "1010"}}), "more_repeats");
        QCOMPARE(onIops({{"at_least", "1430"}}), "more_repeats");
        QCOMPARE(onIops({{"at_least", "1450"}}), "fail");
        QCOMPARE(onIops({{"at_most", "990"}}), "fail");
        QCOMPARE(onIops({{"at_least", "990"}, {"at_most", "1450"}}), "pass");
        QCOMPARE(onIops({{"at_least", "990"}, {"at_most", "1300"}}), "more_repeats");
        QCOMPARE(onIops({{"at_least", "1100"}, {"at_most", "1300"}}), "more_repeats");
        QCOMPARE(verdict({{"at_most", "1s"}}, standingOf({reads(1)})), "one_repeat");
    }

    void itSaysHowManyRepeatsWouldSettleIt()
    {
        // s = 2 and 2 points of room need t < sqrt n: 2.571 > 2.449 at six, and 2.447 < 2.646 at seven.
        const Standing standing = standingOf({stalled(8), stalled(10), stalled(12)});
        VERIFY_CONTAINS(judged({{"metric", "gpu.stall"}, {"at_most", "12%"}}, standing).settle(),
                        "about 7 repeats in place of 3");
        QCOMPARE(verdict({{"metric", "gpu.stall"}, {"at_most", "10.3%"}}, standing), "near_limit");
    }

    void equalRepeatsProveNoMoreThanCanBeResolved()
    {
        const Standing standing = standingOf({reads(2), reads(2), reads(2)});
        QCOMPARE(verdict({{"at_most", "2.01ms"}}, standing), "near_limit");
        QCOMPARE(verdict({{"at_most", "1.99ms"}}, standing), "near_limit");
        QCOMPARE(verdict({{"at_most", "2.05ms"}}, standing), "pass");
        QCOMPARE(verdict({{"at_most", "1.95ms"}}, standing), "fail");
        QCOMPARE(verdict({{"metric", "gpu.stall"}, {"at_most", "0%"}}, standingOf({stalled(0), stalled(0)})), "pass");
    }

    void whatNeverOccurredIsNotZeroButFrozenStorageIs()
    {
        const Standing standing = standingOf({reads(1), reads(1)});
        for (const char* name : {"write.iops", "gpu.stall"}) {
            QCOMPARE(verdict({{"metric", name}, {"at_most", "5"}}, standing), "did_not_occur");
        }
        QCOMPARE(verdict({{"metric", "save.max"}, {"at_most", "5s"}}, standing), "did_not_occur");
        Interval frozen = reads(1000, 4);
        frozen.ops["read"].count = 0;
        frozen.ops["read"].unfinished = 4;
        frozen.flow = {.inFlight = 4, .oldest = 1s};
        const Standing stuck = standingOf({frozen, frozen});
        QCOMPARE(verdict({{"metric", "read.iops"}, {"at_least", "5"}}, stuck), "fail");
        QCOMPARE(verdict({{"metric", "read.max"}, {"at_most", "100ms"}}, stuck), "fail");
        QCOMPARE(verdict({{"metric", "read.max"}, {"at_most", "1min"}}, stuck), "lower_bound");
        QCOMPARE(qs(judged({{"metric", "read.max"}, {"at_most", "1min"}}, stuck).valueText()), "≥ 1.00 s");
    }

    void aPauseThatWasCutOffIsCharged()
    {
        // 0.4 s of 10 s, and another 1 s would make it 1.4 of 11: 12.7%.
        Interval cut = stalled(4);
        cut.ops["pause"].unfinished = 1;
        cut.ops["pause"].latency.record(100ms);
        cut.ops["save"].count = 1;
        cut.ops["save"].latency.record(1s);
        const Standing standing = standingOf({cut, cut});
        QCOMPARE(verdict({{"metric", "gpu.stall"}, {"at_most", "3%"}}, standing), "fail");
        QCOMPARE(verdict({{"metric", "gpu.stall"}, {"at_most", "12%"}}, standing), "lower_bound");
        QCOMPARE(verdict({{"metric", "gpu.stall"}, {"at_most", "13%"}}, standing), "pass");
    }

    void anUnseenTailProvesNothing()
    {
        // Ten beyond p99.9 take 10,000.
        const Standing standing = standingOf({reads(1, 2000), reads(1, 2500)});
        VERIFY_CONTAINS(judged({{"metric", "read.p99.9"}, {"at_most", "5ms"}}, standing).settle(), "5 times as long");
        QCOMPARE(verdict({{"metric", "read.p99.9"}, {"at_most", "500us"}}, standing), "too_few_samples");
        QCOMPARE(verdict({{"metric", "read.p99.5"}, {"at_most", "5ms"}}, standing), "pass");
    }

    void aSeriousCaveatBlocksEitherVerdictAndAnotherOnlyWhatItCouldOverturn()
    {
        const auto both = [](const Run& run) {
            const Standing standing = standingOf({reads(1), reads(1)}, run);
            return verdict({{"at_most", "5ms"}}, standing) + ", " + verdict({{"at_most", "100us"}}, standing);
        };
        Run run = makeRun("A");
        QCOMPARE(both(run), "pass, fail");
        run.nodes[0].facts[fact::cachedPercent] = "100";
        QCOMPARE(both(run), "cache_served, cache_served");
        const Standing served = standingOf({reads(1), reads(1)}, run);
        VERIFY_CONTAINS(judged({{"at_most", "5ms"}}, served).settle(), "Taken as it is, 1.00 ms would pass.");
        VERIFY_CONTAINS(judged({{"at_most", "100us"}}, served).settle(), "Taken as it is, 1.00 ms would fail.");
        Run warm = makeRun("A", 1, 1, {{"cache", "warm"}});
        warm.nodes = run.nodes;
        QCOMPARE(both(warm), "pass, fail");
        run = makeRun("A");
        run.nodes[0].facts[fact::ceilingIops] = "2100";
        QCOMPARE(both(run), "client_bound, client_bound");
        run = makeRun("A");
        run.nodes[0].facts[fact::deviceZeroPercent] = "0";
        QCOMPARE(both(run), "unchecked_data, fail");
        QCOMPARE(both(makeRun("A", 1, 1, {{"engine", "null"}})), "null_engine, null_engine");
        QCOMPARE(both(makeRun("A", 1, 1, {{"staging", "true"}}, "training")), "staged_copy, staged_copy");
    }

    void aFailedRunBlocksAPassUntilItIsExcluded()
    {
        Run failed = makeRun("A", 3);
        failed.state = RunState::Failed;
        failed.error = "gpu1: wrong data.";
        Standing standing = standingOf({reads(1), reads(1)});
        standing.leftOut = {&failed};
        VERIFY_CONTAINS(judged({{"at_most", "5ms"}}, standing).settle(), "wrong data");
        QCOMPARE(verdict({{"at_most", "100us"}}, standing), "fail");
        QCOMPARE(verdict({{"at_most", "5ms"}}, standingOf({reads(1)}, failed)), "failed_run");
        failed.exclusion = "our switch rebooted";
        QCOMPARE(verdict({{"at_most", "5ms"}}, standing), "pass");
    }

    void oneRepeatOverTheLimitKeepsAMaximumFromPassing()
    {
        std::vector<Interval> repeats(9, reads(1));
        repeats.push_back(reads(4));
        QCOMPARE(verdict({{"metric", "read.max"}, {"at_most", "3ms"}}, standingOf(repeats)), "repeats_disagree");
    }

    void theWorstNodeIsEachRepeatsOwn()
    {
        // The slow node does under 1% of the reads, and is another one each time.
        const Run run = makeRun("A", 1, 2);
        const Interval quick = reads(1, 200'000);
        const Interval slow = reads(50, 1000);
        const Standing moving({repeatOf(run, {quick, slow}), repeatOf(run, {slow, quick})});
        QCOMPARE(verdict({{"at_most", "2ms"}}, moving), "pass");
        const Judgement worst = judged({{"at_most", "2ms"}, {"of", "worst node"}}, moving);
        QCOMPARE(worst.outcome, Outcome::Fail);
        QCOMPARE(qs(worst.valueText() + worst.host), "50.0 ms");
        const Judgement rate = judged({{"metric", "read.iops"}, {"at_least", "5000"}, {"of", "Worst Node"}},
                                      Standing({repeatOf(run, {quick, slow}), repeatOf(run, {quick, slow})}));
        QCOMPARE(rate.outcome, Outcome::Fail);
        QCOMPARE(*rate.value, 1000.0);
        QCOMPARE(qs(rate.host), "gpu2");
    }

    void aLooserLimitNeverGetsAWorseVerdict()
    {
        QVERIFY(holds([] {
            const auto micros = rc::gen::inRange(900, 1400);
            std::vector<Interval> repeats(*rc::gen::inRange<std::size_t>(1, 7));
            std::ranges::generate(repeats, [&] { return reads(*micros / 1000.0); });
            const int tight = *rc::gen::inRange(700, 1600);
            const auto at = [&](int limit) {
                return judged({{"at_most", std::to_string(limit) + "us"}}, standingOf(repeats));
            };
            const Judgement judgement = at(tight);
            RC_ASSERT(at(tight + *rc::gen::inRange(1, 500)).outcome <= judgement.outcome);
            RC_ASSERT((judgement.outcome == Outcome::Unproven) != judgement.settle().empty());
            RC_ASSERT(judgement.outcome != Outcome::Pass || *judgement.value <= tight * 1e3);
            RC_ASSERT(judgement.outcome != Outcome::Fail || *judgement.value > tight * 1e3);
            std::ranges::reverse(repeats);
            RC_ASSERT(at(tight).outcome == judgement.outcome);
        }));
    }

    void equalCandidatesSeldomGetAWinner_data() { addLuckRows(); }
    void equalCandidatesSeldomGetAWinner()
    {
        QFETCH(bool, ofStall);
        QFETCH(double, spread);
        QFETCH(int, repeats);
        Luck luck(ofStall, spread);
        const Metric governing = metric(ofStall ? "gpu.stall" : "read.p99");
        const Run a = makeRun("A");
        const Run b = makeRun("B");
        int verdicts = 0;
        int headlines = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const std::vector both{luck.draw(a, repeats), luck.draw(b, repeats)};
            verdicts += contrast(governing, both[0], both[1]).verdict != Verdict::Unclear ? 1 : 0;
            headlines += finding(both, governing).find(", against ") != std::string::npos ? 1 : 0;
        }
        qInfo("verdicts %.1f%%, headlines %.1f%%", 100.0 * verdicts / trials, 100.0 * headlines / trials);
        // Rules that never decided anything would also keep under the bound.
        VERIFY_BETWEEN(100.0 * verdicts / trials, 0.5, aboutFivePercent);
        VERIFY_BETWEEN(100.0 * headlines / trials, 0.5, aboutFivePercent);
    }

    void aLimitAtTheTruthIsSeldomDecided_data() { addLuckRows(); }
    void aLimitAtTheTruthIsSeldomDecided()
    {
        QFETCH(bool, ofStall);
        QFETCH(double, spread);
        QFETCH(int, repeats);
        Luck luck(ofStall, spread);
        const Requirement requirement(
            makeRequirement({{"metric", ofStall ? "gpu.stall" : "read.p99"}, {"at_most", ofStall ? "10%" : "2ms"}}));
        const Run run = makeRun("A");
        int decided = 0;
        for (int trial = 0; trial < trials; ++trial) {
            decided += judge(requirement, luck.draw(run, repeats)).outcome != Outcome::Unproven ? 1 : 0;
        }
        qInfo("decided %.1f%%", 100.0 * decided / trials);
        VERIFY_BETWEEN(100.0 * decided / trials, 0.1, aboutFivePercent);
    }
};

QTEST_APPLESS_MAIN(JudgementTest)
#include "judgement_test.moc"
