#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::simulate;
using test::Simulated;

namespace {

/// Four shards of 25,600,000 bytes, which take 1 s together at `speed`.
SettingTexts job(SettingTexts more = {})
{
    more.insert({{"size", "100000KiB"}, {"ranks", "4"}, {"request_size", "1000KiB"}});
    return more;
}
constexpr double speed = 102.4e6;

Duration longest(const Simulated& run, const char* series)
{
    return run.total.ops.at(series).latency.max();
}

std::uint64_t countOf(const Simulated& run, const char* series)
{
    return run.total.ops.contains(series) ? run.total.ops.at(series).count : 0;
}

} // namespace

class CheckpointClockTest : public QObject {
    Q_OBJECT

private slots:
    void aSaveTakesItsCreateItsWritesTwoSyncsAndItsRename()
    {
        const auto run = simulate(
            "checkpoint", job(),
            {.bandwidth = speed, .syncLatency = 100ms, .latencyOf = {{OpKind::Create, 5ms}, {OpKind::Rename, 30ms}}});
        QCOMPARE(longest(run, "save"), 1235ms);
        QCOMPARE(countOf(run, "save"), 1U);
        QCOMPARE(run.total.ops.at("save").unfinished, 0U);
        QCOMPARE(run.total.ops.at("write").bytes, 102'400'000U);
        QCOMPARE(countOf(run, "fsync"), 8U);
        QCOMPARE(countOf(run, "rename"), 4U);
        QCOMPARE(run.total.length, 1235ms + 1ns);
    }

    void aSharedFileIsRenamedOnceAfterAllItsSyncs()
    {
        const auto run = simulate("checkpoint", job({{"layout", "shared"}}),
                                  {.bandwidth = speed, .syncLatency = 100ms, .latencyOf = {{OpKind::Rename, 30ms}}});
        QCOMPARE(longest(run, "save"), 1230ms);
        QCOMPARE(countOf(run, "fsync"), 5U);
        QCOMPARE(countOf(run, "rename"), 1U);
    }

    void latencyBoundsASaveByTheDepthOfItsRanks()
    {
        // 25 requests for each rank, two or five at a time.
        QCOMPARE(longest(simulate("checkpoint", job(), {.latency = 10ms}), "save"), 130ms);
        const auto quick = simulate("checkpoint", job({{"rank_depth", "5"}}), {.latency = 10ms});
        QCOMPARE(longest(quick, "save"), 50ms);
        QCOMPARE(quick.total.length, 50ms + 1ns);
    }

    void aPartOfAJobSavesOnlyItsOwnShards()
    {
        QCOMPARE(longest(simulate("checkpoint", job({{"job_ranks", "20"}}), {.bandwidth = speed}), "save"), 200ms);
    }

    void recurringSavesKeepToTheirTimesAndDeletionIsNotTimed()
    {
        const auto run = simulate("checkpoint", job({{"every", "3s"}, {"warmup", "4s"}, {"duration", "6500ms"}}),
                                  {.bandwidth = speed, .latencyOf = {{OpKind::Delete, 700ms}}});
        // At -3 s, 0 s, 3 s and 6 s.
        QCOMPARE(run.ticks.at(-2).ops.at("save").count, 1U);
        QCOMPARE(countOf(run, "save"), 3U);
        QCOMPARE(longest(run, "save"), 1s);
        QCOMPARE(countOf(run, "delete"), 12U);
        QCOMPARE(run.total.length, 7700ms + 1ns);
    }

    void savesThatAreTooSlowFollowEachOther()
    {
        const auto run =
            simulate("checkpoint", job({{"every", "300ms"}, {"duration", "2500ms"}}), {.bandwidth = speed});
        QCOMPARE(countOf(run, "save"), 3U);
        QCOMPARE(longest(run, "save"), 1s);
    }

    void theLocalCopyEndsThePauseAndTheCandidatesEndsTheSave()
    {
        // One link serves both: the checkpoint is written, read and written again.
        const auto run = simulate("checkpoint", job({{"local_first", "true"}}), {.bandwidth = speed});
        QCOMPARE(longest(run, "pause"), 1s);
        QCOMPARE(longest(run, "save"), 3s);
        QCOMPARE(run.total.ops.at("write").bytes, 102'400'000U);
        QCOMPARE(countOf(run, "read"), 0U);
    }

    void aRestoreTakesItsOpenAndItsReads()
    {
        const auto run = simulate("checkpoint", job({{"mode", "restore"}}),
                                  {.bandwidth = speed, .latencyOf = {{OpKind::Open, 20ms}}});
        QCOMPARE(longest(run, "restore"), 1020ms);
        QCOMPARE(run.total.ops.at("read").bytes, 102'400'000U);
    }

    void aStoppedSaveIsALowerBound()
    {
        const auto run = simulate("checkpoint", job(), {.bandwidth = speed}, 600ms);
        QCOMPARE(countOf(run, "save"), 0U);
        QCOMPARE(run.total.ops.at("save").unfinished, 1U);
        QCOMPARE(longest(run, "save"), 600ms);
    }

    void aFailedSyncIsNoSaveAndNothingIsRenamed()
    {
        const auto run = simulate("checkpoint", job({{"every", "2s"}, {"duration", "5s"}}),
                                  {.bandwidth = speed, .failing = OpKind::Fsync});
        VERIFY_CONTAINS(run.trouble, "fsync");
        QCOMPARE(run.total.ops.at("fsync").errors, 1U);
        QCOMPARE(countOf(run, "save") + countOf(run, "rename"), 0U);
        QCOMPARE(countOf(run, "create"), 4U);
    }
};

QTEST_APPLESS_MAIN(CheckpointClockTest)
#include "checkpoint_clock_test.moc"
