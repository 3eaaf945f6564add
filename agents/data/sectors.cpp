#include "agents/data/sectors.h"

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t lastWord = (sectorSize / sizeof(std::uint64_t)) - 1;
constexpr std::size_t headerSize = 2 * sizeof(std::uint64_t);

/// As large as the blocks that appliances deduplicate, so that all see the same ratio.
constexpr std::uint64_t extentSize = 64 * kib;
constexpr std::uint64_t originals = 8;
/// Beyond any dataset.
constexpr std::uint64_t firstOriginal = std::uint64_t{1} << 62U;

SectorRandom seeded(std::uint64_t seed)
{
    SectorRandom state{};
    std::ranges::generate(state, [random = Random(seed)]() mutable { return random.next(); });
    return state;
}

std::size_t randomBytesFor(std::uint64_t compression)
{
    // A compressor spends about three bytes on each run of zeroes.
    const std::size_t kept =
        (sectorSize * Reducibility::none / compression) - (compression > Reducibility::none ? 3 : 0);
    return kept - headerSize - sizeof(std::uint64_t);
}

} // namespace

SectorWriter::SectorWriter(std::uint64_t datasetKey, std::uint64_t writer, Reducibility reducibility,
                           const SectorFill& fill)
    : key_(datasetKey), reducibility_(reducibility), fill_(fill.fill), random_(seeded(writer))
{
    std::fill_n(mask_.begin() + headerSize, randomBytesFor(reducibility.compression), 0xff);
}

void SectorWriter::fill(std::span<char> buffer, std::uint64_t address, std::uint64_t version)
{
    while (!buffer.empty()) {
        const std::span part = buffer.first(std::min(buffer.size(), extentSize - (address % extentSize)));
        if (const std::uint64_t original = originalOf(key_, address, reducibility_); original != address) {
            fillCopy(part, original);
        } else {
            fill_(part, {key_, address, version}, mask_, random_);
        }
        buffer = buffer.subspan(part.size());
        address += part.size();
    }
}

void SectorWriter::fillCopy(std::span<char> buffer, std::uint64_t original)
{
    for (std::size_t at = 0; at < buffer.size(); at += sectorSize) {
        SectorRandom random = seeded(deriveSeed(key_, original + at));
        fill_(buffer.subspan(at, sectorSize), {key_, original + at}, mask_, random);
    }
}

std::uint64_t originalOf(std::uint64_t datasetKey, std::uint64_t address, Reducibility reducibility)
{
    // Multiples of the golden ratio spread evenly, so that even a small dataset has close to the asked ratio.
    const std::uint64_t extent = address / extentSize;
    const std::uint64_t spread = (datasetKey + (extent * 0x9e3779b97f4a7c15U)) >> 32U;
    if ((spread * reducibility.deduplication) >> 32U < Reducibility::none) {
        return address;
    }
    return firstOriginal + (scramble(extent) % originals * extentSize) + (address % extentSize);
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
    const bool ours = claimed < datasetSize || claimed - firstOriginal < originals * extentSize;
    if (claimed == address || (ours && !isIntact(sector))) {
        return "damaged data";
    }
    return ours ? "data from elsewhere in the dataset" : "data that is not from this dataset";
}

} // namespace fg
