#include "agents/data/data_check.h"
#include "agents/data/folder_dataset.h"
#include "agents/data/workspace.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"

#include <fcntl.h>

using namespace fg;

namespace {

constexpr Operation block{.length = 4096, .file = 1, .offset = 8192};

/// A dataset, and two workers that write one block of it.
struct Scene {
    lab::TempDir candidate;
    Effort effort;
    Workspace workspace{{candidate.path(), "gpu01"}, effort};
    Dataset dataset = writeDataset(workspace.folder(), {2, Bytes{mib}}, effort);
    std::vector<DataCheck> workers{2, DataCheck(dataset, true, 0x1234'5678'9abc'def0)};

    /// The worker takes it as written, but the data is only returned.
    std::string acknowledge(std::size_t worker, RunTime made, RunTime finished)
    {
        std::string data(block.length, '\0');
        SectorWriter(dataset.key, made.count()).fill(data, mib + block.offset, workers[worker].versionAt(made));
        workers[worker].wrote(block, made, finished);
        return data;
    }
    void store(const std::string& data) const
    {
        QCOMPARE(pwrite(dataset.open(1, O_WRONLY).get(), data.data(), data.size(), block.offset), 4096);
    }
    [[nodiscard]] std::string stored() const { return lab::readFile(dataset.pathOf(1)).substr(block.offset, 4096); }
    std::string read(const std::string& data, RunTime sent)
    {
        return workers[0].checkRead(block, data.data(), sent).value_or("right");
    }
    std::string readBack()
    {
        return DataCheck::readBack(workers, [] { return true; }).value_or("right");
    }
};

} // namespace

class DataCheckTest : public QObject {
    Q_OBJECT

private slots:
    void aLostWriteIsFoundByReadingBack()
    {
        Scene scene;
        const std::string data = scene.acknowledge(0, 1s, 1001ms);
        VERIFY_CONTAINS(scene.readBack(), scene.dataset.pathOf(1) + ": a read of the sector at offset ");
        VERIFY_CONTAINS(scene.readBack(), "returned stale data");
        scene.store(data);
        QCOMPARE(scene.readBack(), "right");
    }

    void aReadThatFollowsALostWriteFindsItAtOnce()
    {
        Scene scene;
        std::ignore = scene.acknowledge(0, 1s, 1001ms);
        QCOMPARE(scene.read(scene.stored(), 1000ms), "right");
        VERIFY_CONTAINS(scene.read(scene.stored(), 1002ms), "at offset 8192 returned stale data");
    }

    void anEarlierWriteOfTheSameRunIsStaleToo()
    {
        Scene scene;
        const std::string earlier = scene.acknowledge(1, 1s, 1001ms);
        scene.store(scene.acknowledge(0, 2s, 2001ms));
        QCOMPARE(scene.readBack(), "right");
        std::ignore = scene.read(earlier, 3s);
        VERIFY_CONTAINS(scene.readBack(), "at offset 8192 returned stale data");
    }

    void writesThatOverlapInTimeMayLandInEitherOrder()
    {
        Scene scene;
        scene.store(scene.acknowledge(1, 1s, 3s));
        const std::string later = scene.acknowledge(0, 2s, 2001ms);
        QCOMPARE(scene.read(scene.stored(), 4s), "right");
        QCOMPARE(scene.readBack(), "right");
        scene.store(later);
        QCOMPARE(scene.readBack(), "right");
    }

    void aReadThatRacedAWriteMayHoldHalfOfEach()
    {
        Scene scene;
        const std::string data = scene.acknowledge(0, 1s, 1001ms);
        for (int read = 0; read < 64; ++read) {
            QCOMPARE(scene.read(data.substr(0, 12) + scene.stored().substr(12), 2s), "right");
        }
    }

    void everyStretchOfALargeReadIsLookedAt()
    {
        const Scene scene;
        DataCheck check(scene.dataset, false, 1);
        for (std::size_t stretch = 0; stretch < 4; ++stretch) {
            std::string data = lab::readFile(scene.dataset.pathOf(0));
            QVERIFY(!check.checkRead({.length = mib}, data.data(), 0s));
            data.replace(stretch * 256 * kib, 256 * kib, 256 * kib, '\0');
            VERIFY_CONTAINS(check.checkRead({.length = mib}, data.data(), 0s).value_or(""), "returned zeroes");
        }
    }
};

QTEST_APPLESS_MAIN(DataCheckTest)
#include "data_check_test.moc"
