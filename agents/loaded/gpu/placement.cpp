#include "agents/loaded/gpu/placement.h"

#include "agents/probes/system_file.h"
#include "core/measure/text.h"
#include "core/record/gpu_io.h"
#include "core/settings/notations.h"
#include "core/settings/training.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

enum class Reach : std::uint8_t { Unknown, OtherNumaNode, NumaNode, HostBridge, Switch };
constexpr auto reachNames =
    std::to_array<std::string_view>({"", "other NUMA node", "same NUMA node", "same host bridge", "same PCIe switch"});

/// Greater is nearer.
struct Nearness {
    Reach reach = Reach::Unknown;
    /// The bridges that the two have in common, which tells apart switches below switches.
    std::size_t shared = 0;

    auto operator<=>(const Nearness&) const = default;
};

/// The names from the host bridge down: "pci0000:00", "0000:00:01.0", ...
std::vector<std::string_view> wayTo(std::string_view folder)
{
    const std::size_t devices = folder.rfind("/sys/devices/");
    const std::size_t bridge = folder.find("/pci", devices);
    return bridge == std::string_view::npos ? std::vector<std::string_view>() : split(folder.substr(bridge + 1), '/');
}

Nearness nearnessOf(const std::string& root, const cuda::Gpu& gpu, const Adapter& adapter)
{
    const std::string folder = resolvePath(fmt::format("{}/sys/bus/pci/devices/{}", root, gpu.busId));
    const std::vector<std::string_view> one = wayTo(folder);
    const std::vector<std::string_view> other = wayTo(adapter.folder);
    if (const auto shared = static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin()); shared > 0) {
        // Only a switch lets two devices hang below one root port.
        return {shared > 1 ? Reach::Switch : Reach::HostBridge, shared};
    }
    const std::optional<std::uint64_t> node = folder.empty() ? std::nullopt : readSystemNumber(folder + "/numa_node");
    if (!node || !adapter.numaNode) {
        return {};
    }
    return {*node == *adapter.numaNode ? Reach::NumaNode : Reach::OtherNumaNode};
}

} // namespace

GpuPlacement::GpuPlacement(const WorkloadSettings& settings, std::vector<cuda::Gpu> gpus, const Mount& mount,
                           const Topology& topology)
    : settings_(settings), gpus_(std::move(gpus)), root_(topology.root), adapters_(topology.adaptersOf(mount))
{
    if (settings.isOn("real_gpus")) {
        reason_ = "each reads its own batches";
    } else if (const std::string& list = settings.notation("buffer_gpus"); !list.empty()) {
        chosen_ = parseCpuList(list);
        reason_ = "the plan lists them";
        if (chosen_.back() >= gpus_.size()) {
            throw Error(fmt::format("this node lacks GPU {}: CUDA shows {}, numbered from 0. Change buffer_gpus in the "
                                    "workload.",
                                    chosen_.back(), plural(gpus_.size(), "GPU")));
        }
    } else if (settings.choice("buffer_gpus") == "nearest") {
        chooseNearest(mount);
    } else {
        reason_ = "the plan says all";
    }
    for (const bool all = chosen_.empty() && !settings.isOn("real_gpus"); all && chosen_.size() < gpus_.size();) {
        chosen_.push_back(static_cast<unsigned>(chosen_.size()));
    }
}

void GpuPlacement::chooseNearest(const Mount& mount)
{
    std::set<unsigned> nearest;
    std::vector<std::string> names;
    for (const Adapter& adapter : adapters_) {
        std::vector<Nearness> each(gpus_.size());
        std::ranges::transform(gpus_, each.begin(),
                               [&](const cuda::Gpu& gpu) { return nearnessOf(root_, gpu, adapter); });
        const Nearness best = std::ranges::max(each);
        if (best.reach == Reach::Unknown) {
            reason_ = fmt::format("none is known to be nearer to {} than another", adapter.name);
            return;
        }
        for (unsigned gpu = 0; gpu < each.size(); ++gpu) {
            if (each[gpu] == best) {
                nearest.insert(gpu);
            }
        }
        names.push_back(adapter.name);
    }
    chosen_.assign(nearest.begin(), nearest.end());
    reason_ = names.empty() ? fmt::format("no device or network card is known for {}", mount.type)
                            : "nearest to " + join(names, ", ");
}

int GpuPlacement::gpuOf(std::size_t worker, std::uint32_t buffers, std::uint32_t slot) const
{
    // The ceiling's slots are not those of the training, and may be more.
    return static_cast<int>(chosen_.empty() ? gpuOfSlot(settings_, slot) % settings_.count("gpus")
                                            : chosen_[((worker * buffers) + slot) % chosen_.size()]);
}

Facts GpuPlacement::facts(const std::set<int>& used) const
{
    std::vector<std::string> addresses;
    std::vector<std::string> names;
    Reach furthest = adapters_.empty() ? Reach::Unknown : Reach::Switch;
    for (const int index : used) {
        const cuda::Gpu& gpu = gpus_.at(index);
        addresses.push_back(gpu.busId);
        if (std::ranges::count(names, gpu.name) == 0) {
            names.push_back(gpu.name);
        }
        for (const Adapter& adapter : adapters_) {
            furthest = std::min(furthest, nearnessOf(root_, gpu, adapter).reach);
        }
    }
    Facts facts{{fact::bufferGpus, spellCpuList(std::vector<unsigned>(used.begin(), used.end()))},
                {fact::bufferGpuAddresses, join(addresses, ", ")},
                {fact::bufferGpuNames, join(names, ", ")},
                {fact::bufferReason, reason_}};
    if (furthest != Reach::Unknown) {
        facts[fact::bufferDistance] = reachNames.at(static_cast<std::size_t>(furthest));
    }
    return facts;
}

} // namespace fg
