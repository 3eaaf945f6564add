#include "core/store/last_plan.h"
#include "core/store/margin.h"
#include "core/store/merge.h"
#include "core/store/reader.h"
#include "core/store/slim.h"
#include "tests/core/store/files.h"
#include "tests/lab/generated.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

void add(const fs::path& file, const Run& run, std::uint64_t reads = 100)
{
    StoreWriter writer(file);
    begin(writer, run);
    writer.add(0, makeTick(0, reads, 1ms));
    writer.endRun(run.state, "");
}

std::string repeatsIn(const fs::path& file)
{
    return sql(file, "SELECT candidate || repeat FROM runs");
}

/// All that the file holds of intervals.
std::string intervalsIn(const fs::path& file, const std::string& uuid)
{
    std::string text;
    for (const char* query :
         {"SELECT span, node, tick, ticks, length_ns, oldest_ns, last_completion_ns FROM interval",
          "SELECT span, node, tick, name, count, mean_ns, hex(histograms) FROM series",
          "SELECT span, node, tick, name, amount FROM counter", "SELECT span, tick, peak FROM outline"}) {
        text += sql(file, std::string(query) + " WHERE run = (SELECT id FROM run WHERE uuid = '" + uuid +
                              "') ORDER BY 1, 2, 3");
    }
    return hashText(text);
}

/// What whole-run figures, worst nodes and caveats are computed from.
std::vector<Interval> totalsIn(const fs::path& file)
{
    const StoreReader reader(file);
    std::vector<Interval> totals;
    for (const Run& run : reader.runs()) {
        const std::int64_t end = reader.pooledEnd(run.id, 0);
        totals.push_back(reader.merged(run.id, 0, {}, 0, end));
        totals.push_back(reader.merged(run.id, 0, {}, run.lead().timeline.firstTick(), 0));
        for (std::size_t node = 0; node < run.nodes.size(); ++node) {
            totals.push_back(reader.merged(run.id, 0, node, 0, end));
        }
    }
    return totals;
}

constexpr const char* totalsInSql = "SELECT run, seconds FROM runs; SELECT * FROM totals; SELECT * FROM emulated_stall";

} // namespace

class SharingTest : public QObject {
    Q_OBJECT

    lab::TempDir kept_;
    fs::path big_ = kept_ / "big";

private slots:
    void initTestCase()
    {
        lab::generateEvaluation(big_, {.candidates = 2, .nodes = 4, .ticks = 700, .spike = lab::Spike{0, 444}});
    }

    void aMergeBringsEverythingOnce()
    {
        const lab::TempDir folder;
        const fs::path mine = folder / "mine";
        const fs::path theirs = folder / "theirs";
        add(mine, makeRun("Array B"));
        saveBookmark(mine, {"m", "mine"});
        lab::generateEvaluation(theirs, {.candidates = 2, .nodes = 2, .ticks = 300});
        Run swept = makeRun("C");
        swept.sweep = {"reads", "queue_depth"};
        add(theirs, swept);
        addNote(theirs, {.run = 2, .at = 5s, .text = "a fan failed"});
        saveBookmark(theirs, {"t", "theirs", {{"at", "5"}}});
        setExclusion(theirs, 1, "a backup ran");
        const std::string source = lab::readFile(theirs);

        std::vector<double> shares;
        QCOMPARE(describe(mergeEvaluations(mine, theirs, {}, [&](double share) { shares.push_back(share); })),
                 "Added 3 runs, 1 note and 1 bookmark.");
        QVERIFY(std::ranges::is_sorted(shares) && shares.front() < 0.1 && shares.back() > 0.9 && shares.back() <= 1);
        const StoreReader reader(mine);
        const std::vector<Run> runs = reader.runs();
        QCOMPARE(reader.candidates(), (std::vector<std::string>{"Array B", "Array A", "C"}));
        QCOMPARE(runs.at(1).exclusion, "a backup ran");
        QVERIFY(runs.at(2).simulated() && runs.at(3).sweep == swept.sweep);
        QCOMPARE(intervalsIn(mine, runs[2].uuid), intervalsIn(theirs, runs[2].uuid));
        VERIFY_CONTAINS(reader.planOf(3), "# Generated");
        QCOMPARE(reader.notes().at(0).run, 3);
        QCOMPARE(sql(mine, "SELECT * FROM bookmarks; PRAGMA foreign_key_check"), "1|mine|NULL;2|theirs|at=5;");

        const std::string merged = lab::readFile(mine);
        QCOMPARE(describe(mergeEvaluations(mine, theirs)),
                 "There was nothing to add. Skipped 3 runs that this evaluation already had.");
        QVERIFY(lab::readFile(mine) == merged && lab::readFile(theirs) == source);
        QCOMPARE(filesIn(folder), 2U);
    }

    void twoPeoplesRepeatsGetNumbersOfTheirOwn()
    {
        const lab::TempDir folder;
        const fs::path mine = folder / "mine";
        const fs::path theirs = folder / "theirs";
        Run failed = makeRun("B", 1);
        failed.state = RunState::Failed;
        Run elsewhere = makeRun("D", 1);
        for (const Run& run : {makeRun("A", 1), makeRun("A", 2), failed, elsewhere}) {
            add(mine, run);
        }
        elsewhere.uuid = randomUuid();
        elsewhere.nodes[0].host = "other";
        for (const Run& run : {makeRun("A", 1), makeRun("A", 2), makeRun("B", 1), makeRun("C", 1), elsewhere}) {
            add(theirs, run);
        }
        const MergeOutcome outcome = mergeEvaluations(mine, theirs);
        QCOMPARE(repeatsIn(mine), "A1;A2;B1;D1;A3;A4;B1;C1;D1;");
        VERIFY_CONTAINS(describe(outcome), "Gave 2 runs the next free repeat number");
        VERIFY_CONTAINS(describe(outcome), "The source made 1 run on other nodes");

        add(theirs, makeRun("A", 3));
        mergeEvaluations(mine, theirs);
        QCOMPARE(repeatsIn(mine), "A1;A2;B1;D1;A3;A4;B1;C1;D1;A5;");
        mergeEvaluations(theirs, mine);
        QCOMPARE(sql(theirs, "SELECT count(*), count(DISTINCT repeat) FROM runs WHERE candidate = 'A'"), "5|5;");
    }

    void anExclusionInEitherFileHoldsAndOwnBookmarksStand()
    {
        const lab::TempDir folder;
        const fs::path mine = folder / "mine";
        const fs::path theirs = folder / "theirs";
        for (const int repeat : {1, 2, 3}) {
            add(mine, makeRun("A", repeat));
        }
        saveBookmark(mine, {"b", "first"});
        fs::copy_file(mine, theirs);
        setExclusion(mine, 1, "mine");
        setExclusion(mine, 2, "mine");
        setExclusion(theirs, 2, "theirs");
        setExclusion(theirs, 3, "theirs");
        add(theirs, makeRun("A", 3));
        saveBookmark(theirs, {"b", "reworded"});
        const MergeOutcome outcome = mergeEvaluations(mine, theirs);
        QCOMPARE(sql(mine, "SELECT repeat, excluded FROM runs; SELECT note FROM bookmarks"),
                 "1|mine;2|mine;3|theirs;3|NULL;first;");
        QVERIFY(outcome.excluded == 1 && outcome.exclusionsKept == 2 && outcome.bookmarksKept == 1);
    }

    void aRunInProgressComesOnceItHasEnded()
    {
        const lab::TempDir folder;
        const fs::path mine = folder / "mine";
        const fs::path theirs = folder / "theirs";
        add(mine, makeRun("B"));
        StoreWriter writer(theirs);
        begin(writer, makeRun("A"));
        writer.add(0, makeTick(0, 5, 1ms));
        writer.flush();
        fs::copy_file(theirs, folder / "early");
        addNote(theirs, {.run = 1, .text = "so far so good"});
        VERIFY_CONTAINS(describe(mergeEvaluations(mine, theirs)), "Left out reads · slice · A · repeat 1");
        QCOMPARE(sql(mine, "SELECT count(*) FROM run; SELECT count(*) FROM note"), "1;0;");
        VERIFY_CONTAINS(errorOf([&] { mergeEvaluations(theirs, mine); }), "feedgauge is writing it");

        mergeEvaluations(mine, folder / "early");
        QCOMPARE(sql(mine, "SELECT state, seconds FROM runs WHERE run = 2"), "interrupted|1.0;");
        writer.add(0, makeTick(1, 5, 1ms));
        writer.endRun(RunState::Complete, "");
        QCOMPARE(mergeEvaluations(mine, theirs).replaced, 1U);
        QCOMPARE(mergeEvaluations(mine, folder / "early").replaced, 0U);
        QCOMPARE(sql(mine, "SELECT state, seconds FROM runs WHERE run > 1; SELECT run FROM notes"), "complete|2.0;2;");
    }

    void aRunAndTheOneThatACopyMadeInItsPlaceBothCount()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "original");
            begin(writer, makeRun("A"));
            writer.add(0, makeTick(0, 5, 1ms));
            writer.flush();
            fs::copy_file(folder / "original", folder / "copy");
            writer.endRun(RunState::Complete, "");
        }
        add(folder / "copy", makeRun("A"));
        // The last two take from files that are merged already.
        for (const auto& [into, from, name] : {std::tuple{"original", "copy", "one way"},
                                               {"copy", "original", "other way"},
                                               {"copy", "one way", "third"},
                                               {"copy", "other way", "fourth"}}) {
            fs::copy_file(folder / into, folder / name);
            mergeEvaluations(folder / name, folder / from);
            QCOMPARE(sql(folder / name, "SELECT count(*), count(DISTINCT repeat) FROM run WHERE state = 'complete'"),
                     "2|2;");
            QVERIFY(!mergeEvaluations(folder / name, folder / from).changed());
        }
        QCOMPARE(repeatsIn(folder / "one way") + repeatsIn(folder / "other way"), "A1;A2;A2;A1;");
    }

    void aMixInProgressIsNamedByAllItsMembers()
    {
        const lab::TempDir folder;
        add(folder / "mine", makeRun("B"));
        Run mix = makeRun("A");
        mix.streams.push_back(mix.streams[0]);
        mix.streams[1].workload = "saves";
        StoreWriter writer(folder / "theirs");
        begin(writer, mix);
        QCOMPARE(mergeEvaluations(folder / "mine", folder / "theirs").stillRunning.at(0),
                 "reads + saves · slice · A · repeat 1");
    }

    void thePlanLastRunIntoAFileOutlastsMergingAndSlimming()
    {
        const lab::TempDir folder;
        const auto run = [&](const char* file, const std::string& plan) {
            StoreWriter writer(folder / file);
            writer.adoptPlan("Trial", plan, std::vector<std::string>{"A"});
            writer.beginRun(makeRun("A"));
            writer.endRun(RunState::Complete, "");
        };
        for (const char* plan : {"# mine", "# shared", "# mine"}) {
            run("mine", plan);
        }
        run("theirs", "# theirs");
        run("theirs", "# shared");
        mergeEvaluations(folder / "mine", folder / "theirs");
        QCOMPARE(lastPlanOf(folder / "mine"), "# mine");
        writeSlimCopy(folder / "mine", folder / "slim");
        QCOMPARE(lastPlanOf(folder / "slim"), "# mine");
        run("mine", "# theirs");
        QCOMPARE(lastPlanOf(folder / "mine"), "# theirs");
    }

    void aSourceThatIsWrittenMeanwhileIsReadAgain_data()
    {
        QTest::addColumn<bool>("merging");
        QTest::addColumn<bool>("writerStays");
        QTest::newRow("slim") << false << false;
        QTest::newRow("slim, and the writer stays") << false << true;
        QTest::newRow("merge") << true << false;
        QTest::newRow("merge, and the writer stays") << true << true;
    }
    void aSourceThatIsWrittenMeanwhileIsReadAgain()
    {
        QFETCH(const bool, merging);
        QFETCH(const bool, writerStays);
        const lab::TempDir folder;
        const fs::path source = folder / "source";
        const fs::path result = folder / "result";
        // Replacing a slim run frees pages and fills them with other rows, under the reader's feet.
        writeSlimCopy(big_, source);
        bool written = false;
        std::unique_ptr<StoreWriter> writer;
        const auto writeOnce = [&](double) {
            if (!std::exchange(written, true)) {
                mergeEvaluations(source, big_);
                add(source, makeRun("Late"));
                writer = writerStays ? std::make_unique<StoreWriter>(source) : nullptr;
            }
        };
        if (merging) {
            std::ignore = StoreWriter(result).uuid();
            QCOMPARE(mergeEvaluations(result, source, {}, writeOnce).added, 3U);
        } else {
            writeSlimCopy(source, result, {}, writeOnce);
        }
        writer.reset();
        QCOMPARE(repeatsIn(result), "Array A1;Array B1;Late1;");
        QVERIFY(totalsIn(result) == totalsIn(source));
        QCOMPARE(filesIn(folder), 2U);
    }

    void aSourceThatKeepsChangingIsNamedAndNothingIsWritten()
    {
        const lab::TempDir folder;
        add(folder / "source", makeRun("A"));
        add(folder / "mine", makeRun("B"));
        const std::string before = lab::readFile(folder / "mine");
        const auto touch = [&](double) {
            fs::last_write_time(folder / "source", fs::last_write_time(folder / "source") + 1s);
        };
        VERIFY_CONTAINS(errorOf([&] { writeSlimCopy(folder / "source", folder / "slim", {}, touch); }),
                        "kept changing");
        VERIFY_CONTAINS(errorOf([&] { mergeEvaluations(folder / "mine", folder / "source", {}, touch); }),
                        "kept changing");
        QVERIFY(lab::readFile(folder / "mine") == before);
        QCOMPARE(filesIn(folder), 2U);
    }

    void aMergeThatFailsChangesNothing_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("message");
        QTest::newRow("newer") << "PRAGMA user_version = 99" << "comes from a newer version";
        QTest::newRow("damaged") << "UPDATE series SET histograms = x'01ff' WHERE node = 1 AND tick = 9"
                                 << "theirs: the evaluation is damaged";
        QTest::newRow("a view for a table") << "ALTER TABLE counter RENAME TO c; CREATE VIEW counter AS SELECT * FROM c"
                                            << "theirs: the evaluation is damaged";
    }
    void aMergeThatFailsChangesNothing()
    {
        QFETCH(const QString, change);
        QFETCH(const QString, message);
        const lab::TempDir folder;
        add(folder / "mine", makeRun("B"));
        add(folder / "sound", makeRun("C"));
        writeRun(folder / "theirs", 10);
        QCOMPARE(sql(folder / "theirs", change.toStdString()), "");
        const std::string before = lab::readFile(folder / "mine");
        VERIFY_CONTAINS(
            errorOf<BadInput>([&] { mergeAll(folder / "mine", std::vector{folder / "sound", folder / "theirs"}); }),
            message);
        QVERIFY(lab::readFile(folder / "mine") == before);
        QCOMPARE(filesIn(folder), 3U);
    }

    void whatCannotBeMergedIsNamed()
    {
        const lab::TempDir folder;
        const fs::path mine = folder / "mine";
        const auto merging = [](const fs::path& into, const fs::path& from) {
            return errorOf<BadInput>([&] { mergeEvaluations(into, from); });
        };
        add(mine, makeRun("B"));
        const std::string before = lab::readFile(mine);
        fs::create_symlink(mine, folder / "link");
        VERIFY_CONTAINS(merging(mine, folder / "link"), "into itself");
        VERIFY_CONTAINS(merging(mine, folder / "none"), "No such file");
        VERIFY_CONTAINS(merging(folder / "none", mine), "No such file");
        std::stop_source stop;
        const auto stopHalfway = [&](double share) { std::ignore = share > 0.5 && stop.request_stop(); };
        QCOMPARE(errorOf<Cancelled>([&] { mergeEvaluations(mine, big_, stop.get_token(), stopHalfway); }), "stopped");
        fs::permissions(mine, fs::perms::owner_read);
        VERIFY_CONTAINS(merging(mine, big_), "it is read-only");
        QVERIFY(lab::readFile(mine) == before);
        QCOMPARE(filesIn(folder), 2U);
    }

    void aFileWithATriggerIsRefusedOnEitherSide()
    {
        const lab::TempDir folder;
        add(folder / "plain", makeRun("A"));
        add(folder / "rigged", makeRun("B"));
        QCOMPARE(sql(folder / "rigged", "CREATE TRIGGER run AFTER INSERT ON run BEGIN DELETE FROM series; END"), "");
        for (const auto& names : {std::pair{"plain", "rigged"}, {"rigged", "plain"}}) {
            VERIFY_CONTAINS(errorOf<BadInput>([&] { mergeEvaluations(folder / names.first, folder / names.second); }),
                            "rigged: someone has added the trigger");
            QCOMPARE(sql(folder / names.first, "SELECT count FROM totals"), "100;");
        }
    }

    void aSlimCopyHasTheSameTotalsAndTheSpike_data()
    {
        QTest::addColumn<int>("room");
        QTest::addColumn<int>("pool");
        QTest::addColumn<int>("node");
        writeSlimCopy(big_, kept_ / "roomy");
        QTest::newRow("roomy") << 24'000'000 << 1 << 16;
        QTest::newRow("no room for fine nodes") << static_cast<int>(fs::file_size(kept_ / "roomy")) - 1 << 1 << 256;
        QTest::newRow("no room for ticks") << 1'500'000 << 16 << 256;
        QTest::newRow("no room at all") << 0 << 256 << 0;
    }
    void aSlimCopyHasTheSameTotalsAndTheSpike()
    {
        QFETCH(const int, room);
        QFETCH(const int, pool);
        QFETCH(const int, node);
        const lab::TempDir folder;
        const fs::path copy = folder / "copy";
        writeSlimCopy(big_, copy, {}, {}, Bytes{static_cast<std::uint64_t>(room)});
        QVERIFY(room == 0 || std::cmp_less_equal(fs::file_size(copy), room));
        QCOMPARE(filesIn(folder), 1U);
        QVERIFY(totalsIn(copy) == totalsIn(big_));
        QCOMPARE(sql(copy, totalsInSql), sql(big_, totalsInSql));
        QCOMPARE(sql(copy, "SELECT count(*) FROM ticks; PRAGMA integrity_check"), "0;ok;");

        const StoreReader full(big_);
        const StoreReader slim(copy);
        QCOMPARE(slim.grain(1).pool, pool);
        QCOMPARE(slim.grain(2).node, node);
        QVERIFY(slim.runs().at(1).uuid == full.runs().at(1).uuid && slim.title() == full.title());
        const std::vector<Interval> outlined = slim.ticksAt(1, 0, slim.outline(1, 0, 256, 0, 700));
        const auto spike = std::ranges::find(outlined, 444, &Interval::tick);
        QVERIFY(spike != outlined.end() && spike->ops.at("read").latency.percentile(99) > 1s);

        // A window around the spike widens to whole roll-ups.
        const std::map<int, std::pair<int, int>> widened{
            {0, {0, 700}}, {1, {440, 450}}, {16, {432, 464}}, {256, {256, 512}}};
        QVERIFY(slim.merged(1, 0, {}, 440, 450).ops ==
                full.merged(1, 0, {}, widened.at(pool).first, widened.at(pool).second).ops);
        QVERIFY(slim.merged(1, 0, 3, 440, 450).ops ==
                full.merged(1, 0, 3, widened.at(node).first, widened.at(node).second).ops);

        writeSlimCopy(copy, folder / "again");
        QVERIFY(totalsIn(folder / "again") == totalsIn(big_));
        QVERIFY(StoreReader(folder / "again").grain(1) == slim.grain(1));
    }

    void aSlimCopyOfAnInterruptedRunKeepsItsEnd()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 300, false);
        addNote(folder / "e", {.run = 1, .text = "the power went"});
        saveBookmark(folder / "e", {"b", "look"});
        setExclusion(folder / "e", 1, "cut short");
        for (const Bytes room : {Bytes{0}, slimRoom}) {
            const fs::path copy = folder / std::to_string(room.count);
            writeSlimCopy(folder / "e", copy, {}, {}, room);
            QVERIFY(totalsIn(copy) == totalsIn(folder / "e"));
            QCOMPARE(sql(copy, "SELECT state, excluded FROM runs; SELECT text FROM notes; SELECT note FROM bookmarks"),
                     "interrupted|cut short;the power went;look;");
            const StoreReader slim(copy);
            QCOMPARE(slim.merged(1, 0, {}, 256, 300).length, 44s);
            QCOMPARE(slim.outline(1, 0, 256, 0, 300).back(), 299);
        }
    }

    void aFullRunReplacesItsSlimCopyAndNeverTheReverse()
    {
        const lab::TempDir folder;
        const fs::path full = folder / "full";
        const fs::path mine = folder / "mine";
        writeRun(full, 300);
        const std::string uuid = StoreReader(full).runs().at(0).uuid;
        writeSlimCopy(full, folder / "slim", {}, {}, Bytes{0});
        add(mine, makeRun("B"));
        mergeEvaluations(mine, folder / "slim");
        QVERIFY(StoreReader(mine).grain(2) == (Grain{256, 0}) && StoreReader(mine).grain(1) == Grain{});
        QCOMPARE(sql(mine, "SELECT seconds FROM runs"), "1.0;300.0;");
        addNote(mine, {.run = 2, .text = "mine"});
        QCOMPARE(mergeEvaluations(mine, full).replaced, 1U);
        QCOMPARE(mergeEvaluations(mine, folder / "slim").alreadyThere, 1U);
        QCOMPARE(intervalsIn(mine, uuid), intervalsIn(full, uuid));
        QCOMPARE(sql(mine, "SELECT seconds, slim FROM runs; SELECT run FROM notes"), "1.0|0;300.0|0;2;");
    }

    void aSlimCopyOverwritesNothingAndLeavesNoPart()
    {
        const lab::TempDir folder;
        add(folder / "e", makeRun("A"));
        const std::string before = lab::readFile(folder / "e");
        for (const fs::path& source : {big_, folder / "e"}) {
            VERIFY_CONTAINS(errorOf<BadInput>([&] { writeSlimCopy(source, folder / "e"); }), "is there already");
        }
        VERIFY_CONTAINS(errorOf<BadInput>([&] { writeSlimCopy(big_, folder / "no/copy"); }), "Choose a folder");
        std::stop_source stop;
        const auto stopAtOnce = [&](double) { stop.request_stop(); };
        QCOMPARE(errorOf<Cancelled>([&] { writeSlimCopy(big_, folder / "copy", stop.get_token(), stopAtOnce); }),
                 "stopped");
        QVERIFY(lab::readFile(folder / "e") == before);
        QCOMPARE(filesIn(folder), 1U);
    }
};

QTEST_APPLESS_MAIN(SharingTest)
#include "sharing_test.moc"
