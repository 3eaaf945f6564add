#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/workloads/driving.h"
#include "workloads/zipf.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

using Place = std::pair<std::uint64_t, std::uint64_t>;

std::vector<std::uint64_t> offsetsOf(const std::vector<Operation>& operations)
{
    std::vector<std::uint64_t> offsets(operations.size());
    std::ranges::transform(operations, offsets.begin(), &Operation::offset);
    return offsets;
}

std::map<Place, int> hitsOf(std::span<const Operation> operations)
{
    std::map<Place, int> hits;
    for (const Operation& operation : operations) {
        ++hits[{operation.file, operation.offset}];
    }
    return hits;
}

/// The most often hit first.
std::vector<std::pair<int, Place>> byPopularity(std::span<const Operation> operations)
{
    std::vector<std::pair<int, Place>> ranked;
    for (const auto& [place, count] : hitsOf(operations)) {
        ranked.emplace_back(count, place);
    }
    std::ranges::sort(ranked, std::greater());
    return ranked;
}

} // namespace

class BlockTest : public QObject {
    Q_OBJECT

private slots:
    void fastAndSlowStorageGetTheSameOffsets()
    {
        const SettingTexts settings{{"workers", "2"}};
        const auto fast = offsetsOf(firstOperations(*make("block", settings)[0], 500));
        QCOMPARE(offsetsOf(firstOperations(*make("block", settings)[0], 500, 3)), fast);
        QVERIFY(offsetsOf(firstOperations(*make("block", settings)[1], 500)) != fast);
        QVERIFY(offsetsOf(firstOperations(*make("block", settings, 2)[0], 500)) != fast);
    }

    void randomOffsetsCoverTheDatasetEvenly()
    {
        std::map<std::uint64_t, int> hits;
        for (const Operation& operation : firstOperations(*make("block", {{"dataset_size", "40KiB"}})[0], 10'000)) {
            ++hits[operation.offset];
        }
        QCOMPARE(hits.size(), 10U);
        for (const auto& [offset, count] : hits) {
            QVERIFY(offset % 4096 == 0 && offset <= 36'864);
            VERIFY_NEAR(count, 1000, 120);
        }
    }

    void sequentialWorkersKeepToTheirOwnPart()
    {
        const Workloads workers =
            make("block", {{"pattern", "sequential"}, {"workers", "2"}, {"dataset_size", "24KiB"}});
        for (std::uint64_t worker = 0; worker < 2; ++worker) {
            std::vector<std::uint64_t> offsets = offsetsOf(firstOperations(*workers[worker], 6));
            std::ranges::rotate(offsets, std::ranges::min_element(offsets));
            const std::uint64_t base = worker * 12288;
            QCOMPARE(offsets, (std::vector{base, base + 4096, base + 8192, base, base + 4096, base + 8192}));
        }
    }

    void sequentialRepeatsStartInDifferentPlaces()
    {
        const auto start = [](std::uint64_t seed) {
            return firstOperations(*make("block", {{"pattern", "sequential"}}, seed)[0], 1)[0].offset;
        };
        QCOMPARE((std::set{start(1), start(2), start(3)}).size(), 3U);
    }

    void aMixHasItsShareOfReads()
    {
        const auto operations = firstOperations(*make("block", {{"read_percent", "70"}})[0], 10'000);
        VERIFY_NEAR(std::ranges::count(operations, OpKind::Read, &Operation::kind), 7000, 180);
    }

    void everyRequestLiesInsideAFileAndIsAligned()
    {
        QVERIFY(holds([](std::uint64_t seed) {
            const std::string pattern =
                *rc::gen::element<std::string>("random", "sequential", "shuffled", "zipf", "hotspot");
            const std::string size =
                *rc::gen::element<std::string>("512", "12KiB", "1536:50, 20KiB:50", "4KiB:10, 64KiB:90");
            SettingTexts texts{{"pattern", pattern},
                               {"block_size", pattern == "shuffled" ? "12KiB" : size},
                               {"read_percent", *rc::gen::element<std::string>("0", "50", "100")},
                               {"workers", std::to_string(*rc::gen::inRange(1, 6))},
                               {"dataset_size", std::to_string(*rc::gen::inRange(1'000'000, 9'000'000))}};
            if (*rc::gen::arbitrary<bool>()) {
                texts["files"] = std::to_string(*rc::gen::inRange(1, 12));
            }
            const DatasetShape shape = WorkloadSettings("block", texts).dataset();
            for (const auto& worker : make("block", texts, seed)) {
                const std::uint64_t alignment = worker->needs().alignment.count;
                RC_ASSERT(std::ranges::all_of(firstOperations(*worker, 400), [&](const Operation& operation) {
                    return operation.file < shape.files &&
                           operation.offset + operation.length <= shape.fileSize.count &&
                           operation.offset % alignment == 0 && operation.length % alignment == 0;
                }));
            }
        }));
    }

    void sizesComeInTheirShares()
    {
        const auto operations = firstOperations(*make("block", {{"block_size", "4k:70, 64k:25, 1m:5"}})[0], 20'000);
        VERIFY_NEAR(std::ranges::count(operations, 4096U, &Operation::length), 14'000, 260);
        VERIFY_NEAR(std::ranges::count(operations, 65'536U, &Operation::length), 5000, 250);
        VERIFY_NEAR(std::ranges::count(operations, 1'048'576U, &Operation::length), 1000, 125);
        QVERIFY(std::ranges::all_of(operations, [](const Operation& each) { return each.offset % each.length == 0; }));
    }

    void aSequentialMixLeavesNoGaps()
    {
        const SettingTexts settings{{"pattern", "sequential"}, {"block_size", "4k:50, 16k:50"}, {"files", "1"}};
        const auto operations = firstOperations(*make("block", settings)[0], 100);
        for (std::size_t at = 1; at < operations.size(); ++at) {
            QCOMPARE(operations[at].offset, operations[at - 1].offset + operations[at - 1].length);
        }
    }

    void aShuffledPassVisitsEveryBlockOnceAndTheNextInAnotherOrder()
    {
        // 3 files of 100 blocks, among 2 workers.
        const Workloads workers =
            make("block", {{"pattern", "shuffled"}, {"workers", "2"}, {"files", "3"}, {"dataset_size", "1200KiB"}});
        std::array<std::vector<Operation>, 2> passes;
        for (const auto& worker : workers) {
            const auto operations = firstOperations(*worker, 300);
            passes[0].insert(passes[0].end(), operations.begin(), operations.begin() + 150);
            passes[1].insert(passes[1].end(), operations.begin() + 150, operations.end());
        }
        QCOMPARE(hitsOf(passes[0]).size(), 300U);
        QCOMPARE(hitsOf(passes[1]).size(), 300U);
        QVERIFY(offsetsOf(passes[0]) != offsetsOf(passes[1]));
    }

    void zipfRanksFollowTheirLaw_data()
    {
        QTest::addColumn<double>("skew");
        for (const double skew : {0.01, 0.5, 0.99, 1.0, 1.2, 3.0, 10.0}) {
            QTest::addRow("%g", skew) << skew;
        }
    }
    void zipfRanksFollowTheirLaw()
    {
        QFETCH(const double, skew);
        constexpr int draws = 200'000;
        const Zipf zipf(30, skew);
        Random random(5);
        std::array<int, 30> hits{};
        for (int draw = 0; draw < draws; ++draw) {
            ++hits.at(zipf.draw(random));
        }
        double total = 0;
        for (int rank = 1; rank <= 30; ++rank) {
            total += std::pow(rank, -skew);
        }
        for (int rank = 1; rank <= 30; ++rank) {
            const double expected = draws * std::pow(rank, -skew) / total;
            VERIFY_NEAR(hits.at(rank - 1), expected, (4 * std::sqrt(expected)) + 1);
        }
    }

    void zipfReachesAcrossAPebibyte()
    {
        // With a skew of 1/2 the ranks up to n weigh as the square root of n: the first quarter gets half.
        constexpr std::uint64_t blocks = std::uint64_t{1} << 41U;
        const Zipf zipf(blocks, 0.5);
        Random random(5);
        int low = 0;
        for (int draw = 0; draw < 10'000; ++draw) {
            low += zipf.draw(random) < blocks / 4 ? 1 : 0;
        }
        VERIFY_NEAR(low, 5000, 200);
    }

    void workersShareTheirPopularBlocksWhichLieScattered()
    {
        const Workloads workers = make("block", {{"pattern", "zipf"}, {"zipf_skew", "2"}, {"workers", "2"}});
        const auto first = byPopularity(firstOperations(*workers[0], 10'000));
        const auto second = byPopularity(firstOperations(*workers[1], 10'000));
        // 1 / (1 + 1/4 + 1/9 + ...) is 6 / pi squared.
        VERIFY_NEAR(first[0].first, 6079, 200);
        QVERIFY(first[0].second == second[0].second && first[1].second == second[1].second);
        QVERIFY(first[0].second.second != first[1].second.second);
    }

    void theHotSpotGetsItsShare()
    {
        const SettingTexts settings{{"pattern", "hotspot"},
                                    {"hot_data_percent", "10"},
                                    {"hot_request_percent", "90"},
                                    {"dataset_size", "400KiB"}};
        const auto ranked = byPopularity(firstOperations(*make("block", settings)[0], 50'000));
        QCOMPARE(ranked.size(), 100U);
        VERIFY_NEAR(ranked[0].first, 4500, 260);
        VERIFY_NEAR(ranked[9].first, 4500, 260);
        VERIFY_NEAR(ranked[10].first, 55.6, 35);
    }

    void writesInFlightGoToDifferentFiles()
    {
        for (const char* pattern : {"random", "sequential"}) {
            const Workloads workers =
                make("block", {{"pattern", pattern}, {"read_percent", "0"}, {"queue_depth", "64"}});
            std::set<std::uint64_t> files;
            for (const Operation& operation : firstOperations(*workers[0], 64)) {
                files.insert(operation.file);
            }
            QCOMPARE(files.size(), 64U);
        }
    }

    void aSlowWriteKeepsItsFileToItself()
    {
        for (const char* pattern : {"random", "sequential"}) {
            const Workloads workers = make(
                "block",
                {{"pattern", pattern}, {"read_percent", "0"}, {"queue_depth", "4"}, {"files", "8"}, {"workers", "2"}});
            Actions actions;
            workers[1]->advance(0s, {}, actions);
            const Operation slow = actions.operations.front();
            for (int turn = 0; turn < 50; ++turn) {
                const Completion done{actions.operations.back().slot};
                workers[1]->advance(0s, {&done, 1}, actions);
                QVERIFY(actions.operations.back().file != slow.file && actions.operations.back().file >= 4);
            }
        }
    }

    void aRateInBytesBecomesOneInOperations()
    {
        // Blocks of 10 KiB on average, so 1,000 a second between the two workers.
        const SettingTexts settings{{"rate", "10000KiB/s"}, {"block_size", "4k:50, 16k:50"}, {"workers", "2"}};
        const auto operations = firstOperations(*make("block", settings)[0], 501);
        QCOMPARE(operations[500].due - operations[0].due, 1s);
    }

    void poissonGapsAreExponential()
    {
        const SettingTexts settings{{"rate", "1000"}, {"arrivals", "poisson"}};
        const auto operations = firstOperations(*make("block", settings)[0], 20'001);
        VERIFY_NEAR(toSeconds(operations.back().due), 20, 0.6);
        for (const int gap : {100, 1000, 3000}) {
            int longer = 0;
            for (std::size_t at = 1; at < operations.size(); ++at) {
                longer += operations[at].due - operations[at - 1].due > gap * 1us ? 1 : 0;
            }
            VERIFY_NEAR(longer, 20'000 * std::exp(-gap / 1000.0), 280);
        }
        QCOMPARE(firstOperations(*make("block", settings)[0], 2000, 1).back().due, operations[1999].due);
    }

    void eachFileIsSyncedAfterItsOwnWrites()
    {
        const SettingTexts settings{{"read_percent", "50"}, {"files", "3"}, {"fsync_every", "5"}, {"queue_depth", "1"}};
        std::map<std::uint64_t, int> unsynced;
        int syncs = 0;
        for (const Operation& operation : firstOperations(*make("block", settings)[0], 1100)) {
            unsynced[operation.file] += operation.kind == OpKind::Write ? 1 : 0;
            if (operation.kind == OpKind::Fsync) {
                const int writes = std::exchange(unsynced[operation.file], 0);
                QVERIFY(syncs < 3 ? writes <= 5 : writes == 5);
                ++syncs;
            }
        }
        VERIFY_NEAR(syncs, 100, 12);
    }

    void syncsOfManyFilesAreSpreadOut()
    {
        const SettingTexts settings{{"read_percent", "0"}, {"fsync_every", "32"}, {"queue_depth", "1"}};
        const auto operations = firstOperations(*make("block", settings)[0], 4950);
        for (std::size_t at = 0; at < operations.size(); at += 330) {
            VERIFY_NEAR(std::ranges::count(std::span(operations).subspan(at, 330), OpKind::Fsync, &Operation::kind), 10,
                        2);
        }
    }
};

QTEST_APPLESS_MAIN(BlockTest)
#include "block_test.moc"
