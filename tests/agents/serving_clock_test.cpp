#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::milliseconds;
using test::simulate;

namespace {

SettingTexts search(SettingTexts more = {})
{
    more.insert({{"rounds", "5"}, {"beam", "4"}, {"concurrency", "1"}, {"warmup", "0s"}, {"duration", "10s"}});
    return more;
}

/// A hundred queries a second, evenly spaced.
SettingTexts steadySearch(const char* concurrency = "1")
{
    return search({{"rate", "100"}, {"arrivals", "even"}, {"concurrency", concurrency}});
}

/// Each turn restores 16 MiB, four requests of 1 MiB at a time, and appends 2 MiB.
SettingTexts chat(SettingTexts more = {})
{
    more.insert({{"min_tokens", "128"},
                 {"max_tokens", "128"},
                 {"new_tokens", "16"},
                 {"requests", "4"},
                 {"compute_time", "10ms"},
                 {"concurrency", "1"},
                 {"warmup", "0s"},
                 {"duration", "10s"}});
    return more;
}

double meanMilliseconds(const Histogram& histogram)
{
    return static_cast<double>(histogram.sum()) / static_cast<double>(histogram.count()) / 1e6;
}

} // namespace

class ServingClockTest : public QObject {
    Q_OBJECT

private slots:
    void aQueryTakesItsRoundsOneAfterAnother()
    {
        const auto run = simulate("vector", search({{"concurrency", "3"}, {"warmup", "1s"}}), {.latency = 2ms});
        const Tally& queries = run.total.ops.at("query");
        QCOMPARE(queries.latency.percentile(50), 10ms);
        QCOMPARE(queries.latency.max(), 10ms);
        QCOMPARE(queries.count, 3000U);
        QCOMPARE(queries.service.count(), 0U);
        QCOMPARE(run.total.ops.at("read").bytes, 3000U * 20 * 8192);
        QCOMPARE(run.ticks.at(1).flow.inFlight, 12U);
    }

    void aRoundWaitsForItsSlowestRead()
    {
        // The link passes one node a millisecond, so a round's reads end after 1, 2, 3 and 4 ms.
        const auto run = simulate("vector", search(), {.bandwidth = 8192e3});
        VERIFY_NEAR(meanMilliseconds(run.total.ops.at("read").latency), 2.5, 0.01);
        VERIFY_NEAR(milliseconds(run.total.ops.at("query").latency, 1), 20, 0.2);
        QCOMPARE(run.total.ops.at("query").latency.max(), 20ms);
    }

    void onePlaceIsAnMD1Queue_data()
    {
        QTest::addColumn<int>("rate");
        QTest::addColumn<double>("wait");
        // Pollaczek and Khinchine: the mean wait is ρ / (2 (1 - ρ)) service times.
        QTest::newRow("a fifth") << 200 << 0.125;
        QTest::newRow("a half") << 500 << 0.5;
        QTest::newRow("four fifths") << 800 << 2.0;
    }

    void onePlaceIsAnMD1Queue()
    {
        QFETCH(const int, rate);
        QFETCH(const double, wait);
        const SettingTexts texts =
            search({{"rate", std::to_string(rate)}, {"rounds", "2"}, {"beam", "1"}, {"duration", "600s"}});
        const Tally queries = simulate("vector", texts, {.latency = 500us}).total.ops.at("query");
        VERIFY_NEAR(meanMilliseconds(queries.latency) - 1, wait, wait * 0.04);
        QCOMPARE(queries.service.max(), 1ms);
        QCOMPARE(queries.lateness.max(), 0ms);
    }

    void aFreezeCountsForTheQueriesThatItKeptWaiting_data()
    {
        QTest::addColumn<bool>("submitBlocks");
        QTest::newRow("in flight") << false;
        QTest::newRow("while submitting") << true;
    }

    void aFreezeCountsForTheQueriesThatItKeptWaiting()
    {
        QFETCH(const bool, submitBlocks);
        const auto run = simulate("vector", steadySearch("4"),
                                  {.latency = 1us, .freezeFrom = 3s, .freezeUntil = 5s, .submitBlocks = submitBlocks});
        // The slowest 10 of 1000 are those due in the freeze's first 100 ms.
        VERIFY_NEAR(milliseconds(run.total.ops.at("query").latency, 99), 1895, 21);
        VERIFY_BETWEEN(milliseconds(run.total.ops.at("query").service, 99), 0, 0.1);
    }

    void theAgentsOwnLatenessDoesNotCount()
    {
        const Tally napping = simulate("vector", steadySearch(), {.latency = 1ms, .asleepFrom = 3s, .asleepUntil = 5s})
                                  .total.ops.at("query");
        QCOMPARE(napping.latency.max(), 5ms);
        VERIFY_NEAR(milliseconds(napping.lateness, 100), 1995, 5);
        QCOMPARE(napping.count + napping.unfinished, 1000U);

        const Tally late = simulate("vector", steadySearch(), {.latency = 1ms, .overshoot = 3ms}).total.ops.at("query");
        QCOMPARE(late.latency.max(), 5ms);
        QCOMPARE(late.lateness.max(), 3ms);
    }

    void catchingUpSendsNoVolley()
    {
        // A query takes 5 ms of the link, so a volley of 16 would take up to 80 ms.
        const auto run =
            simulate("vector", steadySearch("16"), {.bandwidth = 32768e3, .asleepFrom = 3s, .asleepUntil = 4s});
        const Tally& queries = run.total.ops.at("query");
        QCOMPARE(queries.count + queries.unfinished, 1000U);
        QCOMPARE(queries.latency.max(), 5ms);
    }

    void queriesUnfinishedOrNeverBegunCountAtTheirAge()
    {
        const auto run = simulate("vector", steadySearch("4"), {.freezeFrom = 6s, .freezeUntil = 1h});
        const Tally& queries = run.total.ops.at("query");
        QCOMPARE(queries.count, 600U);
        QCOMPARE(queries.unfinished, 400U);
        VERIFY_NEAR(milliseconds(queries.latency, 100), 3995, 5);
        VERIFY_NEAR(milliseconds(queries.latency, 80), 2000, 26);
        QCOMPARE(run.total.ops.at("read").unfinished, 16U);
    }

    void failedReadsEndNoQueryAndNoRestore()
    {
        const test::StorageModel failing{.latency = 1ms, .failFrom = 0s};
        const auto queries = simulate("vector", search({{"duration", "1s"}}), failing);
        QCOMPARE(queries.total.ops.at("query").count, 0U);
        const auto turns = simulate("kvcache", chat({{"duration", "1s"}}), failing);
        QCOMPARE(turns.total.ops.at("restore").count, 0U);
        QVERIFY(turns.total.ops.at("read").errors > 0);
        QVERIFY(!turns.total.ops.contains("write"));
    }

    void aTurnRestoresComputesAndAppends()
    {
        // Four times four reads, 10 ms of computing, and two writes at once: 8 + 10 + 2 ms.
        const auto run = simulate("kvcache", chat({{"warmup", "1s"}}), {.latency = 2ms});
        const Tally& restores = run.total.ops.at("restore");
        QCOMPARE(restores.latency.max(), 8ms);
        QCOMPARE(restores.count, 500U);
        QCOMPARE(run.total.ops.at("read").bytes, 500UL * 16 * mib);
        QCOMPARE(run.total.ops.at("write").bytes, 500UL * 2 * mib);
    }

    void aRestoreTakesItsContextOverTheBandwidth()
    {
        const auto run = simulate("kvcache", chat({{"rate", "2.5"}, {"arrivals", "even"}}), {.bandwidth = 160.0 * mib});
        const Tally& restores = run.total.ops.at("restore");
        QCOMPARE(restores.latency.max(), 100ms);
        QCOMPARE(restores.count + restores.unfinished, 25U);
    }

    void aTurnWaitsForTheWholeOfTheOneBeforeIt()
    {
        // M/D/1 at a half, with turns of 4 + 5 + 1 ms: a mean wait of 5 ms, and then the restore.
        const SettingTexts texts = chat({{"rate", "50"},
                                         {"compute_time", "5ms"},
                                         {"bytes_per_token", "512B"},
                                         {"request_size", "4KiB"},
                                         {"duration", "1500s"}});
        const Tally restores = simulate("kvcache", texts, {.latency = 1ms}).total.ops.at("restore");
        VERIFY_NEAR(meanMilliseconds(restores.latency), 9, 0.2);
    }

    void oversleepingAfterComputingDelaysNoRestore()
    {
        // Turns of 20 ms fit between arrivals 25 ms apart, but not with timers that are 8 ms late.
        const SettingTexts texts = chat({{"rate", "40"}, {"arrivals", "even"}, {"duration", "2s"}});
        const Tally restores = simulate("kvcache", texts, {.latency = 2ms, .overshoot = 8ms}).total.ops.at("restore");
        VERIFY_NEAR(milliseconds(restores.latency, 85), 8, 0.1);
        QVERIFY(restores.lateness.max() > 100ms);
    }
};

QTEST_APPLESS_MAIN(ServingClockTest)
#include "serving_clock_test.moc"
