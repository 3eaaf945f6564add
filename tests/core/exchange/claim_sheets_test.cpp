#include "core/exchange/importer.h"
#include "core/terms/values.h"
#include "tests/core/exchange/tool_texts.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#include <QLocale>

using namespace fg;
using namespace fg::test;

namespace {

const std::string cleanSheet =
    "Test,Block size,Read %,Pattern,QD,Threads,Clients,IOPS,Throughput (GB/s),Avg latency (ms)\n"
    "Peak,4KiB,100,random,32,4,8,1200000,4.9,0.85\n"
    "Stream,1MiB,0,sequential,8,4,8,,40.5,6.5\n";

bool isSheet(const std::string& text)
{
    return claimsImporter().recognises(sourceFrom("sheet.csv", text));
}

Terms claimsIn(const std::string& text)
{
    if (!isSheet(text)) {
        throw BadInput("not recognised");
    }
    const std::vector files{sourceFrom("sheet.csv", text)};
    Terms terms;
    for (const SettingTexts& claim : claimsImporter().read(files).claims) {
        terms.push_back({.table = "claim", .values = claim});
    }
    return terms;
}

/// With numbers in their keys' units, and without notes.
QString told(const std::string& text)
{
    QStringList claims;
    for (const Term& claim : claimsIn(text)) {
        QString line = qs(claim.text("name")) + ":";
        for (const auto& [key, value] : claim.values) {
            const std::optional<double> number = claim.number(key);
            if (key != "name" && key != "note") {
                line += " " + qs(key) + "=" + (number ? QString::number(*number, 'g', 10) : qs(value));
            }
        }
        claims << line;
    }
    return claims.join("\n");
}

std::string refusalOf(const std::string& text)
{
    return errorOf<BadInput>([&] { claimsIn(text); });
}

} // namespace

class ClaimSheetsTest : public QObject {
    Q_OBJECT

private slots:
    void aRowIsAClaim()
    {
        QCOMPARE(told(cleanSheet), "Peak: block_size=4096 clients=8 iops=1200000 latency=850000 pattern=random "
                                   "queue_depth=32 read_percent=100 statistic=mean throughput=4900000000 workers=4\n"
                                   "Stream: block_size=1048576 clients=8 latency=6500000 pattern=sequential "
                                   "queue_depth=8 read_percent=0 statistic=mean throughput=4.05e+10 workers=4");
    }

    void sheetsAsPeopleSaveThemReadTheSame()
    {
        const std::string european =
            replaceAll(replaceAll(replaceAll(cleanSheet, ",", ";"), ".", ","), "1200000", "1.200.000");
        for (const std::string& text :
             {european, "\xef\xbb\xbfThroughput, latency and IOPS;;\n;;\n" + replaceAll(european, "\n", "\r\n"),
              replaceAll(cleanSheet, ",", "\t"), replaceAll(cleanSheet, "1200000", "\"1,200,000\""),
              replaceAll(cleanSheet, "1200000,4.9,0.85", "up to 1.2M IOPS,39.2 Gbit/s,850 µs"),
              replaceAll(cleanSheet, "8,,40", "8,n/a,40") + ",,,\nTotal,,,,,,,1200000,45.4,\n* In our own lab\n",
              "name,bs,read_pct,rw,iodepth,numjobs,hosts,iops,bw_GB_s,latMean_ms" +
                  cleanSheet.substr(cleanSheet.find('\n')),
              replaceAll(replaceAll(replaceAll(cleanSheet, " (GB/s)", ""), " (ms)", ""), "\nPeak",
                         "\n,,,,,,,,GB/s,ms\nPeak")}) {
            QCOMPARE(told(text), told(cleanSheet));
        }
    }

    void headingsOfOtherLoadsAreOtherClaims()
    {
        QCOMPARE(told("Model,4K Random Read IOPS (K),Seq Write MB/s,IOPS per client\nX9,1500,9000,200\n"),
                 "X9, 4K random reads: block_size=4096 iops=1500000 pattern=random read_percent=100\n"
                 "X9, sequential writes: pattern=sequential read_percent=0 throughput=9000000000");
        QCOMPARE(claimsIn("Test,IOPS,IOPS per client,p90 latency (us)\nA,10,5,7\n").at(0).text("note"),
                 "IOPS per client: 5\np90 latency (us): 7");
    }

    void aMixIsTheSumOfItsReadsAndWrites()
    {
        QCOMPARE(told("Test,W/R mix,Read IOPS,Write IOPS,Mean lat us,99.9% latency (us)\nDB,30W/70R,700,300,5,9\n"),
                 "DB: iops=1000 latency=5000 read_percent=70 statistic=mean\n"
                 "DB, p99.9: latency=9000 read_percent=70 statistic=p99.9");
        QCOMPARE(told("Test,Write %,IOPS\nDB,30,1000\n"), "DB: iops=1000 read_percent=70");
    }

    void aPercentageIsOfTheDirectionThatItStandsWith()
    {
        for (const std::string mix :
             {"Read 70% Write 30%", "Read: 70% Write: 30%", "Read 70% / Write 30%", "Write 30%", "70% read 30% write",
              "30% write", "read/write 70% read", "70R/30W", "70/30 read/write"}) {
            for (const char* top : {"Test,Mix,IOPS\nA,", "Test,Write/Read,IOPS\nA,"}) {
                QCOMPARE(qs(mix) + told(top + mix + ",5\n"), qs(mix) + "A: iops=5 read_percent=70");
            }
        }
        QCOMPARE(told("Test,99% read latency (us)\nA,5\n"), "A: latency=5000 read_percent=100 statistic=p99");
        QCOMPARE(told("Test,IOPS\nWrite 50% compressible,5\n"), "Write 50% compressible: iops=5 read_percent=0");
    }

    void aHeadingsScaleAndScopeAreHeeded()
    {
        const std::vector<std::pair<std::string, const char*>> cases{
            {"IOPS (x 1000)", "A: iops=2000"},
            {"IOPS ×1000", "A: iops=2000"},
            {"IOPS (in 1000)", "A: iops=2000"},
            {"IOPS (x1,000)", "A: iops=2000"},
            {"IOPS (x1,000,000)", "A: iops=2000000"},
            {"Max 1000 clients IOPS", "A: iops=2"},
            {"R/W IOPS", "A: iops=2"},
            {"IOPS at 1 ms latency", "A: iops=2"},
            {"GB/s @ 1 ms latency", "A: throughput=2000000000"},
            {"Latency at 1M IOPS (us)", "A: latency=2000"},
        };
        for (const auto& [heading, claim] : cases) {
            QCOMPARE(qs(heading) + told("Test;" + heading + "\nA;2\n"), qs(heading) + claim);
        }
        for (const std::string part : {"Read/Write IOPS per client", "IOPS per core", "IOPS pro Client", "IOPS/W"}) {
            QCOMPARE(qs(part) + told("Test,IOPS," + part + "\nA,9,2\n"), qs(part) + "A: iops=9");
        }
        QCOMPARE(told("Test,IOPS,Unit,Latency,Unit\nA,1.2,M,3,ms\n"), "A: iops=1200000 latency=3000000");
    }

    void aRowMayBeOneFigure()
    {
        QCOMPARE(told("Workload,Metric,Value,Unit\nA,IOPS,1.2,M\nA,p99 latency,2,ms\nB,Bandwidth,400,Gb/s\n"),
                 "A: iops=1200000 latency=2000000 statistic=p99\nB: throughput=5e+10");
        QCOMPARE(told("Workload,Claim\n8k random write QD16,1.2M IOPS\nStreaming,2 GiB/s\n"),
                 "8k random write QD16: block_size=8192 iops=1200000 pattern=random queue_depth=16 read_percent=0\n"
                 "Streaming: throughput=2147483648");
    }

    void aColumnMayBeOneTest()
    {
        QCOMPARE(told(",A,B\nBlock size,4K,1M\nIOPS,1.2M,\nThroughput,,4 GB/s\nNetwork,2 x 200GbE,InfiniBand\n"),
                 "A: block_size=4096 iops=1200000 link=2.5e+10 links=2\nB: block_size=1048576 throughput=4000000000");
    }

    void equalNamesAreToldApart()
    {
        QCOMPARE(told("Test,QD,IOPS\nA,1,10\nA,8,70\nA,8,71\nA,8,71\n"),
                 "A, queue depth 1: iops=10 queue_depth=1\nA, queue depth 8: iops=70 queue_depth=8\n"
                 "A, queue depth 8 (2): iops=71 queue_depth=8");
    }

    void aLoneMarkIsReadOnlyAsTheSheetsOtherNumbersShow()
    {
        const std::string top = "Test;MB/s;Latency (ms)\n";
        QCOMPARE(told(top + "A;1.250;0,5\n"), "A: latency=500000 throughput=1250000000");
        QCOMPARE(told(top + "A;1.250;0.5\n"), "A: latency=500000 throughput=1250000");
        VERIFY_CONTAINS(refusalOf(top + "A;7;1\nB;1.250;2\n"),
                        "sheet.csv:3: under \"MB/s\", the point in \"1.250\" could");
        VERIFY_CONTAINS(refusalOf(top + "A;0.5;0,5\nB;1.250;2\n"), "sheet.csv:3:");
    }

    void whatIsAmbiguousIsRefusedByLine()
    {
        const std::vector<std::pair<const char*, const char*>> cases{
            {"Test,Throughput\nA,40\n", ":2: under \"Throughput\", \"40\" has no unit"},
            {"Test,IOPS,Latency\nA,5,200\n", ":2: under \"Latency\", \"200\" has no unit"},
            {"Test,Block size,IOPS\nA,4,200\n", ":2: under \"Block size\", \"4\" has no unit"},
            {"test,throughput_gbps\nA,40\n", "could be bytes or bits"},
            {"Test,kIOPS\nA,\"1,250\"\n", "could mark thousands or decimals"},
            {"Test,kIOPS\nA,1.2M\n", "another magnitude"},
            {"Test,Read %,IOPS\nA,0.7,5\n", "could mean 0.7% or 70%"},
            {"Test,IOPS\nA,5\nB,100-200\n", ":3: under \"IOPS\", \"100-200\" is not one number"},
            {"Test,IOPS\nA,1,200,000\n", ":2: this row has 4 cells under the 2 headings"},
            {"Vendor,Test,IOPS\nAcme,A,5\nZenith,A,6\n", ":3: this is a claim of \"Zenith\""},
            {"Test,IOPS,QD\nA,5,1\nB,12", ":3: the file is cut off"},
            {"Test,IOPS,QD\nA,5,1\n\"B,12,1\n", ":3: a quote"},
            {"Test,IOPS,QD\n", "no row gives"},
        };
        for (const auto& [text, cause] : cases) {
            VERIFY_CONTAINS(refusalOf(text), cause);
        }
        VERIFY_CONTAINS(refusalOf("Test,IOPS\n" + QString("A,5\n").repeated(100'000).toStdString()), "1000 rows");
    }

    void otherTablesAndProseAreNoClaims()
    {
        for (const std::string& text :
             {elbenchoCsv, elbenchoLive, elbenchoJson, gdsioSession, io500Summary, std::string(),
              std::string("host,rack,network\ngpu01,r1,200GbE\n"), std::string("rank,runtime,throughput\n0,3,40\n"),
              std::string("High throughput, low latency\nand more, too\n"),
              std::string("  read: IOPS=10k, BW=40MiB/s\n    lat (usec): min=1, max=2, avg=1.5\n 1, 2, 3\n")}) {
            QVERIFY2(!isSheet(text), text.c_str());
        }
    }

    void anyNumberReadsBackWithEitherMark()
    {
        QVERIFY(holds([](bool isEuropean) {
            const int hundredths = *rc::gen::resize(100, rc::gen::inRange(1, 1'000'000'000));
            const QString cell = QLocale(isEuropean ? "de_DE" : "en_US").toString(hundredths / 100.0, 'f', 2);
            const double read =
                claimsIn("Test;MB/s\nA;" + cell.toStdString() + "\n").at(0).number("throughput").value();
            RC_ASSERT(std::abs(read - (hundredths * 1e4)) < 1);
        }));
    }

    void aDamagedSheetIsRefusedOrGivesValidClaims()
    {
        for (const std::string& text : {cleanSheet, std::string("Metric,Value,Unit\nIOPS,1.2,M\nBlock size,4,KiB\n"),
                                        std::string(",A,B\nBlock size,4K,1M\nIOPS,1.2M,5\nLatency,1ms,2ms\n")}) {
            QVERIFY(holds([&](bool isCut) {
                Terms claims;
                errorOf<BadInput>([&] { claims = claimsIn(isCut ? cutShort(text) : mangled(text)); });
                for (Term& claim : claims) {
                    claim.values["candidate"] = "A";
                    checkValues(claim);
                }
            }));
        }
    }
};

QTEST_APPLESS_MAIN(ClaimSheetsTest)
#include "claim_sheets_test.moc"
