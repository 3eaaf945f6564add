#include "core/remote/misfit.h"

#include "core/measure/text.h"
#include "core/remote/transport.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

/// The N of the glibc 2.N that the packaged dynamic agent for x86-64 is built for.
constexpr unsigned packagedGlibc = 28;
constexpr std::string_view dynamicOne = "the agent for GPUs and buckets";
constexpr std::string_view doWithout = "take real GPUs and buckets out of this node's plan";

} // namespace

std::string wrongMachineText(const AgentBuilds& agents, std::string_view machine)
{
    std::vector<std::string> built;
    built.reserve(agents.images.size());
    for (const AgentImage& image : agents.images) {
        built.push_back(image.machine);
    }
    return fmt::format(
        "the node is {}, and {} is built for {}. Build feedgauge on such a node, and copy its agent to {}-{} here.",
        machine, agents.dynamic ? dynamicOne : "the agent", join(built, " and "),
        agents.images.front().program.string(), machine.substr(machine.rfind(' ') + 1));
}

std::string noLoaderText(const AgentImage& agent, std::string_view libc)
{
    return fmt::format("{} needs glibc and its loader {}, which the node lacks{}. Use a node or container with glibc "
                       "2.{} or newer, or {}.",
                       dynamicOne, agent.loader, libc == "musl" ? ": it has musl" : "", agent.glibc, doWithout);
}

std::string unfitLibraryText(const AgentImage& agent, std::string_view libc, std::string_view said)
{
    if (said.find("GLIBC_") == std::string_view::npos && libc != "musl") {
        return fmt::format("{} cannot load the node's C library.{} Mend the node's glibc or the login's "
                           "LD_LIBRARY_PATH, or {}.",
                           dynamicOne, lastWords(said), doWithout);
    }
    const std::string remedy =
        agent.glibc > packagedGlibc && agent.machine == "Linux x86_64" && libc != "musl"
            ? fmt::format("a feedgauge from `./run package`, whose agent needs only 2.{}", packagedGlibc)
            : "a node or container that has it";
    return fmt::format("{} needs glibc 2.{} or newer, and the node has {}. Use {}, or {}.", dynamicOne, agent.glibc,
                       libc.empty() ? "an older one" : libc, remedy, doWithout);
}

} // namespace fg::remote
