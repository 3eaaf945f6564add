#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/workloads/driving.h"

#include <map>
#include <set>

using namespace fg;

namespace {

/// All that the workers of one node send in a run.
std::vector<Operation> operationsOf(const WorkloadSettings& settings, const Job& job)
{
    std::vector<Operation> all;
    for (const std::unique_ptr<Workload>& worker : makeWorkloads(settings, 1, job)) {
        std::vector<Completion> completed;
        for (Actions actions; !actions.done; actions.operations.clear()) {
            worker->advance(1s, completed, actions);
            completed.clear();
            for (const Operation& operation : actions.operations) {
                all.push_back(operation);
                completed.push_back({operation.slot});
            }
        }
    }
    return all;
}

std::uint64_t upTo(std::uint64_t most)
{
    return *rc::gen::inRange<std::uint64_t>(1, most + 1);
}

SettingTexts anyJob()
{
    const std::uint64_t ranks = upTo(6);
    return {{"size", std::to_string(4096 + upTo(300'000))},   {"ranks", std::to_string(ranks)},
            {"workers", std::to_string(upTo(ranks))},         {"rank_depth", std::to_string(upTo(3))},
            {"request_size", std::to_string(4096 * upTo(4))}, {"layout", *rc::gen::element("per_rank", "shared")}};
}

std::string refusalOf(const SettingTexts& texts)
{
    return test::errorOf([&] { std::ignore = WorkloadSettings("checkpoint", texts); });
}

} // namespace

class CheckpointTest : public QObject {
    Q_OBJECT

private slots:
    void theNodesTogetherWriteTheSizeAndNoPageTwice()
    {
        QVERIFY(test::holds([] {
            const WorkloadSettings settings("checkpoint", anyJob());
            const std::uint64_t nodes = upTo(4);
            std::set<std::pair<std::uint64_t, std::uint64_t>> pages;
            for (std::uint64_t node = 0; node < nodes; ++node) {
                std::uint64_t bytes = 0;
                for (const Operation& write : operationsOf(settings, {node, nodes})) {
                    for (std::uint64_t at = 0; at < write.length; at += 4096, bytes += 4096) {
                        RC_ASSERT(pages.emplace(write.file, write.offset + at).second);
                    }
                }
                RC_ASSERT(bytes == settings.footprint(nodes).bytes.count);
            }
            RC_ASSERT(pages.size() * 4096 >= settings.count("size"));
            RC_ASSERT(pages.size() * 4096 < settings.count("size") + (4096 * nodes * settings.count("ranks")));
            if (settings.choice("layout") == "shared") {
                RC_ASSERT(pages.begin()->first == pages.rbegin()->first);
                RC_ASSERT(pages.rbegin()->second == (pages.size() - 1) * 4096);
            }
        }));
    }

    void aRestoreReadsWhatTheNextNodeWroteWhereItCan()
    {
        QVERIFY(test::holds([](bool shares) {
            SettingTexts texts = anyJob();
            const std::uint64_t nodes = upTo(4);
            const std::uint64_t node = upTo(nodes) - 1;
            texts.insert({{"mode", "restore"}, {"job_ranks", "24"}});
            const WorkloadSettings settings("checkpoint", texts);
            const DatasetShape dataset = settings.dataset();
            std::set<std::pair<std::uint64_t, std::uint64_t>> pages;
            for (const Operation& read :
                 operationsOf(settings, {.node = node, .nodes = nodes, .sharesDataset = shares})) {
                RC_ASSERT(read.file / dataset.files == (shares && node + 1 < nodes ? node + 1 : 0));
                RC_ASSERT(read.offset + read.length <= dataset.fileSize.count);
                for (std::uint64_t at = 0; at < read.length; at += 4096) {
                    RC_ASSERT(pages.emplace(read.file, read.offset + at).second);
                }
            }
            RC_ASSERT(pages.size() * 4096 == dataset.size().count);
        }));
    }

    void memoryDoesNotGrowWithTheSize()
    {
        const Needs needs = test::make("checkpoint", {{"size", "1PiB"}})[0]->needs();
        QCOMPARE(needs.slotCount * needs.bufferSize.count, std::uint64_t{64 * mib});
    }

    void recurringSavesNeedRoomForTwo()
    {
        const Footprint footprint =
            WorkloadSettings("checkpoint",
                             {{"size", "64GiB"}, {"every", "1s"}, {"duration", "5s"}, {"local_first", "true"}})
                .footprint(4);
        QCOMPARE(footprint.bytes, Bytes{32 * gib});
        QCOMPARE(footprint.localBytes, Bytes{32 * gib});
        QCOMPARE(footprint.files, 16U);
    }

    void theCeilingCanBeMeasuredAtTheLimits()
    {
        for (const char* workers : {"1", "256"}) {
            const WorkloadSettings settings("checkpoint", {{"size", "1PiB"},
                                                           {"ranks", "256"},
                                                           {"rank_depth", "64"},
                                                           {"request_size", "256MiB"},
                                                           {"workers", workers}});
            QCOMPARE(WorkloadSettings("block", settings.kind().flatOut(settings)).count("read_percent"), 0U);
        }
    }

    void whatMakesNoSenseIsRefused()
    {
        VERIFY_CONTAINS(refusalOf({{"duration", "30s"}}), "no effect without every");
        VERIFY_CONTAINS(refusalOf({{"until_steady", "true"}}), "unknown key");
        VERIFY_CONTAINS(refusalOf({{"every", "1min"}}), "Raise duration");
        VERIFY_CONTAINS(refusalOf({{"every", "1s"}, {"duration", "5s"}, {"layout", "shared"}}),
                        "which shared file is next");
        VERIFY_CONTAINS(refusalOf({{"every", "1s"}, {"duration", "5s"}, {"mode", "restore"}, {"cache", "cold"}}),
                        "only the first restore");
        VERIFY_CONTAINS(refusalOf({{"mode", "restore"}, {"local_first", "true"}}), "local_first: it has no effect");
        VERIFY_CONTAINS(refusalOf({{"request_size", "1MB"}}), "multiple of 4KiB");
        VERIFY_CONTAINS(refusalOf({{"workers", "9"}}), "Lower workers");
        VERIFY_CONTAINS(refusalOf({{"cache", "warm"}}), "no dataset to warm");
        VERIFY_CONTAINS(refusalOf({{"poll", "device"}}), "one after another");
    }
};

QTEST_APPLESS_MAIN(CheckpointTest)
#include "checkpoint_test.moc"
