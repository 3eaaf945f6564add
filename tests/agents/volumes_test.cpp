#include "agents/probes/volumes.h"
#include "core/measure/text.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

constexpr const char* lun = "naa.600a098038303053453f463045727a35";

struct Machine : SystemFixture {
    Machine() { lab::writeFile(root() + "/proc/sys/kernel/random/boot_id", "boot\n"); }

    /// The names of the volume, with this one mount besides the root's.
    [[nodiscard]] QString names(const std::string& number, const std::string& type = "ext4",
                                const std::string& options = "rw") const
    {
        lab::writeFile(root() + "/proc/self/mountinfo",
                       fmt::format("1 0 0:20 / / rw - overlay overlay rw\n2 1 0:21 / /net rw - nfs4 nas:/vol rw\n"
                                   "3 1 {0} / /mnt rw - {1} /dev/sda {2}\n4 1 {0} /a /bound rw - {1} /dev/sda {2}\n",
                                   number, type, options));
        std::vector<std::string> found;
        for (const VolumeMount& mount : exclusiveMounts(root())) {
            found.push_back(replaceAll(mount.volume, lun, "LUN"));
        }
        return QString::fromStdString(join(found, " "));
    }
};

} // namespace

class VolumesTest : public QObject {
    Q_OBJECT

private slots:
    void aPartitionHasOneNameWithAndWithoutMultipath()
    {
        const Machine node;
        node.addScsi("sda", "8:0", lun);
        node.addScsi("sdb", "8:16", lun);
        node.addBlock("scsi/sda/block/sda/sda2", "8:2", {{"partition", "2"}});
        node.addStacked("dm-0", "253:0", {{"dm/uuid", "mpath-3600a"}}, {"scsi/sda/block/sda", "scsi/sdb/block/sdb"});
        node.addStacked("dm-1", "253:1", {{"dm/uuid", "part2-mpath-3600a"}}, {"virtual/block/dm-0"});
        node.addStacked("dm-2", "253:2", {{"dm/uuid", "CRYPT-LUKS2-ab-mine"}}, {"virtual/block/dm-1"});
        QCOMPARE(node.names("8:16"), "LUN");
        QCOMPARE(node.names("253:0"), "LUN");
        for (const char* number : {"8:2", "253:1", "253:2"}) {
            QCOMPARE(node.names(number, "xfs"), "LUN/part2");
        }
    }

    void logicalVolumesOfOneArrayDiffer()
    {
        const Machine node;
        node.addScsi("sda", "8:0", lun);
        node.addMultipathHead({{"wwid", "uuid.7f3a"}});
        node.addStacked("md0", "9:0", {}, {"scsi/sda/block/sda", "virtual/nvme-subsystem/nvme-subsys7/nvme7n1"});
        node.addStacked("dm-0", "253:0", {{"dm/uuid", "LVM-one"}}, {"virtual/block/md0"});
        node.addStacked("dm-1", "253:1", {{"dm/uuid", "LVM-two"}}, {"virtual/block/md0"});
        QCOMPARE(node.names("253:0"), "uuid.7f3a/LVM-one LUN/LVM-one");
        QCOMPARE(node.names("253:1"), "uuid.7f3a/LVM-two LUN/LVM-two");
    }

    void clusterFileSystemsAreLeftAloneUnlessTheyLockLocally()
    {
        const Machine node;
        node.addScsi("sda", "8:0", lun);
        QCOMPARE(node.names("8:0", "gfs2"), "");
        QCOMPARE(node.names("8:0", "ocfs2", "rw,heartbeat=none,cluster_stack=pcmk"), "");
        QCOMPARE(node.names("8:0", "gfs2", "rw,lockproto=lock_nolock"), "LUN");
        QCOMPARE(node.names("8:0", "ocfs2", "rw,heartbeat=none"), "LUN");
        QCOMPARE(node.names("8:0", "f2fs", "ro"), "LUN");
    }

    void btrfsIsFollowedToAllItsDevices()
    {
        const Machine node;
        node.addScsi("sda", "8:0", lun);
        node.addScsi("sdb", "8:16", "naa.5000c500a1b2c3d4");
        node.link("fs/btrfs/f00/devices/sda", "scsi/sda/block/sda");
        node.link("fs/btrfs/f00/devices/sdb", "scsi/sdb/block/sdb");
        QCOMPARE(node.names("0:44", "btrfs"), "LUN naa.5000c500a1b2c3d4");
    }

    void whatEveryCloneHasIsNoName()
    {
        for (const char* wwid : {"t10.ATA     QEMU HARDDISK   QM00001", "t10.Google  PersistentDisk  persistent-disk-0",
                                 "naa.60000000000000000e00000000010001", ""}) {
            const Machine node;
            node.addScsi("sda", "8:0", wwid);
            node.addStacked("dm-0", "253:0", {{"dm/uuid", "LVM-of-the-image"}}, {"scsi/sda/block/sda"});
            QCOMPARE(node.names("253:0"), "");
        }
        const Machine node;
        node.addNvmeDrive("pci0", 0, 0, {{"wwid", "nvme.1ae0-6e766d655f63617264-6e766d655f63617264-00000001"}});
        node.addNvmeDrive("pci1", 1, 1, {{"wwid", "eui.5254000000000001"}});
        node.addDisk("virtio0/block/vda", "252:0", "", {{"serial", "drive-virtio-disk0"}});
        node.addDisk("virtio1/block/vdb", "252:16", "", {{"serial", "00000000000000000001"}});
        for (const char* number : {"259:0", "259:1", "252:0", "252:16"}) {
            QCOMPARE(node.names(number), "");
        }
        node.addScsi("sda", "8:0", "naa.6000c29f1e2d3c4b");
        QCOMPARE(node.names("8:0"), "~naa.6000c29f1e2d3c4b");
    }

    void cloudVolumesAndImagesOnAServerAreNamed()
    {
        const Machine node;
        node.addNvmeDrive("pci0", 0, 0, {{"wwid", "nvme.1d0f-766f6c-416d-00000001"}, {"nsid", "1"}});
        node.add("pci0/nvme/nvme0", {{"serial", "vol0a1b2c3d4e5f60718"}});
        QCOMPARE(node.names("259:0"), "serial vol0a1b2c3d4e5f60718/n1");
        node.addDisk("virtio0/block/vda", "252:0", "", {{"serial", "6a1b2c3d-1234-4abc-9"}});
        QCOMPARE(node.names("252:0"), "serial 6a1b2c3d-1234-4abc-9");
        node.addDisk("rbd/0/block/rbd0", "251:0", "", {});
        node.add("rbd/0", {{"cluster_fsid", "c1"}, {"pool_id", "2"}, {"image_id", "3f"}});
        node.link("bus/rbd/devices/0", "rbd/0");
        QCOMPARE(node.names("251:0"), "rbd.c1.2.3f");
        node.addStacked("loop0", "7:0", {{"loop/backing_file", "/net/a.img"}, {"loop/offset", "512"}}, {});
        QCOMPARE(node.names("7:0"), "file nas:/vol/a.img+512");
    }
};

QTEST_APPLESS_MAIN(VolumesTest)
#include "volumes_test.moc"
