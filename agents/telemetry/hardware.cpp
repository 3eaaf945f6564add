#include "agents/telemetry/hardware.h"

#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "agents/telemetry/hardware_pci.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/rdma_ports.h"
#include "core/measure/text.h"
#include "core/record/hardware_facts.h"

#include <algorithm>

namespace fg {
namespace {

/// Adds a part to a fact, after a comma. An empty value adds nothing, and so makes no fact.
void add(Facts& facts, const std::string& name, std::string_view value, std::string_view before = {},
         std::string_view after = {})
{
    if (!value.empty()) {
        std::string& text = facts[name];
        text.append(text.empty() ? "" : ", ").append(before).append(value).append(after);
    }
}

void addNumaNode(Facts& facts, const std::string& name, const std::string& device)
{
    if (const std::optional<std::uint64_t> node = readSystemNumber(device + "/numa_node")) {
        add(facts, name, std::to_string(*node), "NUMA node ");
    }
}

/// From a line "LABEL   : VALUE".
std::string_view valueIn(std::string_view text, std::string_view label)
{
    const std::string_view rest = restOfLine(text, label);
    return trim(rest.substr(rest.find(':') + 1));
}

void describeSystem(const std::string& root, Facts& facts)
{
    for (const char* file : {"/etc/os-release", "/usr/lib/os-release"}) {
        if (!facts.contains(fact::os)) {
            const std::string text = readSystemFile(root + file) + '\n';
            add(facts, fact::os, replaceAll(trim(restOfLine(text, "PRETTY_NAME=")), "\"", ""));
        }
    }
    const std::string cpus = readSystemFile(root + "/proc/cpuinfo");
    add(facts, fact::cpuModel, valueIn(cpus, "model name"));
    if (!facts.contains(fact::cpuModel)) {
        add(facts, fact::cpuModel, valueIn(cpus, "CPU implementer"), "Arm, implementer ");
        add(facts, fact::cpuModel, valueIn(cpus, "CPU part"), "part ");
    }
    const std::string policies = root + "/sys/devices/system/cpu/cpufreq/";
    Facts governors;
    for (const std::string& policy : listSystemFolder(policies)) {
        governors[readSystemValue(policies + policy + "/scaling_governor")];
    }
    for (const auto& governor : governors) {
        add(facts, fact::cpuGovernor, governor.first);
    }
}

void describeNuma(const std::string& root, Facts& facts)
{
    constexpr std::string_view prefix = "node";
    const std::string nodes = root + "/sys/devices/system/node/";
    std::uint64_t count = 0;
    for (const std::string& entry : listSystemFolder(nodes)) {
        const std::string number = entry.starts_with(prefix) ? entry.substr(prefix.size()) : "";
        const std::string cpus = readSystemValue(nodes + entry + "/cpulist");
        const std::uint64_t kibibytes =
            counterAfter(readSystemFile(nodes + entry + "/meminfo"), "Node " + number + " MemTotal:").value_or(0);
        // Some machines list empty ones, for slices of GPUs that might be made.
        if (!cpus.empty() || kibibytes != 0) {
            ++count;
            add(facts, fact::numaPrefix + number, cpus, "CPUs ");
            add(facts, fact::numaPrefix + number, std::to_string((kibibytes + (mib / 2)) / mib), "", " GiB");
        }
    }
    if (count != 0) {
        facts[fact::numaNodes] = std::to_string(count);
    }
}

void describeGpu(const std::string& root, const PciDevice& gpu, const std::string& name, Facts& facts)
{
    add(facts, name,
        valueIn(readSystemFile(root + "/proc/driver/nvidia/gpus/" + gpu.address + "/information"), "Model"));
    add(facts, name, readSystemValue(gpu.folder + "/product_name"));
    if (!facts.contains(name)) {
        add(facts, name, readSystemValue(gpu.folder + "/vendor"), "vendor ");
        add(facts, name, readSystemValue(gpu.folder + "/device"), "device ");
    }
    add(facts, name, gpu.address, "at ");
    addNumaNode(facts, name, gpu.folder);
}

void describePci(const std::string& root, Facts& facts)
{
    std::uint64_t gpus = 0;
    std::string lastSlow;
    for (const PciDevice& device : listPciDevices(root)) {
        if (device.kind == PciDevice::Kind::Gpu) {
            describeGpu(root, device, fact::gpuPrefix + std::to_string(gpus++), facts);
        }
        // The ports of one card are functions of one device, and share its link.
        if (const std::string card = device.address.substr(0, device.address.rfind('.')); card != lastSlow) {
            const std::string slowness = slowLinkOf(device);
            add(facts, fact::pciePrefix + device.address, slowness);
            lastSlow = slowness.empty() ? "" : card;
        }
    }
    if (gpus != 0) {
        facts[fact::gpus] = std::to_string(gpus);
        add(facts, fact::gpuDriver, readSystemValue(root + "/sys/module/nvidia/version"), "nvidia ");
        add(facts, fact::gpuDriver, readSystemValue(root + "/sys/module/amdgpu/version"), "amdgpu ");
    }
}

void describeRdma(const std::string& root, Facts& facts)
{
    for (const RdmaPort& port : listRdmaPorts(root)) {
        const std::string name = fact::rdmaPrefix + port.name;
        add(facts, name, readSystemValue(port.card + "hca_type"));
        add(facts, name, readSystemValue(port.card + "parent"), "soft-RoCE on ");
        add(facts, name, readSystemValue(port.folder + "link_layer"));
        if (const std::string state = port.state(); state != "active") {
            add(facts, name, state);
        } else if (!port.isSoftware()) {
            add(facts, name, replaceAll(readSystemValue(port.folder + "rate"), "Gb/sec", "Gb/s"));
        }
        add(facts, name, readSystemValue(port.card + "fw_ver"), "firmware ");
        addNumaNode(facts, name, port.card + "device");
    }
}

} // namespace

void describeInterfaces(const std::string& root, NetworkStack& stack, Facts& facts)
{
    const std::vector<NetLink> links = stack.links();
    for (const NetLink& link : outermostOf(links)) {
        const std::string name = fact::nicPrefix + link.name;
        const NetDriver driver = stack.driver(link);
        add(facts, name, driver.name);
        if (!stack.isUp(link)) {
            add(facts, name, "down");
        } else if (const std::uint64_t megabits = stack.cardSpeed(link) / 125'000; megabits != 0) {
            const bool isWhole = megabits % 1000 == 0;
            add(facts, name, std::to_string(isWhole ? megabits / 1000 : megabits), "", isWhole ? " Gb/s" : " Mb/s");
        }
        add(facts, name, std::to_string(link.mtu), "MTU ");
        add(facts, name, driver.firmware == "N/A" ? "" : driver.firmware, "firmware ");
        if (const auto master = std::ranges::find(links, link.master, &NetLink::index); master != links.end()) {
            add(facts, name, master->name, "in ");
        }
        addNumaNode(facts, name, root + "/sys/bus/pci/devices/" + driver.bus);
    }
}

Facts hardwareFacts(const std::string& root)
{
    Facts facts;
    describeSystem(root, facts);
    describeNuma(root, facts);
    describePci(root, facts);
    describeInterfaces(root, *openNetworkStack(root), facts);
    describeRdma(root, facts);
    return facts;
}

} // namespace fg
