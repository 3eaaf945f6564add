#include "core/remote/agent_name.h"
#include "tests/core/remote/fixtures.h"

#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <algorithm>
#include <thread>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// The relay and the agent behind it.
std::vector<pid_t> processesFor(const FleetOptions& options, const std::string& host)
{
    return processesNaming(remote::agentName(options.session, host));
}

std::ptrdiff_t threadCount()
{
    return std::distance(fs::directory_iterator("/proc/self/task"), fs::directory_iterator());
}

/// 40 MB of numbered reports: more than the fleet's queue and every buffer on the way can hold.
constexpr std::uint64_t floodSize = 40000;

std::string flood()
{
    wire::FrameWriter writer;
    std::string frames = greeting(writer);
    for (std::uint64_t number = 0; number < floodSize; ++number) {
        frames += writer.frame(wire::Report(wire::Failure{.id = number, .message = std::string(1000, 'x')}));
    }
    return frames;
}

void addBothTransports()
{
    QTest::addColumn<QString>("host");
    QTest::newRow("ssh") << "node1";
    QTest::newRow("local") << "local";
}

std::string currentHost()
{
    QFETCH(QString, host);
    return host.toStdString();
}

} // namespace

class FleetTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

private slots:
    void initTestCase() { REQUIRE_SSHD(); }

    void agentsGreetWithFactsAndQuitWithTheFleet()
    {
        const Sshd sshd;
        std::vector<std::size_t> progress;
        FleetOptions options = optionsFor(sshd);
        options.onConnected = [&, caller = std::this_thread::get_id()](std::size_t connected) {
            progress.push_back(std::this_thread::get_id() == caller ? connected : 0);
        };
        utsname system{};
        ::uname(&system);
        {
            const Fleet fleet({"node1", "local", "node2"}, options, {});
            QCOMPARE(fleet.host(2), "node2");
            VERIFY_CONTAINS(fleet.facts(1).at(fact::kernel), system.release);
            VERIFY_CONTAINS(fleet.facts(2).at(fact::kernel), system.release);
            QCOMPARE(processesFor(options, "node1").size(), 2U);
            QCOMPARE(processesFor(options, "local").size(), 2U);
        }
        QVERIFY(std::ranges::is_sorted(progress) && progress.front() > 0 && progress.back() == 3);
        QVERIFY(eventually([&] { return processesFor(options, "node1").empty(); }, 10s));
        QVERIFY(eventually([&] { return processesFor(options, "local").empty(); }, 10s));
    }

    void roundTripsDoNotWaitForATimer_data() { addBothTransports(); }
    void roundTripsDoNotWaitForATimer()
    {
        const Sshd sshd;
        Fleet fleet({currentHost()}, optionsFor(sshd), {});
        std::vector<Duration> trips;
        for (int trip = 0; trip < 101; ++trip) {
            const Duration sent = monotonicNow();
            fleet.send(0, wire::Ping{.sent = sent});
            const NodeEvent event = fleet.next(20s).value();
            const Duration agentClock = std::get<wire::Pong>(std::get<wire::Report>(event.what)).agentClock;
            QVERIFY(sent <= agentClock && agentClock <= event.arrived);
            trips.push_back(event.arrived - sent);
        }
        std::ranges::sort(trips);
        qInfo("median round trip: %.0f us", toSeconds(trips[50]) * 1e6);
        // Nagle's algorithm with delayed acknowledgements would take 40 ms.
        QVERIFY(trips[50] < 30ms);
    }

    void requestsBeyondEveryBufferAllArriveInOrder_data() { addBothTransports(); }
    void requestsBeyondEveryBufferAllArriveInOrder()
    {
        const Sshd sshd;
        const TempDir folder;
        wire::FrameWriter writer;
        FleetOptions options = optionsFor(sshd);
        const fs::path received = folder / "received";
        options.agentProgram = fakeAgent(folder, greeting(writer), "sleep 0.3; head -c 8000000 >" + received.string());
        Fleet fleet({currentHost()}, options, {});
        for (std::uint64_t id = 0; id < 81; ++id) {
            fleet.send(0, wire::Clean{.id = id, .target = {.path = std::string(100000, 'x')}});
        }
        VERIFY_CONTAINS(nextLoss(fleet), "the agent ended");
        wire::FrameReader reader;
        reader.feed(readFile(received));
        std::uint64_t count = 0;
        while (const std::optional<wire::Request> request = reader.nextRequest()) {
            if (const auto* clean = std::get_if<wire::Clean>(&*request)) {
                QCOMPARE(clean->id, count++);
            }
        }
        QCOMPARE(count, 79U);
    }

    void manyNodesTakeOneThreadAndRaiseTheFileLimit()
    {
        const Sshd sshd;
        rlimit files{};
        ::getrlimit(RLIMIT_NOFILE, &files);
        const rlimit few{.rlim_cur = 24, .rlim_max = files.rlim_max};
        ::setrlimit(RLIMIT_NOFILE, &few);
        const auto restore = qScopeGuard([&] { ::setrlimit(RLIMIT_NOFILE, &files); });
        const std::ptrdiff_t before = threadCount();
        std::ptrdiff_t most = 0;
        FleetOptions options = optionsFor(sshd);
        options.onConnected = [&](std::size_t /*connected*/) { most = std::max(most, threadCount()); };
        Fleet fleet(nodes(32), options, {});
        QVERIFY(most <= before + 9);
        QVERIFY(eventually([&] { return threadCount() == before + 1; }));
        QVERIFY(answersPing(fleet, 31));
    }

    void localAgentIsOutOfReachOfTheTerminal()
    {
        const FleetOptions options{.agentProgram = binary("feedgauge-agent"), .session = randomUuid()};
        const Fleet fleet({"local"}, options, {});
        const std::vector<pid_t> pids = processesFor(options, "local");
        QCOMPARE(pids.size(), 2U);
        for (const pid_t pid : pids) {
            QVERIFY(::getsid(pid) != ::getsid(0));
            VERIFY_CONTAINS(readFile(fmt::format("/proc/{}/status", pid)), "SigBlk:\t0000000000000000");
        }
    }

    void killedAgentIsLostAndTheOthersGoOn_data() { addBothTransports(); }
    void killedAgentIsLostAndTheOthersGoOn()
    {
        const Sshd sshd;
        const FleetOptions options = optionsFor(sshd);
        Fleet fleet({currentHost(), "node2"}, options, {});
        for (const pid_t pid : processesFor(options, currentHost())) {
            ::kill(pid, SIGKILL);
        }
        fleet.send(0, wire::Stop{});
        VERIFY_CONTAINS(nextLoss(fleet), currentHost() + ": the agent ended unexpectedly.");
        fleet.send(0, wire::Ping{.sent = 1ns});
        QVERIFY(answersPing(fleet, 1));
    }

    void lastReportsAndWordsOfADyingAgentArrive_data() { addBothTransports(); }
    void lastReportsAndWordsOfADyingAgentArrive()
    {
        const Sshd sshd({.loginScript = "echo welcome >&2"});
        const TempDir folder;
        wire::FrameWriter writer;
        FleetOptions options = optionsFor(sshd);
        options.agentProgram =
            fakeAgent(folder, greeting(writer),
                      fmt::format("head -c1 >/dev/null; cat {}; printf 'out of \\033[31mmemory\\n' >&2",
                                  (folder / "last").string()));
        writeFile(folder / "last", writer.frame(wire::Report(wire::Finished{.id = 7})));
        Fleet fleet({currentHost()}, options, {});
        fleet.send(0, wire::Stop{});
        QCOMPARE(std::get<wire::Finished>(std::get<wire::Report>(fleet.next(20s).value().what)).id, 7U);
        VERIFY_CONTAINS(nextLoss(fleet), "It said \"out of ?[31mmemory\".");
        QVERIFY(!fleet.next(50ms));
    }

    void nonsenseLosesTheNode_data() { addBothTransports(); }
    void nonsenseLosesTheNode()
    {
        const Sshd sshd;
        const TempDir folder;
        wire::FrameWriter writer;
        FleetOptions options = optionsFor(sshd);
        options.agentProgram = fakeAgent(folder, greeting(writer) + "this is not a frame", "cat >/dev/null");
        Fleet fleet({currentHost()}, options, {});
        VERIFY_CONTAINS(nextLoss(fleet), "the agent sent nonsense: a frame claims");
    }

    void badGreetingsFailTheConnection()
    {
        const auto outcome = [](const std::string& output, std::string_view commands) {
            const TempDir folder;
            return connectTo({"local"}, {.agentProgram = fakeAgent(folder, output, commands), .loginTimeout = 2s});
        };
        wire::FrameWriter writer;
        VERIFY_CONTAINS(outcome(greeting(writer, 99), ""), "local: the agent speaks protocol 99");
        const std::string pong = wire::FrameWriter().frame(wire::Report(wire::Pong{}));
        VERIFY_CONTAINS(outcome(std::string(wire::preamble) + pong, ""), "no greeting");
        VERIFY_CONTAINS(outcome("", "echo no sockets >&2"), "ended before its greeting. It said \"no sockets\"");
        VERIFY_CONTAINS(outcome("", "cat >/dev/null"), "did not greet within 2s");
        VERIFY_CONTAINS(outcome("", "yes"), "more than 1 MiB");
    }

    void missingAgentAndRepeatedHostAreNamed()
    {
        const TempDir folder;
        VERIFY_CONTAINS(connectTo({"local"}, {.agentProgram = folder / "absent"}), "absent: No such file");
        writeFile(folder / "text", "no program");
        VERIFY_CONTAINS(connectTo({"local"}, {.agentProgram = folder / "text"}), "text: Permission denied");
        VERIFY_CONTAINS(connectTo({"local", "local"}, {.agentProgram = folder / "text"}), "named twice");
    }

    void resetConnectionIsLostAtOnce()
    {
        const Sshd sshd;
        Fleet fleet(nodes(1), optionsFor(sshd), {});
        sshd.signalConnections(SIGKILL);
        fleet.send(0, wire::Stop{});
        VERIFY_CONTAINS(nextLoss(fleet), "node1: the connection broke.");
    }

    void requestsAndReportsCrossBrokenConnectionsOnceEach()
    {
        constexpr std::int64_t count = 300;
        const Sshd sshd;
        FleetOptions options = optionsFor(sshd);
        options.reconnectWithin = 1min;
        Fleet fleet(nodes(1), options, {});
        std::int64_t answered = 0;
        int cuts = 0;
        for (std::int64_t sent = 1; sent <= count; ++sent) {
            fleet.send(0, wire::Ping{.sent = Duration(sent)});
            if (sent % 100 == 50) {
                sshd.signalConnections(SIGKILL);
            }
            while (sent % 100 == 0 && answered < sent) {
                const NodeEvent event = fleet.next(60s).value();
                if (const auto* news = std::get_if<LinkNews>(&event.what)) {
                    cuts += news->up ? 0 : 1;
                } else {
                    QCOMPARE(std::get<wire::Pong>(std::get<wire::Report>(event.what)).sent.count(), ++answered);
                }
            }
        }
        QCOMPARE(cuts, 3);
        QVERIFY(answersPing(fleet, 0));
    }

    void deadLinkIsNoticedByBothEndsWhileAnIdleOneLives()
    {
        const Sshd sshd;
        const FleetOptions options = optionsFor(sshd);
        Fleet fleet({"local", "node1"}, options, {});
        const Duration cut = monotonicNow();
        sshd.signalConnections(SIGSTOP);
        VERIFY_CONTAINS(nextLoss(fleet), "node1: nothing came from the agent for 10s.");
        VERIFY_BETWEEN(toSeconds(monotonicNow() - cut), 9, 15);
        // The relay ends, and the agent lingers.
        QVERIFY(eventually([&] { return processesFor(options, "node1").size() == 1; }, cut + 15s - monotonicNow()));
        QVERIFY(answersPing(fleet, 0));
    }

    void suspendedWorkbenchDoesNotBlameTheNode()
    {
        const TempDir folder;
        // A copy of this process is suspended, so that the shell which runs the test sees no stopped job.
        const pid_t workbench = ::fork();
        QVERIFY(workbench >= 0);
        if (workbench == 0) {
            Fleet fleet({"local"}, {.agentProgram = binary("feedgauge-agent"), .session = randomUuid()}, {});
            std::ignore = answersPing(fleet, 0);
            ::kill(::getpid(), SIGSTOP);
            writeFile(folder / "loss", nextLoss(fleet));
            std::_Exit(0);
        }
        ::waitpid(workbench, nullptr, WUNTRACED);
        std::this_thread::sleep_for(wire::silenceLimit + wire::heartbeat + 1s);
        ::kill(workbench, SIGCONT);
        ::waitpid(workbench, nullptr, 0);
        VERIFY_CONTAINS(readFile(folder / "loss"), "local: feedgauge itself sent nothing for ");
    }

    void slowConsumerHoldsAgentsBackAndLosesNothing()
    {
        const Sshd sshd;
        const TempDir folder;
        FleetOptions options = optionsFor(sshd);
        options.agentProgram = fakeAgent(folder, flood(), "touch " + (folder / "done").string());
        Fleet fleet({"local", "node1"}, options, {});
        std::this_thread::sleep_for(wire::silenceLimit + wire::heartbeat + 1s);
        QVERIFY(!fs::exists(folder / "done"));

        std::vector<std::uint64_t> counts(2);
        for (int ended = 0; ended < 2;) {
            const NodeEvent event = fleet.next(20s).value();
            if (const auto* report = std::get_if<wire::Report>(&event.what)) {
                QCOMPARE(std::get<wire::Failure>(*report).id, counts[event.node]++);
            } else {
                VERIFY_CONTAINS(std::get<Lost>(event.what).message, "the agent ended");
                ++ended;
            }
        }
        QCOMPARE(counts, std::vector<std::uint64_t>(2, floodSize));
    }
};

QTEST_GUILESS_MAIN(FleetTest)
#include "fleet_test.moc"
