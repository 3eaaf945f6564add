#include "core/exchange/source_file.h"
#include "core/exchange/source_stream.h"
#include "core/exchange/torch/profiler_trace.h"
#include "tests/support/checks.h"
#include "tests/support/profiler_traces.h"
#include "tests/support/samples.h"

#include <QProcess>
#include <QStringEncoder>
#include <QTemporaryDir>

using namespace fg;
using namespace fg::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

std::string gzipped(const std::string& bytes)
{
    QProcess gzip;
    gzip.start("gzip", {"-c"});
    gzip.write(bytes.data(), std::ssize(bytes));
    gzip.closeWriteChannel();
    gzip.waitForFinished(-1);
    return gzip.readAllStandardOutput().toStdString();
}

std::string inUtf16(const std::string& text, QStringConverter::Encoding order = QStringConverter::Utf16LE)
{
    // Qt would drop a mark at the start.
    const QString whole = qs(" " + text).mid(1);
    return QByteArray(QStringEncoder(order).encode(whole)).toStdString();
}

std::string repeated(const std::string& text, std::size_t times)
{
    std::string all;
    for (; times > 0; --times) {
        all += text;
    }
    return all;
}

std::string refusalOf(const std::string& bytes)
{
    return errorOf<BadInput>([&] { sourceFrom("f", bytes); });
}

} // namespace

/// With the reading of sources, on which it rests.
class ProfilerTraceTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    fs::path saved(const std::string& bytes)
    {
        fs::path path = folder_.filePath("t.json").toStdString();
        fs::remove(path);
        std::ofstream(path, std::ios::binary) << bytes;
        return path;
    }
    RankTrace read(const std::string& bytes) { return readProfilerTrace(saved(bytes)); }
    std::string errorIn(const std::string& bytes)
    {
        return errorOf<BadInput>([&] { read(bytes); });
    }
    std::string streamed(const std::string& bytes)
    {
        SourceStream stream(saved(bytes));
        std::string text;
        while (const std::optional<std::string_view> line = stream.nextLine()) {
            text.append(*line).append(stream.lineWasEnded() ? "\n" : "");
        }
        return text;
    }

private slots:
    void sourcesAsPeopleSaveThemReadLikeCleanOnes()
    {
        // Long enough for characters and line ends to straddle the blocks that are read.
        const std::string clean = repeated("Größe: 4 µs 𝄞\n\n", 90'000);
        const std::string crlf = replaceAll(clean, "\n", "\r\n");
        for (const std::string& bytes :
             {clean, crlf, replaceAll(clean, "\n", "\r"), "\ufeff" + crlf, inUtf16("\ufeff" + crlf), inUtf16(clean),
              inUtf16("\ufeff" + clean, QStringConverter::Utf16BE), inUtf16(clean, QStringConverter::Utf16BE),
              replaceAll(clean, "4", "\x1b]0;me@host\a\x1b[1;32m4\x1b(B\x1b[m"), replaceAll(clean, ": ", ":\u00a0")}) {
            QVERIFY(sourceFrom("f", bytes).text == clean);
            QVERIFY(streamed(bytes) == clean);
        }
        const std::string packed = gzipped(inUtf16(crlf));
        QVERIFY(streamed(packed) == clean);
        QVERIFY(readSource(saved(packed)).bytes == packed);
        QCOMPARE(sourceFrom("f", gzipped("one\n") + gzipped("two")).text, "one\ntwo"s);
        QCOMPARE(sourceFrom("f", "5 \xb5s; 3 \x80; \x81").text, "5 µs; 3 €; ?"s);
        QCOMPARE(streamed("one\ntw"), "one\ntw"s);
        QCOMPARE(streamed(""), ""s);
    }

    void whatIsNoTextIsRefusedWithItsCause()
    {
        VERIFY_CONTAINS(refusalOf("PK\x03\x04 sheet"), "Save the sheet as CSV");
        VERIFY_CONTAINS(refusalOf("one\ntwo\0"s), "f:2: the file has zero bytes");
        VERIFY_CONTAINS(refusalOf(inUtf16("one\ntwo") + "x"), "f:2: the file's UTF-16 is cut off");
        std::string packed = gzipped("one\ntwo\nthree");
        VERIFY_CONTAINS(refusalOf(packed.substr(0, packed.size() - 8)), "f:3: the file is cut off");
        packed[packed.size() - 8] ^= 1;
        VERIFY_CONTAINS(refusalOf(packed), "gzip data is damaged");

        const fs::path pipe = folder_.filePath("pipe").toStdString();
        QCOMPARE(QProcess::execute("mkfifo", {qs(pipe)}), 0);
        VERIFY_CONTAINS(errorOf([&] { readSource(pipe); }), "a pipe or a device");
        VERIFY_CONTAINS(errorOf([&] { readSource(pipe.parent_path()); }), "a folder");
        VERIFY_CONTAINS(errorOf([&] { readSource(pipe / "none"); }), "cannot read");
        QVERIFY(!isProfilerTrace(pipe));
    }

    void sourcesPastALimitAreRefusedBeforeTheyAreRead()
    {
        const fs::path path = saved("");
        fs::resize_file(path, largestSource.count + 1);
        VERIFY_CONTAINS(errorOf([&] { readSource(path); }), "more than 64MiB");
        fs::resize_file(path, largestStream.count + 1);
        VERIFY_CONTAINS(errorOf([&] { readProfilerTrace(path); }), "more than 16GiB");

        const std::string spaces = gzipped(std::string(8 * mib, ' '));
        VERIFY_CONTAINS(errorIn(gzipped(R"({"traceEvents": [)") + repeated(spaces, 100)), "more than 400 times");
        std::string numbers;
        for (int number = 0; numbers.size() < mib; ++number) {
            numbers += std::to_string(number) + std::string(200, ' ');
        }
        VERIFY_CONTAINS(refusalOf(repeated(gzipped(numbers), 65)), "more than 64MiB");
        VERIFY_CONTAINS(errorOf([&] { streamed("one\n" + std::string(mib, 'x')); }), ":2: the line is longer");
    }

    void waitThatOverlapsWorkOnTheGpuIsNoStall()
    {
        const RankTrace trace = read(trainingTrace(1, 4, 1'750'000'000));
        QVERIFY((trace.times() == StallTimes{4s, 1600ms, 1200ms, 1s}));
        QVERIFY((trace.steps == EventLengths{4, 4s, 1s, 1s}));
        QVERIFY((trace.slices.at(2) == StallSlice{2s, 3s, {1s, 400ms, 300ms, 250ms}}));
        QCOMPARE(trace.rank, 1);
        QCOMPARE(trace.host, "gpu01"s);
        QVERIFY(trace.start == 1'750'000'000s && trace.hasWallClock());
        QCOMPARE(sharesOf(read(trainingTrace(0, 4, 0, 400)).times()).stall, 0.0);
    }

    void whatHasNoEventsIsUnknown()
    {
        QVERIFY((read(profilerJson(stepEvent(0, 100) + waitEvent(0, 30))).times() == StallTimes{100us, 30us}));
        QVERIFY((read(profilerJson(stepEvent(0, 100) + kernelEvent(0, 30))).times() == StallTimes{100us, {}, 70us}));
        VERIFY_CONTAINS(errorIn(profilerJson(profilerEvent("cpu_op", "aten::add", 0, 5))), "has no step");
    }

    void annotationsOnTheGpuAreNeitherStepsNorWork()
    {
        const RankTrace trace = read(profilerJson(
            stepEvent(0, 100) + waitEvent(0, 50) + profilerEvent("gpu_user_annotation", "ProfilerStep#7", 0, 100, 0) +
            profilerEvent("cuda_sync", "Stream Sync", 0, 100, 0) + profilerEvent("gpu_memcpy", "Memcpy", 40, 60, 0)));
        QCOMPARE(trace.steps.count, 1U);
        QVERIFY(trace.times().stall == 40us);
    }

    void severalGpusAreAveragedButNotOneThatWasOnlyTouched()
    {
        const RankTrace trace = read(profilerJson(stepEvent(0, 1000) + waitEvent(0, 400) + kernelEvent(5, 1, 0) +
                                                  kernelEvent(100, 900, 1) + kernelEvent(300, 700, 2)));
        QCOMPARE(trace.gpus, 2U);
        QVERIFY(trace.times().stall == 200us);
    }

    void withoutStepsTheWholeTraceCounts()
    {
        const RankTrace trace = read(profilerJson(waitEvent(600, 300) + kernelEvent(800, 400)));
        QVERIFY((trace.times() == StallTimes{600us, 300us, 200us, 200us}));
        QVERIFY(!trace.hasWallClock());
    }

    void timesAgreeWithCountingEachMicrosecond()
    {
        QVERIFY(holds([&] {
            constexpr int length = 300;
            std::vector<int> seen(length);
            std::string events = stepEvent(1000, 100) + stepEvent(1100, length - 100);
            for (int count = *rc::gen::inRange(2, 30); count > 0; --count) {
                const int from = *rc::gen::resize(100, rc::gen::inRange(0, length));
                const int to = std::min(length, from + *rc::gen::resize(100, rc::gen::inRange(1, 60)));
                const bool isWait = count % 3 == 1;
                events += isWait ? waitEvent(1000 + from, to - from) : kernelEvent(1000 + from, to - from, 0, count);
                std::for_each(seen.begin() + from, seen.begin() + to, [&](int& bits) { bits |= isWait ? 1 : 2; });
            }
            const auto time = [&](int bits) { return 1us * std::ranges::count(seen, bits); };
            RC_ASSERT((read(profilerJson(events)).times() ==
                       StallTimes{1us * length, time(1) + time(3), time(0) + time(1), time(1)}));
        }));
    }

    void aLongTraceIsKeptInFewSlicesAndLosesNoTime()
    {
        const RankTrace trace = read(trainingTrace(0, 1001, 1'750'000'000));
        QVERIFY(trace.slices.size() <= mostStallSlices);
        QVERIFY(trace.times().stall == 1001 * 250ms);
        const Run run{.nodes = {{.facts = factsOf(trace)}}};
        QVERIFY(rankTracesOf(run).at(0) == trace);
    }

    void ranksArePooledByTime()
    {
        const std::vector traces{read(trainingTrace(0, 1, 0, 0)), read(trainingTrace(1, 3, 0, 400)),
                                 read(trainingTrace(1, 4, 60, 400)),
                                 read(profilerJson(stepEvent(0, 9'000'000) + waitEvent(0, 5)))};
        QCOMPARE(sharesOf(traces).stall, 5.0);
        QCOMPARE(gpusIn(traces), 2U);
    }

    void otherFormsOfATraceReadTheSame()
    {
        const std::string clean = trainingTrace(0, 2, 0);
        const std::string list = clean.substr(clean.find("[\n"), clean.rfind(']') + 1 - clean.find("[\n"));
        for (const std::string& bytes :
             {gzipped(clean), inUtf16("\ufeff" + replaceAll(clean, "\n", "\r\n")), replaceAll(clean, "\n", ""), list,
              "[me@gpu01 ~]$ cat ${rank}.json\n" + clean + "[me@gpu01 ~]$ ", replaceAll(clean, "400000,", "4.0e5,"),
              replaceAll(clean, ": 0}", ": 0.0}"),
              replaceAll(replaceAll(clean, "user_annotation", "Operator"), "kernel", "Kernel"),
              replaceAll(clean, "\"External id\": 1", "\"a\": N/A, \"b\": \"\\d\t\\\"]\\\\\", \"c\": [1,]")}) {
            QVERIFY(isProfilerTrace(saved(bytes)));
            QVERIFY((read(bytes).times() == StallTimes{2s, 800ms, 600ms, 500ms}));
        }
        for (const char* other : {R"({"fio version": "3.33", "jobs": [{"ph": 1}]})", "[global]\nbs=4k\n", ""}) {
            QVERIFY(!isProfilerTrace(saved(other)));
        }
    }

    void aTraceThatIsCutOffNamesItsLastLine()
    {
        const std::string whole = trainingTrace(0, 3, 0);
        QVERIFY(holds([&] {
            const std::string part = cutShort(whole.substr(0, whole.size() - 1));
            RC_PRE(part.size() > 40U);
            const auto line = std::ranges::count(part, '\n') + (part.ends_with('\n') ? 0 : 1);
            RC_ASSERT(isProfilerTrace(saved(part)));
            RC_ASSERT(errorIn(part).find(fmt::format("t.json:{}: the trace is cut off", line)) != std::string::npos);
        }));
    }

    void damageIsNamed()
    {
        const std::string step = stepEvent(0, 10);
        VERIFY_CONTAINS(errorIn(profilerJson(step + replaceAll(step, "\"ts\":", "\"ts\""))), ":4: the trace's JSON is");
        VERIFY_CONTAINS(errorIn(profilerJson(step + std::string(100'000, '['))), ":4: the JSON is nested more than 64");
        VERIFY_CONTAINS(errorIn(profilerJson(step) + profilerJson(step)), ":6: more JSON follows");
        VERIFY_CONTAINS(errorIn(profilerJson(step + stepEvent(1'750'000'000'000'000, 5))), "30 days apart");
        QCOMPARE(read(profilerJson(step + kernelEvent(5, -3))).untimed, 1U);
    }

    void aMangledTraceIsRefusedOrGivesPossibleTimes()
    {
        QVERIFY(holds([&] {
            try {
                const StallTimes times = read(mangled(trainingTrace(0, 3, 1'750'000'000))).times();
                RC_ASSERT(times.stall.value_or(0ns) >= 0ns && times.stall <= times.wait && times.stall <= times.idle);
                RC_ASSERT(times.wait <= times.covered && times.idle <= times.covered);
            } catch (const BadInput& error) {
                RC_ASSERT(std::string(error.what()).find("t.json") != std::string::npos);
            }
        }));
    }

    void readingStopsWhenAsked()
    {
        std::stop_source stop;
        const fs::path path = saved(trainingTrace(0, 2000, 0));
        const auto readAll = [&] { readProfilerTrace(path, stop.get_token(), [&](double) { stop.request_stop(); }); };
        QCOMPARE(errorOf<Cancelled>(readAll), "stopped"s);
    }

    void recordedTracesGiveTheirKnownValues()
    {
        const std::vector<ExpectedValue> rows = expectedOf("traces/pytorch");
        if (rows.empty()) {
            QSKIP("The samples are not here.");
        }
        for (const auto& [file, key, value] : rows) {
            QVERIFY(isProfilerTrace(samplePath(file)));
            const RankTrace trace = readProfilerTrace(samplePath(file));
            const auto micro = [](Duration time) { return fmt::format("{}", static_cast<double>(time.count()) / 1e3); };
            const std::map<std::string, std::string> ours{
                {"steps", std::to_string(trace.steps.count)},
                {"step_total", micro(trace.steps.total)},
                {"dataloader_events", std::to_string(trace.waits.count)},
                {"dataloader_total", trace.times().wait ? micro(*trace.times().wait) : "absent"}};
            QCOMPARE(ours.at(key), value);
            QVERIFY(trace.hasWallClock());
        }
    }
};

QTEST_GUILESS_MAIN(ProfilerTraceTest)
#include "profiler_trace_test.moc"
