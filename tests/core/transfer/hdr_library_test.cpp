#include "core/query/snapshot.h"
#include "core/store/slim.h"
#include "tests/core/transfer/exported.h"
#include "tests/lab/generated.h"
#include "tests/lab/process.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <QStandardPaths>

using namespace fg;
using namespace fg::test;

namespace {

constexpr const char* library = "/usr/share/java/hdrhistogram.jar";

std::string obstacle()
{
    return QStandardPaths::findExecutable("java").isEmpty() || !std::filesystem::exists(library)
               ? "this test needs Java and libhdrhistogram-java"
               : "";
}

/// What the Java library's own log processor makes of one tag: a record for each row, with the totals so far.
std::vector<CsvRecord> processed(const std::string& log, const std::string& tag)
{
    const lab::TempDir folder;
    lab::writeFile(folder / "in", log);
    const lab::Outcome outcome =
        lab::run({"java", "-Duser.language=en", "-Duser.country=US", "-XX:TieredStopAtLevel=1", "-cp", library,
                  "org.HdrHistogram.HistogramLogProcessor", "-i", folder / "in", "-tag", tag, "-csv",
                  "-outputValueUnitRatio", "1", "-o", folder / "out"});
    const std::string table = lab::readFile(folder / "out");
    const std::size_t start = table.find("\"Timestamp\"");
    if (outcome.status != 0 || !outcome.errors.empty() || start == std::string::npos) {
        throw Error("the library cannot read the log: " + outcome.errors + table);
    }
    return csvRecords(table.substr(start));
}

void compareTotals(const std::vector<CsvRecord>& rows, const Histogram& ours)
{
    QVERIFY(!rows.empty());
    const auto theirs = [&](const std::string& column) { return std::llround(std::stod(rows.back().at(column))); };
    QCOMPARE(theirs("Total_Count"), static_cast<long long>(ours.count()));
    for (const char* percent : {"50", "90", "99", "99.9", "99.99"}) {
        QCOMPARE(theirs(std::string("Total_") + percent + "%"), ours.percentile(std::stod(percent))->count());
    }
    // We keep the exact maximum, and the log only its bucket.
    VERIFY_BETWEEN(std::stod(rows.back().at("Total_Max")) / static_cast<double>(ours.max().count()), 1, 1.008);
}

} // namespace

class HdrLibraryTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(obstacle());
        lab::generateEvaluation(folder_ / "e", {.candidates = 2,
                                                .nodes = 3,
                                                .ticks = 300,
                                                .names = {"Größe, \"A\"\u2028#[StartTime: 5"},
                                                .spike = lab::Spike{1, 280}});
    }

    void theJavaLibraryGetsOurPercentiles()
    {
        const Snapshot snapshot(folder_ / "e");
        const std::string log = exported(folder_ / "e", "hlog");
        QCOMPARE(snapshot.runs.size(), 2U);
        for (const Run& run : snapshot.runs) {
            const auto rows = processed(log, "run" + std::to_string(run.id) + ".read");
            QCOMPARE(rows.size(), 300U);
            compareTotals(rows, snapshot.resultOf(run).pooled.ops.at("read").latency);
        }
    }

    void itGetsThoseOfOneNode()
    {
        const Snapshot snapshot(folder_ / "e");
        compareTotals(processed(exported(folder_ / "e", "hlog", {.nodes = true}), "run2.read.gpu03"),
                      snapshot.resultOf(snapshot.runs.at(1)).nodes.at(2).ops.at("read").latency);
    }

    void itGetsTheSameFromASlimCopy()
    {
        writeSlimCopy(folder_ / "e", folder_ / "slim", {}, {}, Bytes{0});
        const Snapshot snapshot(folder_ / "e");
        const Result result = snapshot.resultOf(snapshot.runs.at(1));
        compareTotals(processed(exported(folder_ / "slim", "hlog"), "run2.read"), result.pooled.ops.at("read").latency);
        compareTotals(processed(exported(folder_ / "slim", "hlog", {.nodes = true}), "run2.read.gpu01"),
                      result.nodes.at(0).ops.at("read").latency);
    }

private:
    lab::TempDir folder_;
};

QTEST_GUILESS_MAIN(HdrLibraryTest)
#include "hdr_library_test.moc"
