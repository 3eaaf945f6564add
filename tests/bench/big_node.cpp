#include "tests/bench/big_node.h"

#include <fmt/core.h>

namespace fg::bench {
namespace {

constexpr int cpus = 224;
constexpr int cards = 12;
constexpr int drives = 32;
constexpr int mounts = 40;

std::string numbers(int count)
{
    std::string text;
    for (int number = 1; number <= count; ++number) {
        text += fmt::format(" {}", number * 1'234'567);
    }
    return text;
}

void addCpus(const std::string& root)
{
    std::string stat = "cpu " + numbers(10) + '\n';
    for (int cpu = 0; cpu < cpus; ++cpu) {
        stat += fmt::format("cpu{}{}\n", cpu, numbers(10));
    }
    lab::writeFile(root + "/proc/stat", stat + "intr" + numbers(4000) + '\n');
    for (const std::string file : {"/proc/meminfo", "/proc/pressure/cpu", "/proc/pressure/io", "/proc/net/snmp"}) {
        lab::writeFile(root + file, lab::readFile(file));
    }
}

void addCards(const test::SystemFixture& system)
{
    test::SystemFixture::Files port{
        {"state", "4: ACTIVE"}, {"rate", "400 Gb/sec (4X NDR)"}, {"link_layer", "Ethernet"}};
    for (const std::string name : {"port_rcv_data", "port_xmit_data", "port_xmit_discards", "port_rcv_errors"}) {
        port["counters/" + name] = "1234";
    }
    for (const std::string name :
         {"local_ack_timeout_err", "packet_seq_err", "implied_nak_seq_err", "rnr_nak_retry_err", "roce_adp_retrans",
          "out_of_buffer", "np_ecn_marked_roce_packets", "rp_cnp_handled"}) {
        port["hw_counters/" + name] = "1234";
    }
    std::string interfaces = "Inter-| Receive | Transmit\n face |bytes\n";
    for (int card = 0; card < cards; ++card) {
        const std::string place = fmt::format("pci0000:00/0000:00:{:02x}.0/infiniband/mlx5_{}", card, card);
        system.add(place + "/ports/1", port);
        system.link(fmt::format("class/infiniband/mlx5_{}", card), place);
        interfaces += fmt::format("eth{}:{}\n", card, numbers(16));
    }
    lab::writeFile(system.root() + "/proc/net/dev", interfaces);
}

void addDrives(const test::SystemFixture& system)
{
    std::string stats;
    for (int drive = 0; drive < drives; ++drive) {
        const std::string slot = fmt::format("pci0000:01/0000:01:{:02x}.0", drive);
        system.addNvmeDrive(slot, drive, drive, {{"size", "15002931888"}});
        system.link(fmt::format("class/nvme/nvme{}", drive), fmt::format("{}/nvme/nvme{}", slot, drive));
        stats += fmt::format("259 {0} nvme{0}n1{1}\n", drive, numbers(17));
    }
    lab::writeFile(system.root() + "/proc/diskstats", stats);
}

void addMounts(const std::string& root, const std::string& path)
{
    std::string info;
    std::string stats;
    for (int mount = 1; mount <= mounts; ++mount) {
        const std::string point = mount == mounts ? path : fmt::format("/mnt/{}", mount);
        info += fmt::format("{0} 1 0:{0} / {1} rw - nfs4 nas:/{0} rw\n", mount + 1, point);
        stats += fmt::format("device nas:/{} mounted on {} with fstype nfs4 statvers=1.1\n\tevents:{}\n\tbytes:{}\n"
                             "\txprt:\ttcp{}\n\tper-op statistics\n",
                             mount + 1, point, numbers(27), numbers(8), numbers(13));
        for (int operation = 0; operation < 70; ++operation) {
            stats += fmt::format("\tOP{}:{}\n", operation, operation < 12 ? numbers(9) : " 0 0 0 0 0 0 0 0 0");
        }
    }
    lab::writeFile(root + "/proc/self/mountinfo", info);
    lab::writeFile(root + "/proc/self/mountstats", stats);
}

void addGpus(const std::string& root)
{
    lab::writeFile(root + "/proc/driver/nvidia-fs/stats", "IO stats: Enabled, peer IO stats: Enabled\n"
                                                          "Reads : n=9 ok=9 err=0 readMiB=9 io_state_err=0\n"
                                                          "Writes : n=9 ok=9 err=0 writeMiB=9 io_state_err=0\n");
    lab::writeScript(root + "/bin/nvidia-smi",
                     "echo 'index, utilization.gpu [%], memory.used [MiB], temperature.gpu, power.draw [W]'\n"
                     "for second in $(seq 120); do\n"
                     "  for gpu in 0 1 2 3 4 5 6 7; do echo \"$gpu, 97 %, 70000 MiB, 61, 650.25 W\"; done; sleep 1\n"
                     "done");
}

} // namespace

void makeBigNode(const test::SystemFixture& system, const std::string& path)
{
    addCpus(system.root());
    addCards(system);
    addDrives(system);
    addMounts(system.root(), path);
    addGpus(system.root());
}

} // namespace fg::bench
