#include "agents/session/pinning.h"

#include "core/measure/text.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

namespace fg {
namespace {

PinChoice unpinned(std::string reason)
{
    return {.reason = std::move(reason)};
}

PinChoice asListed(const std::string& list, std::span<const unsigned> allowed)
{
    const std::vector<unsigned> cpus = parseCpuList(list);
    std::vector<unsigned> refused;
    std::ranges::set_difference(cpus, allowed, std::back_inserter(refused));
    if (!refused.empty()) {
        throw Error(fmt::format("cannot pin workers to CPU {}: this node allows only {}. Change pin in the workload.",
                                spellCpuList(refused), spellCpuList(allowed)));
    }
    return {{cpus, true}, "the plan lists them"};
}

PinChoice nearTheStorage(std::size_t workers, const Mount& mount, std::span<const unsigned> allowed,
                         const Topology& topology)
{
    if (topology.numaNodes().size() < 2) {
        return unpinned("the machine has one NUMA node");
    }
    const std::vector<Adapter> adapters = topology.adaptersOf(mount);
    if (adapters.empty()) {
        return unpinned(fmt::format("no device or network card is known for {}", mount.type));
    }
    const Adapter& first = adapters.front();
    std::vector<std::string> names;
    for (const Adapter& adapter : adapters) {
        if (!adapter.numaNode) {
            return unpinned(fmt::format("the NUMA node of {} is not known", adapter.name));
        }
        if (adapter.numaNode != first.numaNode) {
            return unpinned(fmt::format("{} and {} are on different NUMA nodes", first.name, adapter.name));
        }
        names.push_back(adapter.name);
    }
    const std::string home = fmt::format("NUMA node {}, of {}", *first.numaNode, join(names, ", "));
    std::vector<unsigned> cpus;
    std::ranges::set_intersection(topology.cpusOf(*first.numaNode), allowed, std::back_inserter(cpus));
    // Workers that wait for a CPU lose more than those that reach across to another node.
    if (cpus.size() < workers) {
        return unpinned(
            fmt::format("{}, has {} for {}", home, plural(cpus.size(), "allowed CPU"), plural(workers, "worker")));
    }
    return {{cpus, false}, home};
}

} // namespace

Facts PinChoice::facts() const
{
    Facts facts{{fact::pinReason, reason}};
    if (!pinning.cpus.empty()) {
        facts[fact::pinnedCpus] = spellCpuList(pinning.cpus);
    }
    return facts;
}

PinChoice choosePinning(const WorkloadSettings& settings, std::size_t workers, const Mount& mount,
                        std::span<const unsigned> allowed, const Topology& topology)
{
    const std::string& list = settings.notation("pin");
    const std::size_t cpus = list.empty() ? allowed.size() : parseCpuList(list).size();
    // One would spin while the other's completions wait, and the storage would be charged for that.
    if (settings.choice("poll") != "none" && workers > cpus) {
        throw Error(fmt::format("cannot poll with {} on {}: each needs one of its own. Lower workers, {}or leave poll "
                                "out.",
                                plural(workers, "worker"), plural(cpus, "CPU"),
                                list.empty() ? "" : "add CPUs to pin, "));
    }
    if (!list.empty()) {
        return asListed(list, allowed);
    }
    return settings.choice("pin") == "none" ? unpinned("the plan says none")
                                            : nearTheStorage(workers, mount, allowed, topology);
}

} // namespace fg
