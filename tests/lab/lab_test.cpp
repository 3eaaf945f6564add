#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"
#include "tests/support/checks.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <future>
#include <thread>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

/// Reads past the page cache. Gives the data, or the system's words for the failure.
std::string readDirect(const fs::path& file, std::size_t size = 4096)
{
    const Descriptor opened(::open(file.c_str(), O_RDONLY | O_DIRECT));
    const std::unique_ptr<char, decltype(&std::free)> buffer(static_cast<char*>(std::aligned_alloc(4096, size)),
                                                             &std::free);
    const ssize_t got = opened ? ::read(opened.get(), buffer.get(), size) : -1;
    return got < 0 ? systemMessage(errno) : std::string(buffer.get(), got);
}

double secondsToRead(const fs::path& file, std::size_t size = 4096, int readers = 1)
{
    const Duration start = monotonicNow();
    {
        std::vector<std::jthread> threads(readers);
        std::ranges::generate(threads, [&] { return std::jthread(readDirect, file, size); });
    }
    return toSeconds(monotonicNow() - start);
}

std::string failureToWrite(const fs::path& file, std::size_t size)
{
    return test::errorOf([&] { writeFile(file, std::string(size, 'x')); });
}

} // namespace

class LabTest : public QObject {
    Q_OBJECT

private slots:
    void processGivesOutputErrorsAndStatus()
    {
        const Outcome outcome =
            run({"sh", "-c", "echo $WORD; echo oops >&2; exit 3"}, {.environment = {{"WORD", "hi"}}});
        QCOMPARE(outcome.output, "hi\n");
        QCOMPARE(outcome.errors, "oops\n");
        QCOMPARE(outcome.status, 3);
    }

    void processOnATerminalTakesAnswersAndCtrlC()
    {
        Process process({"sh", "-c", "printf 'name? '; read name </dev/tty; echo hello $name; read more"},
                        {.terminal = true});
        QVERIFY(process.waitFor("name? "));
        process.write("lab\n");
        QVERIFY(process.waitFor("hello lab"));
        process.write("\x03");
        QCOMPARE(process.wait(), 128 + SIGINT);
    }

    void opensshReachesEveryNodeInTheLabsHome()
    {
        REQUIRE_SSHD();
        const Sshd sshd({.loginScript = "echo welcome"});
        const Outcome outcome = run({"ssh", "-F", sshd.config(), "node17", "echo $HOME"});
        QCOMPARE(outcome.output, "welcome\n" + sshd.home().string() + "\n");
    }

    void applianceIsMountedUnderItsOwnTypeUntilDestroyed()
    {
        REQUIRE_APPLIANCE();
        auto appliance = std::make_unique<Appliance>(Behaviour{.freeze = untilReprogrammed});
        const std::string path = appliance->mountPoint();
        VERIFY_CONTAINS(readFile("/proc/mounts"), path + " fuse.feedgauge-simulated ");
        appliance.reset();
        QVERIFY(readFile("/proc/mounts").find(path) == std::string::npos);
    }

    void applianceGoesWhenItsOwnerDiesWithoutCleaningUp()
    {
        REQUIRE_APPLIANCE();
        std::unique_ptr<Appliance> appliance;
        // To the kernel, the end of the thread that started a child is the death of its parent.
        std::thread([&] { appliance = std::make_unique<Appliance>(Behaviour{.freeze = untilReprogrammed}); }).join();
        QVERIFY(
            eventually([&] { return readFile("/proc/mounts").find(appliance->mountPoint()) == std::string::npos; }));
    }

    void everyTenthReadIsInATailOfTenPercent()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.readLatency = 2ms, .tailShare = 0.1, .tailLatency = 400ms});
        writeFile(appliance.backing() / "data", std::string(4096, 'x'));
        for (int number = 1; number <= 20; ++number) {
            const bool slow = number % 10 == 0;
            VERIFY_BETWEEN(secondsToRead(appliance.mountPoint() / "data"), slow ? 0.4 : 0.002, slow ? 5 : 0.399);
        }
    }

    void manyWholeMebibytesAreInFlightAtOnce()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.readLatency = 1s});
        writeFile(appliance.backing() / "data", std::string(mib, 'x'));
        VERIFY_BETWEEN(secondsToRead(appliance.mountPoint() / "data", mib, 96), 1.0, 1.99);
    }

    void theLogShowsAllOf256RequestsServedAtOnce()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.readLatency = 2s, .log = true});
        writeFile(appliance.backing() / "data", std::string(4096, 'x'));
        secondsToRead(appliance.mountPoint() / "data", 4096, 256);
        const std::vector<Request> requests = appliance.requests();
        QCOMPARE(mostAtOnce(requests), 256);
        QCOMPARE(bytesOf(requests), 256 * 4096);
    }

    void depthIsWorkedOutFromStartsAndEnds()
    {
        const std::vector<Request> requests = parseRequests("ready 1\nread 0 512 0 40 /a b\nwrite 512 1024 10 20 /c\n"
                                                            "sync 0 0 20 50 /c\n");
        QCOMPARE(requests.at(0).path, "/a b");
        QCOMPARE(mostAtOnce(requests), 2);
        QCOMPARE(meanAtOnce(requests), 80 / 50.0);
        QCOMPARE(bytesOf(ofKind(requests, Request::Kind::Write)), 1024);
    }

    void bandwidthIsSharedAndIdleTimeIsNotBanked()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.bandwidth = Bytes{16 * mib}});
        writeFile(appliance.backing() / "data", std::string(mib, 'x'));
        std::this_thread::sleep_for(300ms);
        VERIFY_BETWEEN(secondsToRead(appliance.mountPoint() / "data", mib, 8), 0.5, 0.99);
    }

    void freezeHoldsOneNodeUntilReprogrammed()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({}, {{.only = "node2", .freeze = untilReprogrammed}});
        writeFile(appliance.backing() / "node1/data", "one");
        writeFile(appliance.backing() / "node2/data", "two");
        auto held = std::async(std::launch::async, readDirect, appliance.mountPoint() / "node2/data", 4096);
        const std::string other = readDirect(appliance.mountPoint() / "node1/data");
        const bool wasHeld = held.wait_for(300ms) == std::future_status::timeout;
        appliance.program({});
        QCOMPARE(other, "one");
        QVERIFY(wasHeld);
        QCOMPARE(held.get(), "two");
    }

    void readsFailAsProgrammed()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance;
        const fs::path file = appliance.mountPoint() / "data";
        writeFile(file, "abc");
        QCOMPARE(readDirect(file), "abc");
        appliance.program({.failReads = true});
        QCOMPARE(readDirect(file), "Input/output error");
        appliance.program({.corruptReads = true});
        QCOMPARE(readDirect(file), "abb");
        appliance.program({.zeroReads = true});
        QCOMPARE(readDirect(file), std::string(3, '\0'));
        appliance.program({.refuseDirect = true});
        QCOMPARE(readDirect(file), "Invalid argument");
        QCOMPARE(readFile(file), "abc");
    }

    void transfersAreMisplacedCutShortOrDropped()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({.misplaceReads = true});
        const fs::path file = appliance.mountPoint() / "data";
        const std::string data = std::string(4096, 'a') + std::string(4096, 'b');
        writeFile(file, data);
        QCOMPARE(readDirect(file), std::string(4096, 'b'));
        appliance.program({.longestTransfer = Bytes{512}});
        QCOMPARE(readDirect(file), std::string(512, 'a'));

        appliance.program({.syncLatency = 100ms, .dropWrites = true, .log = true});
        const Descriptor opened(::open(file.c_str(), O_WRONLY));
        QCOMPARE(::pwrite(opened.get(), "new", 3, 7), 3);
        QCOMPARE(::fsync(opened.get()), 0);
        QCOMPARE(readFile(appliance.backing() / "data"), data);
        const std::vector<Request> requests = appliance.requests();
        QCOMPARE(requests.size(), 2U);
        QVERIFY(requests[0].kind == Request::Kind::Write && requests[0].offset == 7 && requests[0].path == "/data");
        QVERIFY(requests[1].kind == Request::Kind::Sync && requests[1].end - requests[1].start >= 100ms);
    }

    void writesFailAsProgrammed()
    {
        REQUIRE_APPLIANCE();
        Appliance appliance({.failWrites = true});
        VERIFY_CONTAINS(failureToWrite(appliance.mountPoint() / "data", 10), "Input/output error");
        appliance.program({.readOnly = true});
        VERIFY_CONTAINS(failureToWrite(appliance.mountPoint() / "data", 10), "Read-only file system");
    }

    void freeSpaceIsReportedEnforcedAndGivenBack()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance({.freeSpace = Bytes{3 * mib}});
        writeFile(appliance.mountPoint() / "first", std::string(2 * mib, 'x'));
        QCOMPARE(fs::space(appliance.mountPoint()).available, 1048576U);
        VERIFY_CONTAINS(failureToWrite(appliance.mountPoint() / "second", 2 * mib), "No space left");
        fs::remove(appliance.mountPoint() / "first");
        QCOMPARE(failureToWrite(appliance.mountPoint() / "second", 2 * mib), "no error");
    }
};

QTEST_GUILESS_MAIN(LabTest)
#include "lab_test.moc"
