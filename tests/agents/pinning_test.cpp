#include "agents/session/pinning.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;

namespace {

/// 10.0.N.x lies behind the interface ethN, unless it is reached from 10.0.1.9.
std::string madeUpRoute(const std::string& address, const std::string& source)
{
    if (source == "10.0.1.9") {
        return "eth1";
    }
    return address.starts_with("10.0.") ? "eth" + address.substr(5, 1) : "";
}

/// Two sockets of four CPUs, each with a drive and a network card. The agent may not use CPU 7.
class TwoSockets : public test::SystemFixture {
public:
    TwoSockets()
    {
        add("system/node", {{"has_cpu", "0-1"}, {"node0/cpulist", "0-3"}, {"node1/cpulist", "4-7"}});
        for (const int node : {0, 1}) {
            const std::string bus = "pci" + std::to_string(node);
            add(bus, {{"drive/numa_node", std::to_string(node)}, {"card/numa_node", std::to_string(node)}});
            addNvmeDrive(bus + "/drive", node, node);
            addInterface(bus + "/card/net/eth" + std::to_string(node));
        }
    }

    /// "CPUS: reason".
    [[nodiscard]] std::string pin(const Mount& mount, const std::string& setting = "auto",
                                  std::size_t workers = 1) const
    {
        Facts facts = choose(mount, setting, workers).facts();
        return facts[fact::pinnedCpus] + ": " + facts[fact::pinReason];
    }

    [[nodiscard]] PinChoice choose(const Mount& mount, const std::string& setting, std::size_t workers = 1) const
    {
        return choosePinning(WorkloadSettings("block", {{"pin", setting}}), workers, mount,
                             std::vector<unsigned>{0, 1, 2, 3, 4, 5, 6}, {root(), madeUpRoute});
    }
};

Mount nfs(const std::string& address)
{
    return {.device = "0:53", .type = "nfs4", .options = "rw,clientaddr=10.0.0.5,addr=" + address};
}

} // namespace

class PinningTest : public QObject {
    Q_OBJECT

private slots:
    void workersStayOnTheAllowedCpusOfTheDrivesNode()
    {
        const TwoSockets system;
        system.addBlock("pci1/drive/nvme/nvme1/nvme1n1/nvme1n1p1", "259:5", {{"partition", "1"}});
        QCOMPARE(system.pin({.device = "259:0"}), "0-3: NUMA node 0, of nvme0");
        QCOMPARE(system.pin({.device = "259:5"}), "4-6: NUMA node 1, of nvme1");
        QVERIFY(!system.choose({.device = "259:0"}, "auto").pinning.oneEach);
        QCOMPARE(system.pin({.device = "259:5"}, "auto", 4),
                 ": NUMA node 1, of nvme1, has 3 allowed CPUs for 4 workers");
        QCOMPARE(system.pin({.device = "259:0"}, "none"), ": the plan says none");
    }

    void whatIsNotKnownIsNotGuessed()
    {
        const TwoSockets system;
        QCOMPARE(system.pin({.device = "0:40", .type = "gpfs"}), ": no device or network card is known for gpfs");
        QCOMPARE(system.pin(nfs("192.0.2.1")), ": the NUMA node of the way to 192.0.2.1 is not known");
        system.add("pci0/drive", {{"numa_node", "-1"}});
        QCOMPARE(system.pin({.device = "259:0"}), ": the NUMA node of nvme0 is not known");
        system.add("system/node", {{"has_cpu", "0"}});
        QCOMPARE(system.pin({.device = "259:1"}), ": the machine has one NUMA node");
    }

    void theMembersOfAVolumeMustAgree()
    {
        const TwoSockets system;
        system.addDisk("virtual/block/md0", "9:0", "", {});
        system.addDisk("virtual/block/dm-0", "253:0", "", {});
        system.link("block/dm-0/slaves/md0", "virtual/block/md0");
        system.link("block/md0/slaves/nvme1n1", "pci1/drive/nvme/nvme1/nvme1n1");
        system.link("block/md0/slaves/nvme2n1", system.addNvmeDrive("pci1/drive", 2, 2));
        QCOMPARE(system.pin({.device = "253:0"}), "4-6: NUMA node 1, of nvme1, nvme2");
        system.link("block/md0/slaves/nvme0n1", "pci0/drive/nvme/nvme0/nvme0n1");
        QCOMPARE(system.pin({.device = "253:0"}), ": nvme0 and nvme1 are on different NUMA nodes");
    }

    void aFabricsNamespaceIsWhereItsCardsAre()
    {
        const TwoSockets system;
        const std::string fabrics = "virtual/nvme-fabrics/ctl/nvme";
        system.addMultipathHead({});
        system.addPath(fabrics + '3', {{"transport", "rdma"}, {"address", "traddr=10.0.1.1,trsvcid=4420"}});
        system.addPath(fabrics + '4', {{"transport", "tcp"}, {"address", "traddr=10.0.0.1,host_iface=eth1"}});
        system.addPath(fabrics + '5', {{"transport", "tcp"}, {"address", "traddr=10.0.0.1,host_traddr=10.0.1.9"}});
        QCOMPARE(system.pin({.device = "259:70"}), "4-6: NUMA node 1, of eth1");
        system.addPath(fabrics + '6', {{"transport", "tcp"}, {"address", "traddr=10.0.0.1,trsvcid=4420"}});
        QCOMPARE(system.pin({.device = "259:70"}), ": eth1 and eth0 are on different NUMA nodes");
    }

    void aNetworkFileSystemIsWhereItsCardsAre()
    {
        const TwoSockets system;
        QCOMPARE(system.pin(nfs("10.0.1.1")), "4-6: NUMA node 1, of eth1");
        QCOMPARE(system.pin({.type = "lustre", .source = "10.0.0.1@o2ib:10.0.0.2@o2ib:/fs"}),
                 "0-3: NUMA node 0, of eth0");
        QCOMPARE(system.pin({.type = "lustre", .source = "10.0.0.1@o2ib,10.0.1.1@tcp:/fs"}),
                 ": eth0 and eth1 are on different NUMA nodes");

        // A VLAN on a bond.
        system.addInterface("virtual/net/eth5");
        system.addInterface("virtual/net/bond0");
        system.link("class/net/eth5/lower_bond0", "virtual/net/bond0");
        system.link("class/net/bond0/lower_eth1", "pci1/card/net/eth1");
        QCOMPARE(system.pin(nfs("10.0.5.1")), "4-6: NUMA node 1, of eth1");
        system.link("class/net/bond0/lower_eth0", "pci0/card/net/eth0");
        QCOMPARE(system.pin(nfs("10.0.5.1")), ": eth0 and eth1 are on different NUMA nodes");
    }

    void aListGivesOneCpuEachIfTheNodeAllowsThem()
    {
        const TwoSockets system;
        const Pinning pinning = system.choose({}, "1,4-5").pinning;
        QCOMPARE(pinning.cpus, (std::vector<unsigned>{1, 4, 5}));
        QVERIFY(pinning.oneEach);
        VERIFY_CONTAINS(test::errorOf([&] { std::ignore = system.choose({}, "5-8"); }),
                        "CPU 7-8: this node allows only 0-6");
    }

    void theKernelIsAskedForTheRoute()
    {
        QCOMPARE(interfaceTo("127.0.0.1", ""), "lo");
        QCOMPARE(interfaceTo("127.0.0.2", "127.0.0.1"), "lo");
        QCOMPARE(interfaceTo("no address", ""), "");
    }

    void anyTextIsSafeAsAMountsServers()
    {
        QVERIFY(test::holds([] {
            const auto text = *rc::gen::container<std::string>(rc::gen::element('@', ':', ',', '/', '1', '.'));
            RC_ASSERT(std::ssize(serversOf({.type = "lustre", .source = text})) <= std::ranges::count(text, '@'));
            RC_ASSERT(serversOf({.type = "nfs", .options = "mountaddr=" + text}).empty());
        }));
    }
};

QTEST_APPLESS_MAIN(PinningTest)
#include "pinning_test.moc"
