#pragma once

#include "core/measure/quantity.h"

#include <optional>
#include <string_view>

// Values as fio 3 reads them. What it would misread, such as "1.5m" for 1, is none.
namespace fg {

/// Past every setting's range, and far from overflowing.
inline constexpr std::uint64_t beyondAnySetting = 2048 * tib;

/// "4096", "0x1000", "4k", or arithmetic in brackets. "k" and "ki" are `kilo`, and "KiB" is the other of 1000 and 1024.
std::optional<std::uint64_t> fioNumber(std::string_view text, std::uint64_t kilo = 1024);
/// "60", "500ms", "2m".
std::optional<Duration> fioTime(std::string_view text);
/// "1.2", and nothing that is negative or not finite.
std::optional<double> fioDecimal(std::string_view text);

} // namespace fg
