#pragma once

#include "agents/data/sector_fill.h"
#include "core/settings/workload_settings.h"

#include <cstring>
#include <string>

namespace fg {

/// Every 512 bytes of a dataset say what they are, so a read is checked without any state. In 64-bit words:
///
///     0      the dataset's key XOR the sector's address in the dataset, scrambled
///     1      word 0 XOR the version that the writer gave it, scrambled
///     2..62  random; with a compression ratio, random and then zero
///     63     the scrambled sum of the others
///
/// Scrambling can be undone, and leaves nothing for a compressor to find.
///
/// With a deduplication ratio, most extents of 64 KiB are copies of a few originals. Which, follows from the address,
/// and their sectors carry the original's address and never change.
class SectorWriter {
public:
    /// `writer` must be fresh from the system's entropy: it makes the data unique across nodes and runs.
    SectorWriter(std::uint64_t datasetKey, std::uint64_t writer, Reducibility reducibility = {},
                 const SectorFill& fill = sectorFills().front());

    /// `buffer` is a whole number of sectors, to be written at `address`.
    void fill(std::span<char> buffer, std::uint64_t address, std::uint64_t version = 0);

private:
    void fillCopy(std::span<char> buffer, std::uint64_t original);

    std::uint64_t key_;
    Reducibility reducibility_;
    decltype(SectorFill::fill) fill_;
    SectorMask mask_{};
    SectorRandom random_;
};

inline std::uint64_t wordAt(const char* sector, std::size_t index)
{
    std::uint64_t word = 0;
    std::memcpy(&word, sector + (index * sizeof word), sizeof word);
    return word;
}

/// The address that the sector at `address` carries: its own, unless it is a copy.
std::uint64_t originalOf(std::uint64_t datasetKey, std::uint64_t address, Reducibility reducibility);

/// Word 0 is the same whoever wrote the sector last, so this holds even for a read that raced a write.
inline bool isInPlace(const char* sector, std::uint64_t datasetKey, std::uint64_t address,
                      Reducibility reducibility = {})
{
    const bool unique = reducibility.deduplication == Reducibility::none;
    return wordAt(sector, 0) ==
           scramble(datasetKey ^ (unique ? address : originalOf(datasetKey, address, reducibility)));
}

bool isIntact(const char* sector);

inline std::uint64_t versionOf(const char* sector)
{
    return unscramble(wordAt(sector, 1)) ^ wordAt(sector, 0);
}

/// What came back in place of the expected sector: "zeroes", "data from elsewhere in the dataset", ...
std::string_view describeWrongSector(const char* sector, std::uint64_t datasetKey, std::uint64_t address,
                                     std::uint64_t datasetSize);

} // namespace fg
