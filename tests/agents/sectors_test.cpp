#include "agents/data/sectors.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <zstd.h>

#include <set>

using namespace fg;

namespace {

std::string filled(std::size_t size, Reducibility reducibility, const SectorFill& fill = sectorFills().front())
{
    std::string data(size, '\0');
    SectorWriter(77, 5, reducibility, fill).fill(data, 0);
    return data;
}

double compressionOf(const std::string& data)
{
    std::string packed(ZSTD_compressBound(data.size()), '\0');
    return static_cast<double>(data.size()) /
           static_cast<double>(ZSTD_compress(packed.data(), packed.size(), data.data(), data.size(), 3));
}

double deduplicationOf(std::string_view data, std::size_t unit)
{
    std::set<std::string_view> blocks;
    for (std::size_t at = 0; at < data.size(); at += unit) {
        blocks.insert(data.substr(at, unit));
    }
    return static_cast<double>(data.size()) / static_cast<double>(blocks.size() * unit);
}

} // namespace

class SectorsTest : public QObject {
    Q_OBJECT

private slots:
    void anyFlippedBitShows()
    {
        QVERIFY(test::holds([](std::uint64_t key, std::uint64_t writer, std::uint32_t sector) {
            std::array<char, 512> data{};
            SectorWriter(key, writer).fill(data, sector * 512ULL);
            RC_ASSERT(isInPlace(data.data(), key, sector * 512ULL) && isIntact(data.data()));
            RC_ASSERT(!isInPlace(data.data(), key, (sector * 512ULL) + 512));
            const auto bit = *rc::gen::resize(100, rc::gen::inRange(0U, 4096U));
            data.at(bit / 8) = static_cast<char>(data.at(bit / 8) ^ (1 << (bit % 8)));
            RC_ASSERT(!isIntact(data.data()));
        }));
    }

    void aWrongSectorSaysWhatItIs()
    {
        std::array<char, 512> data{};
        QCOMPARE(describeWrongSector(data.data(), 77, 1024, 4096), "zeroes");
        SectorWriter(77, 1).fill(data, 2048);
        QCOMPARE(describeWrongSector(data.data(), 77, 1024, 4096), "data from elsewhere in the dataset");
        QCOMPARE(describeWrongSector(data.data(), 0xabcdef0123, 2048, 4096), "data that is not from this dataset");
    }

    void everyInstructionSetGivesTheSameBytes()
    {
        for (const SectorFill& fill : sectorFills()) {
            for (const Reducibility reducibility : {Reducibility{}, Reducibility{2500, 3000}}) {
                QVERIFY2(filled(mib, reducibility, fill) == filled(mib, reducibility, sectorFills().back()),
                         std::string(fill.instructions).c_str());
            }
        }
    }

    void plainDataCannotBeReducedEvenInSmallPieces()
    {
        const std::string data = filled(8 * mib, {});
        VERIFY_BETWEEN(compressionOf(data), 0.99, 1);
        QCOMPARE(deduplicationOf(std::string_view(data).substr(0, mib), 8), 1.0);
    }

    void writingAPlaceAgainGivesNewData()
    {
        SectorWriter writer(77, 5);
        std::string data(8192, '\0');
        writer.fill(std::span(data).first(4096), 0, 1);
        writer.fill(std::span(data).last(4096), 0, 2);
        QCOMPARE(deduplicationOf(data, 16), 1.0);
        QCOMPARE(versionOf(&data[512]), 1U);
        QCOMPARE(versionOf(&data[4096]), 2U);
    }

    void theCompressionRatioIsTheOneAskedFor()
    {
        for (const std::uint64_t ratio : {1100, 1500, 2000, 4000, 10'000}) {
            const std::string data = filled(4 * mib, {.compression = ratio});
            VERIFY_NEAR(1000 * compressionOf(data) / static_cast<double>(ratio), 1, 0.05);
            QCOMPARE(deduplicationOf(data, 512), 1.0);
        }
    }

    void theDeduplicationRatioHoldsForEveryBlockSize()
    {
        for (const std::uint64_t ratio : {1500, 4000}) {
            const std::string data = filled(64 * mib, {.deduplication = ratio});
            for (const std::size_t unit : {4096, 65'536}) {
                VERIFY_NEAR(1000 * deduplicationOf(data, unit) / static_cast<double>(ratio), 1, 0.05);
            }
        }
    }

    void reducibleDataCanBeCheckedHoweverItWasWritten()
    {
        QVERIFY(test::holds([](std::uint64_t key, std::uint32_t firstSector) {
            const Reducibility reducibility{*rc::gen::inRange(1000U, 10'001U), *rc::gen::inRange(1000U, 100'001U)};
            std::string data(512 * *rc::gen::inRange(1U, 300U), '\0');
            const std::uint64_t address = firstSector * 512ULL;
            SectorWriter(key, 1, reducibility).fill(data, address);
            for (std::size_t at = 0; at < data.size(); at += 512) {
                RC_ASSERT(isInPlace(&data[at], key, address + at, reducibility) && isIntact(&data[at]));
                RC_ASSERT(!isInPlace(&data[at], key, address + at + 512, reducibility));
            }
        }));
    }
};

QTEST_APPLESS_MAIN(SectorsTest)
#include "sectors_test.moc"
