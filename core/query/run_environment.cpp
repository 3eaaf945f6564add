#include "core/query/run_environment.h"

#include "core/measure/text.h"
#include "core/query/fact_kinds.h"
#include "core/query/run_telemetry.h"
#include "core/record/drive_facts.h"
#include "core/record/hardware_facts.h"
#include "core/record/path_facts.h"
#include "core/record/watch_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

class Census {
public:
    void add(std::string_view value)
    {
        if (!value.empty()) {
            ++counts_[std::string(value)];
        }
    }

    /// "2 × 200 Gb/s + 1 Gb/s".
    [[nodiscard]] std::string text() const
    {
        std::vector<std::string> parts;
        parts.reserve(counts_.size());
        for (const auto& [value, count] : counts_) {
            parts.push_back(count == 1 ? value : fmt::format("{} × {}", count, value));
        }
        return parts.empty() ? "none" : join(parts, " + ");
    }

private:
    std::map<std::string, std::size_t> counts_;
};

/// Of a list with commas, what follows the label in the part that starts with it.
std::string_view partAfter(std::string_view list, std::string_view label)
{
    for (const std::string_view part : split(list, ',')) {
        if (trim(part).starts_with(label)) {
            return trim(part).substr(label.size());
        }
    }
    return {};
}

std::string_view speedIn(std::string_view card)
{
    for (const std::string_view part : split(card, ',')) {
        if (part.find("b/s") != std::string_view::npos || trim(part) == "down") {
            return trim(part);
        }
    }
    return {};
}

/// Its driver or its type, which comes first where it is known.
std::string_view makeOf(std::string_view card)
{
    const std::string_view first = card.substr(0, card.find(','));
    // Soft-RoCE goes on to name its interface.
    return first.starts_with("MTU ") || first == speedIn(card) ? "unknown" : first.substr(0, first.find(" on "));
}

void sumUpHardware(Facts& facts)
{
    std::map<std::string_view, Census> sums;
    for (const auto& [name, value] : facts) {
        if (name.starts_with(fact::nicPrefix) || name.starts_with(fact::rdmaPrefix)) {
            sums[fact::allCards].add(makeOf(value));
            sums[fact::allSpeeds].add(speedIn(value));
            sums[fact::allMtus].add(partAfter(value, "MTU "));
            sums[fact::allFirmware].add(partAfter(value, "firmware "));
        } else if (name.starts_with(fact::gpuPrefix) && name.back() >= '0' && name.back() <= '9') {
            sums[fact::allGpus].add(std::string_view(value).substr(0, value.find(", at ")));
        } else if (name.starts_with(fact::pciePrefix)) {
            sums[fact::allSlowLinks].add(value);
        }
    }
    // That there are none is known only of a node that described its hardware.
    if (sums.empty() && !facts.contains(fact::os) && !facts.contains(fact::cpuModel)) {
        return;
    }
    for (const char* name :
         {fact::allCards, fact::allSpeeds, fact::allMtus, fact::allFirmware, fact::allGpus, fact::allSlowLinks}) {
        facts[name] = sums[name].text();
    }
}

void sumUpDrives(Facts& facts)
{
    // A controller and its namespaces are one drive.
    std::map<std::string_view, std::string> bySerial;
    for (const auto& [name, value] : facts) {
        if (const std::string_view model = partAfter(value, "model ");
            name.starts_with(fact::drivePrefix) && !model.empty()) {
            const std::string_view serial = partAfter(value, "serial ");
            const std::string_view firmware = partAfter(value, "firmware ");
            bySerial[serial.empty() ? name : serial] =
                firmware.empty() ? std::string(model) : fmt::format("{} (firmware {})", model, firmware);
        }
    }
    Census drives;
    for (const auto& [serial, drive] : bySerial) {
        drives.add(drive);
    }
    if (!bySerial.empty()) {
        facts[fact::allDrives] = drives.text();
    }
}

/// These follow from the candidate's file system or device, and so are no difference of the clients.
void moveFeaturesOfPath(Facts& facts)
{
    const auto detail = facts.find(fact::engineDetail);
    const auto engine = facts.find(fact::engine);
    if (detail == facts.end() || engine == facts.end() || engine->second != "io_uring") {
        return;
    }
    std::vector<std::string> ofClient;
    std::vector<std::string> ofPath;
    for (const std::string_view part : split(detail->second, ',')) {
        const std::string_view feature = trim(part);
        const bool followsPath = feature == "sent through kernel workers" || feature == "device polled";
        (followsPath ? ofPath : ofClient).emplace_back(feature);
    }
    detail->second = join(ofClient, ", ");
    facts["path.requests"] = ofPath.empty() ? "sent directly" : join(ofPath, ", ");
}

RunNode serverOf(const std::string& host, Facts profile)
{
    sumUpHardware(profile);
    sumUpDrives(profile);
    profile["host"] = host;
    RunNode server{host};
    for (auto& [name, value] : profile) {
        server.facts[std::string(fact::serverPrefix) + name] = std::move(value);
    }
    return server;
}

} // namespace

std::span<const RunNode> RunEnvironment::nodesFor(std::string_view name) const
{
    return name.starts_with(fact::serverPrefix) ? servers : clients;
}

RunEnvironment environmentOf(const StoreReader& store, const Run& run)
{
    const RunTelemetry telemetry(store, run);
    RunEnvironment environment{.clients = run.nodes};
    for (RunNode& node : environment.clients) {
        if (const std::optional<std::size_t> place = telemetry.placeOf(node.host)) {
            Facts profile = telemetry.profile(*place).facts;
            sumUpHardware(profile);
            node.facts.merge(profile);
        }
        moveFeaturesOfPath(node.facts);
        node.facts.erase(secrecyFact);
        if (node.facts.contains(fact::boot)) {
            node.facts.erase(fact::machineId);
        }
        node.facts["host"] = node.host;
        if (!node.rack.empty()) {
            node.facts["rack"] = node.rack;
        }
    }
    // Numbered servers without facts would only seem to be the same in every run.
    for (std::size_t place = 0; secrecyOf(run) == Secrecy::None && place < telemetry.nodes().size(); ++place) {
        if (const WatchedNode& node = telemetry.nodes()[place]; node.isServer) {
            environment.servers.push_back(serverOf(node.host, telemetry.profile(place).facts));
        }
    }
    return environment;
}

} // namespace fg
