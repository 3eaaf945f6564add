#include "tests/lab/loop_device.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <QCryptographicHash>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

constexpr Bytes diskSize{16 * mib};
constexpr std::string_view writes = "read_percent = 50";

struct Disk {
    fs::path path;
    /// What the plan names as disposable, if anything.
    std::string serial;
};

Disk disposable(const LoopDevice& loop)
{
    return {loop.path(), loop.backing()};
}

/// The program, with a plan of one short `block` workload on candidates that are named A, B, ...
class Trial : public Workbench {
public:
    explicit Trial(const std::vector<Disk>& disks, std::string_view keys = "", PlanParts parts = {}) : Workbench({})
    {
        parts.workload = fmt::format("{}\nwarmup = '0s'\n", keys);
        for (const auto& [key, value] : {std::pair{"kind", "block"}, {"dataset_size", "8MiB"}, {"duration", "300ms"}}) {
            parts.workload += keys.find(key) == std::string_view::npos ? fmt::format("{} = '{}'\n", key, value) : "";
        }
        char name = 'A';
        for (const auto& [path, serial] : disks) {
            parts.workload += fmt::format("[[candidate]]\nname = '{}'\npath = '{}'\n{}\n", name++, path.string(),
                                          serial.empty() ? "" : "disposable = ['" + serial + "']");
        }
        setPlan(parts);
    }

    [[nodiscard]] Outcome check() const { return command({"check", plan()}); }
    [[nodiscard]] Outcome clean() const { return command({"clean", plan()}); }
    [[nodiscard]] Json facts() const { return measure()["nodes"][0]["facts"]; }
};

QByteArray checksum(const LoopDevice& loop)
{
    return QCryptographicHash::hash(QByteArray::fromStdString(loop.contents()), QCryptographicHash::Md5).toHex();
}

/// How many of the sectors from `begin` to `end` differ.
std::size_t sectorsChanged(const std::string& before, const std::string& after, std::size_t begin, std::size_t end)
{
    std::size_t changed = 0;
    for (std::size_t at = begin; at < end; at += 512) {
        changed += before.compare(at, 512, after, at, 512) != 0 ? 1 : 0;
    }
    return changed;
}

/// Runs the program in a mount namespace of its own, where `device` is mounted.
Outcome whileMounted(const fs::path& device, const TempDir& point, const std::string& options, const Trial& trial)
{
    return run({"unshare", "--mount", "sh", "-ec", R"(mount -o "$1" "$2" "$3"; exec "$4" run "$5" --store "$6")", "sh",
                options, device, point.path(), binary("feedgauge"), trial.plan(), trial.evaluation()});
}

} // namespace

class DevicesTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_LOOP_DEVICES(); }

    void aDeviceThatIsNotNamedIsOnlyRead()
    {
        const LoopDevice loop(diskSize);
        loop.write(0, std::string(3 * mib, 'x'));
        const QByteArray before = checksum(loop);
        const Trial reading({{loop.path(), "another-serial"}});
        const std::string table = reading.check().output;
        VERIFY_CONTAINS(table, "read-only block device at " + loop.path().string());
        VERIFY_CONTAINS(table, "many blocks of zeroes");
        const Json run = reading.measure();
        QVERIFY(run["ops"]["read"]["count"] > 0);
        QVERIFY(run["caveats"].dump().find("not_mounted") == std::string::npos);
        const Json& facts = run["nodes"][0]["facts"];
        QCOMPARE(facts["device.zero_percent"], "75.0");
        QCOMPARE(facts["device.name"], loop.path().filename().string());
        QCOMPARE(facts["device.serial"], loop.backing().string());
        QCOMPARE(facts["device.size_bytes"], "16777216");
        QCOMPARE(reading.clean().status, 0);

        for (const std::string_view keys : {writes, std::string_view("precondition = 1")}) {
            VERIFY_CONTAINS(Trial({{loop.path(), "another-serial"}}, keys).run().errors,
                            fmt::format("disposable = [\"{}\"]", loop.backing().string()));
        }
        QCOMPARE(checksum(loop), before);
    }

    void aDisposableDeviceIsWrittenOnceAndReused()
    {
        const LoopDevice loop(diskSize);
        const TempDir links;
        fs::create_symlink(loop.path(), links / "by-id");
        const std::string blank = loop.contents();
        const Trial first({{links / "by-id", loop.backing()}});
        VERIFY_CONTAINS(first.check().output, "disposable block device");
        QVERIFY(loop.contents() == blank);
        QVERIFY(!first.facts().contains("device.zero_percent"));
        QCOMPARE(sectorsChanged(blank, loop.contents(), mib, 9 * mib), 16384U);
        QCOMPARE(sectorsChanged(blank, loop.contents(), 9 * mib, 16 * mib), 0U);

        const QByteArray written = checksum(loop);
        QCOMPARE(Trial({disposable(loop)}, "files = 3\ndataset_size = '6MiB'").run().status, 0);
        const Trial reading({{loop.path()}});
        QCOMPARE(reading.facts()["device.zero_percent"], "0.0");
        QCOMPARE(reading.clean().status, 0);
        QCOMPARE(checksum(loop), written);

        VERIFY_CONTAINS(first.clean().output, "Removed 8.00 MiB");
        QCOMPARE(sectorsChanged(blank, loop.contents(), 0, mib), 0U);
        loop.write(0, "someone's own");
        VERIFY_CONTAINS(first.clean().output, "Removed 0 B");
        QVERIFY(loop.contents().starts_with("someone's own"));
    }

    void writesStayWithinTheDataset()
    {
        LoopDevice loop(diskSize);
        const fs::path partition = loop.addPartition(Bytes{4 * mib}, Bytes{10 * mib});
        const std::string blank = loop.contents();
        const Disk disk{partition, loop.backing().string() + "-part1"};
        QCOMPARE(Trial({disk}).run().status, 0);
        const std::string before = loop.contents();
        QVERIFY(Trial({disk}, writes).measure()["ops"]["write"]["count"] > 0);
        const std::string after = loop.contents();
        QVERIFY(sectorsChanged(before, after, 5 * mib, 13 * mib) > 0);
        QCOMPARE(sectorsChanged(before, after, 4 * mib, 5 * mib), 0U);
        QCOMPARE(sectorsChanged(blank, after, 0, 4 * mib) + sectorsChanged(blank, after, 13 * mib, 16 * mib), 0U);
    }

    void aDatasetThatWasOverwrittenIsWrittenAgain()
    {
        const LoopDevice loop(diskSize);
        QCOMPARE(Trial({disposable(loop)}).run().status, 0);
        loop.write(8 * mib, std::string(128 * kib, 'x'));
        const std::string before = loop.contents();
        QCOMPARE(Trial({disposable(loop)}).run().status, 0);
        QCOMPARE(sectorsChanged(before, loop.contents(), mib, 9 * mib), 16384U);
    }

    void preconditioningWritesEverySectorAnew()
    {
        const LoopDevice loop(diskSize);
        const auto sectorsWritten = [&] {
            const QString counters = test::qs(readFile("/sys/block" / loop.path().filename() / "stat"));
            return counters.simplified().split(' ').at(6).toULongLong();
        };
        const auto atFirst = sectorsWritten();
        QCOMPARE(Trial({disposable(loop)}, "precondition = 2").facts()["precondition.passes"], "2");
        // The head twice, the dataset once, and two passes.
        QCOMPARE((sectorsWritten() - atFirst) * 512, (2 + 8 + 16) * mib);
        const std::string before = loop.contents();
        QCOMPARE(Trial({disposable(loop)}, "precondition = 1").run().status, 0);
        QCOMPARE(sectorsChanged(before, loop.contents(), 0, 16 * mib), 16384U);
    }

    void theCacheOfADeviceIsSet_data()
    {
        QTest::addColumn<bool>("isDisposable");
        QTest::newRow("disposable") << true;
        QTest::newRow("read-only") << false;
    }
    void theCacheOfADeviceIsSet()
    {
        QFETCH(const bool, isDisposable);
        const LoopDevice loop(diskSize);
        const Disk disk = isDisposable ? disposable(loop) : Disk{loop.path()};
        for (const auto& [state, percent] : {std::pair{"warm", 100}, {"cold", 0}, {"warm", 100}, {"direct", 0}}) {
            const Trial trial({disk}, fmt::format("cache = '{}'\n{}", state, isDisposable ? writes : ""));
            VERIFY_NEAR(trial.measure()["cache"]["resident_percent"].get<double>(), percent, 5);
        }
    }

    void aMountedDeviceIsNeverWritten()
    {
        LoopDevice loop(diskSize);
        const fs::path partition = loop.addPartition(Bytes{mib}, Bytes{12 * mib});
        QCOMPARE(run({"mkfs.ext4", "-q", partition}).status, 0);
        const QByteArray before = checksum(loop);
        const TempDir point;
        for (const fs::path& path : {loop.path(), partition}) {
            VERIFY_CONTAINS(whileMounted(partition, point, "ro", Trial({{path, loop.backing()}})).errors,
                            fmt::format("{} is mounted at {}", partition.filename().string(), point.path().string()));
        }
        const Trial reading({{partition}});
        QCOMPARE(whileMounted(partition, point, "ro", reading).status, 0);
        VERIFY_CONTAINS(reading.runs()[0]["nodes"][0]["facts"]["device.other_use"].dump(), "is mounted at");
        QCOMPARE(checksum(loop), before);
    }

    void aHeldDeviceIsNeverWritten()
    {
        const LoopDevice loop(diskSize);
        const QByteArray before = checksum(loop);
        const Trial trial({disposable(loop)});
        {
            const Descriptor holder(open(loop.path().c_str(), O_RDONLY | O_EXCL | O_CLOEXEC));
            VERIFY_CONTAINS(trial.run().errors, "another program or another feedgauge run holds it");
        }
        {
            const LoopDevice above(loop.path());
            VERIFY_CONTAINS(trial.run().errors, "is held by " + above.path().filename().string());
        }
        const LoopDevice twin(loop.backing());
        VERIFY_CONTAINS(trial.run().errors, twin.path().filename().string() + " has it too");
        QCOMPARE(checksum(loop), before);
    }

    void aRefusalSaysWhatWouldBeDestroyed()
    {
        const LoopDevice loop(diskSize);
        QCOMPARE(run({"mkfs.ext4", "-q", loop.path()}).status, 0);
        const Outcome outcome = Trial({{loop.path()}}, writes).check();
        VERIFY_CONTAINS(outcome.output + outcome.errors, "as disposable, and it holds an ext4 file system");
    }

    void pollingWorkersCannotShareACpu()
    {
        const LoopDevice loop(diskSize);
        const Outcome outcome = Trial({{loop.path()}}, "poll = 'spin'\nworkers = 2\npin = '0'").check();
        VERIFY_CONTAINS(outcome.output + outcome.errors, "cannot poll with 2 workers on 1 CPU");
    }

    void aLoopDeviceOverAnotherIsNeverWritten()
    {
        const LoopDevice under(diskSize);
        const LoopDevice over(under.path());
        const QByteArray before = checksum(under);
        const Outcome outcome = Trial({disposable(over)}, writes).run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "is a second path to " + under.path().string());
        QCOMPARE(checksum(under), before);
    }

    void largeLogicalBlocksAreWrittenAndReadBack()
    {
        const LoopDevice loop(diskSize, Bytes{16 * kib});
        const Json run = Trial({disposable(loop)}, "read_percent = 50\nblock_size = '16KiB'").measure();
        QVERIFY(run["data"]["writes_read_back"].get<int>() > 0);
    }

    void aRunHoldsItsDeviceToTheEnd()
    {
        const LoopDevice loop(diskSize);
        const Trial trial({disposable(loop)}, "rate = 100\nduration = '60s'");
        const auto canBeClaimed = [&] {
            return static_cast<bool>(Descriptor(open(loop.path().c_str(), O_RDONLY | O_EXCL | O_CLOEXEC)));
        };
        const std::unique_ptr<Process> process = trial.startAndMeasure(1);
        QVERIFY(!canBeClaimed());
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 130);
        QVERIFY(eventually(canBeClaimed));
    }

    void twoWritersCannotShareBlocks()
    {
        REQUIRE_SSHD();
        LoopDevice loop(Bytes{24 * mib});
        const Disk first{loop.addPartition(Bytes{mib}, Bytes{10 * mib}), loop.backing()};
        const Disk second{loop.addPartition(Bytes{11 * mib}, Bytes{10 * mib}), loop.backing()};
        const QByteArray before = checksum(loop);
        const Sshd sshd;
        const PlanParts twoNodes{.sshd = &sshd, .hosts = "node[1-2]"};
        VERIFY_CONTAINS(Trial({disposable(loop)}, "", twoNodes).run().errors, "node2 writes to the same blocks for A");
        VERIFY_CONTAINS(Trial({disposable(loop), second}).run().errors, "local writes to the same blocks for B");
        QCOMPARE(Trial({first, second}).check().status, 0);
        QCOMPARE(Trial({{loop.path()}}, "", twoNodes).run().status, 0);
        QCOMPARE(checksum(loop), before);
    }

    void whatCannotWorkIsRefused()
    {
        const LoopDevice loop(diskSize, Bytes{4096});
        const QByteArray before = checksum(loop);
        const auto refusal = [&](std::string_view keys) { return Trial({disposable(loop)}, keys).run().errors; };
        VERIFY_CONTAINS(refusal("dataset_size = '16MiB'"), "needs 16.0 MiB after the first MiB");
        VERIFY_CONTAINS(refusal("kind = 'training'\nsample_size = '4KiB'"), "it opens files");
        VERIFY_CONTAINS(refusal("pin = '1000'"), "cannot pin workers to CPU 1000");
        VERIFY_CONTAINS(Trial({{loop.backing(), loop.backing()}}).run().errors, "it is a file");
        const TempDir folder;
        QCOMPARE(mknod((folder / "nvme0").c_str(), S_IFCHR, 0), 0);
        VERIFY_CONTAINS(Trial({{folder / "nvme0"}}).run().errors, "it is a character device");
        QCOMPARE(checksum(loop), before);
    }

    void blocksFinerThanTheDevicesAreRefused()
    {
        const LoopDevice fine(diskSize);
        QCOMPARE(Trial({disposable(fine)}, "block_size = '512B'").run().errors.find("cannot"), std::string::npos);
        const LoopDevice coarse(diskSize, Bytes{2048});
        VERIFY_CONTAINS(Trial({disposable(coarse)}, "block_size = '3KiB'").check().errors, "a multiple of 2KiB");
        QCOMPARE(Trial({disposable(coarse)}, "block_size = '3KiB'\ncache = 'cold'").check().status, 0);

        QCOMPARE(run({"mkfs.ext4", "-q", "-b", "4096", coarse.path()}).status, 0);
        const TempDir point;
        VERIFY_CONTAINS(whileMounted(coarse.path(), point, "rw", Trial({{point.path()}}, "block_size = '512B'")).errors,
                        "a multiple of 2KiB");
    }
};

QTEST_APPLESS_MAIN(DevicesTest)
#include "devices_test.moc"
