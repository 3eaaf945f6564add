#pragma once

#include "core/measure/random.h"
#include "core/settings/workload_settings.h"

#include <cstddef>
#include <cstring>
#include <span>
#include <string>

namespace fg {

inline constexpr std::size_t sectorSize = 512;

/// Every 512 bytes of a dataset say what they are, so a read is checked without any state. In 64-bit words:
///
///     0      the dataset's key XOR the sector's address in the dataset, scrambled
///     1      the writer, scrambled with a count of its own
///     2..62  random
///     63     the scrambled sum of the others
///
/// Scrambling can be undone, and leaves nothing for a compressor to find.
class SectorWriter {
public:
    /// `writer` must be fresh from the system's entropy: it makes the data unique across nodes and runs.
    SectorWriter(std::uint64_t datasetKey, std::uint64_t writer, Reducibility /*reducibility*/ = {})
        : key_(datasetKey), writer_(writer)
    {
    }

    /// `buffer` is a whole number of sectors, to be written at `address`.
    void fill(std::span<char> buffer, std::uint64_t address);

private:
    std::uint64_t key_;
    std::uint64_t writer_;
};

inline std::uint64_t wordAt(const char* sector, std::size_t index)
{
    std::uint64_t word = 0;
    std::memcpy(&word, sector + (index * sizeof word), sizeof word);
    return word;
}

/// Word 0 is the same whoever wrote the sector last, so this holds even for a read that raced a write.
inline bool isInPlace(const char* sector, std::uint64_t datasetKey, std::uint64_t address)
{
    return wordAt(sector, 0) == scramble(datasetKey ^ address);
}

bool isIntact(const char* sector);

/// What came back in place of the expected sector: "zeroes", "data from elsewhere in the dataset", ...
std::string_view describeWrongSector(const char* sector, std::uint64_t datasetKey, std::uint64_t address,
                                     std::uint64_t datasetSize);

} // namespace fg
