#include "core/measure/error.h"
#include "core/measure/text.h"
#include "tests/lab/guest.h"

#include <fmt/core.h>

#include <iostream>

namespace fg::lab {
namespace {

constexpr std::string_view usage = R"(Usage: feedgauge-guest

Keeps Debian's kernel up under QEMU until Ctrl-C or SIGTERM, and says how to use it. It has emulated NVMe drives,
NVMe over TCP and RDMA, and NFS, and no network card. `./run test full` fetches what it needs.
)";

constexpr std::string_view work = R"([[candidate]]
name = "PCIe"
path = "/dev/nvme0n1"

[[candidate]]
name = "TCP"
path = "/dev/over-tcp"

[[candidate]]
name = "RDMA"
path = "/dev/over-rdma"

[[candidate]]
name = "NFS"
path = "/mnt/nfs"

[run]
repeats = 1

[[workload]]
name = "paced reads"
kind = "block"
pattern = "random"
read_percent = 100
block_size = "16KiB"
queue_depth = 16
workers = 1
rate = 100
dataset_size = "16MiB"
warmup = "1s"
duration = "10s"
)";

constexpr std::string_view guide =
    R"(The guest is up. Its drives are emulated, so its figures say nothing of any hardware.

Look at it, or measure:
  {feedgauge} inspect client --path /dev/over-tcp --plan {plan} --allow-commands
  {feedgauge} run {plan} --store guest.feedgauge --allow-commands
Run a line in it, such as one that takes a path of NVMe/TCP away or back:
  {door} lab-fabrics cut 1
  {door} lab-fabrics mend 1

Ctrl-C removes everything, the plan too.
)";

void keepUp()
{
    if (const std::string obstacle = Guest::obstacle(); !obstacle.empty()) {
        throw Error(obstacle + ".");
    }
    sigset_t ending;
    ::sigemptyset(&ending);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        ::sigaddset(&ending, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &ending, nullptr);

    const Guest guest;
    guest.shell("lab-fabrics up; lab-nfs");
    const TempDir folder;
    writeFile(folder / "plan.toml", guest.plan() + std::string(work));
    std::cout << fmt::format(guide, fmt::arg("feedgauge", binary("feedgauge").string()),
                             fmt::arg("plan", (folder / "plan.toml").string()),
                             fmt::arg("door", join(guest.door(), " ")))
              << std::flush;
    int received = 0;
    ::sigwait(&ending, &received);
}

} // namespace
} // namespace fg::lab

int main(int argc, char** argv)
try {
    if (argc > 1) {
        std::cout << fg::lab::usage;
        return std::string_view(argv[1]) == "--help" || std::string_view(argv[1]) == "-h" ? 0 : 2;
    }
    fg::lab::keepUp();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "feedgauge-guest: " << error.what() << '\n';
    return 1;
}
