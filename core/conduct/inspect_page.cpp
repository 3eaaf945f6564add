#include "core/conduct/inspect.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/agent_facts.h"
#include "core/record/device_facts.h"
#include "core/record/drive_facts.h"
#include "core/record/gpu_io.h"
#include "core/record/hardware_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/catalogue.h"
#include "core/record/signals/gpus.h"
#include "core/record/watch_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// A name that ends in a dot stands for all that begin so, and the rest follows the label. Without a label, the fact
/// means nothing to people.
struct Label {
    std::string_view fact;
    std::string_view words;
};

constexpr auto nodeLabels = std::to_array<Label>({
    {fact::hostname, "Host name"},
    {fact::os, "System"},
    {fact::kernel, "Kernel"},
    {fact::machine, "Architecture"},
    {fact::agentBuild, "Agent"},
    {fact::cpuModel, "Processor"},
    {fact::cpus, "CPUs allowed"},
    {fact::cpuGovernor, "Governor"},
    {fact::memoryBytes, "Memory"},
    {fact::numaNodes, "NUMA nodes"},
    {fact::numaPrefix, "NUMA node "},
    {fact::gpus, "GPUs"},
    {fact::gpuDriver, "GPU driver"},
    {fact::gpuDriverAsSeen, "GPU driver in use"},
    {fact::nvmlVersion, "NVML"},
    {fact::gpuStandIn, "Simulated"},
    {fact::gpuPrefix, "GPU "},
    {"gds.", "GPUDirect "},
    {fact::nicPrefix, "Interface "},
    {fact::rdmaPrefix, "RDMA port "},
    {fact::pciePrefix, "Slow PCIe link "},
    {fact::drivePrefix, "Drive "},
    {fact::driveReadingPrefix, "Health of "},
    {fact::fabricPrefix, "Fabric "},
    {fact::fabricReadingPrefix, "State of "},
    {fact::exportPrefix, "Export "},
    {fact::nfsTransport, "NFS transport"},
    {fact::nfsConnections, "NFS connections"},
    {fact::nfsSharedWith, "NFS counters shared with"},
    {fact::machineId, ""},
    {fact::boot, ""},
    {fact::simulatedRoot, ""},
});

constexpr auto pathLabels = std::to_array<Label>({
    {fact::pathLayers, "Layers"},
    {fact::pathTransport, "Transport"},
    {fact::mountType, "Type"},
    {fact::mountPoint, "Found at"},
    {fact::mountSource, "Source"},
    {fact::mountOptions, "Options"},
    {fact::totalBytes, "Size"},
    {fact::freeBytes, "Free"},
    {fact::deviceBytes, "Size"},
    {fact::deviceBlockBytes, "Logical block"},
    {fact::deviceSerial, "Name for disposable"},
    {fact::deviceUse, "Other use"},
    {fact::pathDevices, "Drives"},
    {fact::pathModels, "Models"},
    {fact::pathSerials, "Serial numbers"},
    {fact::pathFirmware, "Firmware"},
    {"device.", ""},
    {fact::pathIdentity, ""},
    {fact::boot, ""},
});

doc::Row rowOf(std::initializer_list<std::string> texts)
{
    doc::Row row;
    for (const std::string& text : texts) {
        row.cells.push_back({.text = text});
    }
    return row;
}

std::string shown(const std::string& name, const std::string& value)
{
    const std::optional<double> bytes = RunNode{.facts = {{name, value}}}.number(name);
    return bytes && name.ends_with("_bytes") ? format(*bytes, Unit::Size) : value;
}

/// Those without a label follow under their own names.
doc::Table tableOf(Facts facts, std::span<const Label> labels)
{
    doc::Table table{.columns = {{"Fact"}, {"Value"}}};
    for (const Label& label : labels) {
        std::erase_if(facts, [&](const auto& entry) {
            const auto& [name, value] = entry;
            const bool isMeant = label.fact.ends_with('.') ? name.starts_with(label.fact) : name == label.fact;
            if (isMeant && !label.words.empty() && !value.empty()) {
                table.rows.push_back(
                    rowOf({std::string(label.words) + name.substr(label.fact.size()), shown(name, value)}));
            }
            return isMeant;
        });
    }
    for (const auto& [name, value] : facts) {
        table.rows.push_back(rowOf({name, shown(name, value)}));
    }
    return table;
}

doc::Table readingsOf(const Inspection& inspection)
{
    doc::Table table{.columns = {{"Probe"}, {"Of"}, {"Signal"}, {"Mean", doc::Column::Kind::Figures}}};
    std::vector<Inspection::Reading> readings = inspection.readings;
    for (auto first = readings.begin(); first != readings.end();) {
        const ProbeKind* probe = probeOfSignal(first->signal.name);
        const auto last = std::find_if(first, readings.end(),
                                       [&](const auto& other) { return probeOfSignal(other.signal.name) != probe; });
        std::stable_sort(first, last,
                         [](const auto& one, const auto& other) { return one.signal.subject < other.signal.subject; });
        for (auto each = first; each != last; ++each) {
            const SignalKind kind = signalKindOf(each->signal.name);
            const std::string_view title = probe != nullptr ? probe->title : "Others";
            const bool isRepeated = each != first && each->signal.subject == (each - 1)->signal.subject;
            table.rows.push_back(rowOf({std::string(each == first ? title : ""), isRepeated ? "" : each->signal.subject,
                                        std::string(kind.label), format(each->mean, kind.unit)}));
            table.rows.back().startsGroup = each == first;
        }
        first = last;
    }
    return table;
}

doc::List changesOf(const Inspection& inspection)
{
    const auto state = [](const std::string& text) { return text.empty() ? "absent" : text; };
    doc::List list;
    for (const StateChange& change : inspection.changes) {
        list.items.push_back(fmt::format("{} {} went from {} to {}.", signalKindOf(change.signal.name).label,
                                         change.signal.subject, state(change.from), state(change.to)));
    }
    return list;
}

doc::Table lacksOf(const Facts& notCollected)
{
    doc::Table table{.columns = {{"What"}, {"Why"}}};
    for (const auto& [name, reason] : notCollected) {
        const std::size_t dot = std::min(name.find('.'), name.size());
        const auto probe = std::ranges::find(probeKinds(), name.substr(0, dot), &ProbeKind::name);
        const std::string part = dot < name.size() ? ": " + name.substr(dot + 1) : "";
        table.rows.push_back(rowOf({probe == probeKinds().end() ? name : std::string(probe->title) + part, reason}));
    }
    return table;
}

} // namespace

doc::Blocks pageOf(const Inspection& inspection)
{
    doc::Blocks page{doc::Heading{inspection.host}};
    if (const auto root = inspection.profile.facts.find(fact::simulatedRoot); root != inspection.profile.facts.end()) {
        page.emplace_back(
            doc::Text{.text = fmt::format("Simulated: the probes read {} in place of the system.", root->second),
                      .tone = doc::Tone::Doubt});
    }
    page.emplace_back(tableOf(inspection.profile.facts, nodeLabels));
    if (!inspection.path.empty()) {
        page.emplace_back(doc::Heading{inspection.path});
        page.push_back(inspection.pathProblem.empty()
                           ? doc::Block(tableOf(inspection.pathFacts, pathLabels))
                           : doc::Text{.text = inspection.pathProblem, .tone = doc::Tone::Bad});
    }
    page.emplace_back(doc::Heading{"Signals over " + spell(inspection.watched)});
    page.push_back(inspection.readings.empty() ? doc::Block(doc::Text{"None."}) : readingsOf(inspection));
    if (!inspection.changes.empty()) {
        page.emplace_back(changesOf(inspection));
    }
    if (!inspection.profile.notCollected.empty()) {
        page.emplace_back(doc::Heading{"Not collected"});
        page.emplace_back(lacksOf(inspection.profile.notCollected));
    }
    return page;
}

} // namespace fg
