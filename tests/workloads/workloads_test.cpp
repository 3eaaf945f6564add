#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/workloads/driving.h"
#include "workloads/shuffle.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

class ThreeFiles final : public Catalog {
public:
    [[nodiscard]] std::uint64_t files() const override { return 3; }
    [[nodiscard]] Bytes sizeOf(std::uint64_t file) const override
    {
        return Bytes{std::array<std::uint64_t, 3>{1, 5000, 1'100'000}.at(file)};
    }
};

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

    void nodesThatShareADatasetReadEachFileOnceBetweenThem()
    {
        const SettingTexts settings{{"gpus", "1"},           {"readers", "1"},          {"batch_size", "2"},
                                    {"sample_size", "4KiB"}, {"dataset_size", "40KiB"}, {"step_time", "1ms"}};
        std::set<std::uint64_t> files;
        for (std::uint64_t node = 0; node < 3; ++node) {
            const Workloads workers =
                make("training", settings, node, {.node = node, .nodes = 3, .seed = 9, .sharesDataset = true});
            std::set<std::uint64_t> owners;
            for (const Operation& operation : firstOperations(*workers[0], 30)) {
                files.insert(operation.file);
                owners.insert(operation.file / 10);
            }
            QVERIFY(owners.size() > 1);
        }
        QCOMPARE(files.size(), 30U);
        QCOMPARE(*files.rbegin(), 29U);
    }

    void theUsersFilesAreReadToTheirEnds()
    {
        const ThreeFiles catalog;
        const Workloads workers =
            make("training", {{"gpus", "1"}, {"readers", "1"}, {"source", "images"}}, 1, {.catalog = &catalog});
        std::map<std::uint64_t, std::uint64_t> read;
        for (const Operation& operation : firstOperations(*workers[0], 10)) {
            read[operation.file] += operation.length;
        }
        QVERIFY(read == (std::map<std::uint64_t, std::uint64_t>{{0, 1}, {1, 5000}, {2, 1'100'000}}));
    }

    void samplesSmallerThanAPageAreCountedByTheirBytes()
    {
        // Each file holds 1,000 samples, so three batches of 1,000 are the three files, and the GPU allows no fourth.
        const ThreeFiles catalog;
        const Workloads workers = make("training",
                                       {{"gpus", "1"},
                                        {"readers", "1"},
                                        {"prefetch", "2"},
                                        {"source", "shards"},
                                        {"samples_per_file", "1000"},
                                        {"batch_size", "1000"},
                                        {"step_time", "1min"}},
                                       1, {.catalog = &catalog});
        Actions actions;
        std::uint64_t bytes = 0;
        std::vector<Completion> completed;
        for (RunTime now = 0s; now < 1s; now += 1ms) {
            actions.operations.clear();
            workers[0]->advance(now, completed, actions);
            completed.assign(actions.operations.size(), {});
            bytes += actions.operations.empty() ? 0 : actions.operations[0].length;
        }
        QCOMPARE(bytes, 1'105'001U);
    }

    void sampleSizesHaveTheirMeanAndDeviation()
    {
        QVERIFY(holds([] {
            const DatasetShape shape{.files = *rc::gen::inRange(1U, 60U),
                                     .fileSize = Bytes{4096ULL * *rc::gen::inRange(1U, 1000U)},
                                     .deviation = Bytes{*rc::gen::inRange(0U, 9'000'000U)}};
            Bytes total;
            for (std::uint64_t file = 0; file < shape.files; ++file) {
                const Bytes size = shape.sizeOf(file);
                RC_ASSERT(size.count >= 4096 && size.count % 4096 == 0 && size <= shape.largestFile());
                total += size;
            }
            RC_ASSERT(total == shape.size());
        }));
        const DatasetShape shape{.files = 20'000, .fileSize = Bytes{100 * mib}, .deviation = Bytes{20 * mib}};
        double squares = 0;
        for (std::uint64_t file = 0; file < shape.files; ++file) {
            squares += std::pow((static_cast<double>(shape.sizeOf(file).count) / mib) - 100, 2);
        }
        VERIFY_NEAR(std::sqrt(squares / 20'000), 20, 0.5);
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
