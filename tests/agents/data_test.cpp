#include "agents/data/folder_dataset.h"
#include "agents/data/page_cache.h"
#include "agents/data/sectors.h"
#include "agents/data/workspace.h"
#include "agents/probes/mounts.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <fcntl.h>

#include <set>

using namespace fg;
namespace fs = std::filesystem;

namespace {

constexpr DatasetShape smallFiles{1001, Bytes{8192}};

fs::path workspaceIn(const lab::TempDir& candidate)
{
    return candidate / ("feedgauge-" + std::to_string(getuid()) + "-gpu01");
}

} // namespace

class DataTest : public QObject {
    Q_OBJECT

private slots:
    void aDatasetIsWholeUniqueAndIncompressible()
    {
        const lab::TempDir candidate;
        Effort effort;
        QByteArray all;
        for (const char* node : {"gpu01", "gpu02"}) {
            const Workspace workspace({candidate.path(), node}, effort);
            const Dataset dataset = writeDataset(workspace.folder(), {2, Bytes{mib + 4096}}, effort);
            for (const std::uint64_t file : {0, 1}) {
                all += QByteArray::fromStdString(lab::readFile(dataset.pathOf(file)));
                QCOMPARE(lseek(dataset.open(file, O_RDONLY).get(), 0, SEEK_HOLE), mib + 4096);
            }
        }
        QCOMPARE(all.size(), 4 * (mib + 4096));
        QVERIFY(qCompress(all, 9).size() >= all.size());
        std::set<QByteArray> sectors;
        for (qsizetype at = 0; at < all.size(); at += 512) {
            sectors.insert(all.mid(at, 512));
        }
        QCOMPARE(sectors.size(), 4U * (2048 + 8));
    }

    void onlyAWholeDatasetIsReused()
    {
        const lab::TempDir candidate;
        Effort effort;
        const Workspace workspace({candidate.path(), "gpu01"}, effort);
        QVERIFY(!findDataset(workspace.folder(), smallFiles, effort));
        const Dataset written = writeDataset(workspace.folder(), smallFiles, effort);
        QCOMPARE(effort.done().count, 1001U * 8192);
        QVERIFY(fs::exists(written.folder.pathOf("1/1000")));
        QCOMPARE(findDataset(workspace.folder(), smallFiles, effort).value().key, written.key);

        fs::resize_file(written.pathOf(0), 4096);
        QVERIFY(!findDataset(workspace.folder(), smallFiles, effort));
        QVERIFY(!fs::exists(written.folder.path()));
    }

    void aStoppedWriteLeavesNoDataset()
    {
        const lab::TempDir candidate;
        Effort effort;
        const Workspace workspace({candidate.path(), "gpu01"}, effort);
        Effort stopped;
        stopped.stop();
        QCOMPARE(test::errorOf<Cancelled>([&] { writeDataset(workspace.folder(), smallFiles, stopped); }), "stopped");
        QVERIFY(!findDataset(workspace.folder(), smallFiles, effort));
    }

    void theCacheIsFilledAndEmptied()
    {
        const lab::TempDir candidate;
        Effort effort;
        const Workspace workspace({candidate.path(), "gpu01"}, effort);
        const Dataset dataset = writeDataset(workspace.folder(), {1, Bytes{40 * mib}}, effort);
        loadIntoCache(dataset, effort);
        VERIFY_BETWEEN(cachedPercent(dataset, effort).value(), 95, 100);
        evictFromCache(dataset, effort);
        const bool inMemory = fileSystemUnder(workspace.folder().fd()).mount.type == "tmpfs";
        VERIFY_NEAR(cachedPercent(dataset, effort).value(), inMemory ? 100 : 0, 5);
    }

    void aMissingPathIsNotCreated()
    {
        const lab::TempDir parent;
        Effort effort;
        VERIFY_CONTAINS(test::errorOf([&] { Workspace({parent / "mount", "gpu01"}, effort); }), "it does not exist");
        QVERIFY(fs::is_empty(parent.path()));
    }

    void someoneElsesFolderIsLeftAlone()
    {
        const lab::TempDir candidate;
        lab::writeFile(workspaceIn(candidate) / "thesis.tex", "years of work");
        Effort effort;
        VERIFY_CONTAINS(test::errorOf([&] { Workspace({candidate.path(), "gpu01"}, effort).empty(effort); }),
                        "was not made by feedgauge");
        QCOMPARE(lab::readFile(workspaceIn(candidate) / "thesis.tex"), "years of work");
    }

    void aDeletedFileThatIsStillOpenDoesNotMakeTheFolderSomeoneElses()
    {
        for (const char* name : {".fuse_hidden0000000a00000001", ".nfs00000000004c0e1200000003"}) {
            const lab::TempDir candidate;
            lab::writeFile(workspaceIn(candidate) / name, "");
            Effort effort;
            Workspace({candidate.path(), "gpu01"}, effort).empty(effort);
            QVERIFY(fs::exists(workspaceIn(candidate) / name));
        }
        const lab::TempDir candidate;
        lab::writeFile(workspaceIn(candidate) / ".nfs-notes-of-the-last-upgrade", "mine");
        Effort effort;
        VERIFY_CONTAINS(test::errorOf([&] { Workspace({candidate.path(), "gpu01"}, effort); }),
                        "was not made by feedgauge");
    }

    void linksLeadNowhere()
    {
        const lab::TempDir candidate;
        const lab::TempDir outside;
        lab::writeFile(outside / "keep", "mine");
        Effort effort;
        fs::create_directory_symlink(outside.path(), workspaceIn(candidate));
        VERIFY_CONTAINS(test::errorOf([&] { Workspace({candidate.path(), "gpu01"}, effort); }),
                        "A link or a file stands");
        fs::remove(workspaceIn(candidate));
        {
            const Workspace workspace({candidate.path(), "gpu01"}, effort);
            fs::create_directory_symlink(outside.path(), workspaceIn(candidate) / "planted");
            workspace.empty(effort);
        }
        QVERIFY(fs::is_empty(candidate.path()));
        QCOMPARE(lab::readFile(outside / "keep"), "mine");
    }

    void twoRunsCannotShareAWorkspace()
    {
        const lab::TempDir candidate;
        Effort effort;
        const Workspace first({candidate.path(), "gpu01"}, effort);
        VERIFY_CONTAINS(test::errorOf([&] { Workspace({candidate.path(), "gpu01"}, effort); }),
                        "another feedgauge run");
        QVERIFY(fs::exists(workspaceIn(candidate)));
    }

    void mountInfoIsReadWithAnyNumberOfTags()
    {
        const std::vector<Mount> mounts =
            parseMountInfo("25 1 259:2 / / rw,relatime - ext4 /dev/nvme0n1p2 rw\n"
                           "nonsense\n"
                           "91 25 0:53 / /mnt/vendor\\040a rw shared:7 master:2 - nfs4 box:/export rw,vers=4.2\n");
        QCOMPARE(mounts.size(), 2U);
        QVERIFY(!mounts[0].isRemote());
        QVERIFY(mounts[1].isRemote());
        QCOMPARE(mounts[1].point, "/mnt/vendor a");
        QCOMPARE(mounts[1].source, "box:/export");
        QCOMPARE(mounts[1].options, "rw,rw,vers=4.2");
    }

    void anyTextIsSafeAsMountInfo()
    {
        QVERIFY(test::holds([] {
            const auto text =
                *rc::gen::container<std::string>(rc::gen::element(' ', ' ', '-', '\n', '\\', '0', '4', 'a'));
            RC_ASSERT(parseMountInfo(text).size() <= static_cast<std::size_t>(std::ranges::count(text, '-')));
        }));
    }
};

QTEST_APPLESS_MAIN(DataTest)
#include "data_test.moc"
