#include "tests/app/cli/on_appliance.h"

#include <zstd.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

using namespace fg;
using namespace fg::lab;
using test::OnAppliance;
using enum Request::Kind;

namespace {

struct Reduction {
    double compression;
    double deduplication;
};

/// As an array does it: equal blocks of 4 KiB are kept once, and each that is kept is compressed on its own.
Reduction reductionOf(std::string_view data)
{
    std::unordered_set<std::string_view> blocks;
    for (std::size_t at = 0; at < data.size(); at += 4096) {
        blocks.insert(data.substr(at, 4096));
    }
    std::string packed(ZSTD_compressBound(4096), '\0');
    std::size_t packedBytes = 0;
    for (const std::string_view block : blocks) {
        packedBytes += ZSTD_compress(packed.data(), packed.size(), block.data(), block.size(), 3);
    }
    const auto kept = static_cast<double>(blocks.size() * 4096);
    return {kept / static_cast<double>(packedBytes), static_cast<double>(data.size()) / kept};
}

/// Emptying the node's cache before a run syncs each file too.
std::vector<Request> fromFirstWrite(const std::vector<Request>& requests)
{
    return {std::ranges::find(requests, Write, &Request::kind), requests.end()};
}

std::map<std::string, int> countByFile(std::span<const Request> requests)
{
    std::map<std::string, int> counts;
    for (const Request& request : requests) {
        ++counts[request.path];
    }
    return counts;
}

} // namespace

/// The settings of `block`, as the storage sees them.
class BlockRequestsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void aMixGivesEachSizeItsShare_data() { test::addEngineRows(); }
    void aMixGivesEachSizeItsShare()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({});
        const Json run = lab.plan("block_size = '4KiB:70, 64KiB:30'\nrate = 2000\nduration = '1s'")->measure();
        const std::vector<Request> reads = lab.served(Read);
        const auto small = std::ranges::count(reads, 4 * kib, &Request::bytes);
        QCOMPARE(small + std::ranges::count(reads, 64 * kib, &Request::bytes), std::ssize(reads));
        VERIFY_NEAR(static_cast<double>(small) / static_cast<double>(reads.size()), 0.7, 0.06);
        const auto counted = run["ops"]["read"]["bytes"].get<double>();
        VERIFY_BETWEEN(bytesOf(reads), counted, counted + (32 * 64 * kib));
    }

    void aRateInBytesHoldsWhateverTheSizes_data() { test::addEngineRows(); }
    void aRateInBytesHoldsWhateverTheSizes()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        for (const char* size : {"64KiB", "4KiB:50, 12KiB:50"}) {
            lab.program({});
            std::ignore = lab.plan(fmt::format("block_size = '{}'\nrate = '10MB/s'\nduration = '1s'", size))->measure();
            VERIFY_BETWEEN(bytesOf(lab.served(Read)), 8.5e6, 10.7e6);
            VERIFY_BETWEEN(toSeconds(spanOf(lab.served(Read))), 0.7, 1.5);
        }
    }

    void aFileIsSyncedAfterEveryTenWritesToIt_data() { test::addEngineRows(); }
    void aFileIsSyncedAfterEveryTenWritesToIt()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({.writeLatency = 1ms, .syncLatency = 5ms});
        const Json run = lab.plan("read_percent = 0\nfsync_every = 10\nqueue_depth = 1\nduration = '700ms'")->measure();
        std::map<std::string, int> unsynced;
        std::set<std::string> synced;
        int syncs = 0;
        for (const Request& request : fromFirstWrite(lab.appliance.requests())) {
            unsynced[request.path] += request.kind == Write ? 1 : 0;
            QVERIFY(unsynced[request.path] <= 10);
            if (request.kind == Sync) {
                // The files' first syncs are staggered.
                const int writes = std::exchange(unsynced[request.path], 0);
                QVERIFY(synced.insert(request.path).second ? writes >= 1 : writes == 10);
                ++syncs;
            }
        }
        QVERIFY(syncs > 4);
        VERIFY_BETWEEN(run["ops"]["fsync"]["count"].get<int>(), syncs - 1, syncs);
        QVERIFY(run["ops"]["fsync"]["latency_ns"]["p50"] >= 5e6);
    }

    void theSyncAtTheEndCoversEveryFileAndItsTimeCounts_data() { test::addEngineRows(); }
    void theSyncAtTheEndCoversEveryFileAndItsTimeCounts()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({.writeLatency = 1ms, .syncLatency = 600ms});
        const Json run = lab.plan("read_percent = 0\nfsync_at_end = true\nduration = '300ms'")->measure();
        const std::vector<Request> writes = lab.served(Write);
        const std::vector<Request> syncs = ofKind(fromFirstWrite(lab.appliance.requests()), Sync);
        QCOMPARE(countByFile(writes).size(), 4U);
        QCOMPARE(countByFile(syncs).size(), 4U);
        QCOMPARE(syncs.size(), 4U);
        QVERIFY(std::ranges::min(syncs, {}, &Request::start).start >= std::ranges::max(writes, {}, &Request::end).end);

        const auto seconds = run["seconds"].get<double>();
        VERIFY_BETWEEN(seconds, 0.9, 2);
        const auto bytes = static_cast<double>(bytesOf(writes));
        VERIFY_NEAR(run["ops"]["write"]["bytes_per_s"].get<double>() * seconds / bytes, 1, 0.001);
    }

    void dataIsAsReducibleAsAsked_data()
    {
        QTest::addColumn<double>("compression");
        QTest::addColumn<double>("deduplication");
        QTest::newRow("not at all") << 1.0 << 1.0;
        QTest::newRow("compressible") << 2.0 << 1.0;
        QTest::newRow("with copies") << 1.0 << 3.0;
        QTest::newRow("both") << 4.0 << 2.0;
    }
    void dataIsAsReducibleAsAsked()
    {
        QFETCH(const double, compression);
        QFETCH(const double, deduplication);
        const TempDir disk;
        std::string before;
        // As the dataset is first written, and then as the load writes it.
        for (const int readPercent : {100, 0}) {
            std::ignore =
                Workbench({.candidates = {disk.path()},
                           .workload = fmt::format("kind = 'block'\ndataset_size = '64MiB'\nwarmup = '0s'\n"
                                                   "duration = '300ms'\nblock_size = '1MiB'\nqueue_depth = 4\n"
                                                   "read_percent = {}\ncompression_ratio = {}\ndedup_ratio = {}",
                                                   readPercent, compression, deduplication)})
                    .measure();
            const std::string data = readDataset(disk.path());
            QVERIFY(data != before);
            const Reduction found = reductionOf(data);
            VERIFY_NEAR(found.compression / compression, 1, compression == 1 ? 0.01 : 0.1);
            VERIFY_NEAR(found.deduplication / deduplication, 1, deduplication == 1 ? 0 : 0.15);
            before = data;
        }
    }
};

QTEST_APPLESS_MAIN(BlockRequestsTest)
#include "block_requests_test.moc"
