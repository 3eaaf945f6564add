#include "agents/data/page_cache.h"

#include "agents/data/device.h"
#include "agents/data/transfers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>

namespace fg {
namespace {

/// Only `block` writes to a dataset once it is made, and it has at most this many files.
constexpr std::uint64_t mostWrittenFiles = 4096;

/// With more files than this, opening each takes long enough that a sample is looked at first.
constexpr std::uint64_t manyFiles = 16'384;
/// If none of these is cached, it is 95% certain that under 0.08% of the files are.
constexpr std::uint64_t carefulSample = 4096;

bool mayBeDirty(const Dataset& dataset)
{
    if (dataset.index != nullptr) {
        return false;
    }
    return dataset.device != nullptr ? dataset.device->isDisposable() : dataset.shape.files <= mostWrittenFiles;
}

/// To a user who neither owns it nor may write to it, mincore() says that all is resident.
bool showsItsPages(const Dataset& dataset, std::uint64_t file, int fd)
{
    struct stat status{};
    const bool owned = dataset.device == nullptr && fstat(fd, &status) == 0 && status.st_uid == geteuid();
    return owned || geteuid() == 0 || eaccess(dataset.pathOf(file).c_str(), W_OK) == 0;
}

/// A byte for each page, whose lowest bit says that it is resident. Empty where that cannot be seen.
std::vector<unsigned char> residencyOf(const Dataset& dataset, std::uint64_t number, std::uint64_t offset)
{
    const Descriptor file = dataset.open(number, O_RDONLY);
    if (!showsItsPages(dataset, number, file.get())) {
        return {};
    }
    const auto systemPage = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    const std::size_t length = std::min<std::uint64_t>(chunkSize, dataset.sizeOf(number).count - offset);
    const std::uint64_t start = (dataset.startOf(number) + offset) / systemPage * systemPage;
    void* mapping = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file.get(), static_cast<off_t>(start));
    if (mapping == MAP_FAILED) {
        return {};
    }
    std::vector<unsigned char> pages(ceilDivide(length, systemPage));
    if (mincore(mapping, length, pages.data()) != 0) {
        pages.clear();
    }
    munmap(mapping, length);
    return pages;
}

std::optional<double> residentPercent(const Dataset& dataset, std::uint64_t mostSamples, Effort& effort)
{
    const std::uint64_t perFile = ceilDivide(dataset.shape.fileSize.count, chunkSize);
    const std::uint64_t windows = dataset.shape.files * perFile;
    const std::uint64_t samples = std::min(windows, mostSamples);
    std::atomic<std::int64_t> resident = 0;
    std::atomic<std::size_t> seen = 0;
    std::atomic<bool> blind = false;
    inParallel(samples, [&](std::uint64_t sample, char* /*buffer*/) {
        const std::uint64_t window = sample * windows / samples;
        const std::uint64_t file = window / perFile;
        const std::uint64_t chunks = ceilDivide(dataset.sizeOf(file).count, chunkSize);
        const std::vector<unsigned char> pages =
            residencyOf(dataset, file, window % perFile * chunks / perFile * chunkSize);
        resident += std::ranges::count_if(pages, [](unsigned page) { return (page & 1U) != 0; });
        seen += pages.size();
        if (pages.empty()) {
            blind = true;
        }
        effort.advance({});
    });
    return blind ? std::nullopt : std::optional(100 * static_cast<double>(resident) / static_cast<double>(seen));
}

} // namespace

void evictFromCache(const Dataset& dataset, Effort& effort)
{
    effort.begin("Emptying the cache", dataset.size());
    if (dataset.shape.files > manyFiles && residentPercent(dataset, carefulSample, effort) == 0) {
        return;
    }
    const bool dirty = mayBeDirty(dataset);
    forEachPiece(dataset, [&](const Piece& piece, char* /*buffer*/) {
        const Descriptor file = dataset.open(piece.file, O_RDONLY);
        const auto begin = static_cast<off_t>(dataset.startOf(piece.file) + piece.begin);
        const auto length = static_cast<off_t>(piece.end - piece.begin);
        // Dirty pages cannot be dropped.
        if (dirty) {
            sync_file_range(file.get(), begin, length,
                            SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
        }
        posix_fadvise(file.get(), begin, length, POSIX_FADV_DONTNEED);
        effort.advance(Bytes{piece.end - piece.begin});
    });
    // NFS keeps written pages until they are committed, and a device's large pages can lie across two pieces.
    if (dirty || dataset.device != nullptr) {
        inParallel(dataset.device != nullptr ? 1 : dataset.shape.files, [&](std::uint64_t index, char* /*buffer*/) {
            const Descriptor file = dataset.open(index, O_RDONLY);
            if (dirty) {
                fdatasync(file.get());
            }
            posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
            effort.advance({});
        });
    }
}

void loadIntoCache(const Dataset& dataset, Effort& effort)
{
    effort.begin("Filling the cache", dataset.size());
    forEachPiece(dataset, [&](const Piece& piece, char* buffer) {
        const Descriptor file = dataset.open(piece.file, O_RDONLY);
        const std::string path = dataset.pathOf(piece.file);
        for (std::uint64_t offset = piece.begin; offset < piece.end; offset += chunkSize) {
            const std::span chunk(buffer, std::min<std::uint64_t>(chunkSize, piece.end - offset));
            readAll(file.get(), chunk, dataset.startOf(piece.file) + offset, path);
            effort.advance(Bytes{chunk.size()});
        }
    });
}

std::optional<double> cachedPercent(const Dataset& dataset, Effort& effort)
{
    effort.begin("Checking the cache");
    return residentPercent(dataset, 128, effort);
}

} // namespace fg
