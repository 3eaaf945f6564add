#include "agents/telemetry/hardware.h"
#include "agents/telemetry/probes.h"
#include "tests/agents/made_up_stack.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"

using namespace fg;

namespace {

struct Link {
    int lanes = 16;
    const char* speed = "32.0 GT/s PCIe";
};

constexpr Link full;
constexpr Link half{.lanes = 8};
constexpr Link quarter{.lanes = 4};
constexpr Link older{.speed = "16.0 GT/s PCIe"};
constexpr Link idle{.speed = "2.5 GT/s PCIe"};

const std::string bridge = "0x060400";
const std::string gpu = "0x030200";
const std::string card = "0x020000";
const std::string drive = "0x010802";

class Machine : public test::SystemFixture {
public:
    /// Gives its place.
    std::string plug(const std::string& above, const std::string& address, const std::string& type, Link now, Link able,
                     const std::string& vendor = "0x10de") const
    {
        std::string place = above + '/' + address;
        add(place, {{"class", type},
                    {"vendor", vendor},
                    {"device", "0x2330"},
                    {"numa_node", "1"},
                    {"current_link_width", std::to_string(now.lanes)},
                    {"current_link_speed", now.speed},
                    {"max_link_width", std::to_string(able.lanes)},
                    {"max_link_speed", able.speed}});
        link("bus/pci/devices/" + address, place);
        return place;
    }

    /// A device 0000:BUS:00.0, in a slot of its own.
    std::string slot(const std::string& bus, Link allowed, const std::string& type, Link now, Link able,
                     const std::string& slotVendor = "0x8086") const
    {
        const std::string port = plug("pci0000:00", "0000:00:" + bus + ".0", bridge, now, allowed, slotVendor);
        return plug(port, "0000:" + bus + ":00.0", type, now, able);
    }

    /// "NAME = VALUE", a line each.
    [[nodiscard]] QString facts(std::string_view prefix) const
    {
        QStringList lines;
        for (const auto& [name, value] : hardwareFacts(root())) {
            if (name.starts_with(prefix)) {
                lines << test::qs(name) + " = " + test::qs(value);
            }
        }
        return lines.join('\n');
    }
};

} // namespace

class HardwareTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsNotKnownMakesNoFact() { QCOMPARE(Machine().facts(""), ""); }

    void theSystemItsCpusAndTheirMemory()
    {
        const Machine machine;
        machine.write("/usr/lib/os-release", "NAME=Rocky\nPRETTY_NAME=\"Rocky Linux 9.4 (Blue Onyx)\"");
        machine.write("/proc/cpuinfo", "processor\t: 0\nmodel\t\t: 143\nmodel name\t: Xeon(R) Platinum 8480C\n");
        machine.add("system/cpu/cpufreq/policy0", {{"scaling_governor", "powersave"}});
        machine.add("system/cpu/cpufreq/policy1", {{"scaling_governor", "performance"}});
        machine.add("system/cpu/cpufreq/policy2", {{"scaling_governor", "powersave"}});
        machine.add("system/node", {{"online", "0-2"}});
        machine.add("system/node/node0", {{"cpulist", "0-55,112-167"}, {"meminfo", "\nNode 0 MemTotal: 67108000 kB"}});
        machine.add("system/node/node1", {{"cpulist", ""}, {"meminfo", "Node 1 MemTotal:       2097152 kB"}});
        machine.add("system/node/node2", {{"cpulist", ""}, {"meminfo", "Node 2 MemTotal:       0 kB"}});
        QCOMPARE(machine.facts(""), "cpu.governor = performance, powersave\n"
                                    "cpu.model = Xeon(R) Platinum 8480C\n"
                                    "numa.0 = CPUs 0-55,112-167, 64 GiB\n"
                                    "numa.1 = 2 GiB\n"
                                    "numa.nodes = 2\n"
                                    "os = Rocky Linux 9.4 (Blue Onyx)");

        machine.write("/proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
        QCOMPARE(machine.facts("cpu.model"), "cpu.model = Arm, implementer 0x41, part 0xd4f");
    }

    void gpusAreNumberedByAddressWithoutTheBoardsDisplay()
    {
        const Machine machine;
        machine.plug("pci0000:00", "0000:02:00.0", "0x030000", full, full, "0x1a03");
        machine.slot("18", full, gpu, full, full);
        machine.add(machine.slot("1b", full, gpu, full, full), {{"numa_node", "-1"}});
        machine.write("/proc/driver/nvidia/gpus/0000:18:00.0/information", "Model: \t\t NVIDIA H100 PCIe\nIRQ: 1\n");
        machine.write("/sys/module/nvidia/version", "550.54.15\n");
        QCOMPARE(machine.facts("gpu"), "gpu.0 = NVIDIA H100 PCIe, at 0000:18:00.0, NUMA node 1\n"
                                       "gpu.1 = vendor 0x10de, device 0x2330, at 0000:1b:00.0\n"
                                       "gpu_driver = nvidia 550.54.15\n"
                                       "gpus = 2");
    }

    void soundLinksAreNotMentioned()
    {
        const Machine machine;
        machine.slot("01", full, gpu, idle, full);
        machine.slot("02", full, drive, quarter, quarter);
        machine.slot("03", older, gpu, idle, full, "0x1b36");
        machine.slot("04", full, card, {0, "Unknown"}, {255, "Unknown"});
        machine.add(machine.slot("05", full, drive, idle, full) + "/power", {{"runtime_status", "suspended"}});
        // Behind a switch, a wide port with a narrow drive, and a GPU that has slowed the links above it too.
        const std::string up = machine.slot("06", full, bridge, full, full);
        machine.plug(machine.plug(up, "0000:07:00.0", bridge, quarter, full), "0000:08:00.0", drive, quarter, quarter);
        const std::string own = machine.slot("09", full, bridge, idle, full);
        machine.plug(machine.plug(own, "0000:0a:00.0", bridge, full, full), "0000:0b:00.0", gpu, full, full);
        QCOMPARE(machine.facts("pcie."), "");
    }

    void linksBelowTheirAbilityAreNamed()
    {
        const Machine machine;
        machine.slot("01", full, card, half, full);
        machine.plug("pci0000:00/0000:00:01.0", "0000:01:00.1", card, half, full);
        machine.slot("02", full, drive, {4, "8 GT/s"}, quarter);
        machine.slot("03", full, gpu, {8, idle.speed}, full);
        machine.slot("04", older, gpu, idle, full);
        const std::string broken = machine.slot("05", full, bridge, half, full);
        machine.plug(machine.plug(broken, "0000:06:00.0", bridge, quarter, full), "0000:07:00.0", drive, quarter,
                     quarter);
        const std::string narrow = machine.slot("08", half, bridge, half, half);
        machine.plug(machine.plug(narrow, "0000:09:00.0", bridge, full, full), "0000:0a:00.0", card, full, full);
        QCOMPARE(machine.facts("pcie.").split('\n'),
                 (QStringList{
                     "pcie.0000:01:00.0 = network card: x8 at 32 GT/s, but able to do x16 at 32 GT/s",
                     "pcie.0000:02:00.0 = drive or controller: x4 at 8 GT/s, but able to do x4 at 32 GT/s",
                     "pcie.0000:03:00.0 = GPU: x8 at 32 GT/s, but able to do x16 at 32 GT/s",
                     "pcie.0000:04:00.0 = GPU: x16 at 16 GT/s, but able to do x16 at 32 GT/s; its slot allows no more",
                     ("pcie.0000:07:00.0 = drive or controller: x4 at 32 GT/s, behind the switch 0000:05:00.0, whose "
                      "link is x8 at 32 GT/s, but able to do x16 at 32 GT/s"),
                     ("pcie.0000:0a:00.0 = network card: x16 at 32 GT/s, behind the switch 0000:08:00.0, whose link is "
                      "x8 at 32 GT/s")}));
    }

    void cardsHaveTheirDriverSpeedAndPlace()
    {
        const Machine machine;
        const std::string place = machine.slot("29", full, card, full, full);
        const std::string verbs = place + "/infiniband/mlx5_0";
        machine.add(verbs, {{"hca_type", "MT4129"}, {"fw_ver", "28.39.1002"}});
        machine.add(verbs + "/ports/1",
                    {{"state", "4: ACTIVE"}, {"rate", "400 Gb/sec (4X NDR)"}, {"link_layer", "InfiniBand"}});
        machine.add(verbs + "/ports/2",
                    {{"state", "1: DOWN"}, {"rate", "10 Gb/sec (4X SDR)"}, {"link_layer", "Ethernet"}});
        machine.link("class/infiniband/mlx5_0", verbs);
        machine.link("devices/" + verbs + "/device", place);
        QCOMPARE(machine.facts("rdma."),
                 "rdma.mlx5_0/1 = MT4129, InfiniBand, 400 Gb/s (4X NDR), firmware 28.39.1002, NUMA node 1\n"
                 "rdma.mlx5_0/2 = MT4129, Ethernet, down, firmware 28.39.1002, NUMA node 1");

        test::MadeUpStack stack;
        stack.all = {{.name = "ens1", .index = 2, .master = 4, .mtu = 9000},
                     {.name = "ens2", .index = 3, .mtu = 1500},
                     {.name = "bond0", .index = 4, .kind = "bond"}};
        stack.down = {"ens2"};
        Facts facts;
        describeInterfaces(machine.root(), stack, facts);
        QCOMPARE(facts.size(), 2U);
        QCOMPARE(test::qs(facts["nic.ens1"]),
                 "mlx5_core, 200 Gb/s, MTU 9000, firmware 28.39.1002, in bond0, NUMA node 1");
        QCOMPARE(test::qs(facts["nic.ens2"]), "mlx5_core, down, MTU 1500, firmware 28.39.1002, NUMA node 1");
    }
};

QTEST_GUILESS_MAIN(HardwareTest)
#include "hardware_test.moc"
