#include "core/settings/workload_settings.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "workloads/shuffle.h"
#include "workloads/workload.h"

#include <set>

using namespace fg;

namespace {

/// The first operations of a workload on storage that completes up to `perTurn` of them each millisecond.
std::vector<Operation> firstOperations(Workload& workload, std::size_t count, std::size_t perTurn = SIZE_MAX)
{
    std::vector<Operation> all;
    std::vector<Completion> completed;
    Actions actions;
    std::size_t done = 0;
    for (RunTime now = 0s; all.size() < count; now += 1ms) {
        actions.operations.clear();
        workload.advance(now, completed, actions);
        all.insert(all.end(), actions.operations.begin(), actions.operations.end());
        for (completed.clear(); done < all.size() && completed.size() < perTurn; ++done) {
            completed.push_back({all[done].slot, true});
        }
    }
    all.resize(count);
    return all;
}

std::vector<std::uint64_t> offsetsOf(const std::vector<Operation>& operations)
{
    std::vector<std::uint64_t> offsets(operations.size());
    std::ranges::transform(operations, offsets.begin(), &Operation::offset);
    return offsets;
}

Workloads make(const char* kind, SettingTexts settings, std::uint64_t seed = 1)
{
    settings.emplace("warmup", "0s");
    return makeWorkloads(WorkloadSettings(kind, settings), seed);
}

} // namespace

class WorkloadsTest : public QObject {
    Q_OBJECT

private slots:
    void aShuffleHoldsEachItemOnce()
    {
        QVERIFY(test::holds([](std::uint64_t seed) {
            const auto count = *rc::gen::inRange<std::uint64_t>(1, 700);
            std::set<std::uint64_t> seen;
            for (std::uint64_t position = 0; position < count; ++position) {
                seen.insert(shuffled(position, count, seed));
            }
            RC_ASSERT(seen.size() == count);
            RC_ASSERT(*seen.rbegin() == count - 1);
        }));
    }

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
        for (const Operation& operation : firstOperations(*make("block", {{"dataset_size", "42KiB"}})[0], 10'000)) {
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

    void aSampleCostsAnOpenReadsAndAClose()
    {
        const auto operations =
            firstOperations(*make("training", {{"gpus", "1"}, {"readers", "1"}, {"sample_size", "2200000"}})[0], 6);
        std::string trace;
        for (const Operation& operation : operations) {
            trace += std::string(nameOf(operation.kind)) + ':' + std::to_string(operation.length) + ' ';
        }
        // 2,200,000 bytes are 538 pages: 2,203,648 bytes.
        QCOMPARE(trace, "open:0 read:1048576 read:1048576 read:106496 close:0 open:0 ");
    }

    void eachEpochReadsEveryFileInANewOrder()
    {
        const Workloads workers = make("training", {{"gpus", "2"},
                                                    {"readers", "2"},
                                                    {"batch_size", "5"},
                                                    {"sample_size", "4KiB"},
                                                    {"dataset_size", "160KiB"},
                                                    {"step_time", "1ms"}});
        std::vector<std::uint64_t> files;
        for (const Operation& operation : firstOperations(*workers[0], 240)) {
            if (operation.kind == OpKind::Open) {
                files.push_back(operation.file);
            }
        }
        QCOMPARE(files.size(), 80U);
        QCOMPARE(std::set(files.begin(), files.begin() + 40).size(), 40U);
        QCOMPARE(std::set(files.begin() + 40, files.end()).size(), 40U);
        QVERIFY(!std::equal(files.begin(), files.begin() + 40, files.begin() + 40));
    }

    void readersStopAtTheirPrefetch()
    {
        const Workloads workers =
            make("training",
                 {{"gpus", "1"}, {"readers", "3"}, {"prefetch", "2"}, {"batch_size", "4"}, {"step_time", "1min"}});
        Actions actions;
        std::vector<Completion> completed;
        int reads = 0;
        for (RunTime now = 0s; now < 1s; now += 1ms) {
            actions.operations.clear();
            workers[0]->advance(now, completed, actions);
            completed.clear();
            for (const Operation& operation : actions.operations) {
                reads += operation.kind == OpKind::Read ? 1 : 0;
                completed.push_back({operation.slot, true});
            }
        }
        // The batch on the GPU, and two ahead for each of three readers.
        QCOMPARE(reads, 7 * 4);
    }
};

QTEST_APPLESS_MAIN(WorkloadsTest)
#include "workloads_test.moc"
