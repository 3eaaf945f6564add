#include "core/conduct/resume.h"
#include "core/decision/claims.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence.h"
#include "core/query/imported_marks.h"
#include "core/query/overview.h"
#include "core/query/results.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/report/verification.h"
#include "core/store/merge.h"
#include "core/store/slim.h"
#include "core/transfer/import.h"
#include "core/transfer/import_kind.h"
#include "core/transfer/import_sources.h"
#include "tests/core/exchange/tool_texts.h"
#include "tests/core/report/documents.h"
#include "tests/core/store/files.h"
#include "tests/support/property.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;
using lab::readFile;
using lab::writeFile;

namespace fs = std::filesystem;

namespace {

/// 4 KiB random reads on one node with 32 in flight, whose figures agree with each other.
ForeignRun foreignReads(double iops = 1000, const SettingTexts& settings = {})
{
    return {
        .workload = "reads",
        .kind = "block",
        .settings = settings,
        .settingsAreComplete = true,
        .seconds = 30,
        .nodeCount = 1,
        .ops =
            {{"read",
              {.iops = iops, .bytesPerSecond = iops * 4096, .mean = 32e9 / iops, .percentiles = {{99, 64e9 / iops}}}}},
        .depth = 32,
        .requestBytes = 4096,
        .sources = {0}};
}

ImportPreview previewOf(std::vector<ForeignRun> runs, const std::string& name = "vendor.out")
{
    return {.batches = {{{sourceFrom(name, "the text of " + name + "\r\n")}, {"tool 1.0", std::move(runs)}}}};
}

ImportOutcome add(const fs::path& file, const std::string& candidate, std::vector<ForeignRun> runs)
{
    return importInto(file, previewOf(std::move(runs)), {candidate});
}

/// Two repeats of about 1000 reads a second.
void measure(const Evaluation& evaluation, const std::string& candidate)
{
    for (const int repeat : {1, 2}) {
        evaluation.add(makeRun(candidate, repeat), {makeTick(0, 999 + repeat, 1ms), makeTick(1, 1000, 1ms)});
    }
}

Result lastResultIn(const fs::path& file)
{
    const SnapshotWithImports snapshot(file);
    return snapshot.resultOf(snapshot.runs.back());
}

std::string caveatCodesOf(const ForeignRun& run)
{
    const Evaluation evaluation;
    add(evaluation.file, "V", {run});
    std::string codes;
    for (const Caveat& caveat : caveatsOf(lastResultIn(evaluation.file))) {
        codes += caveat.code + ' ';
    }
    return codes;
}

std::string gdsioLine(double gibPerSecond)
{
    return fmt::format("IoType: READ XferType: GPUD Threads: 4 DataSetSize: 4194304/4194304(KiB) IOSize: 1024(KiB) "
                       "Throughput: {:.6f} GiB/sec, Avg_Latency: {:.6f} usecs ops: 4096 total_time {:.6f} secs\n",
                       gibPerSecond, 3906.25 / gibPerSecond, 4 / gibPerSecond);
}

ImportOutcome importFiles(const fs::path& file, const std::vector<fs::path>& sources)
{
    return importInto(file, previewImport(sources), {"V"});
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

private slots:
    void whatTheSourceDoesNotGiveStaysUnknown()
    {
        const Evaluation evaluation;
        add(evaluation.file, "V", {{.workload = "w", .ops = {{"read", {.bytesPerSecond = 2.5e9}}}, .sources = {0}}});
        const Result result = lastResultIn(evaluation.file);
        QCOMPARE(valueOf("read.throughput", result.pooled), 2.5e9);
        for (const char* metric : {"read.iops", "read.p99", "read.max", "write.throughput", "gpu.stall"}) {
            QVERIFY2(!valueOf(metric, result.pooled), metric);
        }
        QCOMPARE(sql(evaluation.file, "SELECT source, nodes, seconds FROM runs; SELECT count, iops, bytes_per_s, "
                                      "max_ns, source FROM totals; SELECT count(*) FROM ticks"),
                 "imported|NULL|NULL;NULL|NULL|2500000000.0|NULL|imported;0;");
        const CompareView view = evaluation.view();
        QVERIFY(isImported(view.cards.at(0)));
        VERIFY_CONTAINS(view.finding, "Imported: ");
        QCOMPARE(view.cards[0].figures.at(1).comparison, "not in the source");
        QCOMPARE(view.plots.throughput.at(0).name, "V (imported)");
        QVERIFY(areAllImported(view.plots.throughput) && !hasMeasuredRuns(readContents(evaluation.file)));
        QVERIFY(view.plots.throughput[0].points.empty());
        QCOMPARE(readOverview(evaluation.file).summary, "1 imported");
        const RunDetail detail = readRunDetail(evaluation.file, {1});
        QCOMPARE(detail.origin, "imported");
        QCOMPARE(detail.title, "Run 1 · V · w · unknown scale · repeat 1");
    }

    void aRecordComesBackFromItsFacts()
    {
        QVERIFY(holds([](const std::vector<std::uint32_t>& numbers, bool flag) {
            ImportRecord record{.tool = "t", .identity = "i", .canMatch = flag, .nodeCount = 1, .hasCourse = !flag};
            std::vector<ImportedPart> parts;
            for (const std::uint32_t number : numbers) {
                const ReportedFigures figures{{fmt::format("read.p9{}.9", number % 10), number / 7.0}};
                record.figures.insert(*figures.begin());
                record.details.emplace_back(std::to_string(number), "a = b");
                record.files.push_back({fmt::format("my file {}", number), "ab"});
                parts.push_back({std::to_string(number), flag ? "" : "host", figures});
            }
            const fg::Run run{.source = "imported", .nodes = {{"n", "", factsOf(record, parts)}}};
            RC_ASSERT(importOf(run) == record);
            RC_ASSERT(importedPartsOf(run) == parts);
        }));
    }

    void hostsAddUpTheirJobsButNeverTheirPercentiles()
    {
        ForeignRun run = foreignReads(600);
        run.nodeCount = 2;
        run.ops["read"].percentiles.clear();
        for (const auto& [host, iops] : {std::pair{"a", 100.0}, {"a", 200.0}, {"b", 300.0}}) {
            run.parts.push_back({"job", host, {{"read", {.iops = iops, .percentiles = {{99, iops * 1000}}}}}});
        }
        const Evaluation evaluation;
        add(evaluation.file, "V", {run});
        const Result result = lastResultIn(evaluation.file);
        QCOMPARE(result.run.hosts(), (std::vector<std::string>{"a", "b"}));
        QCOMPARE(valueOf("read.iops", result.nodes[0]), 300.0);
        QVERIFY(!valueOf("read.p99", result.nodes[0]) && !valueOf("read.p99", result.pooled));
        QCOMPARE(valueOf("read.p99", result.nodes[1]), 3e5);
        QCOMPARE(readNodeTable(evaluation.file, {{1}, "read", "read.p99"}).cells.rows.size(), 4U);
        QCOMPARE(
            sql(evaluation.file, "SELECT host, value FROM imported_figures WHERE statistic = 'p99' ORDER BY value"),
            "a|100000.0;a|200000.0;b|300000.0;");
    }

    void repeatsPoolPercentilesOnlyFromSamples()
    {
        const Evaluation bare;
        add(bare.file, "V", {foreignReads(1000), foreignReads(2000)});
        const Card card = bare.view().cards.at(0);
        QCOMPARE(card.basis, "2 repeats");
        QCOMPARE(card.figures.at(0).value, format(1500.0, Unit::PerSecond));
        QCOMPARE(card.figures.at(1).value, "–");
        QCOMPARE(card.figures[1].comparison, "by repeat: 32.0 ms to 64.0 ms");

        ForeignRun quick = foreignReads(1000);
        ForeignRun slow = foreignReads(1001);
        quick.ops["read"].latency.record(100ns, 9950);
        slow.ops["read"].latency.record(200ns, 50);
        const Evaluation sampled;
        add(sampled.file, "V", {quick, slow});
        const SnapshotWithImports snapshot(sampled.file);
        const Interval pooled = snapshot.standingsIn(snapshot.sets.at(0)).at(0).pooled;
        QCOMPARE(valueOf("read.p99", pooled), 100.0);
        QCOMPARE(valueOf("read.p99.9", pooled), 200.0);
    }

    void aLogWithoutLatenciesDrawsOnlyThroughput()
    {
        ForeignRun run = foreignReads();
        for (const unsigned tick : {0U, 1U, 2U}) {
            run.ticks.push_back({.tick = tick, .length = 1s, .ops = {{"read", {.bytes = 1000U * (tick + 1U)}}}});
        }
        const Evaluation evaluation;
        add(evaluation.file, "V", {run});
        const CompareView view = evaluation.view();
        QCOMPARE(view.plots.throughput.at(0).points.at(2).y, 3000.0);
        QVERIFY(std::isnan(view.plots.tail.at(0).points.at(2).y));
        QCOMPARE(valueOf("read.throughput", lastResultIn(evaluation.file).pooled), 4096000.0);
    }

    void itMatchesOnlyWhenAllIsKnownAndEqual_data()
    {
        QTest::addColumn<QString>("differences");
        for (const char* differences : {"", "block_size", "nodes", "thinktime", "cache"}) {
            QTest::newRow(*differences == 0 ? "equal" : differences) << differences;
        }
    }
    void itMatchesOnlyWhenAllIsKnownAndEqual()
    {
        QFETCH(QString, differences);
        ForeignRun run = foreignReads(2000, {{"block_size", differences == "block_size" ? "8k" : "4096"}});
        run.nodeCount = differences == "nodes" ? std::nullopt : run.nodeCount;
        run.otherOptions.resize(differences == "thinktime" ? 1 : 0, "thinktime=5");
        if (differences == "cache") {
            run.settings = makeRun("A").lead().settings;
            run.settings.erase("cache");
            run.settingsAreComplete = false;
        }
        const Evaluation evaluation;
        measure(evaluation, "A");
        const std::string note = add(evaluation.file, "V", {run}).notes.at(0);
        const ComparisonReport report = readComparison(evaluation.file, std::nullopt);
        if (differences.isEmpty()) {
            VERIFY_CONTAINS(note, "It matches measured run 1");
            const ComparisonRow& row = *std::ranges::find(report.rows, "read.iops", &ComparisonRow::metric);
            VERIFY_NEAR(row.contrast.ratio->value, 2, 0.01);
            QVERIFY(row.imported && report.unmatched.empty() && report.caveats.empty());
            VERIFY_CONTAINS(evaluation.view().match, "Matched, partly imported");
        } else {
            VERIFY_CONTAINS(note, differences);
            QVERIFY(report.rows.empty());
            QCOMPARE(qs(join(report.unmatched.at(0).differences, ",")), differences);
        }
    }

    void twoVendorsMatchOnlyOnAJobThatBothState()
    {
        for (const bool stated : {true, false}) {
            const Evaluation evaluation;
            for (const auto& [vendor, iops] : {std::pair{"V", 1000}, {"W", 3000}}) {
                ForeignRun run = foreignReads(iops);
                run.otherOptions = {"norandommap"};
                run.settingsAreComplete = stated;
                add(evaluation.file, vendor, {run});
            }
            const ComparisonReport report = readComparison(evaluation.file, std::nullopt);
            QCOMPARE(report.rows.empty(), !stated);
            QCOMPARE(report.unmatched.empty(), stated);
        }
    }

    void itIsNeverPooledWithMeasuredRuns()
    {
        const Evaluation evaluation;
        measure(evaluation, "A");
        const ImportOutcome outcome = add(evaluation.file, "a", {foreignReads(1100)});
        VERIFY_CONTAINS(outcome.notes.at(0), "(+10.0%)");
        const std::vector<ChoiceView> views = readAllCards(evaluation.file, std::nullopt);
        QCOMPARE(views.size(), 2U);
        QCOMPARE(views[0].view.cards.at(0).basis, "2 repeats");
        QVERIFY(!isImported(views[0].view.cards[0]) && isImported(views[1].view.cards.at(0)));
        QCOMPARE(readContents(evaluation.file).candidates.size(), 1U);
        QVERIFY(hasMeasuredRuns(readContents(evaluation.file)));
    }

    void itNeverStandsInForARunOfAPlan()
    {
        const Evaluation evaluation;
        const Plan plan = parsePlan("[[node]]\nhost = 'gpu1'\n[[candidate]]\nname = 'A'\npath = '/srv/A'\n[run]\n"
                                    "repeats = 1\n[[workload]]\nname = 'reads'\nkind = 'block'\n",
                                    "plan.toml");
        ForeignRun run = foreignReads();
        run.path = "/srv/A";
        run.parts = {{"job", "gpu1", run.ops}};
        add(evaluation.file, "A", {run});
        QCOMPARE(remainderOf(plan, evaluation.file).runs.size(), 1U);
        evaluation.add(makeRun("A"), {makeTick(0, 1000, 1ms)});
        QCOMPARE(remainderOf(plan, evaluation.file).runs.size(), 0U);
    }

    void itPassesNoRequirementAndReachesNoClaim()
    {
        const Evaluation evaluation;
        measure(evaluation, "A");
        ForeignRun later = foreignReads(7000, {{"queue_depth", "8"}});
        later.startedAt = "2030-01-01T00:00:00Z";
        add(evaluation.file, "V", {foreignReads(5000), foreignReads(5001), foreignReads(5002), later});
        saveTerm(evaluation.file,
                 {"requirement", {{"workload", "reads"}, {"metric", "read.iops"}, {"at_least", "10"}}});
        saveTerm(evaluation.file, {"claim", {{"candidate", "V"}, {"name", "Peak"}, {"iops", "100"}}});
        const Scorecard card = readScorecard(evaluation.file);
        QCOMPARE(card.scores.at(0).outcome(), Outcome::Pass);
        QCOMPARE(card.scores.at(1).outcome(), Outcome::Unproven);
        const std::vector<Card> cards = evaluation.view().cards;
        QCOMPARE(cards.at(0).compliance.value().outcome, Outcome::Pass);
        QCOMPARE(cards.at(1).compliance.value().outcome, Outcome::Unproven);
        QVERIFY(!checkClaims(Grounds(evaluation.file)).claims.at(0).trial);
        QVERIFY(readOverview(evaluation.file).shortfalls.at(0).lines.empty());
    }

    void figuresThatContradictEachOtherGetACaveat()
    {
        QCOMPARE(caveatCodesOf(foreignReads()), "");
        const auto with = [](std::optional<double> ForeignOperation::* figure, double value) {
            ForeignRun run = foreignReads();
            run.ops["read"].*figure = value;
            return run;
        };
        QCOMPARE(caveatCodesOf(with(&ForeignOperation::bytesPerSecond, 4.3e6)), "");
        QCOMPARE(caveatCodesOf(with(&ForeignOperation::bytesPerSecond, 8e6)), "bandwidth_contradicts ");
        QCOMPARE(caveatCodesOf(with(&ForeignOperation::iops, 2000)), "bandwidth_contradicts littles_law ");
        QCOMPARE(caveatCodesOf(with(&ForeignOperation::max, 1e6)), "latencies_contradict ");
        ForeignRun tooQuick = with(&ForeignOperation::mean, 1e6);
        QCOMPARE(caveatCodesOf(tooQuick), "littles_law ");
        tooQuick.settings["rate"] = "1000";
        QCOMPARE(caveatCodesOf(tooQuick), "");
    }

    void importingTwiceAddsNothing()
    {
        const Evaluation evaluation;
        const std::string text = gdsioLine(2) + gdsioLine(4);
        writeFile(evaluation.folder / "one.txt", text);
        writeFile(evaluation.folder / "other name.log", "\xEF\xBB\xBF" + replaceAll(text, "\n", "\r\n"));
        writeFile(evaluation.folder / "longer.txt", text + gdsioLine(8));
        QCOMPARE(importFiles(evaluation.file, {evaluation.folder / "one.txt"}).added, (std::vector<RunId>{1, 2}));
        const std::string before = readFile(evaluation.file);
        const ImportOutcome again =
            importFiles(evaluation.file, {evaluation.folder / "other name.log", evaluation.folder / "one.txt"});
        QCOMPARE(describe(again), "There was nothing to add. Skipped 2 runs that this evaluation already had.");
        QVERIFY(readFile(evaluation.file) == before);
        QCOMPARE(importFiles(evaluation.file, {evaluation.folder / "longer.txt"}).added, std::vector<RunId>{3});
    }

    void claimsBecomeTermsOnce()
    {
        const Evaluation evaluation;
        writeFile(evaluation.folder / "a.csv", "name,iops,block size\nPeak,1000000,4KiB\n");
        writeFile(evaluation.folder / "b.csv", "name,iops,block size\r\nPeak,1000000,4KiB\r\n");
        writeFile(evaluation.folder / "c.csv", "name,iops,block size\nPeak,2000000,4KiB\n");
        for (const auto& [name, added] : {std::pair{"a.csv", 1U}, {"b.csv", 0U}, {"c.csv", 1U}, {"c.csv", 0U}}) {
            QCOMPARE(importFiles(evaluation.file, {evaluation.folder / name}).claimsAdded, added);
        }
        const Terms terms = termsOf(evaluation.file);
        QCOMPARE(terms.at(0).text("candidate") + terms[0].text("source"), "Va.csv");
        QCOMPARE(terms.at(1).text("name"), "Peak (2)");
        QCOMPARE(terms[1].number("iops"), 2e6);
    }

    void aFailedImportChangesNothing()
    {
        const Evaluation evaluation;
        ForeignRun absurd = foreignReads();
        absurd.ops["read"].iops = 1e30;
        const auto fails = [&] { return errorOf([&] { add(evaluation.file, "V", {foreignReads(), absurd}); }); };
        VERIFY_CONTAINS(fails(), "vendor.out: cannot import \"reads\": its read.iops of 1e+30 is out of range");
        QCOMPARE(filesIn(evaluation.folder), 0U);

        measure(evaluation, "A");
        const std::string before = readFile(evaluation.file);
        VERIFY_CONTAINS(fails(), "out of range");
        std::stop_source stop;
        const auto stopMidway = [&](double) { stop.request_stop(); };
        ForeignRun sampled = foreignReads();
        sampled.ops["read"].latency.record(1ms);
        QCOMPARE(errorOf<Cancelled>(
                     [&] { importInto(evaluation.file, previewOf({sampled}), {"V"}, stop.get_token(), stopMidway); }),
                 "stopped");
        VERIFY_CONTAINS(errorOf([&] { add(evaluation.file, " ", {foreignReads()}); }), "one short line");
        QVERIFY(readFile(evaluation.file) == before);
        QCOMPARE(filesIn(evaluation.folder), 1U);

        const StoreWriter writer(evaluation.file);
        VERIFY_CONTAINS(errorOf([&] { add(evaluation.file, "V", {foreignReads()}); }), "feedgauge is writing it");
    }

    void otherFilesAreToldWhereTheyBelong()
    {
        const Evaluation evaluation;
        measure(evaluation, "A");
        const fs::path file = evaluation.folder / "file";
        const auto refusal = [](const fs::path& path) { return errorOf<BadInput>([&] { previewImport({&path, 1}); }); };
        for (const auto& [text, kind, advice] :
             {std::tuple{"[[candidate]]\nname = 'A'\n", DroppedKind::Plan, "`feedgauge run`"},
              {"[global]\nbs=4k\n[reads]\nrw=randread\n", DroppedKind::FioJob, "`feedgauge convert`"},
              {"fio version 2 iolog\n/f add\n/f open\n/f read 0 4096\n", DroppedKind::IoTrace, "replays it"},
              {"Dear customer,\n", DroppedKind::Unknown, "no results that feedgauge knows"},
              {"\n", DroppedKind::Unknown, "it is empty"}}) {
            writeFile(file, text);
            QCOMPARE(kindOfDropped(file), kind);
            VERIFY_CONTAINS(refusal(file), advice);
        }
        QCOMPARE(kindOfDropped(evaluation.file), DroppedKind::Evaluation);
        VERIFY_CONTAINS(refusal(evaluation.file), "`feedgauge merge`");
        VERIFY_CONTAINS(refusal(evaluation.folder.path()), "there are no results to import");
    }

    void aFolderIsSearchedAndItsOtherFilesPassedOver()
    {
        const Evaluation evaluation;
        const fs::path tree = evaluation.folder / "tree";
        writeFile(tree / "a/out.txt", gdsioLine(2));
        writeFile(tree / "b/out.txt", gdsioLine(4));
        writeFile(tree / ".git/out.txt", gdsioLine(8));
        writeFile(tree / "photo.jpg", std::string(100, '\0'));
        fs::create_directory_symlink(tree, tree / "loop");
        const ImportOutcome outcome = importFiles(evaluation.file, {tree});
        QCOMPARE(outcome.added.size(), 2U);
        VERIFY_CONTAINS(outcome.notes.at(0), "Passed over 1 file with no results that feedgauge can read: photo.jpg");
        VERIFY_CONTAINS(outcome.notes.at(1), "the file has zero bytes");
        saveKeptSources(evaluation.file, std::nullopt, evaluation.folder / "back");
        QCOMPARE(readFile(evaluation.folder / "back/b/out.txt"), gdsioLine(4));
    }

    void aVendorsKeysAreNeitherStoredNorExported()
    {
        const Evaluation evaluation;
        const std::string keys = R"("--s3key" "AKIAhush" "--s3secret" "hush/hush" "--lat")";
        for (const auto& [name, text] : {std::pair{"out.txt", elbenchoText}, {"out.csv", elbenchoCsv}}) {
            writeFile(evaluation.folder / "in" / name, replaceAll(text, R"("--lat")", keys));
        }
        const ImportOutcome outcome = importFiles(evaluation.file, {evaluation.folder / "in"});
        VERIFY_CONTAINS(join(outcome.notes, " "), "Found keys or passwords in out.csv, out.txt.");
        QCOMPARE(readFile(evaluation.file).find("hush"), std::string::npos);
        QCOMPARE(saveKeptSources(evaluation.file, std::nullopt, evaluation.folder / "back").size(), 2U);
        QCOMPARE(readFile(evaluation.folder / "back/out.txt"),
                 replaceAll(elbenchoText, R"("--lat")", R"("--s3key" "REMOVED" "--s3secret" "REMOVED" "--lat")"));
        QCOMPARE(readFile(evaluation.folder / "back/out.csv").find("hush"), std::string::npos);
    }

    void thePreviewGivesTheScoresOfIo500Once()
    {
        const lab::TempDir folder;
        writeFile(folder / "summary.txt", io500Summary);
        const doc::Blocks blocks = blocksOf(previewImport(std::vector{folder / "summary.txt"}));
        QCOMPARE(std::get<doc::Heading>(blocks.at(1)).text, "Scores");
        QCOMPARE(std::get<doc::List>(blocks.at(2)).items.size(), 1U);
        VERIFY_CONTAINS(std::get<doc::List>(blocks.at(2)).items[0], "IO500 score 8;");
    }

    void theSourceSurvivesAMergeAndIsLeftOutOfASlimCopy()
    {
        const Evaluation theirs;
        const Evaluation mine;
        ForeignRun run = foreignReads();
        run.ops["read"].latency.record(1ms, 30'000);
        add(theirs.file, "V", {run});
        measure(mine, "A");
        QCOMPARE(mergeEvaluations(mine.file, theirs.file).added, 1U);
        QCOMPARE(add(mine.file, "V", {run}).alreadyThere, 1U);
        QCOMPARE(readFile(saveKeptSources(mine.file, 3, mine.folder / "out").at(0)), "the text of vendor.out\r\n");
        VERIFY_CONTAINS(errorOf([&] { saveKeptSources(mine.file, 3, mine.folder / "out"); }), "it is there already");
        QCOMPARE(verify(mine.file, {}).runs.at(2).outcome, VerifiedRun::Outcome::Intact);

        const fs::path slim = mine.folder / "slim";
        writeSlimCopy(mine.file, slim);
        QVERIFY(lastResultIn(slim).pooled == lastResultIn(mine.file).pooled && verify(slim, {}).passed);
        VERIFY_CONTAINS(errorOf([&] { saveKeptSources(slim, 3, mine.folder / "none"); }), "a slim copy has no source");

        sql(mine.file, "UPDATE source SET name = '../../escaped'");
        QCOMPARE(saveKeptSources(mine.file, std::nullopt, mine.folder / "out").at(0), mine.folder / "out/escaped");
        sql(mine.file,
            "UPDATE source SET content = x'41', size = 1; UPDATE fact SET value = '9' WHERE name GLOB '*.iops'");
        VERIFY_CONTAINS(errorOf([&] { saveKeptSources(mine.file, 3, mine.folder / "none"); }), "has changed");
        QCOMPARE(verify(mine.file, {}).runs.at(2).outcome, VerifiedRun::Outcome::Changed);
    }

    void aVendorsCopyOfTheReportHasNothingOfARivalsFile()
    {
        const Evaluation evaluation;
        measure(evaluation, "Alpha");
        ForeignRun run = foreignReads(777'000);
        run.workload = "Turbo9000";
        run.doubts = {"Host quartz1 was cut short."};
        run.parts = {{"job", "quartz1", run.ops}};
        add(evaluation.file, "Zenith", {run});
        const auto textFor = [&](const Audience& audience) {
            return qs(Strings(composeReport(evaluation.file, {audience})).text);
        };
        const QString iops = qs(format(777'000.0, Unit::PerSecond));
        for (const QString& secret : {qs("Turbo9000"), qs("quartz1"), iops, qs("1 imported run")}) {
            VERIFY_CONTAINS(textFor({}), secret);
            VERIFY_CONTAINS(textFor({"Zenith"}), secret);
            QVERIFY2(!textFor({"Alpha"}).contains(secret), qPrintable(secret));
        }
        QVERIFY(!textFor({"Zenith"}).contains("Alpha") && !textFor({.hideHosts = true}).contains("quartz1"));
    }
};

QTEST_GUILESS_MAIN(ImportTest)
#include "import_test.moc"
