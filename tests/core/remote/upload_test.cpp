#include "tests/core/remote/fixtures.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// A shell whose package would bring a service along is only unpacked by `./run test`.
fs::path shellNamed(const std::string& name)
{
    const fs::path unpacked = binary("feedgauge-agent").parent_path().parent_path() / "tools" / name / "usr/bin" / name;
    return fs::exists(unpacked) ? unpacked : fs::path("/usr/bin") / name;
}

fs::path cacheOf(const Sshd& sshd)
{
    return sshd.home() / ".cache/feedgauge";
}

fs::path fallbackOf(const Sshd& sshd)
{
    return sshd.temporary() / fmt::format("feedgauge-{}", ::geteuid());
}

std::vector<fs::path> filesIn(const fs::path& folder)
{
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

bool holdsJustTheAgent(const fs::path& folder)
{
    const std::vector<fs::path> files = filesIn(folder);
    return files.size() == 1 && readFile(files[0]) == readFile(binary("feedgauge-agent"));
}

/// The same agent with another hash.
FleetOptions anotherVersion(const Sshd& sshd)
{
    FleetOptions options = optionsFor(sshd);
    options.agentProgram = sshd.clientHome() / "agent";
    writeFile(options.agentProgram, readFile(binary("feedgauge-agent")) + "2");
    return options;
}

/// A login script that puts `commands` in the place of a program.
std::string replacing(const TempDir& folder, const std::string& program, std::string_view commands)
{
    writeScript(folder / program, commands);
    return fmt::format("PATH={}:$PATH", folder.path().string());
}

} // namespace

class UploadTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

private slots:
    void initTestCase() { REQUIRE_SSHD(); }

    void nodesThatShareAHomeEndUpWithOnePrivateCopy()
    {
        const Sshd sshd({.loginScript = "umask 0"});
        QCOMPARE(connectTo(nodes(12), optionsFor(sshd)), "connected");
        QVERIFY(holdsJustTheAgent(cacheOf(sshd)));
        QCOMPARE(fs::status(cacheOf(sshd)).permissions(), fs::perms::owner_all);
        QVERIFY(!fs::exists(fallbackOf(sshd)));
        QCOMPARE(occurrences(sshd.log(), "Accepted"), 12);
    }

    void losingTheRaceToMakeAFolderIsNoFailure()
    {
        const TempDir tools;
        const Sshd sshd({.loginScript = replacing(tools, "mkdir", "/bin/mkdir \"$@\"; exec /bin/mkdir \"$@\"")});
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QVERIFY(holdsJustTheAgent(cacheOf(sshd)));
    }

    void eachVersionIsUploadedOnce()
    {
        const TempDir tools;
        const Sshd sshd(
            {.loginScript = replacing(tools, "head", "echo upload >>~/uploads; exec /usr/bin/head \"$@\"")});
        for (const FleetOptions& options : {optionsFor(sshd), anotherVersion(sshd), optionsFor(sshd)}) {
            QCOMPARE(connectTo(nodes(1), options), "connected");
        }
        QCOMPARE(readFile(sshd.home() / "uploads"), "upload\nupload\n");
        QCOMPARE(filesIn(cacheOf(sshd)).size(), 2U);
    }

    void truncatedCopyIsReplaced()
    {
        const Sshd sshd;
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        const fs::path copy = filesIn(cacheOf(sshd)).at(0);
        fs::remove(copy);
        writeScript(copy, "echo feedgauge-agent");
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QVERIFY(holdsJustTheAgent(cacheOf(sshd)));
    }

    void noisyLoginsWorkWithAnyShell_data()
    {
        QTest::addColumn<QString>("shell");
        for (const char* shell : {"bash", "tcsh", "fish"}) {
            QTest::newRow(shell) << shell;
        }
    }

    void noisyLoginsWorkWithAnyShell()
    {
        QFETCH(QString, shell);
        const fs::path program = shellNamed(shell.toStdString());
        REQUIRE_LAB(fs::exists(program) ? "" : "this shell is missing: `./run test` adds it");
        const Sshd sshd(
            {.loginScript = "seq 30000; seq 30000 >&2; printf 'no line feed\\0\\033[0m'", .shell = program});
        QCOMPARE(connectTo(nodes(2), optionsFor(sshd)), "connected");
    }

    void loginThatPrintsForEverIsGivenUp()
    {
        const Sshd sshd({.loginScript = "yes"});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)), "node1: the login printed more than 1 MiB");
    }

    void homeMayHaveAnyName()
    {
        const Sshd sshd({.loginScript = "HOME=\"$HOME/it's a \\$(home) *\"; mkdir \"$HOME\""});
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QVERIFY(holdsJustTheAgent(sshd.home() / "it's a $(home) */.cache/feedgauge"));
    }

    void unfitHomeIsPassedOver_data()
    {
        QTest::addColumn<QString>("mountOptions");
        for (const char* options : {"noexec", "ro", "size=64k"}) {
            QTest::newRow(options) << options;
        }
    }

    void unfitHomeIsPassedOver()
    {
        REQUIRE_ROOT();
        QFETCH(QString, mountOptions);
        const Sshd sshd({.loginScript = "find ~ -type f >>$TMPDIR/left-in-home",
                         .mounts = fmt::format("mount -t tmpfs -o {} lab $HOME", mountOptions.toStdString())});
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QVERIFY(holdsJustTheAgent(fallbackOf(sshd)));
        QCOMPARE(readFile(sshd.temporary() / "left-in-home"), "");
    }

    void linkInTheFoldersPlaceIsNotFollowed()
    {
        const Sshd sshd;
        const TempDir elsewhere;
        writeFile(elsewhere / "feedgauge-agent-of-someone", "");
        fs::create_directory(cacheOf(sshd).parent_path());
        fs::create_directory_symlink(elsewhere.path(), cacheOf(sshd));
        FleetOptions options = optionsFor(sshd);
        options.removeAgents = true;
        {
            const Fleet fleet(nodes(1), options, {});
            QVERIFY(holdsJustTheAgent(fallbackOf(sshd)));
        }
        QCOMPARE(filesIn(elsewhere.path()).size(), 1U);
    }

    void anotherUsersFolderIsNotUsed()
    {
        REQUIRE_ROOT();
        const Sshd sshd;
        fs::create_directories(cacheOf(sshd));
        QCOMPARE(::chown(cacheOf(sshd).c_str(), 65534, 65534), 0);
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QVERIFY(filesIn(cacheOf(sshd)).empty());
    }

    void ownFolderThatIsOpenToOthersIsClosed()
    {
        const Sshd sshd;
        fs::create_directories(cacheOf(sshd));
        fs::permissions(cacheOf(sshd), fs::perms::all);
        QCOMPARE(connectTo(nodes(1), optionsFor(sshd)), "connected");
        QCOMPARE(fs::status(cacheOf(sshd)).permissions(), fs::perms::owner_all);
    }

    void withNoPlaceLeftEachIsNamedWithItsFault()
    {
        REQUIRE_ROOT();
        const Sshd sshd({.mounts = "mount -t tmpfs -o ro lab $HOME; mount -t tmpfs -o size=64k lab $TMPDIR\n"
                                   "mount -t tmpfs -o noexec lab /var/tmp; mount -t tmpfs -o ro lab /dev/shm"});
        const std::string error = connectTo(nodes(1), optionsFor(sshd));
        VERIFY_CONTAINS(error, "node1: there is no place for the agent");
        VERIFY_CONTAINS(error, cacheOf(sshd).string() + " (Read-only file system)");
        VERIFY_CONTAINS(error, fallbackOf(sshd).string() + " (No space left on device)");
        VERIFY_CONTAINS(error, "/var/tmp/feedgauge-0 (the agent does not run there - Permission denied)");
        VERIFY_CONTAINS(error, "/dev/shm/feedgauge-0 (Read-only file system)");
    }

    void wrongArchitectureIsNamedBeforeAnyUpload()
    {
        const TempDir tools;
        const Sshd sshd({.loginScript = replacing(tools, "uname", "echo Linux s390x")});
        VERIFY_CONTAINS(connectTo(nodes(1), optionsFor(sshd)),
                        fmt::format("node1: the node is Linux s390x, and the agent is built for {}.",
                                    trim(run({"uname", "-sm"}).output)));
        QVERIFY(filesIn(sshd.home()).empty());
    }

    void removalTakesEveryVersionAndWaitsForTheFleetsEnd()
    {
        const Sshd sshd;
        QCOMPARE(connectTo(nodes(1), anotherVersion(sshd)), "connected");
        writeFile(fallbackOf(sshd) / "feedgauge-agent-0123", "older still");
        fs::permissions(fallbackOf(sshd), fs::perms::owner_all);
        writeFile(sshd.home() / ".cache/other", "not ours");
        FleetOptions options = optionsFor(sshd);
        options.removeAgents = true;
        {
            Fleet fleet(nodes(10), options, {});
            QVERIFY(answersPing(fleet, 9));
            QCOMPARE(filesIn(cacheOf(sshd)).size(), 2U);
        }
        QCOMPARE(filesIn(sshd.home() / ".cache"), std::vector{sshd.home() / ".cache/other"});
        QVERIFY(filesIn(sshd.temporary()).empty());
    }
};

QTEST_GUILESS_MAIN(UploadTest)
#include "upload_test.moc"
