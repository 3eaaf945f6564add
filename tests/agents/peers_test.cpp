#include "agents/peers/membership.h"
#include "tests/lab/loopback.h"
#include "tests/support/checks.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

using namespace fg;
using Role = wire::PeerLink::Role;

namespace {

/// Gives up after a time that no sound run needs.
template <class Ask>
auto await(Ask ask)
{
    auto answer = ask();
    for (const Duration deadline = monotonicNow() + 30s; !answer && monotonicNow() < deadline; answer = ask()) {
        std::this_thread::sleep_for(1ms);
    }
    return answer;
}

/// Nodes that listen on loopback, in one process.
struct Nodes {
    explicit Nodes(std::size_t count) : links(count)
    {
        for (std::size_t place = 0; place < count; ++place) {
            ports.push_back(
                members.emplace_back(posts.emplace_back(std::make_shared<Post>())).listen({.interface = "lo"}));
        }
    }

    void connect(std::size_t caller, Role toCaller, std::size_t called, Role toCalled)
    {
        const std::string question = fmt::format("{:032}", ++secrets);
        const std::string answer = fmt::format("{:032}", ++secrets);
        links[caller].push_back(
            {toCaller, fmt::format("n{}", called), ports[called].address, ports[called].port, question, answer});
        links[called].push_back({toCalled, fmt::format("n{}", caller), "", 0, answer, question});
    }
    void makeTree()
    {
        for (std::size_t place = 1; place < links.size(); ++place) {
            connect(place, Role::Parent, (place - 1) / 3, Role::Child);
        }
    }
    void join(std::size_t place) { members[place].join({1, 0, links[place], links.size(), payload, 1min}); }
    std::string problemOf(std::size_t place)
    {
        return await([&] { return members[place].takeAnswer(); }).value_or(wire::Joined{0, "no answer"}).problem;
    }
    /// Gives all their problems.
    std::string joinAndStart()
    {
        std::string problems;
        for (std::size_t place = 0; place < links.size(); ++place) {
            join(place);
        }
        for (std::size_t place = 0; place < links.size(); ++place) {
            problems += problemOf(place);
            members[place].start(monotonicNow());
        }
        return problems;
    }
    JobVerdict verdict(std::size_t place, Round round)
    {
        return await([&] { return posts[place]->take(round); }).value_or(JobVerdict{{-1h, -1h}});
    }

    std::vector<std::shared_ptr<Post>> posts;
    std::vector<Membership> members;
    std::vector<wire::Listening> ports;
    std::vector<std::vector<wire::PeerLink>> links;
    std::uint64_t payload = 0;
    int secrets = 0;
};

/// All that comes until the other end hangs up.
std::string heardOn(const Descriptor& socket)
{
    std::string heard;
    std::array<char, 64> bytes{};
    for (pollfd wait{socket.get(), POLLIN, 0}; poll(&wait, 1, 30'000) == 1;) {
        const ssize_t got = recv(socket.get(), bytes.data(), bytes.size(), 0);
        if (got <= 0) {
            return heard;
        }
        heard.append(bytes.data(), got);
    }
    return "still open";
}

Descriptor callAndSay(std::uint16_t port, std::string_view words)
{
    Descriptor socket = lab::connectToLoopback(port);
    send(socket.get(), words.data(), words.size(), MSG_NOSIGNAL);
    return socket;
}

} // namespace

/// Agents' links to each other, over real sockets on loopback.
class PeersTest : public QObject {
    Q_OBJECT

private slots:
    void everyNodeGetsTheGreatestOfEachRoundsVotes()
    {
        Nodes nodes(40);
        nodes.makeTree();
        QCOMPARE(nodes.joinAndStart(), "");
        for (std::int64_t place = 0; place < 40; ++place) {
            for (std::int64_t step = 0; step < 50; ++step) {
                nodes.posts[place]->vote(Round::Batch, {((place * 7 + step) % 40 + step) * 1ms, -(place + 1) * 1s});
            }
        }
        nodes.posts[39]->announceWait(17);
        for (std::size_t place = 0; place < 40; ++place) {
            for (std::int64_t step = 0; step < 50; ++step) {
                const JobVerdict verdict = nodes.verdict(place, Round::Batch);
                QCOMPARE(verdict.amount, (39 + step) * 1ms);
                QCOMPARE(verdict.at, -1s);
            }
            QVERIFY(await([&] { return nodes.posts[place]->latestWait() == 17; }));
            QVERIFY(!nodes.posts[place]->take(Round::Batch) && !nodes.posts[place]->take(Round::Pause));
        }
    }

    void aCollectiveBeginsWhenAllAreThereAndHasOneTime()
    {
        Nodes nodes(3);
        nodes.makeTree();
        nodes.payload = 3'000'001;
        for (std::size_t place = 0; place < 3; ++place) {
            nodes.connect(place, Role::Next, (place + 1) % 3, Role::Previous);
        }
        QCOMPARE(nodes.joinAndStart(), "");
        for (int step = 0; step < 3; ++step) {
            nodes.posts[0]->vote(Round::Start, {});
            nodes.posts[1]->vote(Round::Start, {});
            std::this_thread::sleep_for(50ms);
            QVERIFY(!nodes.posts[0]->take(Round::Start));
            const Duration before = monotonicNow();
            nodes.posts[2]->vote(Round::Start, {});
            const Duration took = nodes.verdict(0, Round::Exchange).amount;
            QVERIFY(took > 0ns && took < monotonicNow() - before);
            QCOMPARE(nodes.verdict(2, Round::Exchange).amount, took);
            QVERIFY(nodes.posts[0]->take(Round::Start));
        }
    }

    void strangersAreToldNothingAndHoldNobodyUp()
    {
        Nodes nodes(2);
        nodes.makeTree();
        const std::uint16_t port = nodes.ports[0].port;
        const std::string secret = nodes.links[1][0].ours;
        std::vector<Descriptor> strangers;
        for (int count = 0; count < 40; ++count) {
            for (const std::string& words :
                 {std::string(), std::string("GET / HTTP/1.0\r\n\r\n"), std::string(5000, '\xff'), secret.substr(0, 31),
                  secret.substr(0, 31) + "x", nodes.links[1][0].theirs}) {
                strangers.push_back(callAndSay(port, words));
            }
        }
        QCOMPARE(nodes.joinAndStart(), "");
        for (const Descriptor& stranger : strangers) {
            QCOMPARE(heardOn(stranger), "");
        }
        QVERIFY(!lab::connectToLoopback(port));
        nodes.posts[0]->vote(Round::Pause, {1s});
        nodes.posts[1]->vote(Round::Pause, {2s});
        QCOMPARE(nodes.verdict(0, Round::Pause).amount, 2s);
    }

    void aCallerChecksWhoAnswersAndSaysWhyItFailed()
    {
        Nodes nodes(3);
        nodes.makeTree();
        const lab::ReservedPort closed;
        nodes.links[1][0].theirs.back() = 'x';
        nodes.links[2][0].port = closed.port();
        for (std::size_t place = 0; place < 3; ++place) {
            nodes.join(place);
        }
        QCOMPARE(nodes.problemOf(1), "could not reach n0 on lo (something else answered)");
        VERIFY_CONTAINS(nodes.problemOf(2), "refused");
        nodes.members[1].start(monotonicNow());
        QVERIFY(!nodes.posts[1]->isLinked());
    }

    void aLostPeerIsTroubleForItsNeighboursUnlessTheRunIsOver()
    {
        Nodes nodes(5);
        nodes.makeTree();
        QCOMPARE(nodes.joinAndStart(), "");
        const RunTime lost = nodes.posts[1]->timeAt(monotonicNow());
        nodes.members[4] = Membership();
        QVERIFY(await([&] { return !nodes.members[1].trouble(1h).empty(); }));
        VERIFY_CONTAINS(nodes.members[1].trouble(1h), "lost its link to n4");
        QCOMPARE(nodes.members[1].trouble(lost + 500ms), "");
        QCOMPARE(nodes.members[0].trouble(1h), "");
    }

    void aPeerThatSendsNonsenseIsLost()
    {
        Nodes nodes(2);
        nodes.makeTree();
        nodes.join(0);
        const Descriptor peer = callAndSay(nodes.ports[0].port, nodes.links[1][0].ours + std::string(100, '\x7f'));
        QCOMPARE(nodes.problemOf(0), "");
        nodes.members[0].start(monotonicNow());
        QVERIFY(await([&] { return !nodes.members[0].trouble(1h).empty(); }));
        VERIFY_CONTAINS(nodes.members[0].trouble(1h), "n1 (it sent nonsense)");
    }

    void theAddressIsTheNamedOneOrWhereSshCameIn()
    {
        const std::vector<LocalAddress> all{
            {"lo", "127.0.0.1", true}, {"docker0", "192.0.2.1"}, {"eth0", "192.0.2.130"}, {"ib0", "198.51.100.7"}};
        const auto chosen = [&](const wire::Listen& wish, const AddressHints& hints) {
            return chooseAddress(all, wish, hints).interface;
        };
        QCOMPARE(chosen({.interface = "ib0"}, {"192.0.2.9 5000 192.0.2.130 22", "eth0"}), "ib0");
        QCOMPARE(chosen({}, {"192.0.2.9 5000 198.51.100.7 22", "eth0"}), "ib0");
        QCOMPARE(chosen({}, {"192.0.2.9 5000 192.0.2.200 22", "eth0"}), "eth0");
        QCOMPARE(chosen({}, {}), "docker0");
        QCOMPARE(chosen({}, {"127.0.0.1 5000 127.0.0.1 22", "eth0"}), "lo");
        QCOMPARE(chosen({.beyondLoopback = true}, {"127.0.0.1 5000 127.0.0.1 22", "eth0"}), "eth0");
        VERIFY_CONTAINS(test::errorOf([&] { return chosen({.interface = "ib1"}, {}); }), "has no interface");
    }
};

QTEST_APPLESS_MAIN(PeersTest)
#include "peers_test.moc"
