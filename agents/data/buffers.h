#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <span>

namespace fg {

inline constexpr std::size_t pageSize = 4 * kib;
/// No logical block or page that O_DIRECT must be aligned to is larger.
inline constexpr std::size_t largestDirectUnit = 64 * kib;

/// I/O buffers, each aligned for O_DIRECT, and faulted in so that first use is not timed.
class Buffers : Immovable {
public:
    Buffers(std::size_t count, Bytes each);
    ~Buffers();

    [[nodiscard]] char* at(std::size_t index) const { return all_.data() + (index * stride_); }
    [[nodiscard]] std::span<char> all() const { return all_; }

private:
    std::size_t stride_;
    std::span<char> all_;
};

} // namespace fg
