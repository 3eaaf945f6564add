#include "agents/data/transfers.h"

#include "agents/data/storage_error.h"

#include <unistd.h>

#include <cerrno>

namespace fg {

void readAll(int fd, std::span<char> data, std::uint64_t offset, const std::string& path)
{
    while (!data.empty()) {
        const ssize_t got = pread(fd, data.data(), data.size(), static_cast<off_t>(offset));
        if (got <= 0) {
            throw storageError("read", path, got < 0 ? errno : ENODATA);
        }
        data = data.subspan(static_cast<std::size_t>(got));
        offset += static_cast<std::uint64_t>(got);
    }
}

void writeAll(int fd, std::span<const char> data, std::uint64_t offset, const std::string& path)
{
    while (!data.empty()) {
        const ssize_t written = pwrite(fd, data.data(), data.size(), static_cast<off_t>(offset));
        if (written <= 0) {
            throw storageError("write", path, written < 0 ? errno : ENOSPC);
        }
        data = data.subspan(static_cast<std::size_t>(written));
        offset += static_cast<std::uint64_t>(written);
    }
}

void flush(int fd, const std::string& path)
{
    if (fsync(fd) != 0) {
        throw storageError("write", path, errno);
    }
}

} // namespace fg
