#include "core/exchange/json_documents.h"
#include "tests/core/exchange/fio_outputs.h"
#include "tests/support/samples.h"

using namespace fg;
using namespace fg::test;

namespace {

std::string jsonRefusal(const std::string& text)
{
    return errorOf<BadInput>([&] { readJsonDocuments(sourceFrom("f", text)); });
}

/// A value of EXPECTED.tsv, such as "read_iops", added up over runs.
double figureOf(std::span<const ForeignRun> runs, std::string_view key)
{
    double sum = 0;
    for (const ForeignRun& run : runs) {
        const auto found = run.ops.find(key.substr(0, key.find('_')));
        if (found != run.ops.end()) {
            const ForeignOperation& operation = found->second;
            sum += key.ends_with("iops")    ? *operation.iops
                   : key.ends_with("per_s") ? *operation.bytesPerSecond
                                            : operation.percentiles.at(99);
        }
    }
    return sum;
}

bool gives(std::span<const ForeignRun> runs, std::string_view key, const std::string& value, const std::string& file)
{
    if (key.starts_with("run") && key != "runs") {
        return gives(runs.subspan(key[3] - '0', 1), key.substr(5), value, file);
    }
    if (key.starts_with("group") && key != "groups") {
        return gives(runs.subspan(key[5] - '0', 1), key.substr(7), value, file);
    }
    const ForeignRun& first = runs.front();
    if (value == "not-poolable") {
        return runs.size() > 1 || std::ranges::all_of(first.ops, [](const auto& entry) {
                   return entry.second.percentiles.empty() && entry.second.latency.count() == 0;
               });
    }
    if (key == "runs" || key == "groups") {
        return std::to_string(runs.size()) == value;
    }
    if (key == "valid" || key == "job_error") {
        return first.state == RunState::Failed &&
               qs(first.error).contains(key == "valid" ? "failed" : qs("error " + value));
    }
    if (key == "json_documents" || key.starts_with("all_clients")) {
        const std::string words =
            key == "json_documents" ? "the last of " + value : value.substr(0, value.find('.')) + " IOPS";
        return runs.size() == 1 && qs(remarksOn(first)).contains(qs(words));
    }
    if (key == "read_p99_ns" && qs(file).contains("short-percentile-list")) {
        return qs(remarksOn(first)).contains("cannot be"); // That value is fio's mistake.
    }
    return std::abs(figureOf(runs, key) - std::stod(value)) <=
           (1e-9 * std::stod(value)) + 1e-5 + (key.ends_with("per_s") ? 0.5 : 0);
}

} // namespace

class FioResultsTest : public QObject {
    Q_OBJECT

private slots:
    void jsonIsFoundInProseAndKnowsItsLines()
    {
        const SourceFile file = sourceFrom("f", "$ tool [x] ${y}\n{\"a\" : NaN,\n\"b\" : [-Infinity, \"NaN \\\" }\", "
                                                "2\n]}{\"c\":\"1.5\"}\n[{\"d\":true}]\n$ ");
        const std::vector<JsonDocument> documents = readJsonDocuments(file);
        QCOMPARE(documents.size(), 3U);
        const JsonValue& first = documents[0].root;
        QCOMPARE(documents[0].before, "$ tool [x] ${y}\n");
        QVERIFY(first["a"] && !first["a"].number() && !first["z"]["y"]);
        QCOMPARE(first["b"].items()[1].text(), "NaN \" }");
        QCOMPARE(first["b"].items()[2].count(), 2U);
        QCOMPARE(first["b"].items()[2].line, 3U);
        QCOMPARE(documents[1].root["c"].number(), 1.5);
        QCOMPARE(documents[2].root.items()[0]["d"].flag(), true);
        QCOMPARE(documents[2].root.line, 5U);
    }

    void badJsonNamesItsLine()
    {
        VERIFY_CONTAINS(jsonRefusal("x\n{\n\"a\" : [1,\n2"),
                        "f:4: the file is cut off here, inside the JSON that starts on line 2");
        VERIFY_CONTAINS(jsonRefusal("{\n\"a\" : 1\n\"b\" : 2\n}"), "f:3: the JSON is damaged");
        VERIFY_CONTAINS(jsonRefusal("{\"a\":" + std::string(1'000'000, '[')),
                        "f:1: the JSON is nested more than 64 deep");
        QCOMPARE(jsonRefusal("{\"a\":" + std::string(63, '[') + std::string(63, ']') + "}"), "no error");
    }

    void samplesGiveTheirExpectedValues()
    {
        std::vector<ExpectedValue> rows = expectedOf("fio-json/");
        std::ranges::copy(expectedOf("fio-text/"), std::back_inserter(rows));
        if (rows.empty()) {
            QSKIP("The samples are not here.");
        }
        for (const auto& [file, key, value] : rows) {
            const std::vector<ForeignRun> runs = fioRuns(sampleText(file));
            QVERIFY2(gives(runs, key, value, file), qPrintable(qs(fmt::format("{} {}", file, key))));
            const RunState state = qs(file).contains("interrupted")
                                       ? RunState::Interrupted
                                       : (qs(file).contains("errors") ? RunState::Failed : RunState::Complete);
            QVERIFY2(std::ranges::count(runs, state, &ForeignRun::state) == std::ssize(runs), file.c_str());
        }
    }

    void oneJobGivesItsFiguresAndSettings()
    {
        const ForeignResults results = readFio({{"out", "note: a warning\n" + jsonOutput({{}}) + "$ "}});
        QCOMPARE(results.tool, "fio 3.33");
        const ForeignRun& run = results.runs.at(0);
        const ForeignOperation& read = run.ops.at("read");
        QCOMPARE(run.ops.size(), 1U);
        QVERIFY(read.count == 10'000U && read.bytes == 40'960'000U && read.iops == 1000 &&
                read.bytesPerSecond == 4'096'000);
        QVERIFY(read.percentiles == (std::map<double, double>{{50, 1004}, {99, 2024}}) && read.max == 900'000);
        QVERIFY(run.seconds == 10 && run.depth == 8 && run.requestBytes == 4096 && run.nodeCount == 1U);
        QCOMPARE(run.startedAt, "2023-11-14T22:13:20Z");
        QCOMPARE(run.path, "/mnt/a");
        QCOMPARE(run.governingMetric, "read.iops");
        QVERIFY(run.settingsAreComplete && run.doubts.empty());
        QCOMPARE(run.settings.at("queue_depth"), "8");
        VERIFY_CONTAINS(remarksOn(run), "Latency: completion only");
    }

    void totalLatencyIsPreferred()
    {
        const ForeignRun run = fioRuns(jsonOutput({{.lat = R"("percentile" : {"99.000000" : 5024},)"}})).at(0);
        QCOMPARE(run.ops.at("read").percentiles.at(99), 5024);
        VERIFY_CONTAINS(remarksOn(run), "Latency: total");
        // Where early versions put it.
        VERIFY_CONTAINS(remarksOn(fioRuns(jsonOutput({{.options = R"(, "lat_percentiles" : "1")"}})).at(0)),
                        "Latency: total");
    }

    void percentilesInTheLastBinAreUnknown()
    {
        const ForeignRun run =
            fioRuns(jsonOutput({{.clat = R"("percentile" : {"50.0" : 1004, "99.0" : 17112760320},)"}})).at(0);
        QVERIFY(run.ops.at("read").percentiles == (std::map<double, double>{{50, 1004}}));
        VERIFY_CONTAINS(remarksOn(run), "about 17 s");
    }

    void jobsAddUpButTheirPercentilesDoNot()
    {
        const JsonJob job{.options = R"(, "numjobs" : "2")"};
        const ForeignRun run = fioRuns(jsonOutput({job, job})).at(0);
        QVERIFY(run.ops.at("read").iops == 2000 && run.ops.at("read").percentiles.empty() && run.depth == 16);
        QCOMPARE(run.parts.at(1).ops.at("read").percentiles.at(99), 2024);
        QVERIFY(run.settingsAreComplete && run.settings.at("workers") == "2");
    }

    void binsPoolToShowTheSlowJob()
    {
        const JsonJob quick{.count = 9800, .clat = R"("percentile" : {"99.0" : 1004}, "bins" : {"1004" : 9800},)"};
        const JsonJob slow{.name = "slow",
                           .count = 200,
                           .clat = R"("percentile" : {"99.0" : 880640}, "bins" : {"481280" : 150, "880640" : 50},)"};
        const Histogram pooled = fioRuns(jsonOutput({quick, slow})).at(0).ops.at("read").latency;
        QCOMPARE(pooled.count(), 10'000U);
        VERIFY_NEAR(pooled.percentile(50)->count(), 1004, 1);
        VERIFY_NEAR(pooled.percentile(99)->count(), 481'280, 1);
        QCOMPARE(pooled.max(), 900us);
        QCOMPARE(fioRuns(jsonOutput({quick, {}})).at(0).ops.at("read").latency.count(), 0U);
    }

    void version2CountsKibibytesAndMicroseconds()
    {
        const ForeignRun run =
            fioRuns(R"({"fio version" : "fio-2.9", "jobs" : [{"jobname" : "j", "groupid" : 0, "error" : 0,
            "write" : {"io_bytes" : 400, "bw" : 40, "iops" : 10, "runtime" : 10000, "clat" : {"max" : 300, "mean" : 110.5,
            "percentile" : {"99.000000" : 258, "0.00" : 0}, "bins" : {"100" : 90, "192" : 10, "FIO_IO_U_PLAT_BITS" : 6}}}}]})")
                .at(0);
        const ForeignOperation& write = run.ops.at("write");
        QVERIFY(write.bytes == 409'600U && write.bytesPerSecond == 40'960 && write.mean == 110'500 && !write.count);
        QVERIFY(write.percentiles == (std::map<double, double>{{99, 258'000}}));
        VERIFY_NEAR(write.latency.percentile(95)->count(), 258'000, 2000);
        QVERIFY(run.settings.empty() && !run.settingsAreComplete && !run.depth && run.startedAt.empty());
    }

    void groupsAreRunsAndASignalStopsTheLast()
    {
        const ForeignResults results = readFio(
            {{"out",
              "fio: terminating on signal 2\n" +
                  jsonOutput({{.name = "a"}, {.name = "b", .group = 1}, {.name = "c", .group = 2, .count = 0}})}});
        QCOMPARE(results.runs.size(), 2U);
        QVERIFY(results.runs[0].state == RunState::Complete && results.runs[1].state == RunState::Interrupted);
        VERIFY_CONTAINS(results.notes.at(0), "\"c\" is left out");
        const auto together = fioRuns(jsonOutput({{}, {.group = 1, .options = R"(, "new_group" : "")"}}));
        QVERIFY(!together.at(0).settingsAreComplete);
        QCOMPARE(together.at(1).workload, "job (group 1)");
    }

    void aRunThatEndedBadlyIsNoResult()
    {
        QCOMPARE(fioRuns(jsonOutput({{}, {.more = R"("error" : 28,)"}})).at(0).error,
                 "fio's job \"job\" failed with error 28 (No space left on device).");
        const ForeignRun goneOn =
            fioRuns(jsonOutput({{.more = R"("error" : 0, "total_err" : 3, "first_error" : 5,)"}})).at(0);
        QVERIFY(goneOn.state == RunState::Failed && goneOn.ops.at("read").errors == 3U);
        QCOMPARE(fioRuns("fio: pid=9, got signal=11\n" + jsonOutput({{}})).at(0).state, RunState::Failed);
        QCOMPARE(fioRuns(jsonOutput({{.seconds = 4}})).at(0).state, RunState::Interrupted);
        QCOMPARE(fioRuns(jsonOutput({{.more = R"("eta" : 50,)"}})).at(0).state, RunState::Interrupted);
        QCOMPARE(fioRuns(jsonOutput({{.more = R"("eta" : 2147483647,)"}})).at(0).state, RunState::Complete);
        VERIFY_CONTAINS(fioRefusal(jsonOutput({})), "fio ran no job");
        VERIFY_CONTAINS(fioRefusal(jsonOutput({{.count = 0}})), "no requests");
        VERIFY_CONTAINS(fioRefusal(jsonOutput({{.count = -10}})),
                        "out:7: \"total_ios\" has a value that fio cannot have written");
    }

    void snapshotsAndCopiesCountOnceButLaterRunsCountToo()
    {
        const std::string whole = jsonOutput({{}});
        const std::vector<ForeignRun> runs = fioRuns(jsonOutput({{.count = 4000, .seconds = 4}}, 4) + whole + whole);
        QCOMPARE(runs.size(), 1U);
        QCOMPARE(runs[0].ops.at("read").count, 10'000U);
        VERIFY_CONTAINS(remarksOn(runs[0]), "the last of 2");
        QCOMPARE(fioRuns(whole + jsonOutput({{.count = 10'100}}, 21)).size(), 2U);
        QCOMPARE(fioRuns("[" + whole + "," + jsonOutput({{}}, 21) + "]").size(), 2U);
        QCOMPARE(readFio({{"a", whole}, {"b", whole}}).runs.size(), 1U);
    }

    void allClientsIsNoHost()
    {
        const auto on = [](const char* host, int seconds = 10) {
            return JsonJob{
                .count = 1000 * seconds, .seconds = seconds, .more = fmt::format(R"("hostname" : "{}",)", host)};
        };
        const JsonJob all{.name = "All clients", .count = 19'900, .more = R"("hostname" : "b",)"};
        for (const std::vector<JsonJob>& jobs :
             {std::vector{on("a"), on("b"), all}, {on("a", 5), on("b", 5), all, on("a"), on("b")}}) {
            const ForeignRun run = fioRuns(jsonOutput(jobs, 10, "client_stats")).at(0);
            QVERIFY(run.ops.at("read").iops == 2000 && run.ops.at("read").count == 20'000U);
            QVERIFY(run.nodeCount == 2U && run.parts.size() == 2 && run.parts[1].host == "b" &&
                    run.settingsAreComplete);
        }
    }

    void aClientMisplacesOptionsAfterAMergedEntry()
    {
        for (const int copies : {1, 2}) {
            const JsonJob first{.options = fmt::format(R"(, "group_reporting" : "", "numjobs" : "{}")", copies)};
            const std::vector<ForeignRun> runs =
                fioRuns(jsonOutput({first, {.name = "next", .group = 1}}, 20, "client_stats"));
            QVERIFY(runs.at(0).settingsAreComplete);
            QCOMPARE(runs.at(1).settings.empty(), copies > 1);
        }
    }

    void settingsThatMayMisleadAreNotComplete()
    {
        const auto runOf = [](const std::vector<JsonJob>& jobs) { return fioRuns(jsonOutput(jobs)).at(0); };
        const ForeignRun merged =
            runOf({{.more = R"("job_runtime" : 30000,)", .options = R"(, "group_reporting" : "")"}});
        QVERIFY(!merged.settingsAreComplete && !merged.depth && !merged.settings.contains("workers"));
        const ForeignRun unlike = runOf({{}, {.name = "deep", .options = R"(, "iodepth" : "64")"}});
        QVERIFY(!unlike.settingsAreComplete && !unlike.settings.contains("queue_depth") && unlike.depth == 72);
        QCOMPARE(unlike.workload, "job + deep");
        const ForeignRun other = runOf({{.options = R"(, "bs" : "8k")"}});
        QVERIFY(!other.settingsAreComplete && other.requestBytes == 4096);
        VERIFY_CONTAINS(remarksOn(other), "ask for blocks of 8KiB");
        VERIFY_CONTAINS(remarksOn(runOf({{}, {.seconds = 2}})), "ran for different times");
    }

    void textChangesUnitsWithinABlock()
    {
        const ForeignRun run = fioRuns(textHead + "Jobs: 2 (f=2): [m(2)][100.0%][eta 00m:00s]\r" + textResult).at(0);
        const ForeignOperation& read = run.ops.at("read");
        QCOMPARE(run.workload, "mix");
        QVERIFY(read.iops == 12'800 && read.bytesPerSecond == 104'857'600 && read.count == 128'000U);
        QVERIFY(read.mean == 300'250 && read.max == 1'234'500'000 && read.percentiles.at(99.9) == 1.1e9);
        QCOMPARE(run.ops.at("write").percentiles.at(99), 8032);
        QVERIFY(run.ops.at("fsync").iops == 5 && run.ops.at("fsync").percentiles.at(50) == 1'401'000);
        QVERIFY(run.depth == 8 && !run.settingsAreComplete && run.doubts.empty() && run.startedAt.empty());
        QVERIFY(run.settings == (SettingTexts{{"block_size", "8KiB"},
                                              {"engine", "aio"},
                                              {"pattern", "random"},
                                              {"queue_depth", "4"},
                                              {"workers", "2"}}));
    }

    void oldTextMeansKibibytes()
    {
        const ForeignRun run = fioRuns(oldText).at(0);
        const ForeignOperation& write = run.ops.at("write");
        QVERIFY(write.bytes == 104'857'600U && write.bytesPerSecond == 524'288 && write.count == 100U &&
                write.max == 18.006e9);
        QVERIFY(write.percentiles == (std::map<double, double>{{50, 900e6}, {99, 3294e6}}));
        QCOMPARE(run.settings.at("block_size"), "1MiB");
    }

    void aCarryThatFioLostIsAdded()
    {
        const std::string lost =
            replaceAll(textResult, "IOPS=12.8k, BW=100MiB/s (105MB/s)", "IOPS=12.0k, BW=11.0MiB/s (12.6MB/s)");
        const ForeignOperation read = fioRuns(replaceAll(lost, "128000", "129700")).at(0).ops.at("read");
        QVERIFY(read.iops == 13'000 && read.bytesPerSecond == 12.0 * mib);
        QCOMPARE(fioRuns(replaceAll(lost, "128000", "120100")).at(0).ops.at("read").iops, 12'000);
    }

    void aPastedCommandCompletesTheSettings()
    {
        const std::string command = "me@gpu:~$ sudo fio --name=mix --rw=randrw --rwmixread=96 --bs=8k --iodepth=4 \\\n"
                                    "> --ioengine=libaio --direct=1 --numjobs=2 --size=1g --runtime=10 --time_based "
                                    "--group_reporting | tee log\n";
        const ForeignRun run = fioRuns(command + textHead + textResult).at(0);
        QVERIFY(run.settingsAreComplete);
        QCOMPARE(run.settings.at("read_percent"), "96");
        for (const auto& [from, to] :
             {std::pair("depth=4", "depth=8"), {"--direct=1", "more.fio"}, {"=1g", "=$SIZE"}, {"jobs=2", "jobs=3"}}) {
            QVERIFY2(
                !fioRuns(replaceAll(command, from, to).append(textHead).append(textResult)).at(0).settingsAreComplete,
                to);
        }
    }

    void textTellsSnapshotsFromRuns()
    {
        const std::string later = replaceAll(textResult, "10:00:00", "10:00:20");
        QCOMPARE(fioRuns(textHead + textResult + later).size(), 1U);
        QCOMPARE(fioRuns(textHead + textResult + textHead + textResult).size(), 1U);
        QCOMPARE(fioRuns(textHead + textResult + textHead + later).size(), 2U);
        QCOMPARE(fioRuns(textResult + replaceAll(later, "pid=77", "pid=99")).size(), 2U);
    }

    void textOfAClientAddsUpItsServers()
    {
        const std::string banner = "hostname=a, be=0, 64-bit, os=Linux, arch=x86-64, fio=fio-3.28, flags=1\n";
        const ForeignRun run = fioRuns(banner + banner + "<a> " + textHead + "<b> " + textHead + "<a> \n" + textResult +
                                       "<b> \n" + textResult + replaceAll(textResult, "mix:", "All clients:"))
                                   .at(0);
        QVERIFY(run.nodeCount == 2U && run.ops.at("read").iops == 25'600 && run.parts.at(1).host == "b");
        QCOMPARE(run.settings.at("workers"), "2");
    }

    void excerptsOfAClientLoseNothing()
    {
        const std::string all = "All clients: (groupid=0, jobs=2): err= 0: pid=0: Mon Mar  4 10:00:00 2024\n"
                                "  read: IOPS=25.6k, BW=200Mi (210M)(2000MiB/10000msec)\n";
        const std::vector<ForeignRun> sums = fioRuns(all + replaceAll(all, "read:", "write:"));
        QVERIFY(sums.at(0).ops.at("read").bytesPerSecond == 200.0 * mib && !sums[0].nodeCount);
        QCOMPARE(sums.at(1).ops.at("write").iops, 25'600);
        QCOMPARE(fioRuns(textResult + textResult + all).at(0).ops.at("read").iops, 25'600);
        VERIFY_CONTAINS(remarksOn(fioRuns(textResult + all).at(0)), "gave 2 results, and the text has 1");
    }

    void textThatFailedOrIsCutOffSaysSo()
    {
        VERIFY_CONTAINS(fioRuns(replaceAll(textResult, "err= 0",
                                           "err= 5 (file:io_u.c:1, func=io_u error, error=Input/output error)"))
                            .at(0)
                            .error,
                        "error 5 (Input/output error)");
        QCOMPARE(fioRuns(textHead + "fio: terminating on signal 15\n" + textResult).at(0).state, RunState::Interrupted);
        VERIFY_CONTAINS(
            fioRefusal(textHead + "fio: pid=0, err=13/file:filesetup.c:1, func=open, error=Permission denied\n"),
            "Permission denied");
        VERIFY_CONTAINS(fioRefusal(textHead + textResult.substr(0, textResult.find("250]"))),
                        "out:12: fio's output is cut off");
        VERIFY_CONTAINS(fioRuns(textResult.substr(0, textResult.find("  write"))).at(0).doubts.at(0), "an excerpt");
        VERIFY_CONTAINS(fioRefusal("read: IOPS=5, BW=20KiB/s\nread: IOPS=6, BW=24KiB/s\n"),
                        "out:2: these are the second read figures");
        VERIFY_CONTAINS(fioRefusal("3;fio-3.41;job;0;0;400\n"), "terse");
    }

    void whatIsCutShortIsRefusedOrWhole()
    {
        for (const std::string& text : {jsonOutput({{}, {}}), textHead + textResult}) {
            const ForeignRun whole = fioRuns(text).at(0);
            for (std::size_t length = 0; length < text.size(); ++length) {
                if (const std::string cut = text.substr(0, length); fioRefusal(cut) == "no error") {
                    const ForeignRun run = fioRuns(cut).at(0);
                    QVERIFY2(run.ops.size() == whole.ops.size() &&
                                 run.ops.at("read").count == whole.ops.at("read").count,
                             cut.c_str());
                }
            }
        }
    }

    void damageGivesNothingButBadInput()
    {
        const JsonJob binned{.clat = R"("percentile" : {"99.0" : 1004}, "bins" : {"1004" : 9800, "481280" : 200},)"};
        for (const std::string& text : {jsonOutput({binned, binned}), textHead + textResult, oldText}) {
            QVERIFY(holds([&] {
                try {
                    for (const ForeignRun& run : fioRuns(mangled(text))) {
                        for (const auto& [name, operation] : run.ops) {
                            RC_ASSERT(std::isfinite(operation.iops.value_or(0) + operation.mean.value_or(0)));
                        }
                    }
                } catch (const BadInput& error) {
                    RC_ASSERT(qs(error.what()).contains("out"));
                }
            }));
        }
    }
};

QTEST_GUILESS_MAIN(FioResultsTest)
#include "fio_results_test.moc"
