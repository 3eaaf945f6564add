#include "core/settings/open_files.h"

#include <algorithm>

namespace fg {

DatasetShape spreadOverFiles(Bytes size, Bytes unit)
{
    // Enough to spread over a parallel file system's servers, and to give each write in flight a file of its own.
    constexpr std::uint64_t usualFiles = 64;
    const std::uint64_t fileSize =
        std::min(roundUp(ceilDivide(size.count, usualFiles), unit.count), roundUp(size.count, 4 * kib));
    return {.files = ceilDivide(size.count, fileSize), .fileSize = Bytes{fileSize}};
}

} // namespace fg
