#include "agents/load/outage.h"
#include "agents/load/save_check.h"
#include "agents/loaded/bucket/object_workload.h"
#include "agents/loaded/bucket/parts.h"
#include "agents/loaded/bucket/workers.h"
#include "agents/loaded/s3/loop.h"
#include "agents/session/bucket_tasks.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <map>

using namespace fg;

namespace {

/// What a workload sends until it is done, or has sent `limit`. Each operation takes a millisecond, and they end in
/// turn, or the latest first.
std::vector<Operation> requestsOf(Workload& workload, std::size_t limit, bool latestFirst = false)
{
    std::vector<Operation> sent;
    std::vector<std::uint32_t> inFlight;
    Actions actions;
    std::vector<Completion> completed;
    for (RunTime now{}; !actions.done && sent.size() < limit; now += 1ms) {
        workload.advance(now, completed, actions);
        for (const Operation& operation : std::exchange(actions.operations, {})) {
            sent.push_back(operation);
            inFlight.insert(latestFirst ? inFlight.end() : inFlight.begin(), operation.slot);
        }
        completed.clear();
        if (!inFlight.empty()) {
            completed.push_back({.slot = inFlight.back()});
            inFlight.pop_back();
        }
    }
    return sent;
}

std::unique_ptr<Workload> inBucket(const WorkloadSettings& settings)
{
    return std::move(makeObjectWorkloads(settings, 1, {}, 1, 1s).front());
}

/// Whether each completed upload is as S3 demands, and holds all of its shard once.
bool uploadsAreWhole(const std::vector<Operation>& sent, std::uint64_t shard, std::size_t least, Bytes buffer)
{
    std::map<std::uint64_t, std::vector<Operation>> parts;
    std::size_t whole = 0;
    for (const Operation& operation : sent) {
        if (operation.kind == OpKind::Write) {
            parts[operation.file].push_back(operation);
        } else if (operation.kind == OpKind::Fsync) {
            std::uint64_t end = 0;
            for (const Operation& part : parts[operation.file]) {
                if (part.offset != end || part.length > buffer.count ||
                    (part.length < 5 * 1024 * 1024 && end + part.length != shard)) {
                    return false;
                }
                end += part.length;
            }
            if (end != shard || parts[operation.file].size() > 10'000) {
                return false;
            }
            ++whole;
        }
    }
    return whole >= least;
}

EndedRequest answer(S3Verb verb, std::uint32_t endpoint, Duration finished, std::uint32_t tries)
{
    return {verb,
            {.bytes = 100,
             .started = finished - 30ms,
             .finished = finished,
             .firstByte = 10ms,
             .endpoint = endpoint,
             .tries = tries,
             .throttled = tries - 1}};
}

/// Objects full of zeroes, which note what is read of them.
struct ZeroObjects final : ObjectReader {
    [[nodiscard]] std::string pathOf(Area /*area*/, std::uint64_t file) const override { return std::to_string(file); }
    [[nodiscard]] bool isUploading(std::uint64_t file) const override { return file == uploading; }
    const char* readSector(Area /*area*/, std::uint64_t file, std::uint64_t /*offset*/, char* page) const override
    {
        read.push_back(file);
        return page;
    }

    std::uint64_t uploading = 0;
    mutable std::vector<std::uint64_t> read;
};

} // namespace

class ObjectWorkloadTest : public QObject {
    Q_OBJECT

private slots:
    void theStaticAgentSaysThatABucketNeedsTheOther()
    {
        const std::string error = test::errorOf([] { std::ignore = bucketTasks({.path = "s3://b/p"}); });
        VERIFY_CONTAINS(error, "cannot use s3://b/p");
        VERIFY_CONTAINS(error, "feedgauge-agent-dynamic");
    }

    void partsAreWithinTheLimitsOfS3()
    {
        QVERIFY(test::holds([] {
            const std::uint64_t object = *rc::gen::inRange<std::uint64_t>(1, 5ULL << *rc::gen::inRange(0, 29)) * 4096;
            const std::uint64_t unit = *rc::gen::inRange<std::uint64_t>(1, 65537) * 4096;
            const std::uint64_t part = partSizeFor(Bytes{object}, Bytes{unit}).count;
            RC_ASSERT(part <= object && part <= (1ULL << 30U) && part * 10'000 >= object);
            RC_ASSERT(part == object || (part >= 5 * 1024 * 1024 && part % unit == 0));
        }));
    }

    void aSaveIsOneUploadForEachRank()
    {
        QVERIFY(test::holds([] {
            const std::uint64_t ranks = *rc::gen::inRange<std::uint64_t>(1, 4);
            const std::uint64_t shard = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, 6000)) * 4096;
            const auto workload = inBucket({"checkpoint",
                                            {{"ranks", std::to_string(ranks)},
                                             {"size", std::to_string(ranks * shard) + "B"},
                                             {"request_size", std::to_string(*rc::gen::inRange(16, 2500) * 4) + "KiB"},
                                             {"rank_depth", std::to_string(*rc::gen::inRange(1, 5))}}});
            const std::vector<Operation> sent = requestsOf(*workload, 1000, *rc::gen::arbitrary<bool>());
            RC_ASSERT(uploadsAreWhole(sent, shard, ranks, workload->needs().bufferSize));
            const auto others = sent.size() - std::ranges::count(sent, OpKind::Write, &Operation::kind);
            RC_ASSERT(others == 2 * ranks);
        }));
    }

    void aHugeShardTakesLargerParts()
    {
        const auto workload = inBucket({"checkpoint", {{"ranks", "1"}, {"size", "100GiB"}}});
        // 8 MiB would make 12,800 of them.
        QCOMPARE(workload->needs().bufferSize.count, 12 * mib);
        QVERIFY(uploadsAreWhole(requestsOf(*workload, 20'000), 100 * gib, 1, Bytes{12 * mib}));
        VERIFY_CONTAINS(test::errorOf([] { inBucket({"checkpoint", {{"ranks", "1"}, {"size", "6TiB"}}}); }),
                        "use more ranks");
    }

    void trainingsCheckpointsAreUploadsToo()
    {
        const auto workload = inBucket({"training",
                                        {{"gpus", "2"},
                                         {"warmup", "0s"},
                                         {"step_time", "10ms"},
                                         {"checkpoint.size", "25MiB"},
                                         {"checkpoint.every", "200ms"}}});
        const std::vector<Operation> sent = requestsOf(*workload, 2000);
        QVERIFY(uploadsAreWhole(sent, 25 * mib / 2, 4, workload->needs().bufferSize));
        QVERIFY(std::ranges::count(sent, OpKind::Delete, &Operation::kind) >= 2);
        for (const OpKind kind : {OpKind::Open, OpKind::Close, OpKind::Rename}) {
            QVERIFY(!workload->needs().uses(kind) && std::ranges::count(sent, kind, &Operation::kind) == 0);
        }
    }

    void aBucketGetsTheReadsThatAFileSystemGets()
    {
        const WorkloadSettings settings("training", {{"gpus", "1"},
                                                     {"readers", "1"},
                                                     {"warmup", "0s"},
                                                     {"sample_size", "2500KiB"},
                                                     {"sample_deviation", "500KiB"}});
        const auto readsOf = [](Workload& workload) {
            std::vector<std::array<std::uint64_t, 3>> reads;
            for (const Operation& operation : requestsOf(workload, 1000)) {
                if (operation.kind == OpKind::Read && reads.size() < 500) {
                    reads.push_back({operation.file, operation.offset, operation.length});
                }
            }
            return reads;
        };
        const auto ofFiles = readsOf(*makeWorkloads(settings, 1).front());
        QCOMPARE(ofFiles.size(), 500U);
        QVERIFY(readsOf(*inBucket(settings)) == ofFiles);
    }

    void aRunThatEndsInASaveReadsTheOneBeforeBack()
    {
        const std::array<char, 512> zeroes{};
        std::array checks{SaveCheck(1)};
        for (const std::uint64_t file : {150'000, 250'000, 350'000}) {
            checks[0].wrote({.kind = OpKind::Write, .area = Area::Own, .length = 512, .file = file}, zeroes.data());
        }
        ZeroObjects objects;
        SaveCheck::readBack(checks, {}, [] { return true; }, &objects);
        objects.uploading = 350'000;
        SaveCheck::readBack(checks, {}, [] { return true; }, &objects);
        QCOMPARE(objects.read, (std::vector<std::uint64_t>{350'000, 250'000}));
    }

    void requestsCountInTheirTickAndAtTheirEndpoint()
    {
        BucketMeter meter(1, 2, 1s);
        meter.start(100s);
        meter.ended(std::array{answer(S3Verb::GetRange, 1, 100500ms, 3), answer(S3Verb::CreateUpload, 0, 100500ms, 1)},
                    600ms);
        meter.ended(std::array{answer(S3Verb::PutPart, 0, 101100ms, 1)}, 1100ms);
        Interval first{.tick = 0};
        meter.collect(1s, false, first);
        QCOMPARE(first.ops.size(), 2U);
        QVERIFY(first.ops["first_byte"].latency.max() == 10ms && first.ops["first_byte"].bytes == 0);
        QVERIFY(first.ops["endpoint_2_read"].latency.max() == 30ms && first.ops["endpoint_2_read"].bytes == 100);
        QVERIFY(first.counters["bucket.get_requests"] == 3 && first.counters["bucket.put_requests"] == 1);
        QVERIFY(first.counters["bucket.endpoint_2_retries"] == 2 && first.counters["bucket.throttled"] == 2);
        Interval second{.tick = 1};
        meter.collect(2s, false, second);
        QVERIFY(second.ops["endpoint_1_write"].count == 1 && second.counters["bucket.egress_bytes"] == 0);
    }

    void retriesCountOnceAndWhenTheyHappen()
    {
        BucketMeter meter(1, 2, 1s);
        meter.start(100s);
        meter.sent(0, S3Verb::GetRange, 1);
        meter.retrying({.fault = S3Fault::Throttled, .at = 100100ms});
        meter.retrying({.fault = S3Fault::Throttled, .at = 100200ms});
        Interval first{.tick = 0};
        meter.collect(1s, false, first);
        for (const char* name : {"get_requests", "throttled", "retries", "endpoint_2_retries"}) {
            QCOMPARE(first.counters[std::string("bucket.") + name], 2U);
        }
        meter.ended(std::array{answer(S3Verb::GetRange, 1, 101100ms, 3)}, 1100ms);
        Interval second{.tick = 1};
        meter.collect(2s, true, second);
        QCOMPARE(second.counters["bucket.get_requests"], 1U);
        QCOMPARE(second.counters["bucket.throttled"] + second.counters["bucket.retries"], 0U);
    }

    void onlyAnOutageThatLastsUntilTheEndFailsTheRun()
    {
        const auto endsBadly = [](S3Fault fault, Duration from, Duration to) {
            BucketMeter meter(1, 1, 1s);
            meter.start(0s);
            meter.retrying({.fault = fault, .at = from});
            meter.retrying({.fault = fault, .at = to});
            Interval last{.tick = 9};
            try {
                meter.collect(10s, true, last);
                return false;
            } catch (const StorageOutage&) {
                return true;
            }
        };
        QVERIFY(endsBadly(S3Fault::Unreachable, 2s, 9s));
        QVERIFY(!endsBadly(S3Fault::Throttled, 2s, 9s));
        QVERIFY(!endsBadly(S3Fault::Unreachable, 8500ms, 9s));
        QVERIFY(!endsBadly(S3Fault::Unreachable, 2s, 6s));
    }

    void anEndpointThatNeverAnswersShowsAtTheEnd()
    {
        BucketMeter meter(1, 2, 1s);
        meter.start(monotonicNow());
        meter.sent(0, S3Verb::Get, 1);
        Interval last{.tick = 3599};
        meter.collect(1h, true, last);
        QVERIFY(last.ops["endpoint_2_read"].unfinished == 1 && last.ops["endpoint_2_read"].latency.max() > 59min);
    }
};

QTEST_APPLESS_MAIN(ObjectWorkloadTest)
#include "object_workload_test.moc"
