#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fg {

/// XXH3. Stored fingerprints and seeds rest on these two, so the algorithm must never change.
std::uint64_t hash64(std::string_view bytes);
/// 32 hexadecimal digits.
std::string hashText(std::string_view bytes);

/// From the system's entropy.
std::uint64_t randomWord();
std::string randomUuid();

} // namespace fg
