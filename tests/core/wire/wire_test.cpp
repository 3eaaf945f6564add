#include "core/measure/random.h"
#include "core/wire/codec.h"
#include "core/wire/frames.h"
#include "core/wire/watch_codec.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;
using namespace fg::wire;
using namespace std::string_literals;

namespace {

Interval fullInterval()
{
    Interval interval{.stream = 2, .tick = -3, .length = 500ms, .flow = {32, 7ms, -2400ms, -2001ms, 9ms}};
    Tally& tally = interval.ops["read"];
    tally = {.count = 1000, .bytes = 4'096'000, .errors = 3, .unfinished = 1};
    tally.latency.record(80us, 1000);
    tally.latency.record(2s);
    tally.service.record(70us, 1000);
    interval.ops["fsync"].errors = 1;
    interval.counters["gpu.stall_ns"] = 123'456'789;
    return interval;
}

std::vector<Report> everyReport()
{
    return {Hello{1, {{"kernel", "6.1"}}},
            Pong{5s, 24h * 400},
            Progress{1, "writing", 10, UINT64_MAX},
            Checked{2, {{"path", "/mnt/ä"}}, "0:52", 30, 40},
            Ready{3, {}},
            fullInterval(),
            Failure{4, "two\nlines"},
            Finished{5},
            Cleaned{6, 70},
            Paused{7, UINT64_MAX, 8, true, 9},
            Listening{8},
            Joined{9},
            FaultNews{10},
            Crowded{},
            Profiled{11, {{"cpu.model", "EPYC"}}, {{"nvme", "it needs root."}}},
            Sampled{12, true, "\0\xff"s}};
}

/// Some of forty signals, with values of every size.
Beat randomBeat(std::int64_t number, Random& random)
{
    std::map<Signal, double> values;
    for (std::uint64_t left = random.below(60); left > 0; --left) {
        const double size = std::pow(10.0, static_cast<double>(random.below(24)) - 8);
        values[{"s" + std::to_string(random.below(8)), std::string(random.below(5), 'x')}] =
            size * (static_cast<double>(random.below(2'000'001)) - 1e6) / 999'983;
    }
    Beat beat{
        .number = number, .length = Duration(random.below(1'000'000'000)), .values = {values.begin(), values.end()}};
    if (random.below(3) == 0) {
        beat.changes.push_back({number * 1s, {"net.state", "eth0"}, "up", ""});
    }
    return beat;
}

std::string streamOf(const std::vector<Report>& reports)
{
    std::string bytes(preamble);
    FrameWriter writer;
    for (const Report& report : reports) {
        bytes += writer.frame(report);
    }
    return bytes;
}

std::vector<Report> readAll(std::string_view bytes, std::size_t chunk = SIZE_MAX)
{
    FrameReader reader;
    std::vector<Report> reports;
    for (; !bytes.empty(); bytes.remove_prefix(std::min(chunk, bytes.size()))) {
        reader.feed(bytes.substr(0, chunk));
        while (std::optional<Report> report = reader.nextReport()) {
            reports.push_back(*report);
        }
    }
    return reports;
}

Beat sentAlone(const Beat& beat)
{
    const Report report = readAll(streamOf({Sampled{.id = 1, .beat = BeatPacker().pack(beat)}})).at(0);
    return BeatUnpacker().unpack(std::get<Sampled>(report).beat);
}

std::string mutated(std::string bytes, Random& random)
{
    for (std::uint64_t left = 1 + random.below(3); left > 0 && !bytes.empty(); --left) {
        const std::size_t at = random.below(bytes.size());
        bytes.replace(at, random.below(3), random.below(3), static_cast<char>(random.next()));
    }
    return bytes;
}

} // namespace

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void aFrameIsLengthNumberTypeAndPayload()
    {
        FrameWriter writer;
        QCOMPARE(writer.frame(Quit{}), "\x1c\0\0\0\x01\0\0\0\0\0\0\0J{\"tidy\":false,\"type\":\"quit\"}"s);
        QCOMPARE(writer.frame(Stop{-1us}),
                 "\x2a\0\0\0\x02\0\0\0\0\0\0\0J{\"at\":-1000,\"orderly\":false,\"type\":\"stop\"}"s);
    }

    void everyRequestArrives()
    {
        const Target target{"/mnt/a \"b\"", "gpu01"};
        const Workload workload{"block", {{"workers", "4"}}};
        const std::vector<Request> requests{Ping{3s},
                                            Check{1, target, {workload, workload}},
                                            Prepare{2, target, workload, UINT64_MAX, 100ms},
                                            Start{3, 24h * 400},
                                            Stop{-2s},
                                            Clean{4, target},
                                            Quit{},
                                            Meet{5, target, 3},
                                            Proceed{5, {{"gpu02", UINT64_MAX, 7}}, true},
                                            Listen{6},
                                            Join{7},
                                            Inject{8},
                                            Attach{9, 30min, "alias"},
                                            Hold{"run"},
                                            Watch{10, 5s, -1s, 2s, "/mnt", true, {.endpoints = {{.name = "a"}}}},
                                            Unwatch{1s},
                                            ScriptPiece{9, 2, 1U << 20U, std::string("\0\xff{", 3)}};
        QCOMPARE(requests.size(), std::variant_size_v<Request>);
        FrameWriter writer;
        FrameReader reader;
        std::vector<Request> arrived;
        for (const Request& request : requests) {
            reader.feed(writer.frame(request));
            arrived.push_back(reader.nextRequest().value());
            QCOMPARE(arrived.back().index(), request.index());
            QCOMPARE(FrameWriter().frame(arrived.back()), FrameWriter().frame(request));
            QVERIFY(!reader.nextRequest());
        }
        const auto& piece = std::get<ScriptPiece>(arrived.back());
        QVERIFY(piece.id == 9 && piece.stream == 2 && piece.at == 1U << 20U && piece.bytes == "\0\xff{"s);
        const auto& prepare = std::get<Prepare>(arrived[2]);
        QCOMPARE(prepare.target.path, target.path);
        QCOMPARE(prepare.workload.settings, workload.settings);
        QCOMPARE(prepare.seed, UINT64_MAX);
        QCOMPARE(prepare.interval, 100ms);
        QCOMPARE(std::get<Proceed>(arrived[8]).peers.at(0).token, UINT64_MAX);
    }

    void everyReportArrives()
    {
        const std::vector<Report> arrived = readAll(streamOf(everyReport()));
        QCOMPARE(arrived.size(), std::variant_size_v<Report>);
        QCOMPARE(std::get<Hello>(arrived[0]).facts.at("kernel"), "6.1");
        QCOMPARE(std::get<Pong>(arrived[1]).agentClock, 24h * 400);
        QCOMPARE(std::get<Progress>(arrived[2]).totalBytes, UINT64_MAX);
        QCOMPARE(std::get<Checked>(arrived[3]).neededBytes, 40U);
        QCOMPARE(std::get<Ready>(arrived[4]).id, 3U);
        QVERIFY(std::get<Interval>(arrived[5]) == fullInterval());
        QCOMPARE(std::get<Failure>(arrived[6]).message, "two\nlines");
        QCOMPARE(std::get<Finished>(arrived[7]).id, 5U);
        QCOMPARE(std::get<Cleaned>(arrived[8]).freedBytes, 70U);
        QCOMPARE(std::get<Paused>(arrived[9]).token, UINT64_MAX);
        QCOMPARE(std::get<Profiled>(arrived[14]).facts.at("cpu.model"), "EPYC");
        QCOMPARE(std::get<Profiled>(arrived[14]).notCollected.at("nvme"), "it needs root.");
        QCOMPARE(std::get<Sampled>(arrived[15]).beat, "\0\xff"s);
    }

    void beatsArriveToSevenDigits()
    {
        QVERIFY(holds([](std::uint64_t seed) {
            Random random(seed);
            BeatPacker packer;
            BeatUnpacker unpacker;
            for (std::int64_t number = -3; number < 5; ++number) {
                Beat sent = randomBeat(number, random);
                const Beat arrived = unpacker.unpack(packer.pack(sent));
                RC_ASSERT(arrived.values.size() == sent.values.size());
                for (std::size_t at = 0; at < sent.values.size(); ++at) {
                    double& value = sent.values[at].second;
                    RC_ASSERT(std::abs(arrived.values[at].second - value) <= (5.1e-7 * std::abs(value)) + 1e-15);
                    value = arrived.values[at].second;
                }
                RC_ASSERT(arrived == sent);
            }
        }));
    }

    void aBeatKeepsPlainReadingsAndNamesThemOnce()
    {
        const Beat beat{.length = 1s,
                        .values = {{{"a", ""}, 36.85}, {{"b", ""}, 0}, {{"c", "eth0"}, 9007199254740991}}};
        QVERIFY(sentAlone(beat) == beat);
        BeatPacker packer;
        QVERIFY(packer.pack(beat).find("eth0") != std::string::npos);
        QVERIFY(packer.pack(beat).find("eth0") == std::string::npos);
        QVERIFY(sentAlone({.values = {{{"a", ""}, NAN}, {{"b", ""}, -INFINITY}, {{"c", ""}, 1e300}}}).values.empty());
    }

    void telemetryPastEveryLimitStillFitsAFrame()
    {
        const std::string endless(5000, 'x');
        Beat beat;
        Profiled profile{.id = 1};
        for (int number = 0; number < 3000; ++number) {
            const Signal signal{std::to_string(number) + endless, endless};
            beat.values.emplace_back(signal, 1e18);
            beat.changes.push_back({0s, signal, endless, endless});
            profile.facts[signal.name] = profile.notCollected[signal.name] = endless;
        }
        const Beat arrived = sentAlone(beat);
        QCOMPARE(arrived.values.size(), 1024U);
        QCOMPARE(arrived.changes.size(), 1000U);
        QVERIFY(std::get<Profiled>(readAll(streamOf({profile})).at(0)).facts.size() > 100);
    }

    void telemetrysTextIsMadePrintable()
    {
        const Beat arrived = sentAlone({.values = {{{"a\x01", "x\ny"}, 1}, {{"a\x02", "x\ny"}, 2}},
                                        .changes = {{0s, {"s", ""}, "\x1b[2J", "\xff"}}});
        QVERIFY((arrived.values == std::vector<std::pair<Signal, double>>{{{"a?", "x y"}, 1}}));
        QCOMPARE(arrived.changes.at(0).from + arrived.changes[0].to, "?[2J?");
        const Profiled profile = unpackProfiled(packProfiled({.facts = {{"\x1b", "\x1b[2J"}}}));
        QCOMPARE(profile.facts.at("?"), "?[2J");
    }

    void damagedTelemetryCostsNoLinkAndGivesOnlySoundBeats()
    {
        Random random(2);
        const std::string profile = packProfiled(std::get<Profiled>(everyReport()[14]));
        int refused = 0;
        for (int round = 0; round < 3000; ++round) {
            const std::string packed = BeatPacker().pack(randomBeat(round, random));
            FrameWriter writer;
            std::string stream = std::string(preamble) + writer.frameEncoded('P' + mutated(profile, random));
            stream += writer.frameEncoded('B' + mutated(packSampled({.id = 1, .beat = packed}), random));
            QCOMPARE(readAll(stream).size(), 2U);
            Beat beat;
            refused += errorOf([&] { beat = BeatUnpacker().unpack(mutated(packed, random)); }) != "no error" ? 1 : 0;
            for (std::size_t at = 0; at < beat.values.size(); ++at) {
                QVERIFY(std::isfinite(beat.values[at].second));
                QVERIFY(at == 0 || beat.values[at - 1].first < beat.values[at].first);
            }
        }
        VERIFY_BETWEEN(refused, 1000, 2999);
    }

    void neitherChatterNorChunkingChangesWhatArrives()
    {
        const std::string stream = streamOf(everyReport());
        QVERIFY(holds([&](const std::string& chatter) {
            const std::string_view falseStart = preamble.substr(0, *rc::gen::inRange<std::size_t>(0, 18));
            const auto chunk = *rc::gen::inRange<std::size_t>(1, 300);
            RC_ASSERT(streamOf(readAll(chatter + std::string(falseStart) + stream, chunk)) == stream);
        }));
    }

    void endlessChatterIsGivenUp()
    {
        QCOMPARE(readAll(std::string(1'000'000, 'y') + streamOf({Finished{}}), 65'536).size(), 1U);
        VERIFY_CONTAINS(errorOf([] { readAll(std::string(2'000'000, 'y'), 65'536); }), "more than 1 MiB");
    }

    void aBadHeaderIsRefusedBeforeItsPayloadArrives()
    {
        const auto refusal = [](const std::string& header) {
            return errorOf([&] { readAll(std::string(preamble) + header); });
        };
        VERIFY_CONTAINS(refusal("\x01\0\x10\0\x01\0\0\0\0\0\0\0J"s), "claims 1048577 bytes");
        VERIFY_CONTAINS(refusal("\x09\0\0\0\x02\0\0\0\0\0\0\0J"s), "frame 2 came in place of frame 1");
        VERIFY_CONTAINS(refusal("\x09\0\0\0\x01\0\0\0\0\0\0\0X"s), "unknown type");
    }

    void anAgentsTextCannotDriveATerminal()
    {
        const Report report = reportFromJson("{\"type\":\"failure\",\"id\":1,\"message\":\"\\u001b[2Jgone\"}");
        QCOMPARE(std::get<Failure>(report).message, "?[2Jgone");
    }

    void impossibleMessagesAreRefused_data()
    {
        QTest::addColumn<QString>("json");
        QTest::newRow("no object") << "[]";
        QTest::newRow("a request") << R"({"type":"quit"})";
        QTest::newRow("missing field") << R"({"type":"finished"})";
        QTest::newRow("text for a number") << R"({"type":"finished","id":"1"})";
        QTest::newRow("fraction") << R"({"type":"finished","id":1.5})";
        QTest::newRow("negative bytes") << R"({"type":"cleaned","id":1,"freedBytes":-1})";
        QTest::newRow("wraps to 1") << R"({"type":"hello","protocol":4294967297,"facts":{}})";
        QTest::newRow("far future") << R"({"type":"pong","sent":0,"agentClock":9000000000000000000})";
        QTest::newRow("escape in a key") << "{\"type\":\"ready\",\"id\":1,\"facts\":{\"\\u001b\":\"\"}}";
        QTest::newRow("deep") << QString(500'000, '[');
    }
    void impossibleMessagesAreRefused()
    {
        QFETCH(QString, json);
        QVERIFY_THROWS_EXCEPTION(Error, reportFromJson(json.toStdString()));
    }

    void impossibleIntervalsAreRefused()
    {
        const auto refusal = [](const std::string& bytes) { return errorOf([&] { unpackInterval(bytes); }); };
        Interval miscounted = fullInterval();
        ++miscounted.ops["read"].count;
        VERIFY_CONTAINS(refusal(packInterval(miscounted)), "contradicts its count");
        VERIFY_CONTAINS(refusal(packInterval({.counters = {{"<b>", 1}}})), "impossible name");
        VERIFY_CONTAINS(refusal(packInterval({.length = -1s})), "out of range");
        VERIFY_CONTAINS(refusal(packInterval({}) + 'x'), "left over");
        std::string twice = packInterval({.counters = {{"x", 1}, {"y", 2}}});
        twice[twice.find('y')] = 'x';
        VERIFY_CONTAINS(refusal(twice), "twice");
        const std::string whole = packInterval(fullInterval());
        for (std::size_t length = 0; length < whole.size(); ++length) {
            VERIFY_CONTAINS(refusal(whole.substr(0, length)), "cut short");
        }
    }

    // Any other exception, or a crash, fails the test.
    void damagedBytesOnlyEverThrowError()
    {
        const std::string stream = streamOf(everyReport());
        const std::string interval = packInterval(fullInterval());
        Random random(1);
        int refused = 0;
        for (int round = 0; round < 5000; ++round) {
            refused += errorOf([&] { readAll(mutated(stream, random)); }) != "no error" ? 1 : 0;
            errorOf([&] {
                Interval pool = unpackInterval(mutated(interval, random));
                pool.pool(fullInterval());
                QVERIFY(pool.ops.at("read").latency.percentile(100) >= 2s);
            });
        }
        VERIFY_BETWEEN(refused, 2500, 4999);
    }

    void randomBytesOnlyEverThrowError()
    {
        QVERIFY(holds([](const std::string& bytes) {
            RC_ASSERT_THROWS_AS(reportFromJson(bytes), Error);
            RC_ASSERT_THROWS_AS(requestFromJson(bytes), Error);
            errorOf([&] { unpackInterval(bytes); });
            errorOf([&] { readAll(std::string(preamble) + bytes); });
        }));
    }
};

QTEST_APPLESS_MAIN(WireTest)
#include "wire_test.moc"
