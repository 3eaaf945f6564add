#include "core/analysis/staging.h"
#include "core/record/data_facts.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;

namespace {

/// Two nodes of 4 GPUs that each take 5 samples in 100 ms: 400 samples a second without stall.
Result training(bool staged, Duration stalled, const std::array<Facts, 2>& facts, SettingTexts more = {})
{
    more.insert({{"gpus", "4"}, {"batch_size", "5"}, {"step_time", "100ms"}, {"staging", staged ? "true" : "false"}});
    Result result{.run = test::makeRun("A", 1, 2, more, "training"), .pooled = {.length = 1s}, .nodes = {{}, {}}};
    result.pooled.counters = {{std::string(gpuBusyCounter), (1s - stalled).count()},
                              {std::string(gpuStallCounter), stalled.count()}};
    for (std::size_t node = 0; node < 2; ++node) {
        result.run.nodes[node].facts = facts.at(node);
        result.run.nodes[node].facts.emplace(fact::datasetFiles, "2000");
    }
    return result;
}

Facts took(Duration time)
{
    return {{fact::stagingTime, std::to_string(time.count())}};
}

Standing unstagedWith(Duration stalled)
{
    return Standing({training(false, stalled, {})});
}

bool hasCaveat(const Result& result, std::string_view code)
{
    return std::ranges::count(caveatsOf(result), code, &Caveat::code) == 1;
}

} // namespace

class StagingTest : public QObject {
    Q_OBJECT

private slots:
    void itPaysWhenTheEpochsHaveSavedItsTime()
    {
        // 4000 samples are 10 s of computing, so 12.5 s at 20% stall and 40 s at 75%.
        const Standing staged(
            {training(true, 200ms, {took(30s), took(50s)}), training(true, 200ms, {took(60s), took(1s)})});
        const Standing unstaged = unstagedWith(750ms);
        const Staging staging = stagingOf(staged, &unstaged).value();
        QCOMPARE(staging.time, 55s);
        VERIFY_NEAR(toSeconds(staging.stagedEpoch.value()), 12.5, 1e-6);
        VERIFY_NEAR(toSeconds(staging.unstagedEpoch.value()), 40, 1e-6);
        QVERIFY(staging.payoff == Staging::Payoff::After);
        VERIFY_NEAR(staging.epochs, 2, 1e-6);
        // One repeat without it cannot show that.
        QVERIFY(!staging.gainIsClear);
    }

    void aSharedDatasetCountsOnceInAnEpoch()
    {
        Facts facts = took(1s);
        facts[fact::datasetShared] = "true";
        const Standing staged({training(true, 0s, {facts, facts}, {{"samples_per_file", "3"}})});
        VERIFY_NEAR(toSeconds(stagingOf(staged, nullptr).value().stagedEpoch.value()), 15, 1e-6);
    }

    void itNeverPaysWithoutAGainAndIsUnknownWithoutRuns()
    {
        const Standing staged({training(true, 10ms, {took(1s), took(1s)})});
        for (const Duration stalled : {0us, 10'000us, 10'500us}) {
            const Standing unstaged = unstagedWith(stalled);
            QVERIFY(stagingOf(staged, &unstaged).value().payoff == Staging::Payoff::Never);
        }
        QVERIFY(stagingOf(staged, nullptr).value().payoff == Staging::Payoff::Unknown);
        QVERIFY(!stagingOf(unstagedWith(0s), nullptr));
        QVERIFY(!stagingOf(Standing({training(true, 0s, {took(1s), took(-1s)}), training(true, 0s, {})}), nullptr));
    }

    void onlyTheSameRunWithoutStagingIsSetAgainstIt()
    {
        const Run staged = training(true, 0s, {}).run;
        const Run same = training(false, 0s, {}).run;
        QVERIFY(differsOnlyInStaging(staged, same) && !differsOnlyInStaging(staged, staged));
        QVERIFY(!differsOnlyInStaging(staged, training(false, 0s, {}, {{"readers", "9"}}).run));
        std::array others{same, same, same};
        others[0].candidate = "B";
        others[1].streams[0].path = "/elsewhere";
        others[2].nodes.pop_back();
        QVERIFY(std::ranges::none_of(others, [&](const Run& other) { return differsOnlyInStaging(staged, other); }));
    }

    void aCopyFromMemoryIsACaveat()
    {
        const auto resident = [](const char* percent) { return Facts{{fact::stagingCachedPercent, percent}}; };
        QVERIFY(hasCaveat(training(true, 0s, {resident("0.0"), resident("80.0")}), "staged_from_memory"));
        QVERIFY(!hasCaveat(training(true, 0s, {resident("0.0"), resident("2.0")}), "staged_from_memory"));
    }
};

QTEST_APPLESS_MAIN(StagingTest)
#include "staging_test.moc"
