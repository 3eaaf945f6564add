#include "core/store/reader.h"
#include "core/store/writer.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

#include <sqlite3.h>

using namespace fg;
using test::makeRun;
using test::makeTick;
namespace fs = std::filesystem;

namespace {

/// Through a connection of the test's own, as someone with sqlite3 would. Rows come as "a|b;".
std::string sql(const fs::path& file, const std::string& statements)
{
    sqlite3* connection = nullptr;
    sqlite3_open(file.c_str(), &connection);
    std::string text;
    const auto collect = [](void* out, int count, char** values, char** /*names*/) {
        for (int at = 0; at < count; ++at) {
            static_cast<std::string*>(out)
                ->append(values[at] != nullptr ? values[at] : "NULL")
                .append(at + 1 < count ? "|" : ";");
        }
        return 0;
    };
    if (sqlite3_exec(connection, statements.c_str(), collect, &text, nullptr) != SQLITE_OK) {
        text = sqlite3_errmsg(connection);
    }
    sqlite3_close(connection);
    return text;
}

RunId begin(StoreWriter& writer, Run run)
{
    writer.adoptPlan("Trial", "# a plan", std::vector{run.candidate});
    run.state = RunState::Running;
    return writer.beginRun(run);
}

/// Two nodes. In tick t, the first does t + 10 reads and the second 1000.
void writeRun(const fs::path& file, std::int64_t ticks, bool finish = true)
{
    StoreWriter writer(file);
    begin(writer, makeRun("A", 1, 2));
    for (std::int64_t tick = -2; tick < ticks; ++tick) {
        writer.add(0, makeTick(tick, tick + 10, 1ms));
        writer.add(1, makeTick(tick, 1000, 3ms));
    }
    writer.flush();
    if (finish) {
        writer.endRun(RunState::Complete, "");
    }
}

std::size_t filesIn(const lab::TempDir& folder)
{
    return static_cast<std::size_t>(std::distance(fs::directory_iterator(folder.path()), {}));
}

} // namespace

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
            QCOMPARE(WorkloadSettings(run.lead().kind, run.lead().settings).fingerprint(), run.fingerprint);
            QCOMPARE(reader.ticks(run.id, 0, 0).size(), run.sweep ? 2U : 25U);
        }
        QVERIFY(runs.back().sweep == (Sweep{"depths", "queue_depth"}));
        const Tally reads = reader.merged(1, 0, {}, 0, 20).ops.at("read");
        QCOMPARE(reads.count + reads.unfinished, 200U);
        VERIFY_BETWEEN(reads.latency.percentile(50).value().count(), 2e6, 2.5e6);
        QVERIFY(reader.merged(3, 0, {}, 0, 20).counters.at("gpu.stall_ns") > 500'000'000);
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
};

QTEST_APPLESS_MAIN(StoreTest)
#include "store_test.moc"
