#include "agents/data/uncached_read.h"

#include "agents/data/buffers.h"
#include "agents/data/sector_fill.h"
#include "agents/data/storage_error.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

Descriptor openUncached(const std::function<Descriptor(int flags)>& open, off_t page)
{
    try {
        return open(O_RDONLY | O_DIRECT);
    } catch (const Error&) {
        Descriptor buffered = open(O_RDONLY);
        sync_file_range(buffered.get(), page, largestDirectUnit,
                        SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
        posix_fadvise(buffered.get(), page, largestDirectUnit, POSIX_FADV_DONTNEED);
        return buffered;
    }
}

} // namespace

const char* readUncached(const std::function<Descriptor(int flags)>& open, const std::string& path,
                         std::uint64_t offset, char* page)
{
    const std::uint64_t within = offset % largestDirectUnit;
    const auto start = static_cast<off_t>(offset - within);
    const Descriptor file = openUncached(open, start);
    // The file may end before the unit does.
    for (std::size_t got = 0; got < within + sectorSize;) {
        const ssize_t more = pread(file.get(), page + got, largestDirectUnit - got, start + static_cast<off_t>(got));
        if (const int code = more < 0 ? errno : ENODATA; more <= 0) {
            throw storageError("read back", fmt::format("{} at offset {}", path, start), code);
        }
        got += static_cast<std::size_t>(more);
    }
    return page + within;
}

} // namespace fg
