#include "agents/data/buffers.h"

#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace fg {
namespace {

std::size_t inWholePages(Bytes size)
{
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return std::max<std::size_t>(ceilDivide(size.count, page), 1) * page;
}

} // namespace

Buffers::Buffers(std::size_t count, Bytes each) : stride_(inWholePages(each))
{
    const std::size_t size = count * stride_;
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        throw Error(fmt::format("cannot get {} for I/O buffers: {}. Lower the depth or the size of each request.",
                                format(Bytes{size}), systemMessage(errno)));
    }
    // Huge pages let a large request go to the device in few segments.
    madvise(memory, size, MADV_HUGEPAGE);
    all_ = {static_cast<char*>(memory), size};
    std::ranges::fill(all_, 0);
}

Buffers::~Buffers()
{
    munmap(all_.data(), all_.size());
}

} // namespace fg
