#include "agents/data/dataset_writer.h"
#include "agents/data/device.h"
#include "agents/data/device_dataset.h"
#include "agents/data/folder_dataset.h"
#include "agents/data/manifest.h"
#include "agents/data/page_cache.h"
#include "agents/data/transfers.h"
#include "agents/probes/mounts.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <fcntl.h>

using namespace fg;
namespace fs = std::filesystem;

namespace {

constexpr DatasetShape fourFiles{4, Bytes{2 * mib}};
constexpr DatasetShape compressible{4, Bytes{2 * mib}, {.compression = 2000}};

} // namespace

class DatasetTest : public QObject {
    Q_OBJECT

private slots:
    void onlyAWholeManifestIsRead()
    {
        const std::string text = "feedgauge dataset 3\nfiles 4\nfile_bytes 2097152\ndeviation 0\ncompression 2000\n"
                                 "deduplication 1000\nkey 77\n";
        QVERIFY(Manifest::parse(text + std::string(9, '\0')) == (Manifest{compressible, 77}));
        QVERIFY(test::holds([](std::array<std::uint64_t, 6> numbers, const std::string& other) {
            const Manifest manifest{{numbers[0], Bytes{numbers[1]}, {numbers[2], numbers[3]}, Bytes{numbers[5]}},
                                    numbers[4]};
            const std::string whole = manifest.text();
            RC_ASSERT(Manifest::parse(whole + other) == manifest);
            RC_ASSERT(!Manifest::parse(whole.substr(0, *rc::gen::inRange<std::size_t>(0, whole.size()))));
            RC_ASSERT(!Manifest::parse(other));

            const Unfinished unfinished{manifest, numbers[0] ^ numbers[1]};
            const std::string record = unfinished.text();
            RC_ASSERT(Unfinished::parse(record + other) == unfinished);
            RC_ASSERT(!Unfinished::parse(record.substr(0, *rc::gen::inRange<std::size_t>(0, record.size()))));
            RC_ASSERT(!Unfinished::parse(whole) && !Unfinished::parse(other) && !Manifest::parse(record));
        }));
    }

    void shapesThatDifferOnlyInReducibilityAreKeptApart()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        Effort effort;
        const std::uint64_t plain = writeDataset(folder, fourFiles, effort).key;
        QVERIFY(!findDataset(folder, compressible, effort));
        const std::uint64_t other = writeDataset(folder, compressible, effort).key;
        QCOMPARE(findDataset(folder, fourFiles, effort).value().key, plain);
        QCOMPARE(findDataset(folder, compressible, effort).value().key, other);
    }

    void dirtyPagesOfEveryFileAreEvicted()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        Effort effort;
        const Dataset dataset = writeDataset(folder, fourFiles, effort);
        for (std::uint64_t file = 0; file < 4; ++file) {
            writeAll(dataset.open(file, O_WRONLY).get(), std::string(2 * mib, 'x'), 0, "the file");
        }
        evictFromCache(dataset, effort);
        const bool inMemory = fileSystemUnder(folder.fd()).mount.type == "tmpfs";
        QCOMPARE(cachedPercent(dataset, effort).value(), inMemory ? 100 : 0);
    }

    void aStopLeavesADevicesDatasetWholeOrGone()
    {
        REQUIRE_LOOP_DEVICES();
        const lab::LoopDevice loop(Bytes{16 * mib});
        Effort effort;
        Effort stopped;
        stopped.stop();
        const Device device({loop.path(), "gpu01", {loop.backing()}}, effort);
        const Dataset dataset = writeDataset(device, fourFiles, effort);
        QVERIFY(!findDataset(device, compressible, effort));
        QVERIFY(!findDataset(device, {5, Bytes{2 * mib}}, effort));

        const std::string before = loop.contents();
        QCOMPARE(test::errorOf<Cancelled>([&] { fillDataset(dataset, 3, "Preconditioning", stopped); }), "stopped");
        QCOMPARE(stopped.total().count, 24 * mib);
        QVERIFY(loop.contents() != before);
        QCOMPARE(findDataset(device, fourFiles, effort).value().key, dataset.key);

        QCOMPARE(test::errorOf<Cancelled>([&] { writeDataset(device, fourFiles, stopped); }), "stopped");
        QCOMPARE(loop.contents().find_first_not_of('\0'), mib);
        QVERIFY(!findDataset(device, fourFiles, effort));
    }

    void aDevicesDatasetOfCopiesIsReused()
    {
        REQUIRE_LOOP_DEVICES();
        const lab::LoopDevice loop(Bytes{16 * mib});
        Effort effort;
        const Device device({loop.path(), "gpu01", {loop.backing()}}, effort);
        const std::uint64_t key = writeDataset(device, {4, Bytes{2 * mib}, {2000, 4000}}, effort).key;
        QCOMPARE(findDataset(device, {3, Bytes{mib}, {2000, 4000}}, effort).value().key, key);
    }

    void aPathThatChangesLeadsToNoOtherDevice()
    {
        REQUIRE_LOOP_DEVICES();
        const lab::LoopDevice named(Bytes{16 * mib});
        const lab::LoopDevice other(Bytes{16 * mib});
        const lab::TempDir links;
        fs::create_symlink(named.path(), links / "disk");
        Effort effort;
        const Device device({links / "disk", "gpu01", {named.backing()}}, effort);
        fs::remove(links / "disk");
        fs::create_symlink(other.path(), links / "disk");
        writeAll(device.open(O_RDWR).get(), std::string("here"), 0, "the device");
        QVERIFY(named.contents().starts_with("here"));

        const Device unnamed({links / "disk", "gpu01", {named.backing()}}, effort);
        VERIFY_CONTAINS(test::errorOf([&] { writeDataset(unnamed, fourFiles, effort); }), "does not name it");
        QCOMPARE(other.contents().find_first_not_of('\0'), std::string::npos);
    }
};

QTEST_APPLESS_MAIN(DatasetTest)
#include "dataset_test.moc"
