#include "core/measure/nccl.h"
#include "core/measure/text.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

#include <filesystem>
#include <fstream>
#include <sstream>

using namespace fg;

namespace {

const std::string heading = "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n";

NcclOutput outputOf(std::string_view text, std::size_t piece = 4096)
{
    NcclOutput output;
    for (std::size_t at = 0; at < text.size(); at += piece) {
        output.add(text.substr(at, piece));
    }
    return output;
}

} // namespace

class NcclTest : public QObject {
    Q_OBJECT

private slots:
    void theLargestSizeCountsOutOfPlaceWhereverItStands()
    {
        const std::string text = "8 2 float sum -1 1.0 1.0 9.0 0 1.0 1.0 9.0 0\n" + heading +
                                 "2048 512 float sum -1 1.2e+07 3.00 5.25 0 99.0 4.00 7.00 0\n"
                                 "gpu01:7:7 [0] NCCL INFO Channel 00 : 0 1 2 3 4 5 6 7 8 9\n"
                                 "1024 256 float sum -1 35.20 1.00 2.00 N/A 34.0 1.00 2.00 N/A\n"
                                 "4096 1024 float sum -1 nan inf inf 0 1.0 1.0 1.0 0\n"
                                 "8192 2048 float sum -1 35.2 1.0\n# Avg bus bandwidth : 3.6\n";
        for (const std::string& saved :
             {text, replaceAll(text, "\n", "\r\n"), "[1,0]<stdout>:" + replaceAll(text, "\n", "\n[1,0]<stdout>:")}) {
            const NcclOutput output = outputOf(saved);
            QCOMPARE(output.rows(), 2U);
            QCOMPARE(output.largest().value().size.count, 2048U);
            QCOMPARE(output.largest().value().time, 12s);
            QCOMPARE(output.largest().value().busBytesPerSecond, 5.25e9);
        }
    }

    void anyTableReadsBackInAnyPiecesAmidAnyNoise()
    {
        QVERIFY(test::holds([](const std::string& noise) {
            const auto tenths = *rc::gen::inRange(0, 100'000'000);
            const auto hundredths = *rc::gen::inRange(100, 90'000);
            const std::string row = "64 16 float sum -1 " + std::to_string(tenths / 10) + '.' +
                                    std::to_string(tenths % 10) + " 0.1 " + std::to_string(hundredths / 100) + '.' +
                                    std::to_string(100 + (hundredths % 100)).substr(1) + " 0 1.0 1.0 1.0 0\n";
            RC_ASSERT(!outputOf(noise).largest());
            const NcclRow read =
                outputOf(noise + '\n' + heading + row + noise, *rc::gen::inRange(1U, 50U)).largest().value();
            RC_ASSERT(read.time == tenths * 100ns);
            RC_ASSERT(std::abs(read.busBytesPerSecond - (hundredths * 1e7)) < 1);
        }));
    }

    void realOutputsGiveThePublishedFigures()
    {
        std::ifstream expected(test::samplePath("EXPECTED.tsv"));
        if (!expected) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        int checked = 0;
        for (std::string line; std::getline(expected, line);) {
            const std::vector<std::string_view> cells = split(line, '\t');
            if (!line.starts_with("traces/nccl-") || (cells.at(1) != "rows" && cells.at(1) != "largest_size_busbw")) {
                continue;
            }
            std::stringstream text;
            text << std::ifstream(test::samplePath(std::string(cells[0]))).rdbuf();
            const NcclOutput output = outputOf(text.str());
            QCOMPARE(cells[1] == "rows" ? static_cast<double>(output.rows())
                                        : output.largest().value().busBytesPerSecond / 1e9,
                     test::qs(std::string(cells.at(2))).toDouble());
            ++checked;
        }
        QVERIFY(checked >= 4);
    }
};

QTEST_APPLESS_MAIN(NcclTest)
#include "nccl_test.moc"
