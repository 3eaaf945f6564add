#pragma once

#include <cstddef>
#include <string_view>

namespace fg {

/// How much of a device's start signatureIn() looks at.
inline constexpr std::size_t signatureSpan = 128 * 1024;

/// "an ext4 file system", "a partition table", ...; empty when the start of the device is nothing that is known.
std::string_view signatureIn(std::string_view start);

} // namespace fg
