#include "tests/core/remote/fixtures.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

FleetOptions reaching(FleetOptions options, const std::vector<std::string>& hosts, const Reach& reach)
{
    for (const std::string& host : hosts) {
        options.reach[host] = reach;
    }
    return options;
}

std::string bySystemSsh(const Sshd& sshd, const std::vector<std::string>& hosts = {"node1"})
{
    return connectTo(hosts, reaching(optionsFor(sshd), hosts, {.by = Reach::By::SystemSsh}));
}

std::string byCommand(const std::string& command, const std::vector<std::string>& hosts = {"gpu1"},
                      Duration patience = 60s)
{
    const FleetOptions options{
        .agentProgram = binary("feedgauge-agent"), .session = randomUuid(), .loginTimeout = patience};
    return connectTo(hosts, reaching(options, hosts, {.by = Reach::By::Command, .command = command}));
}

void prepend(const fs::path& file, const std::string& lines)
{
    writeFile(file, lines + "\n" + readFile(file));
}

/// A certificate authority, and a server that takes only its certificates and shows one.
struct Certified {
    Certified()
    {
        makeKey(folder / "ca");
        makeKey(folder / "host");
        sign({"-h", "-n", "127.0.0.1"}, folder / "host.pub");
        sshd.emplace(SshdOptions{.known = false,
                                 .acceptKey = false,
                                 .serverConfig = fmt::format("HostKey {0}/host\nHostCertificate {0}/host-cert.pub\n"
                                                             "TrustedUserCAKeys {0}/ca.pub",
                                                             folder.path().string())});
    }

    void sign(std::vector<std::string> arguments, const fs::path& key) const
    {
        arguments.insert(arguments.begin(), {"ssh-keygen", "-q", "-s", folder / "ca", "-I", "lab"});
        arguments.push_back(key);
        QCOMPARE(run(arguments).status, 0);
    }

    void certifyUser(const std::string& validity) const
    {
        sign({"-n", std::string(trim(run({"id", "-un"}).output)), "-V", validity}, sshd->clientKey() += ".pub");
    }

    TempDir folder;
    std::optional<Sshd> sshd;
};

} // namespace

class LaunchersTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

private slots:
    void initTestCase() { REQUIRE_SSHD(); }

    void certificatesWorkBothWays()
    {
        const Certified site;
        site.certifyUser("-5m:+1h");
        VERIFY_CONTAINS(bySystemSsh(*site.sshd), "node1: ssh does not trust the host's key");

        writeFile(site.sshd->knownHosts(), "@cert-authority * " + readFile(site.folder / "ca.pub"));
        QCOMPARE(bySystemSsh(*site.sshd, nodes(3)), "connected");
        QCOMPARE(occurrences(site.sshd->log(), "Accepted publickey"), 3);
        VERIFY_CONTAINS(site.sshd->log(), "ED25519-CERT");

        site.certifyUser("-2h:-1h");
        VERIFY_CONTAINS(bySystemSsh(*site.sshd), "renew the certificate");
    }

    void aMasterLendsItsLoginAndOutlivesTheFleet()
    {
        const TempDir folder;
        const Sshd sshd({.passphrase = "sesame", .clientConfig = "ControlPath " + (folder / "%p").string()});
        VERIFY_CONTAINS(bySystemSsh(sshd), "ssh -fNM HOST");

        Process master({"ssh", "-F", sshd.config(), "-NM", "node1"}, {.terminal = true});
        QVERIFY(master.waitFor("passphrase"));
        master.write("sesame\n");
        QVERIFY(eventually([&] { return !fs::is_empty(folder.path()); }));
        QCOMPARE(bySystemSsh(sshd, nodes(3)), "connected");
        QCOMPARE(bySystemSsh(sshd), "connected");
        QCOMPARE(occurrences(sshd.log(), "Accepted publickey"), 1);
    }

    void aJumpHostThatWantsAPasswordIsSentNone()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.acceptKey = false, .password = "sesame"});
        prepend(sshd.config(), "Host node1\nProxyJump node-gate\nHost *");
        const std::string message = bySystemSsh(sshd);
        VERIFY_CONTAINS(message, "ssh needs an answer for a jump host");
        VERIFY_CONTAINS(message, "password");
        QCOMPARE(occurrences(sshd.log(), "Failed password"), 0);
    }

    void aConfigForInteractiveUseDoesNotGarbleTheLink()
    {
        const Sshd sshd({.clientConfig = "RequestTTY force\nRemoteCommand top\nPermitLocalCommand yes\n"
                                         "LocalCommand cat\nEscapeChar f"});
        QCOMPARE(bySystemSsh(sshd), "connected");
    }

    void aMissingSshIsNamed()
    {
        const Sshd sshd;
        const Variable path("PATH", sshd.home());
        VERIFY_CONTAINS(bySystemSsh(sshd), "ssh is not on the PATH");
    }

    void aCommandIsGivenEachHostInAnyQuotes()
    {
        const TempDir folder;
        writeScript(folder / "enter", "echo \"$1 $2 $3\" >>\"$0.log\"; echo Welcome; shift 3; exec \"$@\"");
        QCOMPARE(byCommand((folder / "enter").string() + " {host} '{host}' \"pod/{host}\"\n", {"a1", "me@b2"}),
                 "connected");
        VERIFY_CONTAINS(readFile(folder / "enter.log"), "a1 a1 pod/a1\n");
        VERIFY_CONTAINS(readFile(folder / "enter.log"), "me@b2 me@b2 pod/me@b2\n");
    }

    void aHostStaysText()
    {
        const TempDir folder;
        const std::string touch = "touch " + (folder / "made").string();
        for (const std::string& host :
             {"$(" + touch + ")", "a;" + touch, std::string("a'"), std::string("-x"), std::string("*")}) {
            VERIFY_CONTAINS(byCommand("env NODE={host}", {host}), "would not stay a name");
        }
        QVERIFY(fs::is_empty(folder.path()));
    }

    void aCommandThatFailsIsQuoted()
    {
        const std::string message = byCommand("echo no pod {host} >&2; false");
        VERIFY_CONTAINS(message, "gpu1: the command ended before the agent could start. It said \"no pod gpu1\".");
        VERIFY_CONTAINS(byCommand("env 'NODE={host}"), "the command ended before");
        VERIFY_CONTAINS(byCommand("sleep 60; env NODE={host}", {"gpu1"}, 300ms), "did not start the agent within");
    }

    void viaRunsTheCommandOnThatHost()
    {
        const Sshd sshd({.loginScript = "echo Welcome; export PLACE=login"});
        const std::vector<std::string> hosts{"a1", "a2"};
        Reach reach{.by = Reach::By::Command, .via = "node-login", .command = "echo \"$PLACE\" >'{host}'; env"};
        QCOMPARE(connectTo(hosts, reaching(optionsFor(sshd), hosts, reach)), "connected");
        QCOMPARE(readFile(sshd.home() / "a1") + readFile(sshd.home() / "a2"), "login\nlogin\n");

        reach.command = "no-such-launcher {host}";
        const std::string message = connectTo(hosts, reaching(optionsFor(sshd), hosts, reach));
        VERIFY_CONTAINS(message, "a2: the command on node-login ended before");
        VERIFY_CONTAINS(message, "no-such-launcher");
    }

    void slurmNeedsAJobAndSrun()
    {
        const TempDir folder;
        const Variable outside("SLURM_JOB_ID", "");
        const auto bySlurm = [](const std::string& job) {
            const FleetOptions options{.agentProgram = binary("feedgauge-agent"), .session = randomUuid()};
            return connectTo({"n1"}, reaching(options, {"n1"}, {.by = Reach::By::Slurm, .job = job}));
        };
        fs::create_symlink("/usr/bin/setsid", folder / "setsid");
        const Variable path("PATH", folder.path());
        VERIFY_CONTAINS(bySlurm(""), "there is no Slurm allocation");
        VERIFY_CONTAINS(bySlurm("0"), "is not a Slurm job's number");
        VERIFY_CONTAINS(bySlurm("7; true"), "is not a Slurm job's number");
        VERIFY_CONTAINS(bySlurm("7"), "srun is not on the PATH");
    }
};

QTEST_GUILESS_MAIN(LaunchersTest)
#include "launchers_test.moc"
