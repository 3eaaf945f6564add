#include "agents/telemetry/probes/cpu_text.h"
#include "agents/telemetry/probes/network.h"
#include "agents/telemetry/probes/network_text.h"
#include "agents/telemetry/probes/rdma_ports.h"
#include "agents/telemetry/tallies.h"
#include "tests/agents/made_up_stack.h"
#include "tests/agents/watched_files.h"
#include "tests/lab/process.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>

using namespace fg;
using fg::test::WatchedFiles;
using std::to_string;

namespace {

constexpr double gap = WatchedFiles::gap;

const std::string procStat = "cpu  1000 100 500 8000 300 20 80 10 700 0\n"
                             "cpu0 600 50 300 3900 100 10 40 5 700 0\n"
                             "cpu1 400 50 200 4100 200 10 40 5 0 0\n"
                             "intr 88710997 0 0\n";
const std::string pressure = "some avg10=0.03 avg60=0.14 avg300=0.78 total=7000000\n"
                             "full avg10=0.00 avg60=0.00 avg300=0.51 total=2000000\n";

std::string snmp(int sent, int again)
{
    return "Ip: Forwarding DefaultTTL\nIp: 2 64\n"
           "Tcp: RtoAlgorithm MaxConn InSegs OutSegs RetransSegs InErrs\n"
           "Tcp: 1 -1 999 " +
           to_string(sent) + ' ' + to_string(again) + " 0\nUdp: InDatagrams\nUdp: 4\n";
}

/// Each interface has sent twice what it received.
std::string netDev(const std::vector<std::string>& names, std::uint64_t received, int dropped = 0)
{
    std::string text = "Inter-|   Receive  |  Transmit\n face |bytes    packets errs drop|bytes    packets\n";
    for (const std::string& name : names) {
        text += "  " + name + ':' + to_string(received) + " 9 0 " + to_string(dropped) + " 0 0 0 3 " +
                to_string(2 * received) + " 9 0 " + to_string(dropped) + " 0 0 0 0\n";
    }
    return text;
}

test::MadeUpStack& watchCards(WatchedFiles& node, const std::vector<NetLink>& links,
                              const std::map<std::string, std::uint64_t>& counts = {})
{
    auto owned = std::make_unique<test::MadeUpStack>();
    test::MadeUpStack& stack = *owned;
    stack.all = links;
    stack.counts = counts;
    node.start(openNetworkProbeOver(node.root(), std::move(owned)));
    return stack;
}

void writePort(const WatchedFiles& node, const std::string& card, const Facts& files)
{
    const std::string folder = "/sys/class/infiniband/" + card + "/ports/1/";
    for (const auto& [name, text] : files) {
        node.write(folder + name, text + '\n');
    }
}

/// While it lives, this thread is in a new network namespace, and /sys still shows the old one.
class OwnNetwork : Immovable {
public:
    OwnNetwork()
    {
        if (unshare(CLONE_NEWNET) != 0) {
            throw Error("cannot make a network namespace.");
        }
    }
    ~OwnNetwork() { setns(former_.get(), CLONE_NEWNET); }

    static void run(const std::string& commands)
    {
        const lab::Outcome outcome = lab::run({"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin\n" + commands});
        if (outcome.status != 0) {
            throw Error(outcome.errors);
        }
    }

private:
    Descriptor former_{open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC)};
};

} // namespace

class SystemCountersTest : public QObject {
    Q_OBJECT

private slots:
    void aResetOfOnePartIsAGapThoughTheSumGrows()
    {
        Tallies tallies;
        Gauges gauges;
        Duration clock{};
        const auto rate = [&](const std::vector<std::uint64_t>& parts) {
            gauges.total("x", "", tallies.of("x", "", parts));
            const Beat beat = gauges.take(clock += 1s, {});
            return beat.values.empty() ? gap : beat.values[0].second;
        };
        QCOMPARE(rate({100, 50}), gap);
        QCOMPARE(rate({110, 55}), 15);
        QCOMPARE(rate({900, 2}), gap);
        QCOMPARE(rate({900, 5}), 3);
        QCOMPARE(rate({900, 5, 1'000'000}), gap);
        QCOMPARE(rate({901, 5, 1'000'000}), 1);
        // One that reads zero for a while has not counted all that again.
        QCOMPARE(rate({901, 5, 0}), gap);
        QCOMPARE(rate({903, 5, 0}), 2);
        QCOMPARE(rate({903, 5, 1'000'007}), gap);
        QCOMPARE(rate({903, 5, 1'000'008}), 1);
    }

    void aTallyGivesTheTrueGrowthOrAGap()
    {
        QVERIFY(test::holds([](const std::vector<std::array<std::uint8_t, 3>>& steps) {
            Tallies tallies;
            std::vector<std::uint64_t> parts{4'294'967'000, 70'000, 9'000};
            std::uint64_t before = tallies.of("x", "", parts);
            for (const auto& step : steps) {
                bool wrapped = false;
                for (std::size_t part = 0; part < parts.size(); ++part) {
                    parts[part] += step.at(part);
                    if (parts[part] > 0xffffffff) {
                        parts[part] -= 0xffffffff;
                        wrapped = true;
                    }
                }
                const std::uint64_t total = tallies.of("x", "", parts);
                RC_ASSERT((wrapped ? total < before : total == before + step[0] + step[1] + step[2]));
                before = total;
            }
        }));
    }

    void interruptsAreBusyTimeAndWaitingForDisksIsNot()
    {
        WatchedFiles node;
        node.write("/proc/stat", procStat);
        node.write("/proc/pressure/cpu", pressure);
        node.write("/proc/pressure/io", pressure);
        node.start(openCpuProbe({.root = node.root()}));

        // The first CPU: 30 ticks user (all for a guest), 10 nice, 20 system, 5 irq, 25 softirq, 10 stolen.
        // The second: 10 user, 30 idle, 60 iowait.
        node.write("/proc/stat", "cpu  1040 110 520 8030 360 25 105 20 730 0\n"
                                 "cpu0 630 60 320 3900 100 15 65 15 730 0\n"
                                 "cpu1 410 50 200 4130 260 10 40 5 0 0\n");
        node.write("/proc/pressure/io", replaceAll(pressure, "7000000", "7250000"));
        node.write("/proc/meminfo", "Buffers:    24 kB\nSwapCached: 7 kB\nCached:   1000 kB\nDirty:   3 kB\n"
                                    "WritebackTmp:  9 kB\nWriteback:   1 kB\n");
        node.take();
        QCOMPARE(node.value("cpu.busy_cores"), 1);
        QCOMPARE(node.value("cpu.busy_percent"), 50);
        QCOMPARE(node.value("cpu.busiest_percent"), 90);
        QCOMPARE(node.value("cpu.steal_percent"), 5);
        QCOMPARE(node.value("pressure.io_percent"), 25);
        QCOMPARE(node.value("pressure.cpu_percent"), 0);
        QCOMPARE(node.value("memory.cached_bytes"), 1'048'576);
        QCOMPARE(node.value("memory.dirty_bytes"), 4096);
        QVERIFY(node.lacksNothing());

        node.write("/proc/stat", procStat);
        node.take();
        QCOMPARE(node.value("cpu.busy_cores"), gap);
        QCOMPARE(node.value("cpu.busy_percent"), gap);
        QCOMPARE(node.value("cpu.busiest_percent"), gap);
    }

    void aCpuThatComesBackIsNotTheBusiest()
    {
        WatchedFiles node;
        node.write("/proc/stat", "cpu  0 0 0 9 0 0 0 0\ncpu0 10 0 0 10 0 0 0 0\ncpu2 10 0 0 10 0 0 0 0\n");
        node.start(openCpuProbe({.root = node.root()}));
        node.write("/proc/stat", "cpu  0 0 0 9 0 0 0 0\ncpu0 20 0 0 100 0 0 0 0\ncpu1 9000 0 0 1 0 0 0 0\n"
                                 "cpu2 30 0 0 90 0 0 0 0\n");
        node.take();
        QCOMPARE(node.value("cpu.busiest_percent"), 20);
        VERIFY_CONTAINS(node.lacking("pressure"), "psi=1");
    }

    void realWorkShowsAsBusyCores()
    {
        WatchedFiles node;
        node.start(openCpuProbe({}));
        const std::clock_t until = std::clock() + (CLOCKS_PER_SEC / 4);
        while (std::clock() < until) {
        }
        node.take();
        // A quarter of a second of ours, and whatever else runs. The kernel samples by ticks.
        QVERIFY(node.value("cpu.busy_cores") > 0.05);
        VERIFY_BETWEEN(node.value("cpu.busiest_percent"), 1, 100);
        QVERIFY(node.value("memory.cached_bytes") > 0);
    }

    void withoutProcTheProbesSayWhy()
    {
        const WatchedFiles node;
        VERIFY_CONTAINS(test::errorOf([&] { openCpuProbe({.root = node.root()}); }), "Mount /proc");
        VERIFY_CONTAINS(test::errorOf([&] { openNetworkProbe({.root = node.root()}); }), "Mount /proc");
        VERIFY_CONTAINS(test::errorOf([&] { openRdmaProbe({.root = node.root()}); }), "no RDMA card");
    }

    void eachPacketIsCountedOnce()
    {
        const std::vector<NetLink> links{
            {.name = "lo", .index = 1, .isLoopback = true, .hasAddress = true},
            {.name = "ens1", .index = 2, .master = 4},
            {.name = "ens2", .index = 3, .master = 4},
            {.name = "bond0", .index = 4, .kind = "bond", .hasAddress = true},
            {.name = "bond0.70", .index = 5, .kind = "vlan", .lower = 4, .hasAddress = true},
            {.name = "docker0", .index = 6, .kind = "bridge", .hasAddress = true},
            {.name = "veth1", .index = 7, .kind = "veth", .master = 6, .lower = 2, .leadsOutside = true},
            {.name = "cali1", .index = 8, .kind = "veth", .lower = 2, .leadsOutside = true},
            {.name = "ib0", .index = 9, .kind = "ipoib", .hasAddress = true},
            {.name = "netvsc", .index = 10, .hasAddress = true},
            {.name = "itsvf", .index = 11, .master = 10},
        };
        std::vector<std::string> names(links.size());
        std::ranges::transform(links, names.begin(), &NetLink::name);
        WatchedFiles node;
        node.write("/proc/net/dev", netDev(names, 5'000'000'000));
        node.write("/proc/net/snmp", snmp(1000, 5));
        test::MadeUpStack& stack = watchCards(node, links);

        node.write("/proc/net/dev", netDev(names, 17'000'000'000, 2));
        node.write("/proc/net/snmp", snmp(1800, 9));
        node.take();
        QCOMPARE(node.subjects("net.rx_bytes"), "ens1 ens2 ib0 netvsc");
        QCOMPARE(node.value("net.rx_bytes", "ens1"), 12e9);
        QCOMPARE(node.value("net.tx_bytes", "ens1"), 24e9);
        QCOMPARE(node.value("net.drops", "ens1"), 4);
        QCOMPARE(node.value("net.speed", "ens1"), 25e9);
        QCOMPARE(node.value("tcp.segments"), 800);
        QCOMPARE(node.value("tcp.retransmits"), 4);
        QCOMPARE(node.value("net.pauses", "ens1"), gap);
        VERIFY_CONTAINS(node.lacking("pauses"), "the driver of ens1");

        stack.down = {"ens2"};
        node.take();
        QCOMPARE(node.changes(), "ens2: up > down");
        QCOMPARE(node.value("net.speed", "ens2"), gap);

        // It comes back slower, with its driver loaded anew.
        stack.down = {};
        stack.speed = 1'250'000'000;
        node.write("/proc/net/dev", netDev(names, 100));
        node.take();
        QCOMPARE(node.changes(), "ens2: down > up");
        QCOMPARE(node.value("net.rx_bytes", "ens2"), gap);
        node.take();
        QCOMPARE(node.value("net.speed", "ens2"), 1.25e9);
    }

    void pausesAreCountedOnceUnderEachDriversNames_data()
    {
        QTest::addColumn<QString>("counted");
        QTest::addColumn<QString>("others");
        QTest::newRow("mlx5 PFC") << "rx_prio3_pause tx_prio3_pause"
                                  << "rx_pause_ctrl_phy tx_pause_ctrl_phy rx_prio3_pause_transition rx_prio3_bytes";
        QTest::newRow("mlx5 global") << "rx_global_pause tx_global_pause"
                                     << "rx_pause_ctrl_phy tx_pause_storm_warning_events";
        QTest::newRow("mlx5 port only") << "rx_pause_ctrl_phy tx_pause_ctrl_phy" << "rx_bytes_phy";
        QTest::newRow("mlx4") << "rx_pause_prio_3 tx_pause" << "rx_pause_duration_prio_3 rx_pause_transition_prio_3";
        QTest::newRow("bnxt_en") << "rx_pause_frames tx_pfc_frames" << "tx_pfc_ena_frames_pri3 pfc_pri3_rx_transitions";
        QTest::newRow("ice") << "link_xoff_rx.nic tx_priority_3_xoff.nic" << "link_xon_rx.nic tx_priority_3_xon.nic";
        QTest::newRow("i40e") << "port.link_xoff_tx port.rx_priority_3_xoff_rx" << "port.rx_priority_3_xon_2_xoff";
        QTest::newRow("ixgbe") << "rx_flow_control_xoff tx_pb_3_pxoff" << "rx_flow_control_xon tx_pb_3_pxon";
    }

    void pausesAreCountedOnceUnderEachDriversNames()
    {
        QFETCH(QString, counted);
        QFETCH(QString, others);
        std::map<std::string, std::uint64_t> counts;
        for (const QString& name : counted.split(' ') + others.split(' ')) {
            counts[name.toStdString()] = 5000;
        }
        WatchedFiles node;
        node.write("/proc/net/dev", netDev({"ens1"}, 1));
        test::MadeUpStack& stack = watchCards(node, {{.name = "ens1", .index = 2}}, counts);
        for (auto& count : stack.counts) {
            count.second += 7;
        }
        node.take();
        QCOMPARE(node.value("net.pauses", "ens1"), 14);
    }

    void thePriorityThatWasPausedLongestGivesTheTime()
    {
        WatchedFiles node;
        node.write("/proc/net/dev", netDev({"ens1"}, 1));
        test::MadeUpStack& stack = watchCards(node, {{.name = "ens1", .index = 2}},
                                              {{"rx_discards_phy", 10},
                                               {"rx_prio3_pause", 1},
                                               {"rx_prio3_pause_duration", 9'000'000},
                                               {"tx_prio3_pause_duration", 1}});
        stack.counts["rx_discards_phy"] += 6;
        stack.counts["rx_prio3_pause_duration"] += 600'000;
        stack.counts["tx_prio3_pause_duration"] += 700'000;
        node.take();
        QCOMPARE(node.value("net.paused_percent", "ens1"), 70);
        QCOMPARE(node.value("net.drops", "ens1"), 6);

        // Another queue moves every counter to another place.
        stack.counts["ch9_events"] = 8'000'000'000;
        for (int beat = 0; beat < 2; ++beat) {
            node.take();
            QCOMPARE(node.value("net.pauses", "ens1"), gap);
            QCOMPARE(node.value("net.drops", "ens1"), gap);
        }
        stack.counts["rx_prio3_pause"] += 3;
        node.take();
        QCOMPARE(node.value("net.pauses", "ens1"), 3);
    }

    void aNamespaceSeesItsOwnLinksAndTheirCaps()
    {
        REQUIRE_ROOT();
        const OwnNetwork own;
        lab::Process far({"unshare", "--net", "sh", "-c", "echo ready; exec sleep 300"});
        QVERIFY(far.waitFor("ready"));
        const std::string pid = to_string(far.pid());
        OwnNetwork::run("ip link add eth0 index 20 mtu 9000 type veth peer name far0 index 21 netns " + pid +
                        "\nip link add spare0 type veth peer name far1 netns " + pid + "\nnsenter --net=/proc/" + pid +
                        "/ns/net sh -ec 'ip link set far0 addrgenmode none || true; "
                        "ip link set far0 up; ip link set far1 up'\n"
                        "ip link set eth0 addrgenmode none || true; ip link set eth0 up; ip link set spare0 up\n"
                        "ip link add over0 link eth0 type macvlan; ip address add 198.18.1.1/24 dev over0\n"
                        "ip address add 198.18.0.1/24 dev eth0\n"
                        "ip neighbour add 198.18.0.2 lladdr 02:00:00:00:00:02 dev eth0 nud permanent\n"
                        "tc qdisc add dev eth0 root handle 1: tbf rate 20000000bps burst 1m limit 2m");
        WatchedFiles node;
        node.start(openNetworkProbe({}));
        QVERIFY(lab::eventually([&] { return node.take(), node.value("net.speed", "eth0") != gap; }));

        const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
        const sockaddr_in address{AF_INET, htons(9), {inet_addr("198.18.0.2")}};
        const std::string payload(1000, 'x');
        for (int packet = 0; packet < 50; ++packet) {
            QCOMPARE(sendto(socket.get(), payload.data(), payload.size(), 0,
                            reinterpret_cast<const sockaddr*>(&address), sizeof address),
                     1000);
        }
        node.take();
        QCOMPARE(node.subjects("net.tx_bytes"), "eth0");
        // With the headers of Ethernet, IP and UDP.
        QCOMPARE(node.value("net.tx_bytes", "eth0"), 50 * (1000 + 14 + 20 + 8));
        QCOMPARE(node.value("net.rx_bytes", "eth0"), 0);
        QCOMPARE(node.value("tcp.segments"), 0);
        QCOMPARE(node.value("net.speed", "eth0"), 20e6);
        QCOMPARE(test::qs(hardwareFacts("").at("nic.eth0")), "veth, MTU 9000");

        const auto speedsAfter = [&](const std::string& command) {
            OwnNetwork::run("tc qdisc " + command);
            node.take();
            const double first = node.value("net.speed", "eth0");
            node.take();
            return std::pair(first, node.value("net.speed", "eth0"));
        };
        const std::string change = "change dev eth0 root handle 1: tbf burst 1m limit 2m rate ";
        QCOMPARE(speedsAfter(change + "100000000000bps"), std::pair(100e9, 100e9));
        QCOMPARE(speedsAfter(change + "5000000bps"), std::pair(100e9, 5e6));
        QCOMPARE(speedsAfter("del dev eth0 root"), std::pair(gap, gap));

        OwnNetwork::run("ip link set eth0 down");
        node.take();
        QCOMPARE(node.changes(), "eth0: up > down");
    }

    void rdmaPortsCountInWordsOfFourBytes()
    {
        WatchedFiles node;
        const auto write = [&](int step) {
            const std::string count = to_string(1000 + step);
            writePort(node, "mlx5_0",
                      {{"counters/port_rcv_data", count},
                       {"counters/port_xmit_data", to_string(5000 + (2 * step))},
                       {"counters/port_xmit_discards", count},
                       {"hw_counters/rx_bytes", count},
                       {"hw_counters/out_of_buffer", count},
                       {"hw_counters/packet_seq_err", count},
                       {"hw_counters/local_ack_timeout_err", count},
                       {"hw_counters/duplicate_request", count},
                       {"hw_counters/np_ecn_marked_roce_packets", count},
                       {"hw_counters/np_cnp_sent", count}});
            writePort(node, "bnxt_re0", {{"counters/port_rcv_data", "N/A (no PMA)"}, {"hw_counters/rx_bytes", count}});
            writePort(node, "rxe0", {{"hw_counters/sent_pkts", count}, {"hw_counters/rcvd_pkts", count}});
        };
        write(0);
        const std::string active = "4: ACTIVE";
        writePort(node, "mlx5_0", {{"state", active}, {"rate", "40 Gb/sec (4X QDR)"}, {"link_layer", "InfiniBand"}});
        writePort(node, "bnxt_re0", {{"state", active}, {"rate", "40 Gb/sec (4X QDR)"}, {"link_layer", "Ethernet"}});
        writePort(node, "rxe0", {{"state", active}, {"rate", "2.5 Gb/sec (1X SDR)"}, {"../../parent", "eth0"}});
        writePort(node, "mlx5_1", {{"state", "1: DOWN"}, {"counters/port_rcv_data", "0"}});
        node.start(openRdmaProbe({.root = node.root()}));
        write(10);
        node.take();
        QCOMPARE(node.subjects("rdma.rx_bytes"), "bnxt_re0/1 mlx5_0/1");
        QCOMPARE(node.value("rdma.rx_bytes", "mlx5_0/1"), 40);
        QCOMPARE(node.value("rdma.tx_bytes", "mlx5_0/1"), 80);
        QCOMPARE(node.value("rdma.drops", "mlx5_0/1"), 20);
        QCOMPARE(node.value("rdma.retransmits", "mlx5_0/1"), 20);
        QCOMPARE(node.value("rdma.congestion_marks", "mlx5_0/1"), 10);
        QCOMPARE(node.value("rdma.speed", "mlx5_0/1"), 4e9);
        QCOMPARE(node.value("rdma.rx_bytes", "bnxt_re0/1"), 10);
        QCOMPARE(node.value("rdma.speed", "bnxt_re0/1"), 5e9);
        QCOMPARE(node.subjects("rdma.packets"), "rxe0/1");
        QCOMPARE(node.value("rdma.packets", "rxe0/1"), 20);
        QCOMPARE(node.value("rdma.speed", "rxe0/1"), gap);
        VERIFY_CONTAINS(node.lacking("bytes"), "counts no bytes");

        writePort(node, "mlx5_0", {{"state", "1: DOWN"}});
        writePort(node, "mlx5_1", {{"state", active}});
        node.take();
        QCOMPARE(node.changes(), "mlx5_0/1: active > down, mlx5_1/1:  > active");
        QCOMPARE(node.value("rdma.speed", "mlx5_0/1"), gap);
    }

    void aCounterThatHasStoppedIsAGapAndNotAnIdlePort()
    {
        WatchedFiles node;
        writePort(node, "mlx4_0",
                  {{"state", "4: ACTIVE"},
                   {"counters/port_rcv_data", "4294967295"},
                   {"counters/port_xmit_data", "70"},
                   {"counters/port_xmit_discards", "65535"}});
        node.start(openRdmaProbe({.root = node.root()}));
        node.take();
        QCOMPARE(node.value("rdma.rx_bytes", "mlx4_0/1"), gap);
        QCOMPARE(node.value("rdma.drops", "mlx4_0/1"), gap);
        QCOMPARE(node.value("rdma.tx_bytes", "mlx4_0/1"), 0);
        VERIFY_CONTAINS(node.lacking("bytes"), "port_rcv_data of mlx4_0/1 has stopped");
        VERIFY_CONTAINS(node.lacking("drops"), "perfquery -R");

        for (const char* text : {"N/A (no PMA)", "900000"}) {
            writePort(node, "mlx4_0", {{"counters/port_xmit_data", text}});
            node.take();
            QCOMPARE(node.value("rdma.tx_bytes", "mlx4_0/1"), gap);
        }
    }

    void recordedRdmaPortsAreReadRightly()
    {
        REQUIRE_SAMPLES();
        const std::vector<test::ExpectedValue> rows = test::expectedOf("counters/infiniband");
        const std::string listing = test::sampleText(rows.at(0).file);
        WatchedFiles node;
        // From zero, so that a second's growth is the whole count.
        const auto write = [&](bool asZeros) {
            for (const std::string_view line : split(trim(listing), '\n')) {
                const std::string path(line.substr(0, line.find(':')));
                const bool isZero = asZeros && path.find("counters/") != std::string::npos;
                node.write(path, isZero ? "0\n" : std::string(line.substr(path.size() + 1)) + '\n');
            }
        };
        write(true);
        node.start(openRdmaProbe({.root = node.root()}));
        write(false);
        node.take();
        const std::map<std::string, double> found{{"ports", node.subjects("rdma.rx_bytes").split(' ').size()},
                                                  {"mlx5_0.1.rcv_bytes", node.value("rdma.rx_bytes", "mlx5_0/1")},
                                                  {"mlx5_0.1.xmit_bytes", node.value("rdma.tx_bytes", "mlx5_0/1")}};
        for (const test::ExpectedValue& row : rows) {
            QCOMPARE(static_cast<qint64>(found.at(row.key)), std::stoll(row.value));
        }
        QCOMPARE(node.value("rdma.speed", "hfi1_0/1"), 12.5e9);
        QCOMPARE(node.value("rdma.retransmits", "mlx5_0/1"), 131 + 1 + 99);
    }

    void textThatIsCutShortMakesNoSpike()
    {
        const Facts files{{"/proc/stat", procStat},
                          {"/proc/pressure/io", pressure},
                          {"/proc/net/dev", netDev({"eth0", "eth1"}, 123'456'789, 4321)},
                          {"/proc/net/snmp", snmp(987'654, 321)},
                          {"/sys/class/infiniband/x/ports/1/counters/port_rcv_data", "18126345378\n"}};
        for (const auto open : {openCpuProbe, openNetworkProbe, openRdmaProbe}) {
            WatchedFiles node;
            const auto write = [&](bool whole) {
                for (const auto& [path, text] : files) {
                    node.write(path, whole ? text : test::cutShort(text));
                }
            };
            write(true);
            writePort(node, "x", {{"state", "4: ACTIVE"}});
            node.start(open({.root = node.root()}));
            QVERIFY(test::holds([&] {
                for (const bool whole : {false, true, true}) {
                    write(whole);
                    node.take();
                    // No counter has moved.
                    RC_ASSERT(
                        std::ranges::all_of(node.beat().values, [](const auto& each) { return each.second == 0; }));
                }
                RC_ASSERT(!node.beat().values.empty());
            }));
        }
    }

    void mangledTextIsPassedOver()
    {
        QVERIFY(test::holds([] {
            RC_ASSERT(parseProcStat(test::mangled(procStat)).each.size() <= 8192U);
            parsePressure(test::mangled(pressure));
            tcpCounterIn(test::mangled(snmp(1, 2)), "OutSegs");
            // A sound line is read, whatever stands before it.
            const std::vector<InterfaceCounts> interfaces =
                parseNetDev(test::mangled(netDev({"a", "b"}, 55)) + '\n' + netDev({"last"}, 77));
            RC_ASSERT(interfaces.back().name == "last" && interfaces.back().sent == 154U);
        }));
    }
};

QTEST_GUILESS_MAIN(SystemCountersTest)
#include "system_counters_test.moc"
