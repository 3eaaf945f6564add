#include "agents/data/page_cache.h"

#include "agents/data/device.h"
#include "agents/data/transfers.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>

namespace fg {
namespace {

/// Only `block` writes to a dataset once it is made, and it has at most this many files.
constexpr std::uint64_t mostWrittenFiles = 4096;

bool mayBeDirty(const Dataset& dataset)
{
    return dataset.device != nullptr ? dataset.device->isDisposable() : dataset.shape.files <= mostWrittenFiles;
}

} // namespace

void evictFromCache(const Dataset& dataset, Effort& effort)
{
    effort.begin("Emptying the cache", dataset.shape.size());
    const bool dirty = mayBeDirty(dataset);
    forEachPiece(dataset.shape, [&](const Piece& piece, char* /*buffer*/) {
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
    effort.begin("Filling the cache", dataset.shape.size());
    forEachPiece(dataset.shape, [&](const Piece& piece, char* buffer) {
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
    // To a user who may not write to it, mincore() says that all is resident.
    if (dataset.device != nullptr && eaccess(dataset.device->path().c_str(), W_OK) != 0) {
        return std::nullopt;
    }
    const std::uint64_t fileSize = dataset.shape.fileSize.count;
    const std::uint64_t perFile = ceilDivide(fileSize, chunkSize);
    const std::uint64_t windows = dataset.shape.files * perFile;
    const std::uint64_t samples = std::min<std::uint64_t>(windows, 128);
    const auto systemPage = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
    double resident = 0;
    double seen = 0;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t window = sample * windows / samples;
        const std::uint64_t offset = window % perFile * chunkSize;
        const std::size_t length = std::min<std::uint64_t>(chunkSize, fileSize - offset);
        const Descriptor file = dataset.open(window / perFile, O_RDONLY);
        const std::uint64_t start = (dataset.startOf(window / perFile) + offset) / systemPage * systemPage;
        void* mapping = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file.get(), static_cast<off_t>(start));
        if (mapping == MAP_FAILED) {
            return std::nullopt;
        }
        std::vector<unsigned char> pages(ceilDivide(length, systemPage));
        const int status = mincore(mapping, length, pages.data());
        munmap(mapping, length);
        if (status != 0) {
            return std::nullopt;
        }
        resident += static_cast<double>(std::ranges::count_if(pages, [](unsigned page) { return (page & 1U) != 0; }));
        seen += static_cast<double>(pages.size());
        effort.advance({});
    }
    return 100 * resident / seen;
}

} // namespace fg
