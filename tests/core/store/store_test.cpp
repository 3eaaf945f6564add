#include "core/record/job_facts.h"
#include "core/record/mixes.h"
#include "core/record/scenario_runs.h"
#include "core/store/margin.h"
#include "core/store/reader.h"
#include "core/store/rice.h"
#include "core/store/telemetry.h"
#include "core/store/terms.h"
#include "tests/core/store/files.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <atomic>
#include <numeric>
#include <random>
#include <set>
#include <thread>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

class StoreTest : public QObject {
    Q_OBJECT

private slots:
    void aRunComesBackAsItWentIn()
    {
        const lab::TempDir folder;
        const fs::path file = folder / "odd ?#%20 name.feedgauge";
        const Run run = makeRun("Müller'); DROP TABLE run; --", 2, 1, {{"rate", "500"}});
        Interval tick = makeTick(0, 0, 0s);
        for (Tally& reads = tick.ops["read"]; reads.count < 20'000; ++reads.count) {
            reads.latency.record(Duration(50'000 + (reads.count * reads.count / 20)));
        }
        tick.ops["read"].errors = 3;
        tick.counters["gpu.stall_ns"] = 17;
        tick.flow = {5, 7ms, 1ms, 900ms, 30ms};
        {
            StoreWriter writer(file);
            begin(writer, run);
            writer.add(0, tick);
            writer.endRun(RunState::Failed, "gpu1: it broke");
        }
        const StoreReader reader(file);
        const Run stored = reader.runs().at(0);
        QCOMPARE(reader.title(), "Trial");
        QCOMPARE(stored.candidate, run.candidate);
        QCOMPARE(stored.state, RunState::Failed);
        QCOMPARE(stored.error, "gpu1: it broke");
        QCOMPARE(stored.lead().settings, run.lead().settings);
        QCOMPARE(stored.nodes.at(0).facts, run.nodes[0].facts);
        QCOMPARE(reader.ticks(stored.id, 0, 0), std::vector{tick});
        QCOMPARE(reader.merged(stored.id, 0, {}, 0, 1), tick);
        QCOMPARE(filesIn(folder), 1U);
    }

    void aSweepIsKeptAndShownInTheRunsView()
    {
        const lab::TempDir folder;
        Run run = makeRun("A", 1, 1, {{"queue_depth", "8"}});
        run.sweep = {"reads", "queue_depth"};
        for (const Run& each : {run, makeRun("B")}) {
            StoreWriter writer(folder / "e");
            begin(writer, each);
            writer.endRun(RunState::Complete, "");
        }
        const std::vector<Run> stored = StoreReader(folder / "e").runs();
        QVERIFY(stored.at(0).sweep == run.sweep && !stored.at(1).sweep);
        QCOMPARE(sql(folder / "e", "SELECT candidate, sweep, swept_key, swept_value FROM runs"),
                 "A|reads|queue_depth|8;B|NULL|NULL|NULL;");
    }

    void anyWindowEqualsTheSumOfItsTicks()
    {
        for (const bool finished : {true, false}) {
            const lab::TempDir folder;
            writeRun(folder / "e", 600, finished);
            const StoreReader reader(folder / "e");
            QCOMPARE(reader.pooledEnd(1, 0), 600);
            QCOMPARE(reader.rows(1, 0, 0, -1, 0, 1).size(), finished ? 1U : 0U);
            QCOMPARE(reader.merged(1, 0, 0, 0, 600).ops.at("read").count, 185'700U);
            QCOMPARE(reader.merged(1, 0, 0, -2, 600).ops.at("read").count, 185'717U);
            QCOMPARE(reader.merged(1, 0, 0, 0, 599).ops.at("read").count, 185'091U);
            QVERIFY(test::holds([&] {
                const auto from = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 600));
                const auto to = *rc::gen::oneOf(rc::gen::just<std::int64_t>(600),
                                                rc::gen::resize(100, rc::gen::inRange<std::int64_t>(from + 1, 601)));
                const auto first = static_cast<std::uint64_t>((to - from) * (from + to + 19) / 2);
                const Interval pooled = reader.merged(1, 0, {}, from, to);
                RC_ASSERT(pooled.length == (to - from) * 1s);
                RC_ASSERT(pooled.ops.at("read").count == first + (1000 * static_cast<std::uint64_t>(to - from)));
                RC_ASSERT(reader.merged(1, 0, 0, from, to).ops.at("read").count == first);
            }));
        }
    }

    void thePoolCoversOnlyTheTimeWhenAllNodesRan()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A", 1, 2));
            for (std::int64_t tick = 0; tick < 5; ++tick) {
                writer.add(0, makeTick(tick, 100, 1ms));
            }
            Interval cutShort = makeTick(2, 50, 1ms);
            cutShort.length = 500ms;
            for (const Interval& tick : {makeTick(0, 100, 1ms), makeTick(1, 100, 1ms), cutShort}) {
                writer.add(1, tick);
            }
            writer.endRun(RunState::Failed, "gpu2: lost");
        }
        const StoreReader reader(folder / "e");
        QCOMPARE(reader.pooledEnd(1, 0), 2);
        QCOMPARE(reader.merged(1, 0, 0, 0, 2).ops.at("read").count, 200U);
        QCOMPARE(reader.ticks(1, 0, 0).size(), 5U);
    }

    void aRunIsRunningOnlyWhileItsWriterLives()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            writer.add(0, makeTick(0, 5, 1ms));
            writer.flush();
            QCOMPARE(StoreReader(folder / "e").runs().at(0).state, RunState::Running);
            QCOMPARE(StoreReader(folder / "e").pooledEnd(1, 0), 1);
            fs::create_symlink(folder / "e", folder / "link");
            VERIFY_CONTAINS(test::errorOf([&] { StoreWriter{folder / "link"}; }), "another feedgauge is writing it");
            QCOMPARE(StoreReader(folder / "link").runs().at(0).state, RunState::Running);
        }
        const std::string before = lab::readFile(folder / "e");
        QCOMPARE(StoreReader(folder / "e").runs().at(0).state, RunState::Interrupted);
        QVERIFY(lab::readFile(folder / "e") == before);
        const StoreWriter next(folder / "e");
        QCOMPARE(StoreReader(folder / "e").runs().at(0).state, RunState::Interrupted);
    }

    void aCopyTakenInMidRunOpensWithoutItsLog()
    {
        const lab::TempDir folder;
        const lab::TempDir elsewhere;
        StoreWriter writer(folder / "e");
        begin(writer, makeRun("A"));
        writer.add(0, makeTick(0, 5, 1ms));
        writer.flush();
        fs::copy_file(folder / "e", elsewhere / "e");
        QCOMPARE(StoreReader(elsewhere / "e").merged(1, 0, {}, 0, 1).ops.at("read").count, 5U);
        QCOMPARE(filesIn(elsewhere), 1U);
    }

    void aCommitThatWasCutShortIsUndoneForReaders()
    {
        const lab::TempDir folder;
        const lab::TempDir crashed;
        writeRun(folder / "e", 300);
        sqlite3* connection = nullptr;
        sqlite3_open((folder / "e").c_str(), &connection);
        // With so small a cache, changed pages reach the file before the commit.
        sqlite3_exec(connection, "PRAGMA cache_size = 1; BEGIN; UPDATE series SET count = 0", nullptr, nullptr,
                     nullptr);
        fs::copy(folder.path(), crashed.path());
        sqlite3_close(connection);
        const std::string before = lab::readFile(crashed / "e");
        QVERIFY(before != lab::readFile(folder / "e"));
        QCOMPARE(StoreReader(crashed / "e").ticks(1, 0, 1).at(5).ops.at("read").count, 1000U);
        QVERIFY(lab::readFile(crashed / "e") == before);
    }

    void withoutWalASlowReaderOnlyDelaysTheWriter()
    {
        REQUIRE_APPLIANCE();
        const lab::Appliance remote;
        const fs::path file = remote.mountPoint() / "e";
        StoreWriter writer(file);
        begin(writer, makeRun("A"));
        {
            const StoreReader slow(file);
            writer.add(0, makeTick(0, 5, 1ms));
            writer.flush();
            writer.add(0, makeTick(1, 5, 1ms));
            QCOMPARE(slow.pooledEnd(1, 0), 0);
            QVERIFY(!fs::exists(remote.mountPoint() / "e-wal"));
        }
        writer.flush();
        QCOMPARE(StoreReader(file).pooledEnd(1, 0), 2);
    }

    void formatOneStillOpens()
    {
        // Recorded on the simulated appliance: tests/core/store/formats/README.md.
        const StoreReader reader(FEEDGAUGE_SOURCE_DIR "/tests/core/store/formats/1.feedgauge");
        const std::vector<Run> runs = reader.runs();
        QCOMPARE(reader.candidates(), (std::vector<std::string>{"Two milliseconds", "Capped"}));
        QCOMPARE(runs.size(), 8U);
        for (const Run& run : runs) {
            QVERIFY(run.counts() && run.simulated());
            QCOMPARE(WorkloadSettings(run.lead().kind, settingsAsRun(run.lead())).fingerprint(),
                     plannedFingerprint(run));
            QCOMPARE(reader.ticks(run.id, 0, 0).size(), run.sweep ? 2U : 25U);
        }
        QVERIFY(runs.back().sweep == (Sweep{"depths", "queue_depth"}));
        const Tally reads = reader.merged(1, 0, {}, 0, 20).ops.at("read");
        QCOMPARE(reads.count + reads.unfinished, 200U);
        VERIFY_BETWEEN(reads.latency.percentile(50).value().count(), 2e6, 2.5e6);
        QVERIFY(reader.merged(3, 0, {}, 0, 20).counters.at("gpu.stall_ns") > 500'000'000);
        VERIFY_BETWEEN(reader.outline(1, 0, 256, 0, 20).size(), 2, 7);
        const TelemetryReader telemetry(reader, 1);
        QCOMPARE(telemetry.nodes(), std::vector<WatchedNode>{{"local"}});
        QVERIFY(telemetry.profile(0).facts.contains("cpu.model") && !telemetry.profile(0).notCollected.empty());
        const auto seen = telemetry.gists();
        const Gist busy = seen->nodes.at(0).named("cpu.busy_percent").front();
        const NodeTracks tracks = telemetry.tracks(0, 0s, 2s);
        const std::vector<double> beats = tracks.named("cpu.busy_percent").front().values;
        QCOMPARE(std::tuple(busy.covered, beats), std::tuple(Duration(2s), std::vector{busy.first, busy.last}));
        VERIFY_BETWEEN(busy.mean, 0.1, 100);
        QCOMPARE(reader.notes().at(0).at, 1s);
        QCOMPARE(reader.bookmarks().at(0).view.at("at"), "1");
        const Terms terms = termsOf(FEEDGAUGE_SOURCE_DIR "/tests/core/store/formats/1.feedgauge");
        QCOMPARE(termIn(terms, "requirement").number("at_most"), 5.0);
        QCOMPARE(termIn(terms, "quote", "Capped").number("usable"), 1e6);
    }

    void theExampleIsSmallSimulatedAndHasAnAgenda()
    {
        const fs::path file = FEEDGAUGE_SOURCE_DIR "/resources/example/example.feedgauge";
        QVERIFY(fs::file_size(file) < 3'000'000);
        const StoreReader reader(file);
        std::set<std::string> uuids;
        std::set<std::size_t> scales;
        for (const Run& run : splitMixes(reader.runs())) {
            QVERIFY(run.counts() && run.simulated() && reader.pooledEnd(run.id, 0) > 0);
            // A scenario's fingerprint covers its conditions too.
            QVERIFY(inScenario(run) || WorkloadSettings(run.lead().kind, settingsAsRun(run.lead())).fingerprint() ==
                                           plannedFingerprint(run));
            uuids.insert(run.uuid);
            scales.insert(run.nodes.size());
        }
        QVERIFY(reader.candidates().size() == 3 && scales.size() == 3 && !reader.notes().empty());
        QCOMPARE(reader.bookmarks().size(), 4U);
        for (const Bookmark& bookmark : reader.bookmarks()) {
            QVERIFY(uuids.contains(bookmark.view.at("choice")));
        }
    }

    void otherFilesAreRefusedAndLeftAlone_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("message");
        QTest::newRow("another program's") << "PRAGMA application_id = 7" << "is not a feedgauge evaluation";
        QTest::newRow("newer") << "PRAGMA user_version = 99" << "comes from a newer version";
        QTest::newRow("text") << "" << "is not a feedgauge evaluation";
    }
    void otherFilesAreRefusedAndLeftAlone()
    {
        QFETCH(const QString, change);
        QFETCH(const QString, message);
        const lab::TempDir folder;
        if (change.isEmpty()) {
            lab::writeFile(folder / "e", "title = \"A plan, not an evaluation\"\n");
        } else {
            writeRun(folder / "e", 1);
            sql(folder / "e", change.toStdString());
        }
        const std::string before = lab::readFile(folder / "e");
        VERIFY_CONTAINS(test::errorOf<BadInput>([&] { StoreReader{folder / "e"}; }), message);
        VERIFY_CONTAINS(test::errorOf<BadInput>([&] { StoreWriter{folder / "e"}; }), message);
        QVERIFY(lab::readFile(folder / "e") == before);
        QCOMPARE(filesIn(folder), 1U);
    }

    void damageIsNamed_data()
    {
        QTest::addColumn<QString>("change");
        for (const char* change :
             {"UPDATE series SET histograms = x'01ffff'", "UPDATE series SET count = count + 1",
              "UPDATE series SET bytes = -1", "UPDATE interval SET ticks = 0", "DELETE FROM node",
              "UPDATE stream SET interval_ns = 0", "UPDATE run SET state = 'splendid'", "DROP TABLE fact"}) {
            QTest::newRow(change) << change;
        }
    }
    void damageIsNamed()
    {
        QFETCH(const QString, change);
        const lab::TempDir folder;
        writeRun(folder / "e", 3);
        QCOMPARE(sql(folder / "e", change.toStdString()), "");
        VERIFY_CONTAINS(test::errorOf<BadInput>([&] {
                            const StoreReader reader(folder / "e");
                            std::ignore = reader.merged(reader.runs().at(0).id, 0, {}, 0, 3);
                        }),
                        "the evaluation is damaged");
    }

    void plainSqlGivesTheTotals()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 4);
        QCOMPARE(sql(folder / "e", "SELECT candidate, nodes, state, seconds, simulated FROM runs"),
                 "A|2|complete|4.0|0;");
        QCOMPARE(sql(folder / "e", "SELECT operation, count, iops, max_ns FROM totals"), "read|4046|1011.5|3000000;");
        QCOMPARE(sql(folder / "e", "SELECT host, count, mean_ns FROM ticks WHERE tick = 3"),
                 "gpu1|13|1000000;gpu2|1000|3000000;");
        QCOMPARE(
            sql(folder / "e", "SELECT count(*) FROM emulated_stall; PRAGMA journal_mode; PRAGMA foreign_key_check"),
            "0;delete;");
    }

    void aHistogramOfTwentyThousandOperationsTakesUnderAKilobyte()
    {
        const lab::TempDir folder;
        // Cache hits near 80 us, flash near 600 us, and a tail that reaches past a second.
        std::mt19937_64 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        Interval tick = makeTick(0, 0, 0s);
        Tally& reads = tick.ops["read"];
        for (const auto& [count, median, spread] :
             {std::tuple{6000, 80e3, 0.4}, {13'000, 600e3, 0.6}, {1000, 20e6, 1.4}}) {
            std::lognormal_distribution<> latency(std::log(median), spread);
            for (int done = 0; done < count; ++done, ++reads.count) {
                reads.latency.record(Duration(std::llround(latency(random))));
            }
        }
        QVERIFY(reads.latency.percentile(0.1) < 30us && reads.latency.max() > 1s);
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            writer.add(0, tick);
            writer.endRun(RunState::Complete, "");
        }
        QCOMPARE(StoreReader(folder / "e").ticks(1, 0, 0), std::vector{tick});
        VERIFY_BETWEEN(std::stoi(sql(folder / "e", "SELECT max(length(histograms)) FROM series")), 500, 1000);
    }

    void riceCodingLosesNothingAndRefusesWhatIsCutShort()
    {
        // The length, then misses of 10 and 8 with two low bits each, lowest bit first: 110 01, 110 00.
        QCOMPARE(riceEncode("\5\5"), std::string("\2\0\0\x73\0", 5));
        QVERIFY(test::holds([] {
            const auto bytes = *rc::gen::container<std::string>(
                rc::gen::oneOf(rc::gen::arbitrary<char>(), rc::gen::just('\0'), rc::gen::just('\xff')));
            const std::string code = riceEncode(bytes);
            RC_ASSERT(riceDecode(code, bytes.size()) == bytes);
            RC_ASSERT_THROWS_AS(riceDecode(code.substr(0, code.size() - 1), bytes.size()), Error);
            RC_ASSERT_THROWS_AS(riceDecode(riceEncode(bytes + 'x'), bytes.size()), Error);
        }));
    }

    void anOutlineHoldsTheExtremesOfAnyWindow()
    {
        for (const bool finished : {true, false}) {
            const lab::TempDir folder;
            // Each is a shuffle, so that no two ticks tie.
            const auto count = [](std::int64_t tick) { return 100 + (tick * 211 % 701); };
            const auto latency = [](std::int64_t tick) { return (1 + (tick * 307 % 701)) * 1ms; };
            {
                StoreWriter writer(folder / "e");
                begin(writer, makeRun("A"));
                for (std::int64_t tick = 0; tick < 701; ++tick) {
                    writer.add(0, makeTick(tick, count(tick), latency(tick)));
                }
                finished ? writer.endRun(RunState::Complete, "") : writer.flush();
            }
            const StoreReader reader(folder / "e");
            QVERIFY(reader.outline(1, 0, 256, 0, 512).size() <= 8);
            QCOMPARE(reader.outline(1, 0, 1, 3, 6), (std::vector<std::int64_t>{3, 4, 5}));
            QVERIFY(test::holds([&] {
                const auto from = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, 701));
                const auto to = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(from + 1, 702));
                const std::vector<std::int64_t> outline = reader.outline(1, 0, *rc::gen::element(16, 256), from, to);
                std::vector<std::int64_t> window(to - from);
                std::iota(window.begin(), window.end(), from);
                RC_ASSERT(std::ranges::includes(window, outline));
                RC_ASSERT(std::ranges::is_sorted(outline));
                const auto [fewest, most] = std::ranges::minmax(window, {}, count);
                const auto [quickest, slowest] = std::ranges::minmax(window, {}, latency);
                RC_ASSERT(std::ranges::includes(outline, std::set{fewest, most, quickest, slowest}));
            }));
        }
    }

    void anOutlineHoldsFreezesStallAndAShortLastTick()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            for (std::int64_t number = 0; number < 100; ++number) {
                Interval tick = makeTick(number, number == 20 ? 900 : 1000, number == 30 ? 500ms : 1ms);
                tick.counters = {{"gpu.busy_ns", 1000}, {"gpu.stall_ns", number == 50 ? 900 : 10}};
                tick.counters["checkpoint.active_ns"] = number == 33 || number == 34 ? 5 : 0;
                if (number == 40) {
                    tick.flow.oldest = tick.flow.longestGap = 2s;
                } else if (number == 99) {
                    tick = makeTick(number, 10, 1ms);
                    tick.length = 10ms;
                }
                writer.add(0, tick);
            }
            writer.endRun(RunState::Complete, "");
        }
        using Ticks = std::vector<std::int64_t>;
        const StoreReader reader(folder / "e");
        QCOMPARE(reader.outline(1, 0, 256, 0, 100), (Ticks{0, 20, 30, 40, 50, 99}));
        QCOMPARE(reader.ticksWith(1, 0, "checkpoint.active_ns", 1, 0, 100), (Ticks{33, 34}));
        QCOMPARE(reader.ticksWith(1, 0, "checkpoint.active_ns", 16, 0, 100), Ticks{32});
        const std::vector<Interval> some = reader.ticksAt(1, 0, Ticks{19, 20, 30, 100});
        QCOMPARE(some.size(), 3U);
        QCOMPARE(some[1].ops.at("read").count, 900U);
        QCOMPARE(some[2].ops.at("read").latency.max(), 500ms);
        const std::vector<Interval> rows = reader.rows(1, 0, 0, 16, 1, 33, "");
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[0].tick == 16 && rows[0].ops.empty() && rows[0].counters.at("gpu.stall_ns") == 160);
        QCOMPARE(reader.rows(1, 0, 0, 16, 16, 17, "read").at(0).ops.at("read").count, 15'900U);
    }

    void notesBookmarksAndExclusionsLieBesideTheRuns()
    {
        const lab::TempDir folder;
        const fs::path file = folder / "e";
        writeRun(file, 3);
        const StoreReader earlier(file);
        const RunNote late{"n1", 1, 2500ms, "'); DROP TABLE run; -- 交换机", "2026-01-02T03:04:05Z"};
        addNote(file, late);
        addNote(file, {.run = 1, .at = -1s, .text = "warming"});
        addNote(file, {.uuid = "gone", .run = 1, .text = "oops"});
        removeNote(file, "gone");
        for (const char* uuid : {"a", "b", "c", "d"}) {
            saveBookmark(file, {uuid, uuid, {{"from", "1"}, {"to", "2"}}});
        }
        const Bookmark changed{"b", "second", {{"at", "1\t2"}}};
        saveBookmark(file, changed);
        removeBookmark(file, "c");
        moveBookmark(file, "d", 0);
        moveBookmark(file, "a", 99);
        setExclusion(file, 1, "a backup was running");

        const StoreReader reader(file);
        QCOMPARE(reader.notes().size(), 2U);
        QVERIFY(reader.notes()[1] == late);
        QVERIFY(reader.notes()[0].uuid.size() == 36 && reader.notes()[0].writtenAt.ends_with('Z'));
        QVERIFY(reader.bookmarks().at(1) == changed);
        QCOMPARE(reader.runs().at(0).exclusion, "a backup was running");
        QCOMPARE(reader.planOf(1), "# a plan");
        QCOMPARE(sql(file, "SELECT * FROM bookmarks"), "1|d|from=1 to=2;2|second|at=1\t2;3|a|from=1 to=2;");
        QCOMPARE(sql(file, "SELECT candidate, at_seconds, text FROM notes LIMIT 1"), "A|-1.0|warming;");
        QVERIFY(earlier.notes().empty() && earlier.runs().at(0).counts() && earlier.ticks(1, 0).size() == 5);
        setExclusion(file, 1, std::nullopt);
        QVERIFY(StoreReader(file).runs().at(0).counts());
        QCOMPARE(filesIn(folder), 1U);
    }

    void aNoteCanBeTakenWhileARunIsWritten()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            std::atomic<bool> taken = false;
            writer.add(0, makeTick(-100'000, 5, 1ms));
            std::jthread user([&] {
                addNote(folder / "e", {.run = 1, .at = -20s, .text = "settling"});
                taken = true;
            });
            for (std::int64_t tick = -99'999; !taken; ++tick) {
                std::this_thread::sleep_for(20ms);
                writer.flush();
                std::this_thread::sleep_for(5ms);
                writer.add(0, makeTick(tick, 5, 1ms));
            }
            QVERIFY(StoreReader(folder / "e").hasWriter());
            writer.shiftWarmup(0, 3);
            writer.endRun(RunState::Complete, "");
        }
        QCOMPARE(StoreReader(folder / "e").notes().at(0).at, -17s);
        QCOMPARE(filesIn(folder), 1U);
    }

    void aReaderNeverSeesHalfOfABookmark()
    {
        const lab::TempDir folder;
        writeRun(folder / "e", 3);
        std::atomic<bool> done = false;
        const std::jthread user([&] {
            for (int count = 0; count < 20; ++count) {
                saveBookmark(folder / "e", {"", std::string(3000, 'n'), {{"at", std::string(3000, 'v')}}});
            }
            done = true;
        });
        while (!done) {
            for (const Bookmark& bookmark : StoreReader(folder / "e").bookmarks()) {
                QCOMPARE(bookmark.note.size() + bookmark.view.at("at").size(), 6000U);
            }
        }
        QCOMPARE(StoreReader(folder / "e").bookmarks().size(), 20U);
    }

    void theMarginRefusesWhatItCannotKeep()
    {
        const lab::TempDir folder;
        const fs::path file = folder / "e";
        const auto noting = [&](const std::string& text, RunId run = 1) {
            return errorOf<BadInput>([&] { addNote(file, {.run = run, .text = text}); });
        };
        VERIFY_CONTAINS(noting("x"), "moved or deleted");
        QCOMPARE(filesIn(folder), 0U);
        writeRun(file, 1);
        const std::string before = lab::readFile(file);
        VERIFY_CONTAINS(noting(" \n"), "empty note");
        VERIFY_CONTAINS(noting(std::string(20'000, 'x')), "Shorten it");
        VERIFY_CONTAINS(noting("x", 2), "cannot find run 2");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { setExclusion(file, 2, "why"); }), "cannot find run 2");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { setExclusion(file, 1, " "); }), "without a reason");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { moveBookmark(file, "a", 0); }), "no longer in");
        fs::permissions(file, fs::perms::owner_read);
        VERIFY_CONTAINS(noting("x"), "it is read-only");
        QVERIFY(lab::readFile(file) == before);
        fs::permissions(file, fs::perms::owner_all);
        lab::writeFile(file, before.substr(0, 8192));
        VERIFY_CONTAINS(noting("x"), "damaged");
        QVERIFY(lab::readFile(file) == before.substr(0, 8192));
        QCOMPARE(filesIn(folder), 1U);
    }
};

QTEST_APPLESS_MAIN(StoreTest)
#include "store_test.moc"
