#include "core/remote/connector.h"
#include "core/remote/launch.h"
#include "tests/core/remote/fixtures.h"
#include "tests/lab/bastion.h"

#include <linux/filter.h>
#include <sys/socket.h>

#include <fstream>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
using remote::Deadline;
using remote::StreamState;
using remote::Transport;
namespace fs = std::filesystem;

namespace {

/// A port from which nothing comes back, as behind a firewall that drops packets.
struct BlackHole : Listener {
    BlackHole()
    {
        sock_filter dropAll{.code = BPF_RET | BPF_K};
        const sock_fprog program{.len = 1, .filter = &dropAll};
        ::setsockopt(fd(), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
    }
};

std::string hostAt(std::string_view name, std::uint16_t port)
{
    return fmt::format("Host {}\nHostName 127.0.0.1\nPort {}\n", name, port);
}

SshdOptions behind(const Sshd& bastion, SshdOptions options = {})
{
    options.clientConfig += entryFor("gate", bastion) + "Host node*\nProxyJump gate\n";
    return options;
}

int logins(const Sshd& sshd)
{
    return occurrences(sshd.log(), "Accepted ");
}

std::ptrdiff_t threadCount()
{
    return std::distance(fs::directory_iterator("/proc/self/task"), {});
}

std::ptrdiff_t childCount()
{
    return std::ranges::count_if(descendantsOf(::getpid()), [](pid_t pid) {
        std::string status;
        std::getline(std::ifstream(fmt::format("/proc/{}/status", pid)), status, '\0');
        return status.find(fmt::format("\nPPid:\t{}\n", ::getpid())) != std::string::npos;
    });
}

/// Sends `input`, and gives the output once it has `size` bytes or has ended.
std::string converse(Transport& command, std::string_view input, std::size_t size = std::string::npos)
{
    std::string output;
    const Deadline deadline(60s, {});
    do {
        input.remove_prefix(command.write(input));
    } while (command.read(output) == StreamState::Open && output.size() < size &&
             remote::awaitTransport(command, deadline));
    return output;
}

/// Connects each host from a thread of its own, as after a lost link, and gives the errors.
std::string reconnect(remote::Connector& connector, const std::vector<std::string>& hosts)
{
    std::vector<std::string> errors(hosts.size());
    std::vector<std::jthread> threads(hosts.size());
    for (std::size_t at = 0; at < hosts.size(); ++at) {
        threads[at] = std::jthread([&, at] {
            try {
                connector.connect(hosts[at]).awaitGreeting({60s, {}});
            } catch (const Error& error) {
                errors[at] = error.what();
            }
        });
    }
    threads.clear();
    return join(errors, "");
}

} // namespace

class ReachTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

private slots:
    void initTestCase()
    {
        REQUIRE_SSHD();
        std::signal(SIGPIPE, SIG_IGN);
    }

    void manyNodesTakeOneLoginOneThreadAndNoProcess()
    {
        const Sshd bastion(asBastion());
        const Sshd sshd(behind(bastion));
        const std::ptrdiff_t threads = threadCount();
        QCOMPARE(childCount(), 2);
        Fleet fleet(nodes(24), optionsFor(sshd), {});
        QVERIFY(answersPing(fleet, 0) && answersPing(fleet, 23));
        QCOMPARE(logins(bastion), 1);
        QCOMPARE(logins(sshd), 24);
        QCOMPARE(childCount(), 2);
        // The bastion's, and the fleet's own.
        QVERIFY(eventually([&] { return threadCount() <= threads + 3; }));
    }

    void bastionMayChangeKeysWhileNodesConnect()
    {
        const Sshd bastion(asBastion({.serverConfig = "RekeyLimit 256K\nLogLevel DEBUG1"}));
        const Sshd sshd(behind(bastion));
        QCOMPARE(connectTo(nodes(24), optionsFor(sshd)), "connected");
        QVERIFY(occurrences(bastion.log(), "SSH2_MSG_NEWKEYS received") > 2);
        QCOMPARE(occurrences(bastion.log(), "Accepted publickey"), 1);
    }

    void secondFactorIsAskedOnceAndThePasswordStaysWithTheBastion()
    {
        REQUIRE_ROOT();
        const Sshd bastion(
            asBastion({.acceptKey = false, .questions = {{"Password: ", "swordfish"}, {"Code: ", "123"}}}));
        const Sshd sshd(behind(bastion, {.acceptKey = false, .password = "haddock"}));
        User user({"swordfish", "123", "haddock"});
        QCOMPARE(connectTo(nodes(12), optionsFor(sshd, &user)), "connected");
        QCOMPARE(user.asked.size(), 3U);
        VERIFY_CONTAINS(user.asked[1], "@gate) Code:");
        QCOMPARE(logins(bastion), 1);
        QCOMPARE(occurrences(sshd.log(), "Failed password"), 0);
    }

    void chainsAndDifferentBastionsEachTakeOneLogin()
    {
        const Sshd outer(asBastion());
        const Sshd inner(asBastion());
        const Sshd other(asBastion());
        // The inner one's port is known only from the ProxyJump line.
        const Sshd sshd(
            {.clientConfig = fmt::format("Host inner\nPort 1\n{}{}{}Host node1 node2\nProxyJump "
                                         "outer,{}@inner:{}\nHost node3 node4\nProxyJump other\nHost "
                                         "other\nProxyJump outer\n",
                                         entryFor("outer", outer), entryFor("inner", inner), entryFor("other", other),
                                         trim(run({"id", "-un"}).output), inner.port())});
        QCOMPARE(connectTo(nodes(5), optionsFor(sshd)), "connected");
        QCOMPARE(logins(outer), 1);
        QCOMPARE(logins(inner), 1);
        QCOMPARE(logins(other), 1);
        QCOMPARE(logins(sshd), 5);
    }

    void everyFormOfAJumpIsRead()
    {
        using remote::Hop;
        using remote::lastHopOf;
        QVERIFY(lastHopOf("gate") == Hop{.host = "gate"});
        QVERIFY(lastHopOf("a,b:2,me@gate:22") == (Hop{"me@gate", "22", "a,b:2"}));
        QVERIFY(lastHopOf("ssh://me@gate:22/") == (Hop{"me@gate", "22", ""}));
        QVERIFY(lastHopOf("me@[::1]") == Hop{.host = "me@::1"});
        QVERIFY(lastHopOf("[::1]:2222") == (Hop{"::1", "2222", ""}));
    }

    void circleOfBastionsIsAnError()
    {
        const Sshd sshd({.clientConfig = "Host node1 node-b\nProxyJump node-a\nHost node2 node-a\nProxyJump node-b"});
        QCOMPARE(occurrences(connectTo(nodes(2), optionsFor(sshd)), "ProxyJump leads in a circle"), 2);
    }

    void proxyCommandStillCarriesAConnection()
    {
        const Sshd bastion(asBastion());
        const Sshd sshd({.clientConfig = fmt::format("Host node1\nProxyCommand ssh -F {} -W %h:%p node",
                                                     bastion.config().string())});
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QCOMPARE(logins(bastion), 1);
    }

    void hostKeysOfBastionAndNodesAreBothChecked()
    {
        const Sshd bastion(asBastion({.known = false}));
        const Sshd sshd(behind(bastion, {.known = false}));
        QCOMPARE(occurrences(connectTo(nodes(3), optionsFor(sshd)),
                             "the bastion gate failed, so this node was not tried: the host key"),
                 3);
        QCOMPARE(logins(bastion), 0);
        User user;
        QCOMPARE(connectTo(nodes(3), optionsFor(sshd, &user)), "connected");
        QCOMPARE(user.asked.size(), 2U);
        writeFile(sshd.knownHosts(),
                  fmt::format("[127.0.0.1]:{} {}", sshd.port(), readFile(bastion.hostKey() += ".pub")));
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "node1: the host key has changed");
    }

    void bastionThatRefusesTheLoginIsTriedOnce()
    {
        const Sshd bastion(asBastion({.acceptKey = false, .serverConfig = "LogLevel VERBOSE"}));
        const Sshd sshd(behind(bastion));
        QCOMPARE(occurrences(connectTo(nodes(20), optionsFor(sshd)),
                             "the bastion gate failed, so this node was not tried: the server refused every key"),
                 20);
        QCOMPARE(occurrences(bastion.log(), "Connection from"), 1);
    }

    void eachRefusalBehindABastionGoesToItsOwnNode()
    {
        const ReservedPort closed;
        const ReservedPort barred;
        // The C library refuses a name with an empty label without asking any server.
        const Sshd bastion(asBastion({.serverConfig = fmt::format("PermitOpen *:{}", closed.port())}));
        const Sshd sshd(
            behind(bastion, {.clientConfig = fmt::format("Host node?3\nHostName no..such\nPort {}\n", closed.port()) +
                                             hostAt("node?1", closed.port()) + hostAt("node?2", barred.port())}));
        std::vector<std::string> hosts(24);
        for (std::size_t at = 0; at < hosts.size(); ++at) {
            hosts[at] = fmt::format("node{}{}", at / 3, (at % 3) + 1);
        }
        const FleetOptions options = optionsFor(sshd);
        remote::Connector connector(options, {});
        VERIFY_CONTAINS(reconnect(connector, {hosts[0]}), "Connection refused");
        // Orders that wait for a stopped bastion are then answered together.
        bastion.signalConnections(SIGSTOP);
        const std::jthread resume([&] {
            std::this_thread::sleep_for(1500ms);
            bastion.signalConnections(SIGCONT);
        });
        const std::string errors = reconnect(connector, hosts);
        QCOMPARE(occurrences(errors, fmt::format("gate cannot connect to 127.0.0.1 port {}: Connection refused",
                                                 closed.port())),
                 8);
        QCOMPARE(occurrences(errors, fmt::format("forbids forwarding to 127.0.0.1 port {}", barred.port())), 8);
        QCOMPARE(occurrences(errors, "the bastion gate cannot find the address of no..such"), 8);
    }

    void connectionsDroppedBehindABastionAreTriedAgain()
    {
        const Sshd bastion(asBastion());
        const Sshd sshd(behind(bastion, {.serverConfig = "MaxStartups 1"}));
        Descriptor inTheWay = connectToLoopback(sshd.port());
        const std::jthread makeWay([&] {
            eventually([&] { return occurrences(sshd.log(), "MaxStartups") > 0; });
            inTheWay = Descriptor();
        });
        QCOMPARE(connectTo(nodes(4), optionsFor(sshd)), "connected");
        VERIFY_CONTAINS(sshd.log(), "MaxStartups");
        QCOMPARE(logins(bastion), 1);
    }

    void nodesThatDoNotReadOrAreNotReadHoldUpNoOther()
    {
        const Sshd login;
        const FleetOptions options = optionsFor(login);
        remote::SshClient client(options, {});
        const auto deaf = client.startVia("node", "exec sleep 100", "a");
        const auto flood = client.startVia("node", "seq 3000000 && touch finished", "b");
        const std::string block(mib, 'x');
        std::size_t swallowed = 0;
        QVERIFY(eventually([&] { return (swallowed += deaf->write(block)) > 2 * mib; }));

        std::string text;
        for (int number = 1; number <= 3000000; ++number) {
            text += std::to_string(number) + '\n';
        }
        QVERIFY(converse(*client.startVia("node", "cat", "c"), text, text.size()) == text);
        QCOMPARE(logins(login), 1);
        // What is not read waits at its source, and is whole when it is.
        QVERIFY(!fs::exists(login.home() / "finished"));
        QVERIFY(converse(*flood, "") == text);
    }

    void loginNodeTakesOneLoginForEachTenCommands()
    {
        const Sshd login;
        const FleetOptions options = optionsFor(login);
        remote::SshClient client(options, {});
        std::vector<std::unique_ptr<Transport>> shells;
        for (const std::string& node : nodes(23)) {
            shells.push_back(client.startVia("node-login", remote::shellCommand, node));
            QCOMPARE(logins(login), static_cast<int>((shells.size() + 9) / 10));
        }
        for (std::size_t at = 0; at < shells.size(); ++at) {
            QCOMPARE(converse(*shells[at], fmt::format("echo {}; echo oops >&2; exit\n", at)), fmt::format("{}\n", at));
            QCOMPARE(shells[at]->takeErrors(), "oops\n");
        }
    }

    void loginNodeThatRunsNothingIsNamed()
    {
        const Sshd login({.serverConfig = "MaxSessions 0"});
        const FleetOptions options = optionsFor(login);
        remote::SshClient client(options, {});
        VERIFY_CONTAINS(errorOf<Error>([&] { client.startVia("node-login", "true", "a"); }),
                        "node-login took the login but runs no command");
        QCOMPARE(logins(login), 1);
    }

    void deadBastionIsNoticedAndReplacedOnce_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("closed") << SIGKILL;
        QTest::newRow("silent") << SIGSTOP;
    }
    void deadBastionIsNoticedAndReplacedOnce()
    {
        QFETCH(int, signal);
        const Sshd bastion(asBastion());
        const Sshd sshd(behind(bastion));
        remote::Connector connector(optionsFor(sshd), {});
        remote::Link link = connector.connect("node0");
        link.awaitGreeting({60s, {}});
        bastion.signalConnections(signal);
        QCOMPARE(reconnect(connector, nodes(6)), "");
        QCOMPARE(logins(bastion), 2);
        link.receive();
        VERIFY_CONTAINS(errorOf<Error>([&] { link.next(); }), "the connection broke");
    }

    void failedBastionIsTriedAgainWhenANodeAsksAgain()
    {
        const Sshd bastion(asBastion({.known = false}));
        const Sshd sshd(behind(bastion));
        remote::Connector connector(optionsFor(sshd), {});
        QCOMPARE(occurrences(reconnect(connector, nodes(3)), "the bastion gate failed"), 3);
        writeFile(bastion.knownHosts(),
                  fmt::format("[127.0.0.1]:{} {}", bastion.port(), readFile(bastion.hostKey() += ".pub")));
        QCOMPARE(reconnect(connector, nodes(3)), "");
        QCOMPARE(logins(bastion), 1);
    }

    void silentNodesAllWaitAtOnce_data()
    {
        QTest::addColumn<bool>("jump");
        QTest::newRow("direct") << false;
        QTest::newRow("behind a bastion") << true;
    }
    void silentNodesAllWaitAtOnce()
    {
        QFETCH(bool, jump);
        const BlackHole hole;
        const Listener mute;
        const Sshd bastion(asBastion());
        const SshdOptions direct{.clientConfig =
                                     hostAt("node? node1? node2?", mute.port()) + hostAt("node??", hole.port())};
        const Sshd sshd(jump ? behind(bastion, direct) : direct);
        std::vector<std::string> hosts = nodes(64);
        hosts.emplace_back("node-last");
        // No node times out, so the last can only connect if all 64 before it have given up their places.
        FleetOptions options = optionsFor(sshd);
        options.connectTimeout = 10min;
        std::stop_source stop;
        options.onConnected = [&](std::size_t /*connected*/) { stop.request_stop(); };
        QCOMPARE(errorOf<Cancelled>([&] { const Fleet fleet(hosts, options, stop.get_token()); }), "stopped");
        QCOMPARE(logins(sshd), 1);
    }

    void fiveUnreachableInSixtyFourAreListedAndCanBeLeftOut()
    {
        const BlackHole hole;
        const ReservedPort closed;
        const Sshd locked({.acceptKey = false});
        const Sshd bastion(asBastion());
        const Sshd sshd(
            behind(bastion, {.clientConfig = hostAt("node3", hole.port()) + hostAt("node17", closed.port()) +
                                             "Host node30\nHostName no..such\n" + entryFor("node41", locked) +
                                             "Host node64\nHostKeyAlias stranger\n"}));
        FleetOptions options = optionsFor(sshd);
        options.connectTimeout = 8s;
        std::vector<Unreached> listed;
        int asked = 0;
        bool goOn = true;
        options.goOnWithout = [&](std::span<const Unreached> unreached) {
            ++asked;
            listed.assign(unreached.begin(), unreached.end());
            return goOn;
        };
        {
            Fleet fleet(nodes(64), options, {});
            QVERIFY(answersPing(fleet, 0) && answersPing(fleet, 62));
        }
        QCOMPARE(asked, 1);
        const std::vector<std::pair<std::size_t, const char*>> expected{{2, "no answer within 8s"},
                                                                        {16, "Connection refused"},
                                                                        {29, "cannot find the address of no..such"},
                                                                        {40, "refused every key"},
                                                                        {63, "nobody can be asked about it"}};
        QCOMPARE(listed.size(), expected.size());
        for (std::size_t at = 0; at < expected.size(); ++at) {
            QCOMPARE(listed[at].node, expected[at].first);
            QCOMPARE(listed[at].host, fmt::format("node{}", expected[at].first + 1));
            VERIFY_CONTAINS(listed[at].cause, expected[at].second);
        }
        QCOMPARE(logins(sshd), 59);

        goOn = false;
        VERIFY_CONTAINS(connectTo({"node1", "node17"}, options), "node17: the bastion gate cannot connect");
        QCOMPARE(asked, 2);
        // With no node left there is nothing to ask.
        VERIFY_CONTAINS(connectTo({"node17"}, options), "Connection refused");
        QCOMPARE(asked, 2);
    }
};

QTEST_GUILESS_MAIN(ReachTest)
#include "reach_test.moc"
