#include "core/query/fact_kinds.h"

#include "core/measure/text.h"
#include "core/query/evidence_run.h"
#include "core/record/drive_facts.h"
#include "core/record/gpu_io.h"
#include "core/record/hardware_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/gpus.h"
#include "core/record/watch_facts.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct Label {
    std::string_view name;
    /// As it stands within a sentence.
    std::string_view phrase;
};

constexpr auto labels = std::to_array<Label>({
    {"host", "nodes"},
    {"server.host", "servers"},
    {fact::hostname, "host names"},
    {fact::machine, "architecture"},
    {fact::machineId, "boot identity"},
    {fact::boot, "boot identity"},
    {fact::simulatedRoot, "simulated system, read from"},
    {fact::os, "operating system"},
    {fact::cpus, "CPUs"},
    {fact::cpuModel, "CPU model"},
    {fact::cpuGovernor, "CPU governor"},
    {fact::memoryBytes, "memory"},
    {fact::numaNodes, "NUMA nodes"},
    {fact::gpus, "GPU count"},
    {fact::gpuDriver, "GPU driver"},
    {fact::gpuDriverAsSeen, "GPU driver, by NVML or nvidia-smi"},
    {fact::nvmlVersion, "NVML"},
    {fact::gpuStandIn, "simulated GPUs"},
    {fact::cudaVersion, "CUDA"},
    {fact::cufileVersion, "cuFile"},
    {fact::cufileWitness, "witness of the direct path"},
    {fact::bufferGpus, "buffers on GPUs"},
    {fact::bufferGpuAddresses, "addresses of the buffers' GPUs"},
    {fact::bufferGpuNames, "models of the buffers' GPUs"},
    {fact::bufferDistance, "distance from storage to GPUs"},
    {fact::bufferReason, "choice of GPUs"},
    {fact::allCards, "network cards"},
    {fact::allSpeeds, "link speeds"},
    {fact::allMtus, "MTUs"},
    {fact::allFirmware, "card firmware"},
    {fact::allGpus, "GPUs"},
    {fact::allSlowLinks, "slow PCIe links"},
    {fact::allDrives, "drives"},
    {"steps.gpus", "GPUs that ran the steps"},
    {fact::engineDetail, "engine features"},
    {fact::pinnedCpus, "pinned to CPUs"},
    {fact::pinReason, "pinning"},
    {fact::cachedPercent, "dataset in the page cache"},
    {fact::clockUncertainty, "clock uncertainty"},
    {fact::ceilingIops, "client's ceiling, IOPS"},
    {fact::ceilingBytesPerSecond, "client's ceiling, throughput"},
    {fact::mountType, "file system"},
    {fact::totalBytes, "capacity"},
    {fact::freeBytes, "free space"},
    {fact::pathLayers, "layers under the path"},
    {fact::pathTransport, "transport"},
    {fact::pathDevices, "drives under the path"},
    {fact::pathModels, "drive models"},
    {fact::pathSerials, "drive serials"},
    {fact::pathFirmware, "drive firmware"},
    {fact::pathIdentity, "storage's identity"},
    {fact::nfsSharedWith, "mounts that share NFS counters"},
});

/// What follows these is a name that the node gave, and stays as it is.
constexpr auto prefixes = std::to_array<Label>({
    {fact::nicPrefix, "network card "},
    {fact::rdmaPrefix, "RDMA port "},
    {fact::gpuPrefix, "GPU "},
    {fact::numaPrefix, "NUMA node "},
    {fact::pciePrefix, "PCIe link "},
    {fact::drivePrefix, "drive "},
    {fact::fabricPrefix, "fabric controller "},
    {fact::exportPrefix, "export "},
    {fact::driveReadingPrefix, "health of drive "},
    {fact::fabricReadingPrefix, "state of fabric controller "},
});

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> starts)
{
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

bool endsWithAny(std::string_view name, std::initializer_list<std::string_view> ends)
{
    return std::ranges::any_of(ends, [&](std::string_view end) { return name.ends_with(end); });
}

std::string_view withoutServer(std::string_view name)
{
    return name.substr(name.starts_with(fact::serverPrefix) ? fact::serverPrefix.size() : 0);
}

const Label* prefixOf(std::string_view name)
{
    const auto* found = std::ranges::find_if(prefixes, [&](const Label& each) { return name.starts_with(each.name); });
    return found == prefixes.end() ? nullptr : found;
}

} // namespace

FactAbout aboutOf(std::string_view name)
{
    const std::string_view own = withoutServer(name);
    if (own == fact::boot || own == fact::machineId ||
        startsWithAny(own, {"ceiling.", "reading.", "bucket.preparing.", fact::simulatedRoot}) ||
        endsWithAny(own, {"_ns", "_percent", "free_bytes", ".path.identity"})) {
        return FactAbout::Reading;
    }
    return startsWithAny(name, {"mount.", "device.", "bucket.", "path", fact::pinReason, "buffers.", "nfs.", "lustre.",
                                fact::drivePrefix, fact::fabricPrefix, fact::exportPrefix, fact::serverPrefix})
               ? FactAbout::Storage
               : FactAbout::Client;
}

bool isOfHardware(std::string_view name)
{
    return name == fact::os || startsWithAny(name, {"all.", "cpu.", "gpu", "gds.", fact::numaPrefix, fact::nicPrefix,
                                                    fact::rdmaPrefix, fact::pciePrefix});
}

bool isDetail(std::string_view name)
{
    const std::string_view own = withoutServer(name);
    return own != fact::numaNodes &&
           (prefixOf(own) != nullptr || own == fact::gpus || endsWithAny(own, {fact::pathSerials, fact::pathIdentity}));
}

std::string factPhrase(std::string_view name)
{
    if (const auto* known = std::ranges::find(labels, name, &Label::name); known != labels.end()) {
        return std::string(known->phrase);
    }
    if (name.starts_with(fact::serverPrefix)) {
        return "servers: " + factPhrase(withoutServer(name));
    }
    if (const Label* prefix = prefixOf(name)) {
        return std::string(prefix->phrase).append(name.substr(prefix->name.size()));
    }
    std::string words = replaceAll(replaceAll(replaceAll(name, "_bytes", ""), ".", " "), "_", " ");
    for (const auto& [start, with] :
         {std::pair<std::string_view, const char*>("nfs ", "NFS "), {"gds ", "GPUDirect "}}) {
        if (words.starts_with(start)) {
            words.replace(0, start.size(), with);
        }
    }
    return words;
}

std::string factLabel(std::string_view name)
{
    return asHeading(factPhrase(name));
}

} // namespace fg
