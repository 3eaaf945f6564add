#include "core/exchange/importer.h"
#include "core/exchange/secrets.h"
#include "tests/core/exchange/tool_texts.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

using namespace fg;
using namespace fg::test;

namespace {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

std::vector<Importer> toolImporters()
{
    return {elbenchoImporter(), mlperfImporter(), io500Importer(), gdsioImporter(), claimsImporter()};
}

/// By the one importer that recognises the first.
ForeignResults readAll(const NamedTexts& texts)
{
    std::vector<SourceFile> files;
    for (const auto& [name, text] : texts) {
        files.push_back(sourceFrom(name, text));
    }
    for (const Importer& importer : toolImporters()) {
        if (std::ranges::all_of(files, importer.recognises)) {
            return importer.read(files);
        }
    }
    throw BadInput("not recognised");
}

ForeignResults readOne(const std::string& text)
{
    return readAll({{"file", text}});
}

std::string refusalOf(const std::string& text)
{
    return errorOf<BadInput>([&] { readOne(text); });
}

std::string detailOf(const ForeignRun& run, const std::string& label)
{
    const auto found = std::ranges::find(run.details, label, [](const auto& detail) { return detail.first; });
    return found == run.details.end() ? "absent" : found->second;
}

std::string upTo(const std::string& text, const std::string& end)
{
    return text.substr(0, text.find(end) + end.size());
}

std::string shown(std::optional<double> value)
{
    return value ? QString::number(*value, 'g', 17).toStdString() : "absent";
}

/// What the table of expected values calls `key`.
std::string valueOf(const ForeignResults& results, const std::string& file, const std::string& key)
{
    const auto isEasyRead = [](const ForeignRun& run) { return run.workload == "IO500 ior-easy-read"; };
    const ForeignRun& run =
        file.starts_with("io500") ? *std::ranges::find_if(results.runs, isEasyRead) : results.runs.at(0);
    const auto side = [&](const char* name) { return run.ops.contains(name) ? run.ops.at(name) : ForeignOperation(); };
    const ForeignOperation only = run.ops.empty() ? ForeignOperation() : run.ops.begin()->second;
    const auto rateAt = [&](const Interval& tick) {
        return static_cast<double>(tick.ops.at("write").bytes) / toSeconds(tick.length);
    };
    const auto leading = [](const std::string& text) { return text.substr(0, text.find(' ')); };
    const QStringList firstDone = qs(detailOf(run, "First done")).split(", ").filter("MiB/s");
    const std::string count = std::to_string(results.runs.size());
    const std::map<std::string, std::string> values{
        {"write_phases", count},
        {"results", count},
        {"hosts", shown(run.nodeCount)},
        {"accelerators", shown(run.gpus)},
        {"write_iops", shown(side("write").iops)},
        {"read_iops", shown(side("read").iops)},
        {"write_bytes_per_s", shown(side("write").bytesPerSecond)},
        {"save_bytes_per_s", shown(side("write").bytesPerSecond)},
        {"read_bytes_per_s", shown(side("read").bytesPerSecond)},
        {"load_bytes_per_s", shown(side("read").bytesPerSecond)},
        {"bytes_per_s", shown(only.bytesPerSecond)},
        {"mean_latency_ns", shown(only.mean)},
        {"errors", shown(only.errors)},
        {"write_bytes_per_s_first_done", shown(firstDone.value(0).section(' ', 0, 0).toDouble() * mib)},
        {"samples", std::to_string(run.ticks.size())},
        {"first_sample_bytes_per_s", run.ticks.empty() ? "" : shown(rateAt(run.ticks.front()))},
        {"last_sample_bytes_per_s", run.ticks.empty() ? "" : shown(rateAt(run.ticks.back()))},
        {"io_type", detailOf(run, "IoType")},
        {"xfer_type", detailOf(run, "XferType")},
        {"score", detailOf(run, "IO500 score")},
        {"bandwidth", leading(detailOf(run, "IO500 bandwidth"))},
        {"metadata", leading(detailOf(run, "IO500 metadata"))},
        {"ior_easy_read", shown(only.bytesPerSecond.value_or(0) / gib)},
        {"au_percent", shown(100 - run.stallPercent.value_or(0))},
        {"au_verdict", detailOf(run, "MLPerf's verdict")},
        {"epochs", std::to_string(split(detailOf(run, "Epochs"), ',').size())},
        {"epoch1_duration", leading(detailOf(run, "Epochs"))},
    };
    return values.at(key.substr(key.find('.') + 1));
}

bool isSane(std::optional<double> value)
{
    return !value || (std::isfinite(*value) && *value >= 0);
}

} // namespace

class ToolResultsTest : public QObject {
    Q_OBJECT

private slots:
    void publicSamplesGiveTheirExpectedValues()
    {
        if (expectedOf("elbencho/").empty()) {
            QSKIP("The samples are not here.");
        }
        for (const char* kind : {"elbencho/", "mlperf/", "io500/", "gdsio/"}) {
            QVERIFY(!expectedOf(kind).empty());
            for (const auto& [file, key, expected] : expectedOf(kind)) {
                const NamedTexts sample{{file, sampleText(file)}};
                if (file.find("appledouble") != std::string::npos) {
                    VERIFY_CONTAINS(errorOf<BadInput>([&] { readAll(sample); }), "AppleDouble");
                    continue;
                }
                const QString found = qs(valueOf(readAll(sample), file, key));
                bool isNumber = false;
                const double number = qs(expected).toDouble(&isNumber);
                QVERIFY2(isNumber ? found != "absent" && std::abs(found.toDouble() - number) <= 1e-5 * number
                                  : found == qs(expected),
                         qPrintable(qs(file) + " " + qs(key) + " is " + found));
            }
        }
    }

    void publicSamplesOfOneRunAreNotCountedTwice()
    {
        if (expectedOf("elbencho/").empty()) {
            QSKIP("The samples are not here.");
        }
        const auto together = [](std::string_view start, std::string_view endings) {
            NamedTexts texts;
            for (const std::string_view ending : split(endings, ' ')) {
                const std::string name = std::string(start).append(ending);
                texts.emplace_back(name, sampleText(name));
            }
            return readAll(texts).runs;
        };
        const auto elbencho = together("elbencho/v2.1-4hosts-write", ".live.csv .out .csv");
        QCOMPARE(elbencho.size(), 1U);
        QCOMPARE(elbencho[0].ticks.size(), 18U);
        const auto io500 = together("io500/2025-hammerspace", ".result_summary.txt .result.txt");
        QCOMPARE(io500.size(), 13U);
        QCOMPARE(io500[0].settings.at("block_size"), "1MiB");
        QVERIFY(io500[0].doubts.empty());
        QCOMPARE(together("mlperf/unet3d-au-fail", ".per_epoch_stats.json .summary.json").size(), 1U);
    }

    void elbenchoLeadsWithLastDoneAndKeepsFirstDone()
    {
        const ForeignResults results = readOne(elbenchoText);
        QCOMPARE(results.runs.size(), 2U);
        const ForeignRun& write = results.runs[0];
        QCOMPARE(write.ops.at("write").bytesPerSecond, 128.0 * mib);
        QCOMPARE(write.seconds, 64.0);
        QCOMPARE(write.startedAt, "2026-03-02T00:59:58Z");
        VERIFY_CONTAINS(detailOf(write, "First done"), "3200 IOPS, 200 MiB/s");
        VERIFY_CONTAINS(write.doubts.at(0), "1.6 times");
        QVERIFY(!write.ops.at("write").mean && !write.settingsAreComplete);
        VERIFY_CONTAINS(results.notes.at(0), "MKDIRS");
    }

    void elbenchosCommandGivesTheSettingsOfOneNode()
    {
        const ForeignRun read = readOne(elbenchoText).runs.at(1);
        const SettingTexts expected{{"pattern", "random"},    {"read_percent", "100"}, {"block_size", "64KiB"},
                                    {"queue_depth", "8"},     {"workers", "4"},        {"files", "8"},
                                    {"dataset_size", "4GiB"}, {"cache", "direct"},     {"warmup", "0s"},
                                    {"duration", "4s"}};
        QCOMPARE(read.settings, expected);
        QVERIFY(read.settingsAreComplete && read.otherOptions.empty() && read.doubts.empty());
        QCOMPARE(read.nodeCount, 2U);
        QCOMPARE(read.depth, 64.0);
        QCOMPARE(read.path, "/mnt/a b");
        QCOMPARE(read.ops.at("read").mean, 3.99e6);
        QCOMPARE(read.ops.at("read").max, 1.2e9);
        QCOMPARE(read.ops.at("read").percentiles.at(99.9), 16384e3);
    }

    void elbenchoInATerminalTakesTheCommandAboveItAndNoSecret()
    {
        const std::string table = elbenchoText.substr(elbenchoText.find("OPERATION"));
        const ForeignResults results = readOne("[me@a ~]$ elbencho -r -b4k \\\n --s3secret hush --mmap /mnt/a\n" +
                                               table + "[me@a ~]$ ./again\n" + replaceAll(table, "16000", "15000"));
        QCOMPARE(results.runs.at(1).settings.at("block_size"), "4KiB");
        QCOMPARE(join(results.runs[1].otherOptions, " "), "--mmap --s3secret");
        QVERIFY(!results.runs.back().settings.contains("block_size") && !results.runs.back().nodeCount);
    }

    void elbenchosThreeFilesOfOnePhaseAreOneRun()
    {
        const ForeignResults results =
            readAll({{"live.csv", elbenchoLive}, {"a.txt", elbenchoText}, {"a.csv", elbenchoCsv}});
        QCOMPARE(results.tool, "elbencho 3.0-1");
        QCOMPARE(results.runs.size(), 2U);
        const ForeignRun& read = results.runs[1];
        QCOMPARE(read.sources.size(), 3U);
        QCOMPARE(read.ops.at("read").mean, 3994e3);
        QCOMPARE(read.ops.at("read").percentiles.at(99), 8192e3);
        QCOMPARE(read.ticks.size(), 3U);
        QCOMPARE(read.ticks[1].ops.at("read").bytes, 0U);
        QCOMPARE(read.ticks[2].ops.at("read").bytes, 1000U * mib);
        QCOMPARE(read.ticks[2].length, 1s);
    }

    void equalElbenchoPhasesAtOtherTimesAreRepeats()
    {
        QCOMPARE(readOne(elbenchoCsv + elbenchoCsv).runs.size(), 1U);
        QCOMPARE(readOne(elbenchoCsv + replaceAll(elbenchoCsv, "T00:01", "T00:02")).runs.size(), 2U);
        QCOMPARE(readOne(elbenchoJson + elbenchoJson).runs.size(), 1U);
    }

    void aLiveFileOfAnotherRunIsNotJoined()
    {
        const std::string longer = replaceAll(elbenchoCsv, "4000,4000,16016", "60000,60000,16016");
        const ForeignResults results = readAll({{"live.csv", elbenchoLive}, {"a.csv", longer}});
        QCOMPARE(results.runs.size(), 2U);
        QVERIFY(results.runs[0].ticks.empty());
        VERIFY_NEAR(*results.runs[1].ops.at("read").bytesPerSecond, 3000.0 * mib / 3.002, 1);
        VERIFY_CONTAINS(results.runs[1].doubts.at(0), "live samples");
    }

    void elbenchosCsvSavedByASpreadsheetReadsTheSame()
    {
        const std::string saved =
            "Results;;\n\n" + replaceAll(replaceAll(elbenchoCsv, ",", ";"), ";16000;", ";16.000;");
        QCOMPARE(readOne(saved).runs.at(0).ops.at("read").iops, 16000.0);
    }

    void elbenchosMixGivesReadsAndWrites()
    {
        const ForeignRun run = readOne(elbenchoJson).runs.at(0);
        QCOMPARE(run.workload, "night 4KiB random 75% reads, 4x2");
        QCOMPARE(run.governingMetric, "read.iops");
        QCOMPARE(run.ops.at("read").iops, 750.0);
        QCOMPARE(run.ops.at("read").mean, 300e3);
        QCOMPARE(run.ops.at("write").bytesPerSecond, 1024000.0);
        QCOMPARE(run.ops.at("write").percentiles.at(99), 2048e3);
        QCOMPARE(run.startedAt, "2026-03-02T00:00:00Z");
    }

    void elbenchosSmallFilesAndStatsHaveRates()
    {
        const ForeignResults results =
            readOne("OPERATION RESULT TYPE FIRST DONE LAST DONE\n"
                    "WRITE Elapsed ms : 900 1000\nFiles/s : 110 100\nThroughput MiB/s : 0 0\n"
                    "Total MiB : 0 0\nFiles total : 99 100\n---\n"
                    "STAT Elapsed ms : 9 10\nFiles/s : 11000 10000\nFiles total : 99 100\n---\n");
        QCOMPARE(results.runs.at(0).ops.at("write").iops, 100.0);
        QVERIFY(!results.runs[0].ops.at("write").bytesPerSecond);
        QCOMPARE(results.runs.at(1).ops.at("stat").iops, 10000.0);
    }

    void elbenchosFailuresAreNoResults()
    {
        const std::string errors = R"("bytes":"2048000","errors":{"total":"3","by_kind":{"http_503":"3"}},)";
        const ForeignRun failed = readOne(replaceAll(elbenchoJson, R"("bytes":"2048000",)", errors)).runs.at(0);
        QCOMPARE(failed.state, RunState::Failed);
        VERIFY_CONTAINS(failed.error, "3 requests failed (http_503)");
        QCOMPARE(readOne(elbenchoText + "Terminating due to interrupt signal.\n").runs.at(1).state,
                 RunState::Interrupted);
        VERIFY_CONTAINS(refusalOf(upTo(elbenchoText, "   =========\n") + "ERROR: File open failed.\n"),
                        "file:6: elbencho failed, and gave no result: \"File open failed.\"");
    }

    void mlperfTrainingGivesReadsGpusAndStall()
    {
        const ForeignRun run = readAll({{"H100-rack/results/ResNet_A100/run1/summary.json", dlioSummary}}).runs.at(0);
        QCOMPARE(run.workload, "resnet50-a100");
        QCOMPARE(run.ops.size(), 1U);
        QCOMPARE(run.ops.at("read").bytesPerSecond, 20.0 * mib);
        QVERIFY(!run.ops.at("read").iops && run.startedAt.empty());
        QCOMPARE(run.gpus, 6U);
        QCOMPARE(run.stallPercent, 15.0);
        QCOMPARE(run.seconds, 120.5);
        QCOMPARE(run.settings, (SettingTexts{{"gpus", "3"}, {"sample_size", "1MiB"}}));
        QCOMPARE(run.state, RunState::Complete);
        VERIFY_CONTAINS(run.doubts.at(0), "fails MLPerf's test");
        VERIFY_CONTAINS(run.doubts.at(1), "fits in its memory");
        QCOMPARE(readAll({{"/home/robert/summary.json", dlioSummary}}).runs.at(0).workload, "DLIO training");
    }

    void mlperfCheckpointIsInGibibytesAndHasNoStall()
    {
        const ForeignResults results = readAll({{"checkpointing/llama3-70b/1/summary.json", dlioCheckpoint}});
        QCOMPARE(results.runs.size(), 1U);
        const ForeignRun& run = results.runs[0];
        QCOMPARE(run.workload, "llama3-70b-restore");
        QCOMPARE(run.ops.at("read").bytesPerSecond, 2.5 * gib);
        QCOMPARE(run.ops.at("restore").mean, 4e9);
        QCOMPARE(run.settings.at("size"), "10GiB");
        QVERIFY(!run.stallPercent);
    }

    void mlperfTreeGivesEachRunOnce()
    {
        const std::string onlyData = R"({"start": "2026-01-01T00:00:00", "num_accelerators": 8, "metric": {}})";
        const ForeignResults results = readAll({{"unet3d/1/1_per_epoch_stats.json", dlioEpochs},
                                                {"unet3d/1/0_per_epoch_stats.json", dlioEpochs},
                                                {"unet3d/1/summary.json", dlioSummary},
                                                {"copy/summary.json", dlioSummary},
                                                {"datagen/summary.json", onlyData},
                                                {"code/dlio/tests/test_data/summary.json", dlioCheckpoint}});
        QCOMPARE(results.runs.size(), 1U);
        QCOMPARE(results.runs[0].sources, (std::vector<std::size_t>{2, 1}));
        QCOMPARE(detailOf(results.runs[0], "Epochs"), "55.50 s, 60.00 s");
        QCOMPARE(results.notes.size(), 4U);
        VERIFY_CONTAINS(refusalOf(onlyData), "no figures");
    }

    void epochsAloneGiveOnlyTimes()
    {
        const ForeignRun run = readOne(dlioEpochs).runs.at(0);
        QCOMPARE(run.seconds, 115.5);
        QVERIFY(run.ops.empty() && !run.stallPercent);
    }

    void io500GivesARunForEachPhase()
    {
        const ForeignResults results = readOne(io500Summary);
        QCOMPARE(results.runs.size(), 12U);
        QCOMPARE(results.runs[0].ops.at("write").bytesPerSecond, 16.0 * gib);
        QCOMPARE(results.runs[1].ops.at("create").iops, 32000.0);
        QCOMPARE(detailOf(results.runs[1], "IO500 score"), "8");
        QVERIFY(results.runs[0].doubts.empty() && !results.runs[0].nodeCount);
        // Old versions repeat their phases before the score.
        QCOMPARE(readOne(upTo(io500Summary, "602.000 seconds\n") + io500Summary).runs.size(), 12U);
    }

    void io500DoubtsShortWritesAndScoresThatDoNotFollow()
    {
        const auto doubtAfter = [](const char* from, const char* to) {
            return readOne(replaceAll(io500Summary, from, to)).runs.at(5).doubts.at(0);
        };
        VERIFY_CONTAINS(doubtAfter("310.000", "31.000"), "only 31.0 s");
        VERIFY_CONTAINS(doubtAfter(" 8.000000 GiB/s", " 9.000000 GiB/s"), "geometric means");
        VERIFY_CONTAINS(doubtAfter("TOTAL 8.0", "TOTAL 8.2"), "geometric means");
    }

    void io500sInvalidPhasesFail()
    {
        const auto marked = readOne(replaceAll(io500Summary, "320.000 seconds", "320.000 seconds [INVALID]")).runs;
        QCOMPARE(marked.at(2).state, RunState::Failed);
        QCOMPARE(marked.at(3).state, RunState::Complete);
        const auto sections = readOne(io500Sections).runs;
        VERIFY_CONTAINS(sections.at(0).error, "invalid. Runtime is smaller");
        QCOMPARE(sections[0].settings.at("block_size"), "2MiB");
        QCOMPARE(sections.at(1).state, RunState::Complete);
        VERIFY_CONTAINS(sections[1].doubts.at(0), "invalid");
    }

    void gdsioReadsTheSameAtAnyWidthOfTerminal()
    {
        const std::size_t start = gdsioSession.find("Xfer");
        for (std::size_t width = 20; width < 200; ++width) {
            std::string wrapped = gdsioSession;
            for (std::size_t at = start + width; at < wrapped.size(); at += width) {
                wrapped.insert(at, "\n");
            }
            const ForeignResults results = readOne(wrapped + gdsioSession);
            QCOMPARE(results.runs.size(), 1U);
            const ForeignRun& run = results.runs[0];
            QCOMPARE(run.workload, "gdsio GPUD 1MiB random reads, 1x4, GPU 3");
            QCOMPARE(run.path, "/mnt/a/f");
            QCOMPARE(run.ops.at("read").bytesPerSecond, 2.0 * gib);
            QCOMPARE(run.ops.at("read").iops, 2048.0);
            QCOMPARE(run.ops.at("read").mean, 1953125.0);
        }
    }

    void gdsioAfterAnErrorFails()
    {
        const ForeignRun run = readOne(replaceAll(gdsioSession, "IoType", "Error: IO failed\nIoType")).runs.at(0);
        QCOMPARE(run.state, RunState::Failed);
        QCOMPARE(readOne(replaceAll(gdsioSession, "ops: 20480", "ops: 0")).runs.at(0).state, RunState::Failed);
    }

    void gdsioBeforeAnErrorFailsUnlessAnotherCommandMadeIt()
    {
        const std::string other = replaceAll(gdsioSession, "ops: 20480", "ops: 20481");
        const std::string error = "Error: Verification failed\n";
        VERIFY_CONTAINS(readOne(gdsioSession + error).runs.at(0).error, "Verification failed");
        const ForeignResults two = readOne(gdsioSession + error + other);
        QVERIFY(two.runs.at(0).state == RunState::Failed && two.runs.at(1).state == RunState::Complete);
        const std::string failed = gdsioSession + "$ gdsio -f /mnt/b/f -x 0\n" + error;
        for (const std::string& text : {failed + other, failed}) {
            const ForeignResults results = readOne(text);
            QVERIFY(results.runs.front().state == RunState::Complete && results.runs.back().error.empty());
            VERIFY_CONTAINS(results.notes.at(0), "1 gdsio command failed, and gave no result");
        }
    }

    void secretsAreRemovedInEveryFormAndNothingElse()
    {
        const auto cleaned = [](const std::string& text) {
            SourceFile file = sourceFrom("file", text);
            removeSecrets(file);
            return file.bytes;
        };
        for (const char* form :
             {"elbencho --s3key # --s3secret=# -r", "elbencho --s3secret \\\n  '#' -r", R"("--s3secret" "#" "-r")",
              R"("--s3secret=#" "-r")", R"(1,"""--s3key"" ""#"" ""-r""",2)", R"({"c":"\"--s3secret\" \"#\" \"-r\""})",
              R"({"http_s3_key" : "#", "bs" : "4k"})", "http_pass=#\nbs=4k", "AWS_SECRET_ACCESS_KEY=\"#\" elbencho",
              "secret_access_key: #\n", "--s3credlist #", "--s3sessiontoken \"#"}) {
            for (const char* secret : {"wJalr/K7+MD=", "a\\/b", "u:secret,v:w"}) {
                QCOMPARE(cleaned(replaceAll(form, "#", secret)), replaceAll(form, "#", "REMOVED"));
            }
        }
        for (const char* text : {"the secret of speed\r\n", R"({"password": null, "secret": "", "a": "b"})",
                                 "--s3key --rand", "/mnt/secrets=1", "secret", "--s3key REMOVED\r\n"}) {
            QCOMPARE(cleaned(text), text);
        }
        QCOMPARE(cleaned("\x1b]0;elbencho --s3key hush\a$ ls\n"), "$ ls\n");
    }

    void aFileThatIsCutOffNamesItsLine()
    {
        const NamedTexts cuts{{upTo(elbenchoText, "16016       160"), "file:16:"},
                              {upTo(elbenchoText, "3999        40"), "file:18:"},
                              {upTo(elbenchoText, "READ        Ela"), "file:15:"},
                              {upTo(elbenchoCsv, "16016,160"), "file:2:"},
                              {upTo(elbenchoCsv, "--dire"), "file:2:"},
                              {upTo(elbenchoLive, "3002,Total,,0,314"), "file:5:"},
                              {upTo(elbenchoJson, "rwmix"), "file:1:"},
                              {upTo(dlioSummary, "percentage\": 8"), "file:8:"},
                              {upTo(io500Summary, "find       1"), "file:7:"},
                              {upTo(io500Summary, "620.000 seconds\n"), "file:8:"},
                              {upTo(io500Sections, "score           = 6"), "file:13:"},
                              {upTo(gdsioSession, "total_time 1"), "file:3:"}};
        for (const auto& [text, place] : cuts) {
            VERIFY_CONTAINS(refusalOf(text), place);
        }
    }

    void aPhaseThatIsNotKnownIsNotTakenForWrites()
    {
        VERIFY_CONTAINS(refusalOf(replaceAll(elbenchoJson, "RWMIX75", "NET")), "none of its phases");
        VERIFY_CONTAINS(refusalOf(replaceAll(elbenchoLive, "READ", "COPY")), "none of its phases");
    }

    void tooManyResultsAreRefused()
    {
        VERIFY_CONTAINS(refusalOf(qs(gdsioSession).repeated(10'001).toStdString()), "over 10000");
    }

    void damagedFilesAreRefusedOrGiveSaneFigures()
    {
        for (const std::string& text : {elbenchoText, elbenchoCsv, elbenchoLive, elbenchoJson, dlioSummary, dlioEpochs,
                                        dlioCheckpoint, io500Summary, io500Sections, gdsioSession}) {
            QVERIFY(holds([&](bool isCut) {
                ForeignResults results;
                if (errorOf<BadInput>([&] { results = readOne(isCut ? cutShort(text) : mangled(text)); }) !=
                    "no error") {
                    return;
                }
                RC_ASSERT(!results.runs.empty() || !results.claims.empty());
                for (const ForeignRun& run : results.runs) {
                    RC_ASSERT(isSane(run.seconds) && isSane(run.stallPercent) && isSane(run.depth));
                    for (const auto& [name, each] : run.ops) {
                        RC_ASSERT(isSane(each.iops) && isSane(each.bytesPerSecond) && isSane(each.mean));
                    }
                }
            }));
        }
    }
};

QTEST_APPLESS_MAIN(ToolResultsTest)
#include "tool_results_test.moc"
