#include "agents/probes/device_use.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace std::string_literals;
using test::SystemFixture;

namespace {

/// "yes", "no", or the error.
std::string isNamed(const BlockDevice& device, const std::string& serial)
{
    bool named = false;
    const std::string error = test::errorOf([&] { named = device.isNamedIn(std::vector{"another"s, serial}); });
    const std::string answer = named ? "yes" : "no";
    return error == "no error" ? answer : error;
}

} // namespace

class BlockDeviceTest : public QObject {
    Q_OBJECT

private slots:
    void aDriveWithOneNamespaceGoesByItsSerial()
    {
        const SystemFixture system;
        system.addNvmeDrive("pci0/0000:01:00.0", 0, 0,
                            {{"wwid", "eui.0011223344556677"},
                             {"size", "2097152"},
                             {"queue/logical_block_size", "4096"},
                             {"nguid", "00000000-0000-0000-0000-000000000000"}});
        system.addNvmeDrive("pci0/0000:02:00.0", 1, 1);
        const BlockDevice device = describeBlockDevice(system.root(), "259:0");
        QCOMPARE(device.name, "nvme0n1");
        QCOMPARE(device.model, "Fast 9");
        QCOMPARE(device.transport, "nvme-pcie");
        QCOMPARE(device.size.count, 1U << 30U);
        QCOMPARE(device.logicalBlock.count, 4096U);
        QCOMPARE(device.worldWideName, "eui.0011223344556677");
        VERIFY_CONTAINS(device.howToDispose(), "disposable = [\"DRIVE0\"]");
        QCOMPARE(isNamed(device, "DRIVE0"), "yes");
        QCOMPARE(isNamed(device, "eui.0011223344556677"), "yes");
        for (const char* other : {"DRIVE1", "DRIVE", "", "nvme0n1", "00000000-0000-0000-0000-000000000000"}) {
            QCOMPARE(isNamed(device, other), "no");
        }
        QCOMPARE(describeBlockDevice(system.root(), "259:9").name, "");
    }

    void aSerialThatTwoNamespacesShareNamesNeither()
    {
        const SystemFixture system;
        system.addNvmeDrive("pci0/a", 0, 0, {{"wwid", "eui.01"}});
        system.addDisk("pci0/a/nvme/nvme0/nvme0n2", "259:1", "pci0/a/nvme/nvme0",
                       {{"wwid", "eui.02"}, {"nguid", "aabbccdd-0000-1111-2222-333344445555"}});
        const BlockDevice second = describeBlockDevice(system.root(), "259:1");
        VERIFY_CONTAINS(isNamed(second, "DRIVE0"), "nvme0n1 has it too");
        VERIFY_CONTAINS(isNamed(second, "DRIVE0"), "disposable = [\"eui.02\"]");
        QCOMPARE(isNamed(second, "eui.01"), "no");
        QCOMPARE(isNamed(second, "eui.02"), "yes");
        QCOMPARE(isNamed(second, "aabbccdd-0000-1111-2222-333344445555"), "yes");
        QCOMPARE(isNamed(second, "aabbccdd000011112222333344445555"), "yes");
    }

    void anArraysSerialNamesNoNamespaceOfIt()
    {
        const SystemFixture system;
        system.addMultipathHead({{"wwid", "uuid.1234"}, {"uuid", "1234"}});
        for (const char* place : {"virtual/nvme-fabrics/ctl/nvme7", "virtual/nvme-fabrics/ctl/nvme8"}) {
            system.addPath(place, {{"transport", "tcp"}, {"serial", "ARRAY"}}, {{"wwid", "uuid.1234"}});
        }
        const BlockDevice device = describeBlockDevice(system.root(), "259:70");
        QCOMPARE(device.transport, "nvme-tcp");
        QCOMPARE(device.worldWideName, "uuid.1234");
        VERIFY_CONTAINS(isNamed(device, "ARRAY"), "over fabrics");
        QCOMPARE(isNamed(device, "uuid.1234"), "yes");
        QCOMPARE(isNamed(device, "1234"), "yes");
    }

    void twoPathsThatTheKernelHasNotJoinedAreRefused()
    {
        const SystemFixture system;
        for (const auto& [host, name, number] :
             {std::tuple{"host1", "/block/sda", "8:0"}, {"host2", "/block/sdb", "8:16"}}) {
            system.add(host, {{"wwid", "naa.600a"}});
            system.addDisk(std::string(host) + name, number, host, {});
        }
        VERIFY_CONTAINS(isNamed(describeBlockDevice(system.root(), "8:0"), "naa.600a"), "sdb has it too");
        system.addDisk("virtual/block/dm-0", "253:0", "", {{"dm/uuid", "mpath-3600a"}});
        QCOMPARE(isNamed(describeBlockDevice(system.root(), "253:0"), "mpath-3600a"), "yes");
    }

    void aPartitionsSerialDoesNotNameItsDisk()
    {
        const SystemFixture system;
        const std::string disk = system.addNvmeDrive("pci0/a", 0, 0);
        system.addBlock(disk + "/nvme0n1p2", "259:2", {{"partition", "2"}, {"start", "2048"}, {"size", "4096"}});
        const BlockDevice partition = describeBlockDevice(system.root(), "259:2");
        QCOMPARE(partition.start.count, 1U << 20U);
        QCOMPARE(partition.size.count, 2U << 20U);
        VERIFY_CONTAINS(partition.howToDispose(), "[\"DRIVE0-part2\"]");
        QCOMPARE(isNamed(partition, "DRIVE0-part2"), "yes");
        QCOMPARE(isNamed(partition, "DRIVE0"), "yes");
        QCOMPARE(isNamed(partition, "DRIVE0-part1"), "no");
        QCOMPARE(isNamed(describeBlockDevice(system.root(), "259:0"), "DRIVE0-part2"), "no");
    }

    void otherKindsOfDiskHaveSerialsToo()
    {
        const SystemFixture system;
        system.add("ata1", {{"vpd_pg80", "\0\x80\0\x0a  WD-12345"s}});
        system.addDisk("ata1/block/sda", "8:0", "ata1", {});
        system.addDisk("virtio1/block/vdx", "254:0", "", {{"serial", "a\"b\\c"}});
        system.addDisk("virtio2/block/vdy", "254:16", "", {{"serial", ""}});
        QCOMPARE(isNamed(describeBlockDevice(system.root(), "8:0"), "WD-12345"), "yes");
        VERIFY_CONTAINS(describeBlockDevice(system.root(), "254:0").howToDispose(), "[\"a\\\"b\\\\c\"]");
        const BlockDevice nameless = describeBlockDevice(system.root(), "254:16");
        QCOMPARE(isNamed(nameless, ""), "no");
        VERIFY_CONTAINS(nameless.howToDispose(), "no serial");
    }

    void aMadeUpNameIsNotTakenForAWorldWideOne()
    {
        const SystemFixture system;
        system.addNvmeDrive("pci0/a", 0, 0, {{"wwid", "nvme.1b36-4452-4661-00000001"}});
        QCOMPARE(describeBlockDevice(system.root(), "259:0").worldWideName, "");
    }

    void everyUseIsNamed_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("use");
        QTest::newRow("mount") << "proc/self/mountinfo" << "25 1 259:1 / /data rw - xfs /dev/root rw"
                               << "mounted at /data";
        QTest::newRow("btrfs") << "proc/self/mountinfo" << "25 1 0:33 / /b rw - btrfs /dev/nvme0n1p1 rw"
                               << "mounted at /b";
        QTest::newRow("swap") << "proc/swaps" << "Filename Type\n/dev/nvme0n1p1    partition\t8\t0\t-2" << "swap space";
        QTest::newRow("md") << "sys/block/nvme0n1/nvme0n1p1/holders/md0" << "" << "held by md0";
        QTest::newRow("target") << "sys/kernel/config/nvmet/subsystems/nqn.a/namespaces/1/device_path"
                                << "/dev/nvme0n1p1"
                                << "exported as nqn.a";
    }
    void everyUseIsNamed()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        QFETCH(const QString, use);
        const SystemFixture system;
        const std::string disk = system.addNvmeDrive("pci0/a", 0, 0);
        system.addBlock(disk + "/nvme0n1p1", "259:1", {{"partition", "1"}});
        system.addBlock(disk + "/nvme0n1p2", "259:2", {{"partition", "2"}});
        lab::writeFile(system.root() + "/sys/kernel/config/nvmet/subsystems/nqn.a/namespaces/1/enable", "1\n");
        const auto useOfNumber = [&](const char* number) {
            return useOf(system.root(), describeBlockDevice(system.root(), number));
        };
        QCOMPARE(useOfNumber("259:0"), "");
        lab::writeFile(system.root() + '/' + file.toStdString(), text.toStdString() + '\n');
        QCOMPARE(useOfNumber("259:0"), "nvme0n1p1 is " + use.toStdString());
        QCOMPARE(useOfNumber("259:1"), "nvme0n1p1 is " + use.toStdString());
        QCOMPARE(useOfNumber("259:2"), "");
    }
};

QTEST_APPLESS_MAIN(BlockDeviceTest)
#include "block_device_test.moc"
