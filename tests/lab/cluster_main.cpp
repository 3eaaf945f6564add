#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/lab/network.h"

#include <fmt/core.h>

#include <iostream>

namespace fg::lab {
namespace {

constexpr std::string_view usage = R"(Usage: feedgauge-cluster [RACKS [NODES_PER_RACK]]

Keeps a simulated cluster up until Ctrl-C or SIGTERM, and says how to use it. The default is 2 racks of 2 nodes.
It needs root. All of it is in namespaces of its own, so this machine's network stays as it is.
)";

constexpr std::string_view work = R"([run]
repeats = 1

[[workload]]
name = "large reads"
kind = "block"
pattern = "random"
read_percent = 100
block_size = "128KiB"
queue_depth = 4
workers = 1
dataset_size = "16MiB"
warmup = "1s"
duration = "5s"
)";

constexpr std::string_view guide = R"(A simulated cluster is up: {nodes} behind a bastion.
Each node's link to the storage is capped at 20 MB/s, each rack's at 30, and the storage's at 40.

Measure, in the terminal or the window:
  {at} {feedgauge} run {plan} --store lab.feedgauge
  {at} {feedgauge} {plan}
Log in:
  {at} ssh -F {config} node1
Change a link. This also works in a plan's commands:
  {link} node1 5MB/s
  {link} workbench cut
  {link} workbench restore

The links are nodeN, rackN and storage (interface stor0); nodeN:coll and rackN:coll (coll0); nodeN:mgmt (mgmt0);
and workbench. Ctrl-C removes everything, the plan too.
)";

void keepUp(const NetworkOptions& options)
{
    if (const std::string obstacle = Network::obstacle(); !obstacle.empty()) {
        throw Error(obstacle + ".");
    }
    sigset_t ending;
    ::sigemptyset(&ending);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        ::sigaddset(&ending, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &ending, nullptr);

    const Network network(options);
    network.cap("storage", Bytes{40'000'000});
    for (int rack = 1; rack <= options.racks; ++rack) {
        network.cap(fmt::format("rack{}", rack), Bytes{30'000'000});
    }
    for (const std::string& node : network.nodes()) {
        network.cap(node, Bytes{20'000'000});
    }
    const std::filesystem::path plan = network.config().replace_filename("plan.toml");
    writeFile(plan, network.plan() + std::string(work));
    std::cout << fmt::format(guide, fmt::arg("nodes", plural(network.nodes().size(), "node")),
                             fmt::arg("at", join(network.on("workbench", {}), " ")),
                             fmt::arg("feedgauge", binary("feedgauge").string()), fmt::arg("plan", plan.string()),
                             fmt::arg("config", network.config().string()),
                             fmt::arg("link", network.linkProgram().string()))
              << std::flush;
    int received = 0;
    ::sigwait(&ending, &received);
}

int countIn(const std::vector<std::string>& words, std::size_t at)
{
    return at < words.size() ? static_cast<int>(std::min<std::int64_t>(parseCount(words[at]), 1000)) : 2;
}

} // namespace
} // namespace fg::lab

int main(int argc, char** argv)
try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() > 2 || (!words.empty() && words[0].starts_with('-'))) {
        std::cout << fg::lab::usage;
        return words[0] == "--help" || words[0] == "-h" ? 0 : 2;
    }
    fg::lab::keepUp({.racks = fg::lab::countIn(words, 0), .nodesPerRack = fg::lab::countIn(words, 1)});
    return 0;
} catch (const std::exception& error) {
    std::cerr << "feedgauge-cluster: " << error.what() << '\n';
    return 1;
}
