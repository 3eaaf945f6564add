#include "core/store/allowance.h"

#include "core/measure/error.h"
#include "core/measure/units.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <utility>

namespace fg {
namespace {

/// The first also covers rows that a writer has yet to put into the file.
constexpr std::int64_t stepsForAnyFile = 50'000'000;
constexpr std::int64_t stepsPerByte = 10;

constexpr std::int64_t memoryForAnyFile = 512 * mib;
constexpr std::int64_t memoryPerByte = 100;
constexpr std::size_t betweenLooks = 32 * mib;

std::int64_t bytesIn(const std::filesystem::path& file)
{
    std::int64_t bytes = 0;
    for (const char* suffix : {"", "-wal"}) {
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(sidecarOf(file, suffix), missing);
        bytes += missing ? 0 : static_cast<std::int64_t>(size);
    }
    return bytes;
}

std::int64_t residentBytes()
{
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

/// How much of the process's memory is due to evaluations. Growth counts only as far as reading can explain it, so
/// that an import which is held meanwhile is not taken for theirs.
class HeldMemory {
public:
    void look(const std::filesystem::path& file, std::int64_t unpacked)
    {
        const std::scoped_lock lock(mutex_);
        const std::int64_t before = std::exchange(resident_, residentBytes());
        held_ = std::max<std::int64_t>(held_ + std::min(resident_ - before, 2 * unpacked), 0);
        // By the largest, as a small file may be read while a large one is open.
        allowed_ = std::max(allowed_, memoryForAnyFile + (memoryPerByte * bytesIn(file)));
        if (held_ > allowed_) {
            // The error frees it, though the system may not be given it back.
            held_ = 0;
            throw BadInput(fmt::format("cannot read {}: the evaluation is damaged (it unpacks to more than {}, far "
                                       "more than a file of its size can need). Use an earlier copy of it.",
                                       file.string(), spell(Bytes{static_cast<std::uint64_t>(allowed_) / mib * mib})));
        }
    }

private:
    std::mutex mutex_;
    std::int64_t resident_ = 0;
    std::int64_t held_ = 0;
    std::int64_t allowed_ = 0;
};

} // namespace

std::int64_t stepsAllowedIn(const std::filesystem::path& file)
{
    return stepsForAnyFile + (stepsPerByte * bytesIn(file));
}

void countUnpacked(const std::filesystem::path& file, std::size_t bytes)
{
    static HeldMemory memory;
    thread_local std::size_t sinceLook = 0;
    sinceLook += bytes;
    if (sinceLook >= betweenLooks) {
        memory.look(file, static_cast<std::int64_t>(std::exchange(sinceLook, 0)));
    }
}

} // namespace fg
