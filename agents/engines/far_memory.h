#pragma once

#include <cstdint>
#include <optional>

namespace fg {

/// Of an engine whose reads end in other memory than the slots' buffers.
class FarMemory {
public:
    virtual ~FarMemory() = default;

    /// Where in the slot's buffer the engine has put a sector of its last read, fetched to be checked. Mostly none.
    [[nodiscard]] virtual std::optional<std::uint32_t> sampleOf(std::uint32_t slot) const = 0;
};

} // namespace fg
