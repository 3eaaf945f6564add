#include "core/exchange/hdr_log.h"
#include "core/measure/packing.h"
#include "core/store/margin.h"
#include "core/store/slim.h"
#include "core/transfer/import.h"
#include "tests/core/store/files.h"
#include "tests/core/transfer/exported.h"
#include "tests/lab/generated.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;

namespace {

std::vector<std::string_view> rowsOfLog(const std::string& log)
{
    std::vector<std::string_view> rows = split(log, '\n');
    std::erase_if(rows, [](std::string_view line) { return !line.starts_with("Tag="); });
    return rows;
}

void addRun(const std::filesystem::path& file, const Run& run, const std::vector<Interval>& ticks,
            RunState state = RunState::Complete)
{
    StoreWriter writer(file);
    begin(writer, run);
    for (const Interval& tick : ticks) {
        writer.add(0, tick);
    }
    writer.flush();
    writer.endRun(state, "");
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    // writeRun: in three ticks one node does 10 + 11 + 12 reads of 1 ms, and the other 3,000 of 3 ms.
    void totalsLeaveOutWarmUp()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 3);
        const auto rows = csvRecords(exported(folder / "e", "csv"));
        QCOMPARE(cellsOf(rows, {{"metric", "read.count"}}), "3033");
        QCOMPARE(cellsOf(rows, {{"metric", "read.iops"}, {"unit", "1/s"}, {"seconds", "3"}}), "1011");
        QCOMPARE(cellsOf(rows, {{"metric", "read.throughput"}, {"unit", "B/s"}}), std::to_string(1011 * 4096));
        QCOMPARE(cellsOf(rows, {{"metric", "read.p99"}, {"unit", "ns"}, {"note", ""}}), "3000000");
        QCOMPARE(cellsOf(rows, {{"metric", "read.p99.9"}}, "note"), "few_samples");
        QCOMPARE(cellsOf(rows,
                         {{"metric", "read.max"},
                          {"source", "measured"},
                          {"simulated", "false"},
                          {"state", "complete"},
                          {"excluded", "false"}},
                         "nodes"),
                 "2");
    }

    void ticksAndNodesAddUpToTheTotals()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 600);
        const auto rows = csvRecords(exported(folder / "e", "csv", {.ticks = true, .nodes = true}));
        std::map<std::string, std::int64_t> sums;
        for (const CsvRecord& row : rows) {
            if (row.at("metric") == "read.count" && row.at("in_totals") == "true") {
                sums[row.at("level")] += std::stoll(row.at("value"));
            }
        }
        const std::int64_t all = (600 * 1010) + (599 * 600 / 2);
        QVERIFY((sums == decltype(sums){{"run", all}, {"node", all}, {"tick", all}, {"node_tick", all}}));
        QCOMPARE(cellsOf(rows, {{"metric", "read.count"}, {"host", "gpu1"}, {"in_totals", "false"}}), "8|9");
        QCOMPARE(cellsOf(rows, {{"metric", "read.count"}, {"level", "tick"}, {"start_s", "256"}}), "1266");
    }

    void aFrozenTickHasARateOfZeroAndNoLatency()
    {
        const lab::TempDir folder;
        const Interval frozen{.tick = 1, .length = 1s, .flow = {.inFlight = 4, .oldest = 1200ms}};
        addRun(folder / "e", makeRun("A"), {makeTick(0, 50, 1ms), frozen});
        const auto rows = csvRecords(exported(folder / "e", "csv", {.ticks = true}));
        QCOMPARE(cellsOf(rows, {{"level", "tick"}, {"metric", "read.iops"}}), "50|0");
        QCOMPARE(cellsOf(rows, {{"level", "tick"}, {"metric", "read.p50"}}), "1000000|");
        QCOMPARE(cellsOf(rows, {{"metric", "flow.oldest"}}), "0|1200000000");
    }

    void failedExcludedAndSimulatedRunsSaySo()
    {
        const lab::TempDir folder;
        lab::generateEvaluation(folder / "e", {.candidates = 1, .nodes = 1, .ticks = 5});
        addRun(folder / "e", makeRun("B"), {}, RunState::Failed);
        setExclusion(folder / "e", 1, "loose cable");
        const auto rows = csvRecords(exported(folder / "e", "csv"));
        QCOMPARE(cellsOf(rows, {{"metric", "gpu.stall"}, {"simulated", "true"}, {"excluded", "true"}}, "note"),
                 "emulated");
        QCOMPARE(cellsOf(rows, {{"run", "2"}, {"state", "failed"}, {"metric", "read.count"}}), "");
        QCOMPARE(cellsOf(rows, {{"run", "2"}, {"metric", "read.iops"}}), "");

        const auto said = exportAs(exportFormatNamed("HLOG"), {folder / "e", folder / "log"});
        QCOMPARE(said.at(1), "It holds 2 runs, and marks 1 simulated, 1 excluded, 1 not complete.");
        const std::string log = replaceAll(lab::readFile(folder / "log"), "\n#  ", "");
        VERIFY_CONTAINS(log, "# run1: simulated, complete, excluded; candidate Array A");
        VERIFY_CONTAINS(log, "it has no histogram");
    }

    void whatASourceDoesNotGiveStaysEmpty()
    {
        const lab::TempDir folder;
        ForeignRun run{.workload = "theirs"};
        run.ops["read"] = {.iops = 1250.5, .mean = 800'000, .percentiles = {{99, 2e6}}};
        const auto store = [&] {
            ImportPreview preview;
            preview.batches.push_back({{sourceFrom("out.txt", "their text")}, {.tool = "a tool", .runs = {run}}});
            importInto(folder / "e", preview, {.candidate = "V"});
        };
        store();
        const auto rows = csvRecords(exported(folder / "e", "csv", {.ticks = true}));
        std::string known;
        for (const CsvRecord& row : rows) {
            QCOMPARE(row.at("source") + row.at("level") + row.at("nodes") + row.at("fingerprint") + row.at("seconds"),
                     "importedrun");
            known += row.at("value").empty() ? "" : row.at("metric") + "=" + row.at("value") + " ";
        }
        QCOMPARE(known, "read.iops=1250.5 read.mean=800000 read.p99=2000000 ");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { exported(folder / "e", "hlog"); }),
                        "none of these runs has a histogram");

        run.seconds = 30;
        run.ops["read"].latency.record(3ms, 100);
        store();
        const std::string log = exported(folder / "e", "hlog", {.nodes = true});
        QCOMPARE(rowsOfLog(log).size(), 1U);
        VERIFY_CONTAINS(log, "\nTag=run2.read,0.000,30.000,3.000,HIST");
        VERIFY_CONTAINS(log, "# run2: imported, complete;");
    }

    void namesStayTextInASpreadsheet()
    {
        const lab::TempDir folder;
        Run run = makeRun("=HYPERLINK(\"x\",\"y\")");
        run.streams[0].workload = "größe; 4k\n@home";
        run.nodes[0].host = "-gpu 1,a";
        addRun(folder / "e", run, {makeTick(0, 5, 1ms)});
        const std::string text = exported(folder / "e", "csv", {.nodes = true});
        QVERIFY(text.starts_with("\xEF\xBB\xBFrun,"));
        const CsvRecord row = csvRecords(text.substr(3)).back();
        QCOMPARE(row.at("candidate"), "'=HYPERLINK(\"x\",\"y\")");
        QCOMPARE(row.at("workload"), "größe; 4k\n@home");
        QCOMPARE(row.at("host"), "'-gpu 1,a");

        const std::string log = exported(folder / "e", "hlog", {.nodes = true});
        QVERIFY(rowsOfLog(log).at(0).starts_with("Tag=run1.read.-gpu%201%2Ca,"));
        VERIFY_CONTAINS(log, "gr%C3%B6%C3%9Fe;");
    }

    void optionsChooseRunsOrNameWhatThereIs()
    {
        const lab::TempDir folder;
        lab::generateEvaluation(folder / "e", {.candidates = 2, .nodes = 2, .ticks = 3, .smallerScales = {1}});
        const auto runsOf = [&](const ExportOptions& options) {
            return cellsOf(csvRecords(exported(folder / "e", "csv", options)), {{"metric", "read.p99"}}, "candidate");
        };
        QCOMPARE(runsOf({.candidate = "array b"}), "Array B|Array B");
        QCOMPARE(runsOf({.workload = "training", .scale = "node"}), "Array A|Array B");
        QCOMPARE(runsOf({.run = 1}), "Array A");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { runsOf({.candidate = "C"}); }), "one of: \"Array A\", \"Array B\".");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { runsOf({.run = 9}); }), "run 9: there is no such run");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { exported(folder / "e", "slim", {.ticks = true}); }),
                        "with --ticks: that is only for csv.");
    }

    void nothingIsLeftOrOverwritten()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 600);
        const std::string before = lab::readFile(folder / "e");
        for (const char* name : {"csv", "hlog"}) {
            const ExportFormat& format = exportFormatNamed(name);
            VERIFY_CONTAINS(errorOf<BadInput>([&] { exportAs(format, {folder / "e", folder / "e"}); }),
                            "it is there already");
            std::stop_source stop;
            const ExportTask task{
                folder / "e", folder / "out", {.ticks = format.heeds.ticks}, stop.get_token(), [&](double /*share*/) {
                    stop.request_stop();
                }};
            QCOMPARE(errorOf<Cancelled>([&] { exportAs(format, task); }), "stopped");
        }
        QCOMPARE(filesIn(folder), 1U);
        QVERIFY(lab::readFile(folder / "e") == before);
    }

    void aSlimCopyGivesWholeStretchesAndNotItsPeaks()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 600);
        writeSlimCopy(folder / "e", folder / "slim", {}, {}, Bytes{0});
        const auto said = exportAs(exportFormatNamed("csv"), {folder / "slim", folder / "out", {.ticks = true}});
        VERIFY_CONTAINS(said.back(), "lacks single ticks of 1 run");
        QCOMPARE(cellsOf(csvRecords(lab::readFile(folder / "out")), {{"level", "tick"}, {"metric", "read.count"}},
                         "seconds"),
                 "256|256|88");
    }

    void runsFollowEachOtherInTheLog()
    {
        const lab::TempDir folder;
        for (const char* start : {"2026-01-02T03:05:05Z", "2026-01-02T03:04:05Z", "2026-01-02T03:04:05Z"}) {
            Run run = makeRun("A", 1, 1, {{"warmup", "2s"}});
            run.startedAt = start;
            addRun(folder / "e", run, {makeTick(-1, 5, 9ms), makeTick(0, 5, 1500us), makeTick(1, 5, 2ms)});
        }
        const std::string log = exported(folder / "e", "hlog");
        // date -u -d 2026-01-02T03:04:05Z +%s
        QVERIFY(log.starts_with("#[Histogram log format version 1.3]\n#[StartTime: 1767323045.000 "));
        std::string starts;
        for (const std::string_view row : rowsOfLog(log)) {
            starts.append(row.substr(4, row.find(",HIST") - 4)).append(" ");
        }
        QCOMPARE(starts, "run2.read,2.000,1.000,1.500 run2.read,3.000,1.000,2.000 run3.read,4.000,1.000,1.500 "
                         "run3.read,5.000,1.000,2.000 run1.read,62.000,1.000,1.500 run1.read,63.000,1.000,2.000 ");
    }

    void commentsAreShortAndAscii()
    {
        QVERIFY(holds([](const std::string& text, const std::string& more) {
            const std::string comment = hdrLogComment(text + std::string(*rc::gen::inRange(1, 300), 'x') + more);
            RC_ASSERT(comment.ends_with('\n'));
            for (const std::string_view line : split(std::string_view(comment).substr(0, comment.size() - 1), '\n')) {
                RC_ASSERT(line.starts_with("# ") && line.size() < 127);
                RC_ASSERT(std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; }));
            }
        }));
    }

    // With two digits, 1 has the index 1, 1,000 has 2 × 128 + 250 = 506, and 1,000,000 has 12 × 128 + 244 = 1,780.
    void countsAreZigZagWithRunsOfZeroes()
    {
        Histogram histogram;
        for (const Duration value : {1ns, 1000ns, 1000ns, 1'000'000ns}) {
            histogram.record(value);
        }
        QCOMPARE(QByteArray::fromStdString(hdrCounts(histogram)).toHex(' '), "00 02 ef 07 04 f1 13 02");
    }

    void everyValueLandsAtItsIndex()
    {
        QVERIFY(holds([](const std::vector<std::pair<std::uint32_t, std::uint16_t>>& samples) {
            Histogram histogram;
            std::map<std::int64_t, std::int64_t> expected;
            for (const auto& [value, times] : samples) {
                histogram.record(Duration(value), times + 1U);
                const int shift = std::max(0, static_cast<int>(std::bit_width(value)) - 8);
                expected[(shift * 128) + (value >> shift)] += times + 1;
            }
            // A count of -1 is never written, so it marks the end.
            const std::string bytes = hdrCounts(histogram) + '\x01';
            Unpacker in(bytes);
            std::map<std::int64_t, std::int64_t> found;
            for (std::int64_t index = 0, count = 0; (count = in.signedNumber(INT32_MAX)) != -1;) {
                if (count > 0) {
                    found[index] = count;
                }
                index += count < 0 ? -count : 1;
            }
            RC_ASSERT(found == expected);
        }));
    }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
