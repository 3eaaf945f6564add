#include "agents/data/dataset_writer.h"
#include "agents/data/folder_dataset.h"
#include "agents/data/page_cache.h"
#include "agents/data/sectors.h"
#include "agents/data/source_index.h"
#include "agents/probes/mounts.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <set>
#include <thread>

using namespace fg;
namespace fs = std::filesystem;

namespace {

constexpr DatasetShape smallFiles{800, Bytes{4096}};

bool everySectorIsRight(const Dataset& dataset)
{
    for (std::uint64_t file = 0; file < dataset.shape.files; ++file) {
        const std::string data = lab::readFile(dataset.pathOf(file));
        const SectorLabel label = dataset.labelOf(file);
        bool right = data.size() == dataset.sizeOf(file).count;
        for (std::size_t at = 0; at < data.size(); at += sectorSize) {
            right = right && isInPlace(&data[at], label.key, label.address + at) && isIntact(&data[at]);
        }
        if (!right) {
            return false;
        }
    }
    return true;
}

/// Stops it after about a third, and gives the folder that is left.
fs::path writePart(const Folder& folder)
{
    Effort effort;
    const std::jthread stopper([&](const std::stop_token& over) {
        while (effort.done() < Bytes{mib} && !over.stop_requested()) {
            std::this_thread::sleep_for(100us);
        }
        effort.stop();
    });
    std::ignore = test::errorOf<Cancelled>([&] { writeDataset(folder, smallFiles, effort); });
    return folder.pathOf(folder.list().at(0));
}

} // namespace

class FolderDatasetTest : public QObject {
    Q_OBJECT

private slots:
    void noFolderOfAHundredMillionFilesIsCrowded()
    {
        std::map<std::string, std::set<std::string>> entries;
        for (std::uint64_t file = 0; file < 100'000'000; file += file < 99'998'000 ? 1000 : 1) {
            FileName name{};
            nameFile(file, name);
            for (fs::path path = name.data(); !path.empty(); path = path.parent_path()) {
                entries[path.parent_path()].insert(path.filename());
            }
        }
        QCOMPARE(entries[""].size(), 1099U);
        QCOMPARE(entries["m99/99999"].size(), 1000U);
        entries.erase("");
        QVERIFY(std::ranges::all_of(entries, [](const auto& folder) { return folder.second.size() <= 1000; }));
    }

    void filesBeyondTheFirstMillionAreWrittenWhereTheyAreSought()
    {
        const lab::TempDir candidate;
        Effort effort;
        const Dataset dataset{Folder::ofCandidate(candidate.path()), {2'000'000, Bytes{4096}}, 7};
        DatasetWriter(dataset, effort).fill(999'990, 1'000'010);
        QCOMPARE(fs::file_size(candidate / "999/999999"), 4096U);
        QCOMPARE(fs::file_size(candidate / "m1/1000/1000009"), 4096U);
        QVERIFY(!fs::exists(candidate / "m1/1000/1000010") && dataset.open(1'000'000, O_RDONLY));
    }

    void piecesCoverEachFileOnce()
    {
        QVERIFY(test::holds([] {
            const std::uint64_t mean = 4096 * *rc::gen::inRange<std::uint64_t>(1, 100'000);
            const Dataset dataset{.shape = {5, Bytes{mean}, {}, Bytes{*rc::gen::inRange<std::uint64_t>(0, mean)}}};
            std::array<std::uint64_t, 5> reached{};
            for (std::uint64_t number = 0; number < 5 * piecesPerFile(dataset.shape); ++number) {
                const Piece piece = pieceOf(dataset, number);
                RC_ASSERT(std::exchange(reached.at(piece.file), piece.end) == piece.begin);
            }
            for (std::uint64_t file = 0; file < 5; ++file) {
                RC_ASSERT(reached.at(file) == dataset.shape.sizeOf(file).count);
            }
        }));
    }

    void filesOfVaryingSizeAreADatasetOfTheirOwn()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        Effort effort;
        const DatasetShape varying{41, Bytes{128 * kib}, {}, Bytes{48 * kib}};
        const Dataset dataset = writeDataset(folder, varying, effort);
        std::multiset<std::uintmax_t> sizes;
        for (const auto& entry : fs::directory_iterator(dataset.folder.pathOf("0"))) {
            sizes.insert(entry.file_size());
        }
        QCOMPARE(std::accumulate(sizes.begin(), sizes.end(), std::uintmax_t{0}), 41U * 128 * 1024);
        QVERIFY(*sizes.begin() < 80U * 1024 && *sizes.rbegin() > 176U * 1024);
        QVERIFY(everySectorIsRight(dataset));
        QVERIFY(!findDataset(folder, {41, Bytes{128 * kib}}, effort));
        QCOMPARE(findDataset(folder, varying, effort).value().key, dataset.key);
    }

    void anInterruptedDatasetIsResumed()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        const fs::path partial = writePart(folder);
        const std::string first = lab::readFile(partial / "0/0");
        Effort effort;
        QVERIFY(!findDataset(folder, smallFiles, effort));
        const Amount left = leftToWrite(folder, smallFiles);
        QVERIFY(left.files > 0 && left.files < 700 && left.bytes.count == left.files * 4096);

        const Dataset dataset = writeDataset(folder, smallFiles, effort);
        QCOMPARE(effort.done(), left.bytes);
        QCOMPARE(lab::readFile(partial / "0/0"), first);
        QVERIFY(everySectorIsRight(dataset));
        QCOMPARE(findDataset(folder, smallFiles, effort).value().key, dataset.key);
    }

    void anInterruptedDatasetThatLostFilesIsBegunAgain()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        fs::remove(writePart(folder) / "0/0");
        Effort effort;
        QVERIFY(!findDataset(folder, smallFiles, effort));
        QCOMPARE(leftToWrite(folder, smallFiles).files, 800U);
        QVERIFY(fs::is_empty(candidate.path()));
    }

    void veryManyFilesAreOpenedOnlyIfSomeAreCached()
    {
        const lab::TempDir candidate;
        const Folder folder = Folder::ofCandidate(candidate.path());
        if (fileSystemUnder(folder.fd()).mount.type == "tmpfs") {
            QSKIP("Temporary files are in memory here.");
        }
        Effort effort;
        // Holes are cached like data, and are far quicker to make and remove.
        const Dataset dataset{Folder::ofCandidate(candidate.path()), {17'000, Bytes{4096}}};
        DatasetWriter(dataset, effort).write(0, 17'000, [](const Piece& /*piece*/, int file, char* /*buffer*/) {
            std::ignore = ftruncate(file, 4096);
        });
        Effort idle;
        evictFromCache(dataset, idle);
        QVERIFY(idle.steps() < 5000);
        for (std::uint64_t file = 9000; file < 9050; ++file) {
            lab::readFile(dataset.pathOf(file));
        }
        QVERIFY(cachedPercent(dataset, effort) > 0);
        evictFromCache(dataset, effort);
        QCOMPARE(cachedPercent(dataset, effort).value(), 0);
    }

    void aCrowdedFolderIsRemovedWhole()
    {
        const lab::TempDir candidate;
        for (int file = 0; file < 4500; ++file) {
            lab::writeFile(candidate / "crowd" / std::to_string(file), file % 100 == 0 ? "abc" : "");
        }
        Effort effort;
        Folder::ofCandidate(candidate.path()).remove("crowd", effort);
        QCOMPARE(effort.done().count, 135U);
        QVERIFY(fs::is_empty(candidate.path()));
    }

    void theUsersFilesAreListedInOneOrderWithoutLinksOrEmptyOnes()
    {
        const lab::TempDir candidate;
        const std::vector<std::pair<std::string, std::size_t>> files{
            {"a b\n", 1}, {"cats/1.jpg", 5000}, {"cats/deep/er/2.jpg", 300}, {"dogs/1.jpg", 70'000}};
        for (std::size_t index = 0; index < files.size(); ++index) {
            const auto& [name, size] = files[index];
            const auto& [otherName, otherSize] = files[files.size() - 1 - index];
            lab::writeFile(candidate / "sets/one" / name, std::string(size, 'x'));
            lab::writeFile(candidate / "sets/two" / otherName, std::string(otherSize, 'y'));
        }
        lab::writeFile(candidate / "sets/one/cats/empty", "");
        fs::create_symlink(candidate / "sets/one/cats/1.jpg", candidate / "sets/one/link");
        fs::create_directory_symlink(candidate / "sets", candidate / "sets/one/loop");
        const Folder folder = Folder::ofCandidate(candidate.path());
        Effort effort;
        const SourceIndex index(folder, "sets/one/", effort);
        QCOMPARE(index.files(), files.size());
        for (std::size_t file = 0; file < files.size(); ++file) {
            QCOMPARE(index.nameOf(file), files[file].first);
            QCOMPARE(index.sizeOf(file).count, files[file].second);
        }
        QCOMPARE(index.size().count, 75'301U);

        const auto digestOfTwo = [&] { return SourceIndex(folder, "sets/two/", effort).digest(); };
        QCOMPARE(digestOfTwo(), index.digest());
        fs::resize_file(candidate / "sets/two/cats/1.jpg", 5001);
        QVERIFY(digestOfTwo() != index.digest());
        fs::resize_file(candidate / "sets/two/cats/1.jpg", 5000);
        fs::rename(candidate / "sets/two/cats/1.jpg", candidate / "sets/two/cats/2.jpg");
        QVERIFY(digestOfTwo() != index.digest());
        VERIFY_CONTAINS(test::errorOf([&] { SourceIndex(folder, "sets/one/loop/two/", effort); }), "links are not");
    }

    void aCopyHasEveryByteOfFilesOfAnySize()
    {
        const lab::TempDir candidate;
        const lab::TempDir local;
        const std::array<std::size_t, 4> sizes{1, 4096, 5000, mib + 17};
        for (std::size_t file = 0; file < sizes.size(); ++file) {
            lab::writeFile(candidate / "set" / std::to_string(file), fmt::format("{:.>{}}", file, sizes.at(file)));
        }
        Effort effort;
        const SourceIndex index(Folder::ofCandidate(candidate.path()), "set/", effort);
        const Dataset copy = copyDataset(index.dataset(), Folder::ofCandidate(local.path()), effort);
        for (std::size_t file = 0; file < sizes.size(); ++file) {
            QVERIFY(copy.pathOf(file).starts_with(local.path().string()));
            QVERIFY(lab::readFile(copy.pathOf(file)) == fmt::format("{:.>{}}", file, sizes.at(file)));
        }
    }
};

QTEST_APPLESS_MAIN(FolderDatasetTest)
#include "folder_dataset_test.moc"
