#include "core/analysis/client.h"
#include "core/record/data_facts.h"
#include "core/record/flush.h"
#include "core/record/steady.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using test::makeRun;
using test::makeTick;

namespace {

Result resultOf(SettingTexts settings, const Facts& facts, const std::vector<Interval>& nodes,
                const char* kind = "block")
{
    if (kind != std::string_view("checkpoint")) {
        settings.emplace("duration", "1s");
    }
    Result result{.run = makeRun("A", 1, nodes.size(), settings, kind), .nodes = nodes};
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        result.run.nodes[node].facts = facts;
        result.pooled.pool(nodes[node]);
    }
    return result;
}

/// Each as "code: message".
std::string caveats(const SettingTexts& settings, const Facts& facts, const Interval& node, const char* kind = "block")
{
    std::string text;
    for (const Caveat& caveat : caveatsOf(resultOf(settings, facts, {node}, kind))) {
        text += caveat.code + ": " + caveat.message + '\n';
    }
    return text;
}

Interval reading()
{
    return makeTick(0, 5000, 1ms);
}

Interval with(std::string_view counter, Duration amount, Interval interval = reading())
{
    interval.counters[std::string(counter)] = static_cast<std::uint64_t>(amount.count());
    return interval;
}

Interval writing(std::uint64_t syncs = 0)
{
    Interval interval = reading();
    interval.ops = {{"write", interval.ops["read"]}};
    interval.counters[std::string(readBackCounter)] = 64;
    if (syncs > 0) {
        interval.ops["fsync"] = makeTick(0, syncs, 1ms).ops["read"];
    }
    return interval;
}

/// Each series with its count, all of one latency.
Interval doing(const std::map<std::string, std::uint64_t>& counts, Duration latency = 1ms)
{
    Interval interval{.length = 1s};
    for (const auto& [name, count] : counts) {
        interval.ops[name] = makeTick(0, count, latency).ops["read"];
    }
    return interval;
}

Interval paced(std::uint64_t count, Duration latency, Duration lateness)
{
    Interval interval = makeTick(0, count, latency);
    interval.ops["read"].service.record(latency, count);
    interval.ops["read"].lateness.record(lateness, count);
    return interval;
}

} // namespace

class CaveatsTest : public QObject {
    Q_OBJECT

private slots:
    void theClientsFiguresArePerNodeOrUnknown()
    {
        const Interval first = with(flightCounter, 30s, with(agentCpuCounter, 10ms, with(busiestWorkerCounter, 100ms)));
        const Interval second =
            with(flightCounter, 10s, with(agentCpuCounter, 30ms, with(busiestWorkerCounter, 400ms)));
        const Result result = resultOf({{"workers", "2"}}, {{fact::ceilingIops, "50000"}}, {first, second});
        const ClientLoad load = clientLoadOf(result);
        QCOMPARE(load.depthAsked, 64.0);
        QCOMPARE(load.depthReached, 20.0);
        QCOMPARE(load.cpuPerOperation, 4000.0);
        QCOMPARE(load.busiestWorkerPercent, 40.0);
        QCOMPARE(load.ceilingIops, 100'000.0);
        QCOMPARE(load.ceilingUsedPercent, 10.0);
        QCOMPARE(clientLoadOf(result, 0).depthReached, 30.0);

        const ClientLoad bare = clientLoadOf(resultOf({}, {}, {reading()}));
        QVERIFY(!bare.depthReached && !bare.cpuPerOperation && !bare.busiestWorkerPercent && !bare.ceilingIops &&
                !bare.ceilingUsedPercent);
    }

    void aShallowQueueIsNewsOnlyWhereItCouldBeDeep()
    {
        const Interval shallow = with(flightCounter, 1500ms);
        VERIFY_CONTAINS(caveats({}, {}, shallow),
                        "depth_not_reached: gpu1 kept only 1.5 requests in flight, of the 32");
        QCOMPARE(caveats({}, {}, with(flightCounter, 30s)), "");
        QCOMPARE(caveats({{"rate", "20MB/s"}}, {}, shallow), "");
        QCOMPARE(caveats({{"cache", "warm"}}, {}, shallow), "");
        QVERIFY(caveats({}, {{fact::cachedPercent, "100"}}, shallow).find("depth") == std::string::npos);
        QVERIFY(caveats({{"engine", "null"}}, {}, shallow).find("depth") == std::string::npos);

        Interval flushed = with(flightCounter, 30s, writing(1));
        flushed.length = 10s;
        QCOMPARE(caveats({{"read_percent", "0"}, {"fsync_at_end", "true"}}, {}, flushed), "");
    }

    void aBusyClientMeasuresItself()
    {
        VERIFY_CONTAINS(caveats({}, {{fact::ceilingIops, "8000"}}, reading()), "client_bound: gpu1 did 62%");
        QCOMPARE(caveats({}, {{fact::ceilingIops, "11000"}}, reading()), "");
        const Interval busy = with(busiestWorkerCounter, 950ms);
        VERIFY_CONTAINS(caveats({}, {}, busy), "took 95% of a CPU, so this may measure the client. Use more workers.");
        QCOMPARE(caveats({{"poll", "spin"}}, {}, busy), "");
        QCOMPARE(caveats({{"cache", "warm"}}, {}, busy), "");
    }

    void latenessMattersWhenItChangesTheLoad()
    {
        const SettingTexts rate{{"rate", "20000KiB/s"}};
        VERIFY_CONTAINS(caveats(rate, {}, paced(5000, 1ms, 3ms)),
                        "agent_late: gpu1 sent one request in 100 over 3.00 ms");
        QCOMPARE(caveats(rate, {}, paced(5000, 5ms, 3ms)), "");
        QCOMPARE(caveats(rate, {}, paced(5000, 20us, 300us)), "");
        VERIFY_CONTAINS(caveats(rate, {}, paced(2500, 20us, 300us)), "and reached 50% of the rate");
        QCOMPARE(caveats(rate, {}, paced(2500, 5ms, 300us)), "");
    }

    void threadsQueueAtFewRemoteFiles()
    {
        const SettingTexts fewFiles{{"read_percent", "0"}, {"files", "2"}, {"block_size", "4KiB:50, 1MiB:50"}};
        const Facts remote{{fact::engine, "sync"}, {fact::mountType, "nfs4"}};
        VERIFY_CONTAINS(caveats(fewFiles, remote, writing()),
                        "serialised_writes: gpu1 had 32 writes in flight to 2 files");
        QCOMPARE(caveats({{"read_percent", "0"}}, remote, writing()), "");
        QCOMPARE(caveats(fewFiles, {{fact::engine, "sync"}, {fact::mountType, "xfs"}}, writing()), "");
        QCOMPARE(caveats(fewFiles, {{fact::engine, "io_uring"}, {fact::mountType, "nfs4"}}, writing()), "");
    }

    void dataThatWasNotCheckedIsSaidToBe()
    {
        VERIFY_CONTAINS(caveats({}, {{fact::deviceZeroPercent, "0.0"}}, reading()), "unchecked_data: The device on");
        VERIFY_CONTAINS(caveats({}, {{fact::deviceZeroPercent, "80"}}, reading()), "far too good");
        const Run run = makeRun("A");
        QVERIFY(dataIsChecked(run, run.nodes[0]));
        QVERIFY(!dataIsChecked(run, {.facts = {{fact::deviceZeroPercent, "0"}}}));
        QVERIFY(!dataIsChecked(makeRun("A", 1, 1, {{"engine", "null"}}), run.nodes[0]));

        Result result = resultOf({}, {}, {writing(), with(readBackCounter, 0ns, writing())});
        QCOMPARE(caveatsOf(result).at(0).code, "writes_unverified");
        VERIFY_CONTAINS(caveatsOf(result).at(0).message, "gpu2");
        result.run.state = RunState::Cancelled;
        QVERIFY(caveatsOf(result).empty());
    }

    void syncsAccountForBufferedWrites()
    {
        const auto buffered = [](const char* key, const char* value) {
            return SettingTexts{{"cache", "cold"}, {"read_percent", "0"}, {key, value}};
        };
        QCOMPARE(caveats(buffered("fsync_at_end", "true"), {}, writing(64)), "");
        QCOMPARE(caveats(buffered("fsync_every", "10"), {}, writing(490)), "");
        VERIFY_CONTAINS(caveats(buffered("fsync_every", "1000"), {}, writing(2)), "about 60% were not flushed");
        Result stopped = resultOf(buffered("fsync_at_end", "true"), {}, {writing()});
        stopped.run.state = RunState::Cancelled;
        QCOMPARE(caveatsOf(stopped).at(0).code, "unflushed_writes");
    }

    void writesThatMergeInMemoryAreNotMadeGoodByASync()
    {
        // 20 MB are written to a dataset of 8 MiB.
        SettingTexts settings{
            {"cache", "cold"}, {"read_percent", "0"}, {"dataset_size", "8MiB"}, {"fsync_at_end", "true"}};
        VERIFY_CONTAINS(caveats(settings, {}, writing(8)), "2.4 times its dataset between syncs");
        settings["fsync_every"] = "4";
        QCOMPARE(caveats(settings, {}, writing(1250)), "");
    }

    void aBacklogIsNewsEvenWhenSlowerWorkHasFinished()
    {
        Interval interval = makeTick(0, 2000, 900ms);
        Tally& reads = interval.ops["read"];
        reads.latency.record(300ms, 1500);
        reads.unfinished = 1500;
        reads.service.record(16ms, 2000);
        interval.flow = {.inFlight = 32, .oldest = 300ms};
        VERIFY_CONTAINS(caveats({{"rate", "3500"}}, {}, interval), "1500 reads were unfinished or overdue");
    }

    void oneHungReadIsSpokenOfAsOne()
    {
        Interval interval = reading();
        interval.ops["read"].latency.record(5s);
        interval.ops["read"].unfinished = 1;
        interval.flow.oldest = 5s;
        VERIFY_CONTAINS(caveats({}, {}, interval), "1 read was unfinished");
    }

    void adviceNamesOnlyKeysThatTheKindHas()
    {
        Interval turns = writing();
        turns.ops["read"] = reading().ops["read"];
        const Facts small{{fact::datasetBytes, "1000000"}, {fact::memoryBytes, "800000000"}};
        const std::string ofBlock = caveats({{"cache", "cold"}, {"read_percent", "50"}}, small, turns);
        VERIFY_CONTAINS(ofBlock, "or fsync_at_end = true");
        VERIFY_CONTAINS(ofBlock, "or raise dataset_size");
        const std::string ofKvcache = caveats({{"cache", "cold"}}, small, turns, "kvcache");
        VERIFY_CONTAINS(ofKvcache, "came from there. Set cache = \"direct\".\n");
        VERIFY_CONTAINS(ofKvcache, "may measure memory. Set cache = \"direct\".\n");
    }

    void nodesThatShareADatasetMeetTheirOwnFilesAfterOneEpoch()
    {
        // Each node reads 20.48 MB. An epoch gives each of two nodes half of the files, and a quarter counts at least.
        const auto served = [](std::size_t nodes, const char* datasetBytes, const char* shared,
                               const char* memory = "900000000") {
            const Facts facts{
                {fact::datasetBytes, datasetBytes}, {fact::memoryBytes, memory}, {fact::datasetShared, shared}};
            const Result result = resultOf({{"cache", "cold"}}, facts, std::vector(nodes, reading()), "training");
            return std::ranges::count(caveatsOf(result), "cache_served", &Caveat::code) == 1;
        };
        QVERIFY(served(2, "40000000", "true"));
        QVERIFY(!served(2, "42000000", "true"));
        QVERIFY(!served(2, "40000000", ""));
        QVERIFY(!served(2, "40000000", "true", "30000000"));
        QVERIFY(served(8, "80000000", "true"));
        QVERIFY(!served(8, "84000000", "true"));
    }

    void checkpointsThatTakeLongerThanTheirPeriodFallBehind()
    {
        const SettingTexts fourDue{{"every", "250ms"}, {"duration", "1s"}};
        QCOMPARE(caveats(fourDue, {}, doing({{"save", 4}}, 200ms), "checkpoint"), "");
        VERIFY_CONTAINS(caveats(fourDue, {}, doing({{"save", 3}}, 400ms), "checkpoint"),
                        "checkpoints_behind: A checkpoint took 400 ms, and one is due every 250ms");
        VERIFY_CONTAINS(caveats(fourDue, {}, doing({{"save", 3}}, 200ms), "checkpoint"), "Only 3 of 4 checkpoints");
        QCOMPARE(caveats({}, {}, doing({{"save", 1}}, 400ms), "checkpoint"), "");

        const SettingTexts saving{{"checkpoint.size", "1GiB"}, {"checkpoint.every", "250ms"}};
        const auto training = [&](Duration each) {
            return caveats(saving, {}, doing({{"save", 2}, {"step", 100}}, each), "training");
        };
        VERIFY_CONTAINS(training(400ms), "Raise checkpoint.every.");
        QCOMPARE(training(200ms), "");
    }

    void aCheckpointThatOutlastsItsMixRanPartlyAlone()
    {
        const auto outlasted = [](Duration length, std::size_t streams) {
            Interval saves = doing({{"save", 2}}, 700ms);
            saves.length = length;
            Result result = resultOf({{"every", "800ms"}, {"duration", "1s"}}, {}, {saves}, "checkpoint");
            result.run.streams.resize(streams);
            const std::vector<Caveat> all = caveatsOf(result);
            return all.empty() ? "" : all.front().code + ": " + all.front().message;
        };
        VERIFY_CONTAINS(outlasted(1500ms, 2), "outlasted_mix: The last checkpoint went on for 500 ms");
        QCOMPARE(outlasted(1020ms, 2), "");
        QCOMPARE(outlasted(1500ms, 1), "");
    }

    void aBurstOfCheckpointWritesCanBeTheClients()
    {
        // 20 MB in 2 ms, or in 20.
        VERIFY_CONTAINS(caveats({}, {}, with(checkpointActiveCounter, 2ms, writing())),
                        "near what one thread can make");
        QCOMPARE(caveats({}, {}, with(checkpointActiveCounter, 20ms, writing())), "");
    }

    void bufferedWritesQueueInIoUring()
    {
        const SettingTexts settings{{"cache", "cold"}, {"read_percent", "0"}, {"fsync_at_end", "true"}};
        VERIFY_CONTAINS(caveats(settings, {{fact::engine, "io_uring"}}, writing(64)), "serialised_writes");
    }

    void skewedReadsMeetTheCacheSooner()
    {
        // A tenth of the dataset is read.
        const Facts fits{{fact::datasetBytes, "204800000"}, {fact::memoryBytes, "800000000"}};
        const Facts halfFits{{fact::datasetBytes, "204800000"}, {fact::memoryBytes, "102400000"}};
        QCOMPARE(caveats({{"cache", "cold"}}, fits, reading()), "");
        for (const char* pattern : {"zipf", "hotspot"}) {
            VERIFY_CONTAINS(caveats({{"cache", "cold"}, {"pattern", pattern}}, halfFits, reading()), "cache_served");
            QCOMPARE(caveats({{"pattern", pattern}}, fits, reading()), "");
        }
    }

    void aSaveNeedsNoFlushAndNoMoreSamples()
    {
        Interval save = doing({{"write", 20}, {"save", 1}});
        VERIFY_CONTAINS(caveats({{"cache", "cold"}}, {}, save, "checkpoint"), "writes_unverified");
        save.counters[std::string(readBackCounter)] = 20;
        QCOMPARE(caveats({{"cache", "cold"}}, {}, save, "checkpoint"), "");
        const SettingTexts shared{{"cache", "cold"}, {"layout", "shared"}};
        VERIFY_CONTAINS(caveats(shared, {{fact::engine, "io_uring"}}, save, "checkpoint"), "its ranks took turns");
        QCOMPARE(caveats(shared, {{fact::engine, "sync"}}, save, "checkpoint"), "");

        save.ops["fsync"] = doing({{"fsync", 8}}, 9s).ops["fsync"];
        save.flow.longestGap = 9s;
        QCOMPARE(caveats({}, {}, save, "checkpoint"), "");
        save.ops["write"].latency.record(9s);
        VERIFY_CONTAINS(caveats({}, {}, save, "checkpoint"), "freeze: ");
        save.ops["save"].unfinished = 1;
        save.flow.oldest = 12s;
        VERIFY_CONTAINS(caveats({}, {}, save, "checkpoint"), "unfinished_work: The run ended 12");
    }

    void trainingMayEndDuringACheckpoint()
    {
        const SettingTexts saving{
            {"checkpoint.size", "1GiB"}, {"checkpoint.every", "6s"}, {"duration", "20s"}, {"cache", "cold"}};
        Interval interval = doing({{"read", 5000}, {"write", 20}, {"step", 100}});
        interval.counters[std::string(readBackCounter)] = 20;
        interval.ops["read"].unfinished = 8;
        interval.ops["save"] = doing({{"save", 3}}, 5s).ops["save"];
        interval.ops["save"].unfinished = 1;
        interval.flow.oldest = 3s;
        QCOMPARE(caveats(saving, {}, interval, "training"), "");
        interval.flow.oldest = 5s;
        VERIFY_CONTAINS(caveats(saving, {}, interval, "training"), "into a checkpoint");
    }

    void aYoungBacklogThatDecidesTheGoverningMetricIsExplained()
    {
        Interval interval = paced(2000, 100us, 0us);
        interval.ops["query"] = std::exchange(interval.ops["read"], reading().ops["read"]);
        interval.flow.oldest = 50ms;
        QCOMPARE(caveats({{"rate", "2000"}}, {}, interval, "vector"), "");
        interval.ops["query"].unfinished = 200;
        VERIFY_CONTAINS(caveats({{"rate", "2000"}}, {}, interval, "vector"), "200 queries were unfinished or overdue");
    }

    void latenessIsThatOfWholeQueries()
    {
        const auto queries = [](Duration lateness) {
            Interval interval = paced(2000, 100us, lateness);
            interval.ops["query"] = std::exchange(interval.ops["read"], reading().ops["read"]);
            return interval;
        };
        QCOMPARE(caveats({{"rate", "2000"}}, {}, queries(500us), "vector"), "");
        VERIFY_CONTAINS(caveats({{"rate", "4000"}}, {}, queries(500us), "vector"), "reached 50% of the rate");
        VERIFY_CONTAINS(caveats({{"rate", "2000"}}, {}, queries(5ms), "vector"), "agent_late: ");
    }

    void statsTooQuickForAServerCameFromTheClientsCache()
    {
        const Facts nfs{{fact::mountType, "nfs4"}};
        VERIFY_CONTAINS(caveats({}, nfs, doing({{"stat", 5000}}, 2us), "metadata"),
                        "attributes_cached: The median stat");
        QCOMPARE(caveats({}, nfs, doing({{"stat", 5000}}, 80us), "metadata"), "");
        QCOMPARE(caveats({}, {{fact::mountType, "xfs"}}, doing({{"stat", 5000}}, 2us), "metadata"), "");
    }

    void createsWithoutDeletesMeanThatWarmUpWasTooShort()
    {
        const auto mix = [](std::uint64_t creates) {
            return doing({{"create", creates}, {"delete", 100}, {"metadata", creates + 400}});
        };
        QCOMPARE(caveats({}, {}, mix(108), "metadata"), "");
        VERIFY_CONTAINS(caveats({}, {}, mix(608), "metadata"), "still_filling: ");
        VERIFY_CONTAINS(caveats({}, {}, mix(608), "metadata"), " 50% ");
    }

    void aHungRenameIsAFreezeButAWaitForALockIsNot()
    {
        for (const std::string name : {"rename", "lock"}) {
            Interval interval = doing({{name, 1}}, 3s);
            interval.flow.longestGap = 3s;
            QCOMPARE(caveats({}, {}, interval, "metadata").starts_with("freeze: "), name == "rename");
        }
    }

    void aHungSyncIsAFreezeButTheFinalFlushIsNot()
    {
        Interval slowSync = writing(500);
        slowSync.ops["fsync"].latency.record(20s);
        slowSync.flow.longestGap = 20s;
        VERIFY_CONTAINS(caveats({{"read_percent", "0"}, {"fsync_every", "10"}}, {}, slowSync), "freeze: ");
        const SettingTexts both{{"read_percent", "0"}, {"fsync_every", "10"}, {"fsync_at_end", "true"}};
        QCOMPARE(caveats(both, {{fact::gapBeforeFlush, "1000000"}}, slowSync), "");

        slowSync.ops["write"].latency.record(2s);
        VERIFY_CONTAINS(caveats({{"read_percent", "0"}, {"fsync_at_end", "true"}},
                                {{fact::gapBeforeFlush, "2000000000"}}, slowSync),
                        "freeze: Nothing completed on gpu1 for 2.00 s");
    }

    void onlyARunThatGaveUpIsNotSteady()
    {
        std::vector<double> rounds(20, 1);
        QCOMPARE(caveats({}, Settling{1s, rounds}.facts(), reading()), "");
        rounds.insert(rounds.end(), {120, 110, 100, 90, 80});
        VERIFY_CONTAINS(caveats({}, Settling{1s, rounds}.facts(), reading()),
                        "not_steady: Throughput was still not steady after 25 rounds of 1s (over the last 5: range "
                        "40.0%, slope -40.0%)");
    }
};

QTEST_APPLESS_MAIN(CaveatsTest)
#include "caveats_test.moc"
