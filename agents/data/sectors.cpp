#include "agents/data/sectors.h"

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t lastWord = (sectorSize / sizeof(std::uint64_t)) - 1;

} // namespace

void SectorWriter::fill(std::span<char> buffer, std::uint64_t address)
{
    for (std::size_t at = 0; at < buffer.size(); at += sectorSize) {
        std::uint64_t sum = 0;
        const auto put = [&sum, sector = &buffer[at]](std::size_t index, std::uint64_t word) {
            std::memcpy(sector + (index * sizeof word), &word, sizeof word);
            sum += word;
        };
        const std::uint64_t stamp = scramble(writer_++);
        put(0, scramble(key_ ^ (address + at)));
        put(1, stamp);
        Random random(stamp);
        for (std::size_t index = 2; index < lastWord; ++index) {
            put(index, random.next());
        }
        put(lastWord, scramble(sum));
    }
}

bool isIntact(const char* sector)
{
    std::uint64_t sum = 0;
    for (std::size_t index = 0; index < lastWord; ++index) {
        sum += wordAt(sector, index);
    }
    return wordAt(sector, lastWord) == scramble(sum);
}

std::string_view describeWrongSector(const char* sector, std::uint64_t datasetKey, std::uint64_t address,
                                     std::uint64_t datasetSize)
{
    if (std::all_of(sector, sector + sectorSize, [](char byte) { return byte == 0; })) {
        return "zeroes";
    }
    const std::uint64_t claimed = unscramble(wordAt(sector, 0)) ^ datasetKey;
    if (claimed == address) {
        return "damaged data";
    }
    return claimed < datasetSize ? "data from elsewhere in the dataset" : "data that is not from this dataset";
}

} // namespace fg
