#include "agents/probes/path_survey.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/disks_stats.h"
#include "core/record/path_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/path.h"
#include "tests/agents/probe_readings.h"
#include "tests/agents/system_fixture.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

#include <fcntl.h>
#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

constexpr double gap = ProbeReadings::gap;

struct Machine : SystemFixture {
    explicit Machine(const std::string& boot = "boot") { write("/proc/sys/kernel/random/boot_id", boot); }

    [[nodiscard]] QString fact(const char* name, const std::string& path = "/mnt") const
    {
        return qs(pathFacts(root(), mountOfPath(root(), path))[name]);
    }

    [[nodiscard]] QString factOfMount(const char* name, const std::string& number, const std::string& rest) const
    {
        mount(number, rest);
        return fact(name);
    }

    /// Each device with the number of 4 KiB reads that it has done, each of which took 2 ms.
    void count(const std::map<std::string, std::uint64_t>& reads) const
    {
        std::string text;
        for (const auto& [name, number] : reads) {
            text +=
                fmt::format("   0    0 {0} {1} 0 {2} {3} 0 0 0 0 0 {1} {3}\n", name, number, 8 * number, 2 * number);
        }
        write("/proc/diskstats", text);
    }

    /// xfs on LVM on a mirror of partitions of two drives.
    void addMirror() const
    {
        std::vector<std::string> partitions;
        for (const int index : {0, 1}) {
            const std::string slot = fmt::format("pci/slot{}", index);
            const std::string drive = addNvmeDrive(slot, index, 10 * index, {{"size", "2000000"}});
            add(fmt::format("{}/nvme/nvme{}", slot, index), {{"firmware_rev", fmt::format("FW{}  ", index)}});
            partitions.push_back(fmt::format("{}/nvme{}n1p1", drive, index));
            addBlock(partitions.back(), fmt::format("259:{}", 10 * index + 1), {{"partition", "1"}});
        }
        addStacked("md0", "9:0", {{"md/level", "raid1"}}, partitions);
        addStacked("dm-0", "253:0", {{"dm/uuid", "LVM-abc"}}, {"virtual/block/md0"});
        mount("253:0", "xfs /dev/mapper/vg-data rw");
    }

    void addTwoPaths() const
    {
        addMultipathHead({{"wwid", "uuid.6f1c"}});
        const Files queues{{"mq/0/nr_tags", "127"}, {"mq/1/nr_tags", "127"}};
        addPath("virtual/nvme-fabrics/ctl/nvme1", {{"transport", "tcp"}}, queues);
        addPath("virtual/nvme-fabrics/ctl/nvme2", {{"transport", "rdma"}}, queues);
    }

    [[nodiscard]] std::unique_ptr<Probe> probe(const std::string& path = "/mnt") const
    {
        return openDisksProbe({.root = root(), .path = path, .isServer = path.empty()});
    }
};

DiskCounts countsOf(std::string_view text, std::string_view name)
{
    const std::vector<DiskRow> rows = parseDiskStats(text);
    const auto row = std::ranges::find(rows, name, &DiskRow::name);
    return row != rows.end() ? row->counts : DiskCounts{};
}

} // namespace

class DisksTest : public QObject {
    Q_OBJECT

private slots:
    void thePathIsFollowedDownToItsDrives()
    {
        const Machine node;
        node.addMirror();
        QCOMPARE(node.fact(fact::pathLayers),
                 "xfs > dm-0 (LVM) > md0 (raid1) > nvme0n1p1, nvme1n1p1 > nvme0n1, nvme1n1");
        QCOMPARE(node.fact(fact::pathTransport), "PCIe");
        QCOMPARE(node.fact(fact::pathDevices), "nvme0n1, nvme1n1");
        QCOMPARE(node.fact(fact::pathModels), "Fast 9");
        QCOMPARE(node.fact(fact::pathSerials), "DRIVE0, DRIVE1");
        QCOMPARE(node.fact(fact::pathFirmware), "FW0, FW1");
        QVERIFY(pathFacts("", mountOfPath("", node.root() + "/no/such/folder")).empty());

        node.addTwoPaths();
        QCOMPARE(node.fact(fact::pathLayers, "/dev/nvme7n1"), "nvme7n1 (2 paths)");
        QCOMPARE(node.fact(fact::pathTransport, "/dev/nvme7n1"), "NVMe/TCP, NVMe/RDMA");
    }

    void aDiskIsNamedByItsBus()
    {
        for (const auto& [way, transport] : {std::pair{"platform/host3/session1/target3:0:0/3:0:0:1", "iSCSI"},
                                             {"pci/0000:05:00.0/host1/rport-1:0-2/target1:0:0/1:0:0:4", "FC"},
                                             {"pci/host0/port-0:0/expander-0:0/end_device-0:0:3/0:0:3:0", "SAS"},
                                             {"pci/0000:00:17.0/ata2/host1/target1:0:0/1:0:0:0", "SATA"},
                                             {"pci/0000:00:04.0/virtio1/host0/target0:0:1/0:0:1:0", "virtio"},
                                             {"pci/0000:18:00.0/host0/target0:2:0/0:2:0:0", "SCSI"}}) {
            const Machine node;
            node.add(way, {{"vendor", "ACME    "}, {"model", "LUN C   "}, {"rev", "9800"}});
            node.addDisk(std::string(way) + "/block/sda", "8:0", way, {});
            QCOMPARE(node.factOfMount(fact::pathTransport, "8:0", "ext4 /dev/sda rw"), transport);
            QCOMPARE(node.fact(fact::pathModels), "ACME LUN C");
            QCOMPARE(node.fact(fact::pathFirmware), "9800");
        }
    }

    void aMountIsNamedByItsProtocol()
    {
        const Machine node;
        for (const auto& [rest, transport] :
             {std::pair{"nfs4 nas:/v rw,vers=4.2,proto=rdma,nconnect=16,port=20049", "NFS 4.2 over RDMA, nconnect=16"},
              {"nfs nas:/v rw,mountvers=1,vers=3,mountproto=udp,proto=tcp6", "NFS 3 over TCP"},
              {"lustre 10.0.0.1@o2ib,10.1.0.1@tcp1:10.0.0.2@o2ib:/ai rw", "Lustre over o2ib or tcp1"},
              {"cifs //nas/v rw,vers=3.1.1,rdma", "SMB 3.1.1 over RDMA"},
              {"fuse.juicefs JuiceFS:v rw", "FUSE"},
              {"tmpfs none rw", "memory"},
              {"zfs tank/data rw", ""}}) {
            QCOMPARE(node.factOfMount(fact::pathTransport, "0:50", rest), transport);
        }
    }

    void aLoopDeviceLeadsOnToWhatHoldsItsFile()
    {
        const Machine node;
        node.addDisk("virtual/block/loop0", "7:0", "", {{"loop/backing_file", "/mnt/file"}});
        node.mount("0:50", "nfs4 nas:/v rw,vers=4.1,proto=tcp");
        QCOMPARE(node.fact(fact::pathLayers, "/dev/loop0"), "loop0 > nfs4");
        QCOMPARE(node.fact(fact::pathTransport, "/dev/loop0"), "NFS 4.1 over TCP");
        // Mounted over the folder of its own file.
        QCOMPARE(node.factOfMount(fact::pathLayers, "7:0", "ext4 /dev/loop0 rw"), "ext4 > loop0 > ext4");
    }

    void oneServersFileSystemHasOneIdentity()
    {
        const Machine one("first");
        const Machine other("second");
        const std::string header = "NV SERVER   PORT DEV          FSID       FSC\n";
        one.write("/proc/fs/nfsfs/volumes", header + "v4 0a000001  801 0:50         9f:1       no\n"
                                                     "v4 0a000001  801 0:51         a0:1       no\n");
        other.write("/proc/fs/nfsfs/volumes", header + "v3 0a000001  801 0:77         9f:1       no\n");
        const auto identity = [](const Machine& node, const char* number, const char* rest) {
            return node.factOfMount(fact::pathIdentity, number, rest);
        };
        const QString volume = identity(one, "0:50", "nfs4 nas:/v/a rw,addr=10.0.0.1");
        QCOMPARE(identity(other, "0:77", "nfs nas.example:/v/b rw,addr=10.0.0.1"), volume);
        QVERIFY(identity(one, "0:51", "nfs4 nas:/w rw,addr=10.0.0.1") != volume);
        QVERIFY(identity(other, "0:77", "nfs nas:/v/a rw,addr=10.0.0.2") != volume);
        QVERIFY(identity(one, "0:50", "nfs4 localhost:/ rw,addr=127.0.0.1") !=
                identity(other, "0:77", "nfs4 localhost:/ rw,addr=127.0.0.1"));

        const QString lustre = identity(one, "0:60", "lustre 10.0.0.1@tcp:10.0.0.2@tcp:/ai rw");
        QCOMPARE(identity(other, "0:61", "lustre 10.0.0.2@tcp:10.0.0.1@tcp:/ai/team rw"), lustre);
        QVERIFY(identity(one, "0:60", "lustre 10.0.0.1@tcp:10.0.0.2@tcp:/home rw") != lustre);

        const QString beegfs = identity(one, "0:70", "beegfs beegfs_nodev rw,cfgFile=/etc/beegfs/a.conf");
        QCOMPARE(identity(other, "0:71", "beegfs beegfs_nodev rw,cfgFile=/etc/beegfs/a.conf"), beegfs);
        QVERIFY(identity(one, "0:72", "beegfs beegfs_nodev rw,cfgFile=/etc/beegfs/b.conf") != beegfs);
    }

    void likeMachinesDoNotShareTheirOwnDisks()
    {
        const Machine one("first");
        const Machine other("second");
        for (const Machine* node : {&one, &other}) {
            node->addMirror();
            node->addTwoPaths();
        }
        QVERIFY(one.fact(fact::pathIdentity) != other.fact(fact::pathIdentity));
        QVERIFY(one.fact(fact::pathIdentity, "/") != other.fact(fact::pathIdentity, "/"));
        QVERIFY(one.fact(fact::pathIdentity, "/dev/nvme0n1") != other.fact(fact::pathIdentity, "/dev/nvme0n1"));
        QCOMPARE(one.fact(fact::pathIdentity, "/dev/nvme7n1"), other.fact(fact::pathIdentity, "/dev/nvme7n1"));
    }

    void twoRealFoldersOfOneFileSystemHaveOneIdentity()
    {
        const lab::TempDir one;
        const lab::TempDir other;
        const auto identity = [](const std::string& path) {
            return pathFacts("", mountOfPath("", path)).at(fact::pathIdentity);
        };
        QCOMPARE(identity(one.path()), identity(other.path()));
        QVERIFY(identity(one.path()) != identity("/proc"));
    }

    void linesOfAnyWidthAreRead()
    {
        const std::string text = "   8  0 sda 1 2 3 4 5 6 7 8 9 10 11\n   8  1 sda1 1 2 3 4\nnonsense\n"
                                 " 259  0 nvme0n1 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17";
        QCOMPARE(parseDiskStats(text).size(), 2U);
        for (const char* name : {"sda", "nvme0n1"}) {
            const DiskCounts counts = countsOf(text, name);
            QCOMPARE(fmt::format("{} {} {} {} {} {}", counts.readBytes, counts.writtenBytes, counts.operations,
                                 counts.operationMs, counts.busyMs, counts.weightedMs),
                     "1536 3584 6 12 10 11");
        }
        QVERIFY(holds([&](const std::string& junk) {
            RC_ASSERT(countsOf(junk + '\n' + text + '\n' + junk, "nvme0n1").writtenBytes == 3584U);
        }));
    }

    void theRecordedFileIsRead()
    {
        const std::string text = test::sampleText("counters/diskstats-mixed-widths.txt");
        if (text.empty()) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        QCOMPARE(parseDiskStats(text).size(), 51U);
        QCOMPARE(countsOf(text, "nvme0n1").readBytes, 2377714176U);
        QCOMPARE(countsOf(text, "sda").writtenBytes, 258916880384U);
    }

    void stackedVolumesCountOnce()
    {
        const Machine node;
        node.addMirror();
        ProbeReadings client(node.probe());
        ProbeReadings server(node.probe(""));
        for (const std::uint64_t round : {1, 2}) {
            node.count({{"dm-0", 400 * round},
                        {"md0", 400 * round},
                        {"nvme0n1", 100 * round},
                        {"nvme0n1p1", 100 * round},
                        {"nvme1n1", 300 * round},
                        {"nvme1n1p1", 300 * round}});
            client.take();
            server.take();
        }
        QCOMPARE(client.subjects(sig::pathReadBytes), "dm-0");
        QCOMPARE(client.value(sig::pathReadBytes, "dm-0"), 400 * 4096.0);
        QCOMPARE(client.value("path.reads", "dm-0"), 400.0);
        QCOMPARE(client.value("path.writes", "dm-0"), 0.0);
        QCOMPARE(client.value("path.read_latency", "dm-0"), 2e6);
        QCOMPARE(server.subjects(sig::pathReadBytes), "");
        for (const ProbeReadings* readings : {&client, &server}) {
            QCOMPARE(readings->subjects(sig::diskReadBytes), "nvme0n1 nvme1n1");
            QCOMPARE(readings->value(sig::diskOps, "nvme1n1"), 300.0);
            QCOMPARE(readings->value(sig::diskLatency, "nvme1n1"), 2e6);
            QCOMPARE(readings->value(sig::diskQueue, "nvme1n1"), 0.6);
            QCOMPARE(readings->value(sig::diskBusyPercent, "nvme1n1"), 30.0);
        }
        VERIFY_CONTAINS(server.facts["drive.nvme1n1"], "model Fast 9, serial DRIVE1, firmware FW1, size ");
    }

    void multipathCountsOnceWhetherOrNotItsHeadCounts()
    {
        for (const std::uint64_t head : {0, 1}) {
            const Machine node;
            node.addTwoPaths();
            node.addBlock("virtual/nvme-subsystem/nvme-subsys7/nvme7n1/nvme7n1p1", "259:71", {{"partition", "1"}});
            node.mount("259:71", "ext4 /dev/nvme7n1p1 rw");
            ProbeReadings readings(node.probe());
            for (const std::uint64_t round : {1, 2}) {
                node.count({{"nvme7n1", 1500 * head * round},
                            {"nvme7n1p1", 0},
                            {"nvme7c1n1", 700 * round},
                            {"nvme7c2n1", 800 * round},
                            {"nvme7c1n11", 9 * round},
                            {"nvme77c1n1", 9 * round}});
                readings.take();
            }
            QCOMPARE(readings.subjects(sig::diskReadBytes), "nvme7n1");
            QCOMPARE(readings.value(sig::pathReadBytes, "nvme7n1"), 1500 * 4096.0);
            QCOMPARE(readings.value(sig::diskBusyPercent, "nvme7n1"), 80.0);
            QCOMPARE(readings.value(sig::diskQueueLimit, "nvme7n1"), 4 * 127.0);
        }
    }

    void aPathThatGoesOrReturnsLeavesAGap()
    {
        const Machine node;
        node.addTwoPaths();
        ProbeReadings readings(node.probe("/dev/nvme7n1"));
        const auto operations = [&](const std::map<std::string, std::uint64_t>& reads) {
            node.count(reads);
            readings.take();
            return readings.value(sig::diskOps, "nvme7n1");
        };
        QCOMPARE(operations({{"nvme7c1n1", 9000}, {"nvme7c2n1", 5}}), gap);
        QCOMPARE(operations({{"nvme7c1n1", 9100}}), gap);
        QCOMPARE(operations({{"nvme7c1n1", 9200}}), 100.0);
        QCOMPARE(operations({{"nvme7c1n1", 9300}, {"nvme7c3n1", 70000}}), gap);
        QCOMPARE(operations({{"nvme7c1n1", 9350}, {"nvme7c3n1", 70050}}), 100.0);
        QCOMPARE(operations({{"nvme7c1n1", 10}, {"nvme7c3n1", 90000}}), gap);
        QCOMPARE(operations({{"nvme7n1", 0}}), gap);
        QCOMPARE(operations({{"nvme7c1n1", 60}}), gap);
        QCOMPARE(operations({{"nvme7c1n1", 60}}), 0.0);
    }

    void timesThatWrapAreCarriedOver()
    {
        const Machine node;
        node.addScsi("sda", "8:0", "naa.1");
        ProbeReadings readings(node.probe("/dev/sda"));
        for (const char* line : {"8 0 sda 100 0 800 4294967000 0 0 0 0 0 4294967290 4294967000\n",
                                 "8 0 sda 200 0 1600 704 0 0 0 0 0 494 704\n"}) {
            node.write("/proc/diskstats", line);
            readings.take();
        }
        QCOMPARE(readings.value(sig::diskQueue, "sda"), 1.0);
        QCOMPARE(readings.value(sig::diskLatency, "sda"), 10e6);
        QCOMPARE(readings.value(sig::diskBusyPercent, "sda"), 50.0);
    }

    void aFrozenDeviceKeepsItsQueue()
    {
        const Machine node;
        node.addScsi("sda", "8:0", "naa.1");
        ProbeReadings readings(node.probe("/dev/sda"));
        QList<double> depths;
        // Eight in flight throughout, of which none ends in the second and third seconds.
        for (const auto& [ended, ms] :
             {std::pair{10, 0}, {20, 8000}, {20, 8000}, {20, 8000}, {30, 32000}, {40, 39900}}) {
            node.write("/proc/diskstats", fmt::format("8 0 sda {0} 0 0 {1} 0 0 0 0 8 0 {1}\n", ended, ms));
            readings.take();
            depths << readings.value(sig::diskQueue, "sda");
        }
        QCOMPARE(depths.mid(1, 4), QList<double>({8, 8, 8, 8}));
        QCOMPARE(depths.last(), 7.9);
    }

    void aServerShowsEachRealDeviceOnce()
    {
        const Machine node;
        node.addTwoPaths();
        for (const auto& [name, number] :
             {std::pair{"sda", "8:0"}, {"sdb", "8:16"}, {"sdc", "8:32"}, {"sdd", "8:48"}}) {
            node.addScsi(name, number, "naa.1");
            node.add(std::string("scsi/") + name, {{"queue_depth", "32"}});
        }
        node.addStacked("dm-3", "253:3", {{"dm/uuid", "mpath-31"}}, {"scsi/sda/block/sda", "scsi/sdb/block/sdb"});
        node.addDisk("virtual/block/zram0", "252:0", "", {});
        node.addDisk("virtual/block/loop0", "7:0", "", {{"loop/backing_file", "/mnt/file"}});
        node.addDisk("virtual/block/loop1", "7:1", "", {{"size", "0"}});
        node.mount("8:32", "ext4 /dev/sdc rw");
        ProbeReadings readings(node.probe(""));
        for (const std::uint64_t done : {1, 2}) {
            node.count({{"sda", done},
                        {"sdb", done},
                        {"dm-3", 2 * done},
                        {"sdc", done},
                        {"sdd", 0},
                        {"zram0", done},
                        {"loop0", done},
                        {"loop1", 7},
                        {"nvme7n1", done},
                        {"nvme7c1n1", done}});
            readings.take();
        }
        QCOMPARE(readings.subjects(sig::diskOps), "dm-3 nvme7n1 sdc");
        QCOMPARE(readings.value(sig::diskQueueLimit, "dm-3"), 64.0);
    }

    void thePathHasNoCountsThatCouldMislead()
    {
        const Machine node;
        node.addMirror();
        const auto twice = [&](std::uint64_t ofVolume) {
            auto readings = std::make_unique<ProbeReadings>(node.probe());
            for (const std::uint64_t round : {1, 2}) {
                node.count({{"dm-0", ofVolume * round}, {"nvme0n1", round}, {"nvme1n1", round}});
                readings->take();
            }
            return readings;
        };
        QCOMPARE(twice(2)->subjects(sig::pathReadBytes), "dm-0");
        QCOMPARE(twice(0)->subjects(sig::pathReadBytes), "");

        node.mount("253:0", "fuseblk /dev/dm-0 rw");
        QCOMPARE(twice(2)->subjects(sig::pathReadBytes), "");
        QCOMPARE(twice(2)->subjects(sig::diskReadBytes), "nvme0n1 nvme1n1");
        VERIFY_CONTAINS(twice(2)->lacking("path"), "fuseblk");

        node.mount("253:0", "xfs /dev/dm-0 rw");
        node.write("/sys/block/nvme1n1/queue/iostats", "0\n");
        QCOMPARE(twice(2)->subjects(sig::pathReadBytes), "");
        VERIFY_CONTAINS(twice(2)->lacking("counts"), "none for nvme1n1. As root, write 1 to queue/iostats");

        node.mount("0:40", "zfs tank rw");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = node.probe(); }), "lies on no block device");
    }

    void aRealDeviceCountsWhatWasWrittenToIt()
    {
        REQUIRE_LOOP_DEVICES();
        const lab::LoopDevice loop(Bytes{8 * mib});
        const std::string name = loop.path().filename();
        const Descriptor device(open(loop.path().c_str(), O_RDWR | O_DIRECT));
        ProbeReadings readings(openDisksProbe({.path = loop.path()}));
        readings.take();
        alignas(4096) static const std::array<char, 64 * kib> block{};
        for (off_t place = 0; place < 50; ++place) {
            QCOMPARE(pwrite(device.get(), block.data(), block.size(), place * std::ssize(block)), std::ssize(block));
        }
        readings.take();
        QCOMPARE(readings.subjects(sig::diskWriteBytes), qs(name));
        QCOMPARE(readings.value(sig::pathWriteBytes, name), 50.0 * block.size());
        QVERIFY(readings.value(sig::diskQueueLimit, name) >= 1);
    }
};

QTEST_APPLESS_MAIN(DisksTest)
#include "disks_test.moc"
