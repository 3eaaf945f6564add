#include "core/store/beat_blob.h"
#include "core/store/digest.h"
#include "core/store/merge.h"
#include "core/store/reader.h"
#include "core/store/slim.h"
#include "core/store/telemetry.h"
#include "tests/core/store/files.h"
#include "tests/lab/generated.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <random>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

const std::vector<WatchedNode> watched{{"gpu1"}, {"oss1", true}};
const Signal received{"net.rx_bytes", "eth0"};
const Signal heat{"drive.temperature", "nvme0"};
const Signal pathState{"fabric.state", "nvme1"};

/// In beat n the client receives 100 (n + 10) bytes. The server has a drive at 41 degrees, in even beats only.
void addBeats(TelemetryWriter& telemetry, std::int64_t from, std::int64_t to)
{
    for (std::int64_t number = from; number < to; ++number) {
        Beat client{number, 1s, {{received, 100.0 * static_cast<double>(number + 10)}}};
        if (number == 3) {
            client.changes.push_back({3500ms, pathState, "live", "connecting"});
        }
        telemetry.add(0, client);
        if (number % 2 == 0) {
            telemetry.add(1, {number, 1s, {{heat, 41}}});
        }
    }
}

void writeWatchedRun(const fs::path& file, std::int64_t beats, bool finish = true)
{
    StoreWriter writer(file);
    begin(writer, makeRun("A"));
    TelemetryWriter telemetry(writer, watched, 1s);
    telemetry.describe(0, {{{"nic.eth0", "100 Gb/s"}}, {{"nvme", "It needs root."}}});
    writer.add(0, makeTick(0, 10, 1ms));
    addBeats(telemetry, -2, beats);
    writer.flush();
    if (finish) {
        telemetry.finish(beats * 1s);
        writer.endRun(RunState::Complete, "");
    }
}

NodeTracks wholeOf(const TelemetryReader& telemetry, std::size_t node, std::size_t most = 2000)
{
    return telemetry.tracks(node, RunTime::min(), RunTime::max(), most);
}

Digest digestIn(const fs::path& file, RunId run = 1)
{
    const StoreReader store(file);
    return Digester(store).compute(store.run(run).value());
}

std::string errorInReading(const fs::path& file)
{
    return errorOf<BadInput>([&] {
        const StoreReader store(file);
        const TelemetryReader telemetry(store, 1);
        std::ignore = std::tuple(telemetry.gists(), telemetry.profile(0), wholeOf(telemetry, 0), telemetry.reached(0));
    });
}

/// What printf makes of it.
double toFourDigits(double value)
{
    return QString::asprintf("%.3e", value).toDouble();
}

} // namespace

class StoredTelemetryTest : public QObject {
    Q_OBJECT

private slots:
    void aValueKeepsFourDigits()
    {
        std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        for (int trial = 0; trial < 20'000; ++trial) {
            const double value =
                std::pow(10, std::uniform_real_distribution(-15.0, 21.0)(random)) * (trial % 2 ? 1 : -1);
            QVERIFY2(valueOfCode(codeOfValue(value)) == toFourDigits(value),
                     qPrintable(QString::number(value, 'g', 17)));
        }
        for (const double value : {0.0, 1.0, 0.1, 1023.0, 3.125e9, 1e3, 1e15, 9999.0}) {
            QVERIFY(valueOfCode(codeOfValue(value)) == value);
        }
        QCOMPARE(valueOfCode(codeOfValue(9999.7)), 1e4);
        QCOMPARE(valueOfCode(codeOfValue(1e-300)), 0.0);
        QCOMPARE(valueOfCode(codeOfValue(-1e300)), -9.999e29);
        QCOMPARE(codeOfValue(INFINITY), gapCode);
    }

    void anyBeatsComeBackAsTheyWentIn()
    {
        const lab::TempDir folder;
        std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        for (RunId run = 1; run <= 20; ++run) {
            const auto first = -static_cast<std::int64_t>(random() % 5);
            const std::size_t count = 1 + (random() % 200);
            std::map<Signal, std::vector<double>> expected;
            {
                StoreWriter writer(folder / "e");
                begin(writer, makeRun("A"));
                TelemetryWriter telemetry(writer, watched, 1s);
                for (std::size_t at = 0; at < count; ++at) {
                    if (at > 0 && at + 1 < count && random() % 9 == 0) {
                        continue;
                    }
                    Beat beat{first + static_cast<std::int64_t>(at), 1s};
                    // Names that sort sooner appear later.
                    for (std::size_t kind = 8 - std::min<std::size_t>(at / 10, 8); kind < 10; ++kind) {
                        if (kind == 9 || random() % 7 != 0) {
                            const double value =
                                kind % 3 == 0 ? 7 : (static_cast<double>(random() % 19'999) - 9999) * 1e3;
                            beat.values.push_back({{"s" + std::to_string(kind), "é'x"}, value});
                            expected.try_emplace(beat.values.back().first, count, NAN).first->second[at] = value;
                        }
                    }
                    telemetry.add(1, beat);
                }
                if (run % 2 == 0) {
                    telemetry.finish(1h);
                }
                writer.endRun(RunState::Complete, "");
            }
            const StoreReader store(folder / "e");
            const NodeTracks found = wholeOf(TelemetryReader(store, run), 1);
            QCOMPARE(found.start, first * 1s);
            QVERIFY(std::ranges::equal(found.tracks, expected, [](const Track& track, const auto& entry) {
                return track.signal == entry.first &&
                       std::ranges::equal(track.values, entry.second, [](double a, double b) {
                           return a == b || (std::isnan(a) && std::isnan(b));
                       });
            }));
        }
    }

    void garbledBytesAreReadOrRefused()
    {
        QVERIFY(holds([](std::uint16_t seed, std::uint16_t at, char byte) {
            std::mt19937_64 random(seed);
            std::vector<CodedBeat> beats(1 + (seed % 5));
            std::int64_t number = -3;
            for (CodedBeat& beat : beats) {
                number += 1 + static_cast<std::int64_t>(random() % 3);
                beat = {number, (random() % 2) * 250ms, {codeOfValue(static_cast<double>(random())), gapCode, -5}};
            }
            std::string blob = packBeats(beats);
            RC_ASSERT(unpackBeats(blob, number) == beats);
            RC_ASSERT_THROWS_AS(unpackBeats(blob.substr(0, at % blob.size()), number), Error);
            blob[at % blob.size()] = byte;
            errorOf([&] { unpackBeats(blob, number); });
        }));
    }

    void gistsCoverTheMeasuredTimeOnly()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            TelemetryWriter telemetry(writer, watched, 1s);
            addBeats(telemetry, -2, 6);
            telemetry.add(0, {6, 500ms, {{received, 5000}}});
            telemetry.setOrigin(2s);
            telemetry.finish(10s);
            writer.endRun(RunState::Complete, "");
        }
        const StoreReader store(folder / "e");
        const TelemetryReader telemetry(store, 1);
        QCOMPARE(telemetry.nodes(), watched);
        const auto gists = telemetry.gists();
        // (1200 + 1300 + 1400 + 1500 + 5000 / 2) / 4.5 s.
        const Gist gist = *gists->of("gpu1")->find(received.name, "eth0");
        QCOMPARE(std::tuple(gist.mean, gist.least, gist.most, gist.first, gist.last, gist.covered),
                 std::tuple(1756.0, 1200.0, 5000.0, 1200.0, 5000.0, Duration(4500ms)));
        QCOMPARE(gists->nodes.at(1).gists.at(0).covered, 2s);
        QCOMPARE(gists->nodes.at(0).changes, (std::vector<StateChange>{{1500ms, pathState, "live", "connecting"}}));
        QCOMPARE(telemetry.reached(0), 4500ms);
        const NodeTracks part = telemetry.tracks(0, -500ms, 1001ms);
        QCOMPARE(part.start, -1s);
        QCOMPARE(part.tracks.at(0).values, (std::vector{1100.0, 1200.0, 1300.0}));
        QVERIFY(telemetry.tracks(0, 1min, 2min).tracks.empty());
        QCOMPARE(
            sql(folder / "e", "SELECT * FROM gists"),
            "1|gpu1|net.rx_bytes|eth0|1756|1200|5000|1200|5000|4.5;1|oss1|drive.temperature|nvme0|41|41|41|41|41|2.0;");
        QCOMPARE(sql(folder / "e", "SELECT * FROM changes"), "1|gpu1|1.5|fabric.state|nvme1|live|connecting;");
        QCOMPARE(sql(folder / "e", "SELECT * FROM hosts"), "1|gpu1|client;1|oss1|server;");
    }

    void manyBeatsBecomeTheirMeans()
    {
        const lab::TempDir folder;
        writeWatchedRun(folder / "e", 298);
        const StoreReader store(folder / "e");
        const NodeTracks coarse = wholeOf(TelemetryReader(store, 1), 0, 3);
        QCOMPARE(coarse.step, 100s);
        QCOMPARE(coarse.tracks.at(0).values, (std::vector{5750.0, 15'750.0, 25'750.0}));
    }

    void aLiveReaderSeesEachBeatAndAnInterruptedRunKeepsThem()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            TelemetryWriter telemetry(writer, watched, 1s);
            telemetry.describe(0, {{{"os", "old"}, {"gpus", "8"}}});
            telemetry.describe(0, {{{"os", "new"}}, {{"nvme", "It needs root."}}});
            for (std::int64_t number = 0; number < 70; ++number) {
                addBeats(telemetry, number, number + 1);
                writer.flush();
                const StoreReader live(folder / "e");
                QCOMPARE(TelemetryReader(live, 1).reached(0), (number + 1) * 1s);
            }
        }
        const StoreReader store(folder / "e");
        const TelemetryReader telemetry(store, 1);
        QCOMPARE(wholeOf(telemetry, 0).tracks.at(0).values.size(), 70U);
        QVERIFY(telemetry.gists()->nodes.at(0).gists.empty());
        QCOMPARE(telemetry.gists()->nodes.at(0).changes.size(), 1U);
        QCOMPARE(telemetry.profile(0), (NodeProfile{{{"os", "new"}, {"gpus", "8"}}, {{"nvme", "It needs root."}}}));
        QCOMPARE(sql(folder / "e", "SELECT host, value FROM facts WHERE name = 'os'"), "gpu1|new;");
        QCOMPARE(sql(folder / "e", "SELECT * FROM not_collected"), "1|gpu1|nvme|It needs root.;");
    }

    void whatANodeSendsPastTheLimitsIsDropped()
    {
        const lab::TempDir folder;
        {
            StoreWriter writer(folder / "e");
            begin(writer, makeRun("A"));
            TelemetryWriter telemetry(writer, watched, 1s);
            Beat flood{0, 1h};
            for (int count = 0; count < 1100; ++count) {
                flood.values.push_back({{std::to_string(count), std::string(5000, 'x')}, 1});
                flood.changes.push_back({RunTime::max(), pathState, "", "live"});
            }
            for (const std::int64_t number : {std::int64_t{0}, std::int64_t{0}, std::int64_t{-1}, INT64_MAX}) {
                flood.number = number;
                telemetry.add(0, flood);
            }
            telemetry.add(0, {60'000'000, -1s, {flood.values.front()}});
            telemetry.finish(1s);
            writer.endRun(RunState::Complete, "");
        }
        const StoreReader store(folder / "e");
        const TelemetryReader telemetry(store, 1);
        QCOMPARE(telemetry.gists()->nodes.at(0).gists.size(), mostSignalsOfANode);
        QCOMPARE(telemetry.gists()->nodes.at(0).changes.size(), mostChangesOfANode);
        QCOMPARE(telemetry.profile(0).notCollected.size(), 2U);
        VERIFY_BETWEEN(wholeOf(telemetry, 0, SIZE_MAX).tracks.at(0).values.size(), 2, 10'000);
    }

    void aRunThatBeginsAgainHasOnlyItsNewTelemetry()
    {
        for (const bool caughtUp : {false, true}) {
            const lab::TempDir folder;
            writeWatchedRun(folder / "e", 100, false);
            {
                StoreWriter writer(folder / "e");
                writer.beginAgain(writer.runs().at(0));
                TelemetryWriter telemetry(writer, watched, 1s);
                addBeats(telemetry, 0, 5);
                if (caughtUp) {
                    writer.add(0, makeTick(0, 10, 1ms));
                }
                telemetry.finish(5s);
                writer.endRun(RunState::Failed, "");
            }
            const StoreReader store(folder / "e");
            QCOMPARE(wholeOf(TelemetryReader(store, 1), 0).tracks.at(0).values.size(), caughtUp ? 5U : 102U);
        }
    }

    void aMergeCarriesItAndASlimCopyAllButTheBeats()
    {
        for (const bool finished : {true, false}) {
            const lab::TempDir folder;
            writeWatchedRun(folder / "theirs", 100, finished);
            lab::generateEvaluation(folder / "mine", {.candidates = 1, .nodes = 1, .ticks = 2, .telemetry = true});
            writeSlimCopy(folder / "theirs", folder / "slim", {}, {});
            const Digest digest = digestIn(folder / "theirs");

            mergeEvaluations(folder / "mine", folder / "slim", {}, {});
            QCOMPARE(digestIn(folder / "mine", 2).totals, digest.totals);
            {
                const StoreReader store(folder / "mine");
                const TelemetryReader slim(store, 2);
                QCOMPARE(slim.profile(0).facts.at("nic.eth0"), "100 Gb/s");
                QCOMPARE(slim.gists()->nodes.at(1).gists.size(), finished ? 1U : 0U);
                QVERIFY(wholeOf(slim, 0).tracks.empty() && !slim.reached(0));
            }
            mergeEvaluations(folder / "mine", folder / "theirs", {}, {});
            QCOMPARE(digestIn(folder / "mine", 2), digest);
            const StoreReader store(folder / "mine");
            QCOMPARE(wholeOf(TelemetryReader(store, 2), 0).find(received.name, "eth0")->values.at(101), 10'900.0);
        }
    }

    void theDigestCoversIt_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<bool>("inTotals");
        QTest::newRow("a gist") << "UPDATE watched SET gists = '[40]' WHERE node = 1" << true;
        QTest::newRow("a fact") << "UPDATE pair SET value = '400 Gb/s' WHERE name = 'nic.eth0'" << true;
        QTest::newRow("a reason") << "UPDATE watched SET reason_pairs = '[]'" << true;
        QTest::newRow("a subject") << "UPDATE pair SET value = 'eth1' WHERE value = 'eth0'" << true;
        QTest::newRow("a server") << "DELETE FROM watched WHERE node = 1" << true;
        QTest::newRow("a change") << "DELETE FROM state_change" << true;
        QTest::newRow("the origin") << "UPDATE watch SET origin_ns = 1" << true;
        QTest::newRow("beats") << "DELETE FROM beat_block WHERE node = 1" << false;
    }
    void theDigestCoversIt()
    {
        QFETCH(const QString, change);
        QFETCH(const bool, inTotals);
        const lab::TempDir folder;
        writeWatchedRun(folder / "e", 10);
        const Digest before = digestIn(folder / "e");
        QCOMPARE(sql(folder / "e", "SELECT totals || '-' || ticks FROM digest"), before.text() + ";");
        QCOMPARE(sql(folder / "e", change.toStdString()), "");
        const Digest after = digestIn(folder / "e");
        QCOMPARE(after.totals != before.totals, inTotals);
        QCOMPARE(after.ticks != before.ticks, !inTotals);
    }

    void damageIsNamedAndDoesNotSpread_data()
    {
        QTest::addColumn<QString>("change");
        QTest::newRow("no blob") << "UPDATE beat_block SET beats = ''";
        QTest::newRow("cut short") << "UPDATE beat_block SET beats = substr(beats, 1, 9)";
        QTest::newRow("a billion beats") << "UPDATE beat_block SET beats = x'008094ebdc03'";
        QTest::newRow("a billion signals") << "UPDATE beat_block SET beats = x'0001008094ebdc03'";
        QTest::newRow("a frame of a terabyte") << "UPDATE beat_block SET beats = x'0128b52ffde00000000000010000'";
        QTest::newRow("the last beat") << "UPDATE beat_block SET last = 9223372036854775807";
        QTest::newRow("no length") << "UPDATE watch SET every_ns = 0";
        QTest::newRow("a list") << "UPDATE watched SET signal_pairs = '[1,'";
        QTest::newRow("too many gists") << "UPDATE watched SET gists = '[1,2]'";
        QTest::newRow("no number") << "UPDATE watched SET gists = '[nan]'";
        QTest::newRow("a name") << "DELETE FROM pair";
        QTest::newRow("a node") << "DELETE FROM watched WHERE node = 0";
        QTest::newRow("a change") << "UPDATE state_change SET node = -1";
    }
    void damageIsNamedAndDoesNotSpread()
    {
        QFETCH(const QString, change);
        const lab::TempDir folder;
        writeWatchedRun(folder / "e", 10);
        QCOMPARE(errorInReading(folder / "e"), "no error");
        QCOMPARE(sql(folder / "e", change.toStdString()), "");
        VERIFY_CONTAINS(errorInReading(folder / "e"), "is damaged (in its telemetry");
        writeRun(folder / "mine", 1);
        VERIFY_CONTAINS(errorOf([&] { mergeEvaluations(folder / "mine", folder / "e", {}, {}); }), "is damaged");
    }

    void aBeatOfSixtySignalsTakesUnderFiftyBytes()
    {
        const lab::TempDir folder;
        lab::generateEvaluation(folder / "e", {.candidates = 1, .nodes = 2, .ticks = 197, .telemetry = true});
        VERIFY_BETWEEN(std::stod(sql(folder / "e", "SELECT count(*) FROM gists WHERE host = 'gpu01'")), 55, 65);
        VERIFY_BETWEEN(std::stod(sql(folder / "e", "SELECT sum(length(beats)) / 600.0 FROM beat_block")), 10, 50);
        QCOMPARE(sql(folder / "e", "SELECT count(*) FROM loose_beat"), "0;");
        QCOMPARE(sql(folder / "e", "SELECT count(*) FROM pair WHERE name = 'cpu.model'"), "1;");
    }
};

QTEST_APPLESS_MAIN(StoredTelemetryTest)
#include "stored_telemetry_test.moc"
