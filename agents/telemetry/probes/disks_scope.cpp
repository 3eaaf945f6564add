#include "agents/telemetry/probes/disks_scope.h"

#include "agents/probes/system_file.h"

#include <algorithm>

namespace fg {
namespace {

using Kind = Layer::Kind;

/// Memory, removable media, and volumes that do not list the devices below them.
bool isNoDrive(const std::string& name)
{
    return std::ranges::any_of(std::initializer_list<const char*>{"ram", "zram", "sr", "fd", "zd", "drbd", "dm-", "md"},
                               [&](const char* start) { return name.starts_with(start); });
}

bool standsForItself(const std::vector<Layer>& stack)
{
    const Layer& top = stack.front();
    if (top.kind == Kind::Loop) {
        // Its bytes are otherwise those of the drive that holds its file.
        return std::ranges::count(stack, Kind::Drive, &Layer::kind) == 0 && readSystemValue(top.folder + "/ro") != "1";
    }
    const auto isMultipath = [](const std::string& holder) {
        return readSystemValue(holder + "/dm/uuid").starts_with("mpath-");
    };
    return top.kind == Kind::Multipath || (top.kind == Kind::Drive && !isNoDrive(top.name) &&
                                           std::ranges::none_of(resolveLinksIn(top.folder + "/holders"), isMultipath));
}

} // namespace

std::vector<Layer> watchedLayers(const ProbeScene& scene)
{
    if (!watchesAllDevices(scene)) {
        return layersUnder(scene.root, mountOfPath(scene.root, scene.path));
    }
    std::vector<Layer> layers;
    for (const std::string& folder : resolveLinksIn(scene.root + "/sys/block")) {
        if (readSystemValue(folder + "/hidden") == "1" || readSystemValue(folder + "/size") == "0") {
            continue;
        }
        if (const std::vector<Layer> stack = layersOfDevice(scene.root, folder);
            !stack.empty() && standsForItself(stack)) {
            for (const Layer& layer : stack) {
                layers.push_back(layer);
            }
        }
    }
    return layers;
}

} // namespace fg
