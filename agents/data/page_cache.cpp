#include "agents/data/page_cache.h"

#include "agents/data/storage_error.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>

namespace fg {

void evictFromCache(const Dataset& dataset, Effort& effort)
{
    effort.begin("Emptying the cache", dataset.shape.size());
    // Only a dataset of one file is ever written to after it is made, and dirty pages cannot be dropped.
    const bool mayBeDirty = dataset.shape.files == 1;
    forEachPiece(dataset.shape, [&](const Piece& piece, char* /*buffer*/) {
        const Descriptor file = dataset.open(piece.file, O_RDONLY);
        const auto begin = static_cast<off_t>(piece.begin);
        const auto length = static_cast<off_t>(piece.end - piece.begin);
        if (mayBeDirty) {
            sync_file_range(file.get(), begin, length,
                            SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
        }
        posix_fadvise(file.get(), begin, length, POSIX_FADV_DONTNEED);
        effort.advance(Bytes{piece.end - piece.begin});
    });
    if (mayBeDirty) {
        // NFS keeps written pages until they are committed.
        const Descriptor file = dataset.open(0, O_RDONLY);
        fdatasync(file.get());
        posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
    }
}

void loadIntoCache(const Dataset& dataset, Effort& effort)
{
    effort.begin("Filling the cache", dataset.shape.size());
    forEachPiece(dataset.shape, [&](const Piece& piece, char* buffer) {
        const Descriptor file = dataset.open(piece.file, O_RDONLY);
        for (std::uint64_t offset = piece.begin; offset < piece.end;) {
            const ssize_t got = pread(file.get(), buffer, std::min<std::uint64_t>(chunkSize, piece.end - offset),
                                      static_cast<off_t>(offset));
            if (const int code = got < 0 ? errno : ENODATA; got <= 0) {
                throw storageError("read", dataset.pathOf(piece.file), code);
            }
            offset += static_cast<std::uint64_t>(got);
            effort.advance(Bytes{static_cast<std::uint64_t>(got)});
        }
    });
}

std::optional<double> cachedPercent(const Dataset& dataset, Effort& effort)
{
    effort.begin("Checking the cache");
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
        void* mapping = mmap(nullptr, length, PROT_READ, MAP_PRIVATE, file.get(), static_cast<off_t>(offset));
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
