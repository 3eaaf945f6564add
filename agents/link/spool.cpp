#include "agents/link/spool.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

namespace fg {

Spool::Spool(std::uint64_t capacity) : capacity_(capacity), file_(memfd_create("feedgauge-spool", MFD_CLOEXEC)) {}

void Spool::add(std::string_view record)
{
    const auto length = static_cast<Length>(record.size());
    std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
    bytes += record;
    const Mark after{end_.number + 1, end_.offset + bytes.size()};
    bool fits = bytes.size() <= capacity_;
    while (fits && after.offset - oldest_.offset > capacity_) {
        fits = skip(oldest_);
    }
    if (!fits || !put(end_.offset, bytes)) {
        oldest_ = after;
    }
    end_ = after;
}

std::optional<Spool::Mark> Spool::find(std::uint64_t number) const
{
    Mark mark = number >= end_.number ? end_ : oldest_;
    while (mark.number < number && skip(mark)) {
    }
    return mark.number == number ? std::optional(mark) : std::nullopt;
}

std::optional<std::string> Spool::read(Mark& mark) const
{
    const std::uint64_t begin = mark.offset + sizeof(Length);
    if (!skip(mark)) {
        return std::nullopt;
    }
    std::string record(mark.offset - begin, '\0');
    return get(begin, record.data(), record.size()) ? std::optional(std::move(record)) : std::nullopt;
}

bool Spool::skip(Mark& mark) const
{
    Length length = 0;
    if (mark.number < oldest_.number || mark.number >= end_.number || !get(mark.offset, &length, sizeof length)) {
        return false;
    }
    mark = {mark.number + 1, mark.offset + sizeof length + length};
    return true;
}

bool Spool::get(std::uint64_t offset, void* into, std::uint64_t size) const
{
    const std::uint64_t at = offset % capacity_;
    const std::uint64_t first = std::min(size, capacity_ - at);
    return std::cmp_equal(pread(file_.get(), into, first, static_cast<off_t>(at)), first) &&
           (first == size || get(0, static_cast<char*>(into) + first, size - first));
}

bool Spool::put(std::uint64_t offset, std::string_view bytes) const
{
    const std::uint64_t at = offset % capacity_;
    const std::uint64_t first = std::min(bytes.size(), capacity_ - at);
    return std::cmp_equal(pwrite(file_.get(), bytes.data(), first, static_cast<off_t>(at)), first) &&
           (first == bytes.size() || put(0, bytes.substr(first)));
}

} // namespace fg
