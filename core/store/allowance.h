#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace fg {

// What reading an evaluation may cost. A few bytes can unpack to a thousand times as many, and a few pages that point
// at each other can hold rows without end, so both caps follow the size of the file. docs/limits.md has the figures.

/// Of SQLite's virtual machine, for one use of one statement.
std::int64_t stepsAllowedIn(const std::filesystem::path& file);

/// Notes that about this many bytes were made from the file. Throws BadInput once too much of what was made is still
/// held, whoever holds it.
void countUnpacked(const std::filesystem::path& file, std::size_t bytes);

} // namespace fg
