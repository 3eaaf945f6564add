#include "core/measure/random.h"
#include "core/wire/codec.h"
#include "core/wire/frames.h"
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
            Crowded{}};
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
                                            Hold{"run"}};
        QCOMPARE(requests.size(), std::variant_size_v<Request>);
        FrameWriter writer;
        FrameReader reader;
        std::vector<Request> arrived;
        for (const Request& request : requests) {
            reader.feed(writer.frame(request));
            arrived.push_back(reader.nextRequest().value());
            QCOMPARE(arrived.back().index(), request.index());
            QCOMPARE(toJson(arrived.back()), toJson(request));
            QVERIFY(!reader.nextRequest());
        }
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
