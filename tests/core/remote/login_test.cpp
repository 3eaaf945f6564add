#include "tests/core/remote/fixtures.h"

#include <thread>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

std::string fingerprintByOpenssh(const fs::path& key)
{
    return std::string(split(run({"ssh-keygen", "-l", "-f", key}).output, ' ').at(1));
}

bool opensshKnows(const Sshd& sshd)
{
    return run({"ssh", "-F", sshd.config(), "-oStrictHostKeyChecking=yes", "node1", "true"}).status == 0;
}

void replaceKnownKey(const Sshd& sshd, const std::string& type)
{
    const TempDir folder;
    makeKey(folder / "key", "", type);
    writeFile(sshd.knownHosts(), fmt::format("[127.0.0.1]:{} {}", sshd.port(), readFile(folder / "key.pub")));
}

std::string hostAt(std::string_view name, std::uint16_t port)
{
    return fmt::format("Host {}\nHostName 127.0.0.1\nPort {}\n", name, port);
}

/// How long the fleet takes to give up when it is stopped 300 ms after it began.
double secondsToCancel(const std::string& host, const FleetOptions& options)
{
    std::stop_source stop;
    const std::jthread user([&] {
        std::this_thread::sleep_for(300ms);
        stop.request_stop();
    });
    const Duration start = monotonicNow();
    const std::string outcome = errorOf<Cancelled>([&] { const Fleet fleet({host}, options, stop.get_token()); });
    return outcome == "stopped" ? toSeconds(monotonicNow() - start) : -1;
}

} // namespace

class LoginTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

private slots:
    void initTestCase() { REQUIRE_SSHD(); }

    void usersOwnConfigAndDefaultKeyServeWhenThePlanNamesNone()
    {
        const Sshd sshd;
        fs::rename(sshd.clientKey(), sshd.clientHome() / ".ssh/id_ed25519");
        fs::remove(sshd.clientKey() += ".pub");
        const Variable home("HOME", sshd.clientHome());
        FleetOptions options = optionsFor(sshd);
        options.sshConfig.reset();
        QCOMPARE(connectTo(nodes(8), options), "connected");
    }

    void configMeansWhatItMeansToOpenssh()
    {
        // The port comes from a later block, which the alias matches and its HostName does not.
        const Sshd sshd({.clientConfig = "Host node_1\nHostName 127.0.0.1\nHostKeyAlias cluster"});
        writeFile(sshd.knownHosts(), "cluster " + readFile(sshd.hostKey() += ".pub"));
        QCOMPARE(run({"ssh", "-F", sshd.config(), "node_1", "true"}).status, 0);
        QCOMPARE(connectTo({"node_1"}, optionsFor(sshd)), "connected");
    }

    void mistakeInTheConfigIsQuotedWithItsLine()
    {
        const Sshd sshd({.clientConfig = "\nProt 22"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "line 2: Bad configuration option: prot");
    }

    void opensshNeedNotBeInstalled()
    {
        const Sshd sshd({.clientConfig = "StrictHostKeyChecking no"});
        {
            const Variable path("PATH", sshd.home());
            QCOMPARE(connectTo(nodes(2), optionsFor(sshd)), "connected");
        }
        replaceKnownKey(sshd, "ed25519");
        const Variable path("PATH", sshd.home());
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "the host key has changed");
    }

    void missingConfigIsNotTakenForAnEmptyOne()
    {
        const Sshd sshd;
        FleetOptions options = optionsFor(sshd);
        options.sshConfig = sshd.home() / "absent";
        VERIFY_CONTAINS(connectTo({"local"}, options), "absent: No such file or directory");
    }

    void keyInTheSshAgentNeedsNoFile()
    {
        const TempDir folder;
        const std::string socket = folder / "agent";
        const Sshd sshd({.clientConfig = "IdentityAgent " + socket});
        Process agent({"ssh-agent", "-D", "-a", socket});
        QVERIFY(agent.waitFor("Agent pid"));
        QCOMPARE(run({"ssh-add", sshd.clientKey()}, {.environment = {{"SSH_AUTH_SOCK", socket}}}).status, 0);
        fs::remove(sshd.clientKey());
        QCOMPARE(connectTo(nodes(3), optionsFor(sshd)), "connected");

        writeFile(sshd.config(), replaceAll(readFile(sshd.config()), "IdentityAgent", "#"));
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "refused every key");
        const Variable usualSocket("SSH_AUTH_SOCK", socket);
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
    }

    void identitiesOnlyKeepsTheAgentsOtherKeysBack()
    {
        const TempDir folder;
        const std::string socket = folder / "agent";
        const Sshd sshd({.serverConfig = "MaxAuthTries 2",
                         .clientConfig = "IdentityAgent " + socket + "\nHost node2\nIdentitiesOnly yes"});
        Process agent({"ssh-agent", "-D", "-a", socket});
        QVERIFY(agent.waitFor("Agent pid"));
        for (const char* name : {"one", "two", "three"}) {
            makeKey(folder / name);
            QCOMPARE(run({"ssh-add", folder / name}, {.environment = {{"SSH_AUTH_SOCK", socket}}}).status, 0);
        }
        VERIFY_CONTAINS(connectTo({"node1"}, optionsFor(sshd)), "set IdentitiesOnly yes");
        QCOMPARE(connectTo({"node2"}, optionsFor(sshd)), "connected");
    }

    void refusedKeyNamesTheUserAndTheNextStep()
    {
        const Sshd sshd({.acceptKey = false});
        const std::string error = connectTo({"visitor@node1"}, optionsFor(sshd));
        VERIFY_CONTAINS(error, "visitor@node1: the server refused every key for the user visitor.");
        VERIFY_CONTAINS(error, "ssh-copy-id");
    }

    void unreadableKeyIsNamed()
    {
        const Sshd sshd;
        fs::permissions(sshd.clientKey(), fs::perms::none);
        if (::geteuid() == 0) {
            // Root reads a file of any mode, but not a folder.
            fs::remove(sshd.clientKey());
            fs::create_directory(sshd.clientKey());
        }
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "cannot read the key " + sshd.clientKey().string());
    }

    void passphraseIsAskedUntilRightAndThenServesAllNodes()
    {
        const Sshd sshd({.passphrase = "open sesame"});
        User user({"open barley", "open sesame"});
        QCOMPARE(connectTo(nodes(10), optionsFor(sshd, &user)), "connected");
        QCOMPARE(user.asked.size(), 2U);
        VERIFY_CONTAINS(user.asked[0], sshd.clientKey().string());
    }

    void lockedKeySuggestsSshAdd()
    {
        const Sshd sshd({.passphrase = "open sesame"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "ssh-add " + sshd.clientKey().string());
        User user;
        QCOMPARE(occurrences(connectTo(nodes(3), optionsFor(sshd, &user)), "needs its passphrase"), 3);
        QCOMPARE(user.asked.size(), 1U);
    }

    void passwordIsAskedUntilRightAndThenServesAllNodes()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.acceptKey = false, .password = "swordfish"});
        User user({"haddock", "swordfish"});
        QCOMPARE(connectTo(nodes(10), optionsFor(sshd, &user)), "connected");
        QCOMPARE(user.asked.size(), 2U);
        QCOMPARE(occurrences(sshd.log(), "Failed password"), 1);
        QCOMPARE(occurrences(sshd.log(), "Accepted password"), 10);
    }

    void wrongPasswordIsNotSentToEveryNode()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.acceptKey = false, .password = "swordfish"});
        User user(std::deque<std::string>(50, "haddock"));
        const std::string error = connectTo(nodes(10), optionsFor(sshd, &user));
        QCOMPARE(occurrences(error, "was refused 3 times"), 10);
        QCOMPARE(occurrences(sshd.log(), "Failed password"), 3);
        QCOMPARE(occurrences(error, "haddock"), 0);
    }

    void passwordWithNobodyToAskOrDeclinedSendsNothing()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.acceptKey = false, .password = "swordfish"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "nobody can be asked");
        User user;
        QCOMPARE(occurrences(connectTo(nodes(4), optionsFor(sshd, &user)), "declined"), 4);
        QCOMPARE(user.asked.size(), 1U);
        QCOMPARE(occurrences(sshd.log(), "Failed password"), 0);
    }

    void passwordIsReusedButACodeIsAskedForEachNode()
    {
        REQUIRE_ROOT();
        const Sshd sshd(
            {.acceptKey = false, .questions = {{"Password: ", "swordfish"}, {"Verification code: ", "123"}}});
        User user({"swordfish", "123", "123", "123"});
        QCOMPARE(connectTo(nodes(3), optionsFor(sshd, &user)), "connected");
        QCOMPARE(occurrences(join(user.asked, "\n"), "Password:"), 1);
        QCOMPARE(occurrences(join(user.asked, "\n"), "Verification code:"), 3);
    }

    void timeAtAPromptIsNotATimeout()
    {
        struct SlowUser : User {
            std::optional<std::string> ask(const std::string& /*question*/, bool /*showAnswer*/) override
            {
                std::this_thread::sleep_for(2500ms);
                return "open sesame";
            }
        } user;
        const Sshd sshd({.passphrase = "open sesame"});
        FleetOptions options = optionsFor(sshd, &user);
        options.loginTimeout = 2s;
        QCOMPARE(connectTo(nodes(2), options), "connected");
    }

    void keyAndOneTimePasswordTogether()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.questions = {{"One-time password: ", "123"}},
                         .serverConfig = "AuthenticationMethods publickey,keyboard-interactive"});
        User user({"123", "123"});
        QCOMPARE(connectTo(nodes(2), optionsFor(sshd, &user)), "connected");
        QCOMPARE(user.asked.size(), 2U);
    }

    void newKeyIsAskedAboutOnceAndOpensshThenKnowsIt()
    {
        const Sshd sshd({.known = false});
        writeFile(sshd.knownHosts(), "# a last line with no line feed");
        User user;
        QCOMPARE(connectTo(nodes(8), optionsFor(sshd, &user)), "connected");
        QCOMPARE(join(user.asked, "\n"), "ssh-ed25519 " + fingerprintByOpenssh(sshd.hostKey()));
        QCOMPARE(occurrences(readFile(sshd.knownHosts()), "127.0.0.1"), 1);
        QVERIFY(opensshKnows(sshd));
    }

    void newKeyIsRefusedWhenDeclinedOrNobodyCanBeAsked()
    {
        const Sshd sshd({.known = false});
        const std::string error = connectTo(nodes(1), optionsFor(sshd));
        VERIFY_CONTAINS(error, "nobody can be asked");
        VERIFY_CONTAINS(error, fmt::format("`ssh -F {} node1`", sshd.config().string()));
        User user;
        user.trusting = false;
        QCOMPARE(occurrences(connectTo(nodes(4), optionsFor(sshd, &user)), "declined"), 4);
        QCOMPARE(user.asked.size(), 1U);
        QCOMPARE(readFile(sshd.knownHosts()), "");
        QCOMPARE(occurrences(sshd.log(), "Accepted"), 0);
    }

    void configCanAcceptNewKeys()
    {
        for (const std::string policy : {"no", "accept-new"}) {
            const Sshd sshd({.known = false, .clientConfig = "StrictHostKeyChecking " + policy});
            QCOMPARE(connectTo(nodes(2), optionsFor(sshd)), "connected");
            QVERIFY(opensshKnows(sshd));
        }
    }

    void configCanForbidAskingAboutNewKeys()
    {
        const Sshd sshd({.known = false, .clientConfig = "StrictHostKeyChecking yes"});
        User user;
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd, &user)), "sets StrictHostKeyChecking");
        QVERIFY(user.asked.empty());
    }

    void changedKeyIsRefusedWhateverTheConfigSays()
    {
        const Sshd sshd({.clientConfig = "StrictHostKeyChecking no"});
        User user;
        for (const std::string type : {"ed25519", "ecdsa"}) {
            replaceKnownKey(sshd, type);
            const std::string error = connectTo(nodes(1), optionsFor(sshd, &user));
            VERIFY_CONTAINS(error,
                            "node1: the host key has changed, and is now " + fingerprintByOpenssh(sshd.hostKey()));
            VERIFY_CONTAINS(error, fmt::format("-R '[127.0.0.1]:{}'", sshd.port()));
        }
        QVERIFY(user.asked.empty());
        QCOMPARE(occurrences(sshd.log(), "Accepted"), 0);
    }

    void allFailedNodesAreListedInOrderWithTheirCauses()
    {
        const ReservedPort closed;
        const Listener mute;
        const Sshd sshd({.clientConfig = hostAt("down", closed.port()) + hostAt("mute", mute.port())});
        FleetOptions options = optionsFor(sshd);
        options.connectTimeout = 2s;
        const std::string error = connectTo({"mute", "node1", "down"}, options);
        const std::vector<std::string_view> lines = split(error, '\n');
        QCOMPARE(lines.size(), 2U);
        VERIFY_CONTAINS(std::string(lines[0]),
                        fmt::format("mute: no SSH server answered on port {} within 2s", mute.port()));
        VERIFY_CONTAINS(std::string(lines[1]),
                        fmt::format("down: cannot connect to 127.0.0.1 port {}: Connection refused", closed.port()));
        QVERIFY(eventually([&] { return processesNaming(sshd.home().string()).empty(); }, 10s));
    }

    void connectionsDroppedByMaxStartupsAreTriedAgain()
    {
        const Sshd sshd({.serverConfig = "MaxStartups 1"});
        Descriptor inTheWay = connectToLoopback(sshd.port());
        const std::jthread makeWay([&] {
            eventually([&] { return occurrences(sshd.log(), "MaxStartups") > 0; });
            inTheWay = Descriptor();
        });
        QCOMPARE(connectTo(nodes(4), optionsFor(sshd)), "connected");
        VERIFY_CONTAINS(sshd.log(), "MaxStartups");
    }

    void loginThatNeverStartsTheAgentTimesOut()
    {
        const Sshd sshd({.loginScript = "printf 'Accept the terms? '; cat >/dev/null"});
        FleetOptions options = optionsFor(sshd);
        options.loginTimeout = 2s;
        VERIFY_CONTAINS(connectTo(nodes(1), options),
                        "node1: the login did not start the agent within 2s. It said \"Accept the terms?");
    }

    void accountWithNoShellIsQuoted()
    {
        const Sshd sshd({.loginScript = "echo 'Access denied: you have no job on this node' >&2; exit 1"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "you have no job on this node");
    }

    void stopInterruptsAHandshakeAndALogin()
    {
        const Listener mute;
        const Sshd sshd({.loginScript = "cat >/dev/null", .clientConfig = hostAt("mute", mute.port())});
        VERIFY_BETWEEN(secondsToCancel("mute", optionsFor(sshd)), 0.25, 5);
        VERIFY_BETWEEN(secondsToCancel("node1", optionsFor(sshd)), 0.25, 5);
    }

    void jumpHostIsLookedUpInTheSameConfig()
    {
        const Sshd sshd({.serverConfig = "DisableForwarding no", .clientConfig = "Host node1\nProxyJump node-gate"});
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QCOMPARE(occurrences(sshd.log(), "Accepted publickey"), 2);
    }

    void failedProxyCommandIsQuoted()
    {
        const Sshd sshd({.clientConfig = "ProxyCommand echo no route to %h, 100%% sure >&2"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)),
                        "the proxy command failed. It said \"no route to 127.0.0.1, 100% sure\"");
    }

    void hostNamesStayOutOfShells()
    {
        const Sshd sshd({.clientConfig = "ProxyCommand echo %h %r"});
        const std::string trace = sshd.home() / "trace";
        const std::string error =
            connectTo({"a;touch " + trace, "$(touch " + trace + ")@a", "-oFoo"}, optionsFor(sshd));
        QCOMPARE(occurrences(error, "is not a host name"), 3);
        QVERIFY(!fs::exists(trace));
    }
};

QTEST_GUILESS_MAIN(LoginTest)
#include "login_test.moc"
