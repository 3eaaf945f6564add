#include "agents/telemetry/hardware_pci.h"

#include "agents/probes/system_file.h"

#include <algorithm>
#include <array>
#include <optional>

namespace fg {
namespace {

struct Link {
    std::uint64_t lanes = 0;
    /// Whole GT/s, so 2 for the first generation's 2.5.
    std::uint64_t speed = 0;

    [[nodiscard]] bool isKnown() const { return lanes >= 1 && lanes <= 32 && speed != 0; }
    [[nodiscard]] std::uint64_t capacity() const { return lanes * speed; }
    [[nodiscard]] bool isBelow(const Link& other) const { return lanes < other.lanes || speed < other.speed; }

    [[nodiscard]] std::string text() const
    {
        return 'x' + std::to_string(lanes) + " at " + (speed == 2 ? "2.5" : std::to_string(speed)) + " GT/s";
    }
};

/// `which` is "/current" or "/max".
Link linkOf(const std::string& folder, const char* which)
{
    return {readSystemNumber(folder + which + "_link_width").value_or(0),
            readSystemNumber(folder + which + "_link_speed").value_or(0)};
}

/// What the port above a device allows. One that a hypervisor emulates makes its figures up.
std::optional<Link> slotOf(const std::string& folder)
{
    const std::string port = parentOf(folder);
    const std::string vendor = readSystemValue(port + "/vendor");
    const Link link = linkOf(port, "/max");
    return link.isKnown() && vendor != "0x1b36" && vendor != "0x15ad" ? std::optional(link) : std::nullopt;
}

/// A link between a device or a switch, and the port above it.
struct Hop {
    Link now;
    Link able;
    /// What both ends can do.
    Link agreed;
};

std::optional<Hop> hopAt(const std::string& folder, bool toGpu)
{
    Hop hop{linkOf(folder, "/current"), linkOf(folder, "/max")};
    if (!hop.now.isKnown() || !hop.able.isKnown()) {
        return std::nullopt;
    }
    const Link slot = slotOf(folder).value_or(hop.able);
    hop.agreed = {std::min(hop.able.lanes, slot.lanes), std::min(hop.able.speed, slot.speed)};
    if (toGpu) {
        // An idle GPU slows its link by itself, so only its slot says how fast it will be. It gives up no lanes.
        hop.now.speed = std::max(hop.now.speed, hop.agreed.speed);
    }
    return hop;
}

std::optional<PciDevice::Kind> kindOf(const std::string& folder)
{
    const std::string type = readSystemValue(folder + "/class");
    if (type.starts_with("0x02") || type.starts_with("0x0c06")) {
        return PciDevice::Kind::Network;
    }
    // SCSI, RAID, SAS and NVMe, and Fibre Channel.
    for (const char* prefix : {"0x0100", "0x0104", "0x0107", "0x0108", "0x0c04"}) {
        if (type.starts_with(prefix)) {
            return PciDevice::Kind::Storage;
        }
    }
    if (!type.starts_with("0x03") && !type.starts_with("0x12")) {
        return std::nullopt;
    }
    // NVIDIA, AMD, Habana, and Intel's without a screen; not the display of a board's management controller.
    const std::string vendor = readSystemValue(folder + "/vendor");
    const bool isGpu = vendor == "0x10de" || vendor == "0x1002" || vendor == "0x1da3" ||
                       (vendor == "0x8086" && type.starts_with("0x0380"));
    return isGpu ? std::optional(PciDevice::Kind::Gpu) : std::nullopt;
}

} // namespace

std::vector<PciDevice> listPciDevices(const std::string& root)
{
    const std::string bus = root + "/sys/bus/pci/devices/";
    std::vector<PciDevice> devices;
    for (const std::string& address : listSystemFolder(bus)) {
        if (const std::optional<PciDevice::Kind> kind = kindOf(bus + address)) {
            devices.push_back({*kind, address, resolvePath(bus + address)});
        }
    }
    return devices;
}

std::string slowLinkOf(const PciDevice& device)
{
    constexpr std::array nouns{"GPU: ", "network card: ", "drive or controller: "};
    const bool isGpu = device.kind == PciDevice::Kind::Gpu;
    const bool sleeps = readSystemValue(device.folder + "/power/runtime_status") == "suspended";
    const std::optional<Hop> own = sleeps ? std::nullopt : hopAt(device.folder, isGpu);
    if (!own) {
        return "";
    }
    std::string text = nouns.at(static_cast<std::size_t>(device.kind));
    if (own->now.isBelow(own->able)) {
        text.append(own->now.text()).append(", but able to do ").append(own->able.text());
        return own->now.isBelow(own->agreed) ? text : text + "; its slot allows no more";
    }
    // Ports that face down and up take turns. Only the latter say what the link that they end was made for.
    for (std::string at = parentOf(parentOf(device.folder)); const auto hop = hopAt(at, isGpu);
         at = parentOf(parentOf(at))) {
        const bool isDegraded = hop->now.isBelow(hop->agreed);
        if (isDegraded || hop->now.capacity() < own->now.capacity()) {
            text.append(own->now.text()).append(", behind the switch ").append(lastNameOf(at));
            text.append(", whose link is ").append(hop->now.text());
            return isDegraded ? text.append(", but able to do ").append(hop->agreed.text()) : text;
        }
    }
    return "";
}

} // namespace fg
