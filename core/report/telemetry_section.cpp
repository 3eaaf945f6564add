#include "core/analysis/cpu_cost.h"
#include "core/analysis/gds.h"
#include "core/decision/gpu_paths.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/run_telemetry.h"
#include "core/record/path_facts.h"
#include "core/record/signals/catalogue.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/endpoints.h"
#include "core/record/signals/system.h"
#include "core/record/telemetry.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg {
namespace {

using Kind = doc::Column::Kind;

/// The columns that give a signal's highest value, on any node and in any repeat.
constexpr std::array peaks{std::pair{sig::cpuBusyPercent, "CPU, peak"}, std::pair{sig::diskQueue, "Disk queue, peak"},
                           std::pair{sig::endpointQueue, "Endpoint's queue, peak"},
                           std::pair{sig::driveTemperature, "Hottest drive"},
                           std::pair{sig::tcpRetransmits, "TCP resends, peak"}};

doc::Cell peakCell(const Standing& standing, std::string_view signal)
{
    std::optional<double> most;
    for (const Result& repeat : standing.repeats) {
        for (const NodeGists& node : repeat.seen ? std::span(repeat.seen->nodes) : std::span<const NodeGists>()) {
            for (const Gist& gist : node.named(signal)) {
                most = std::max(most.value_or(gist.most), gist.most);
            }
        }
    }
    return {.text = most ? format(*most, signalKindOf(signal).unit) : ""};
}

doc::Cell cpuCell(const Standing& standing)
{
    const std::optional<double> cost = meanCpuSecondsPerGigabyte(standing.repeats);
    return cost ? cpuCostCell(*cost) : doc::Cell();
}

doc::Cell gdsCell(const Standing& standing)
{
    std::vector<std::string> paths;
    for (const Result& repeat : standing.repeats) {
        if (const GdsPath path = gdsOf(repeat).path; path != GdsPath::NotUsed) {
            addOnce(paths, std::string(nameOf(path)));
        }
    }
    return {.text = join(paths, ", ")};
}

doc::Cell transportCell(const Run& run)
{
    return secrecyOf(run) == Secrecy::Storage ? doc::Cell{.text = "not shown", .tone = doc::Tone::Muted}
                                              : doc::Cell{.text = run.nodes.front().fact(fact::pathTransport)};
}

doc::Table tableOf(const Material& material)
{
    doc::Table table{
        .title = material.titled("What the nodes saw"),
        .columns = {{"Workload"}, {"Candidate"}, {"Transport"}, {"GPUDirect"}, {"CPU per GB", Kind::Figures}},
        .caption = "CPU per GB is that of the whole client machines, whatever else they did. A peak is the highest "
                   "of any node and repeat. A blank was not collected."};
    for (const auto& [signal, heading] : peaks) {
        table.columns.push_back({heading, Kind::Figures});
    }
    for (const Subject& subject : material.subjects) {
        const Matchup& matchup = subject.main();
        const std::size_t first = table.rows.size();
        for (const Standing& standing : matchup.standings) {
            if (!standing.run().counts() || !standing.repeats.back().seen || standing.run().streams.size() > 1) {
                continue;
            }
            const bool starts = table.rows.size() == first;
            doc::Row& row = table.rows.emplace_back(
                doc::Row{{starts ? doc::Cell{.text = matchup.set->workload, .note = matchup.where()} : doc::Cell(),
                          material.candidateCell(standing.run().candidate), transportCell(standing.run()),
                          gdsCell(standing), cpuCell(standing)},
                         starts});
            for (const auto& [signal, heading] : peaks) {
                row.cells.push_back(peakCell(standing, signal));
            }
        }
    }
    dropEmptyColumns(table);
    return table;
}

/// The probes of which no run that counts has any signal.
std::vector<std::string> neverSampled(const Material& material)
{
    std::set<std::string> names;
    for (const Run& run : material.snapshot.runs) {
        const std::shared_ptr<const RunGists> seen = run.counts() ? material.resultOf(run).seen : nullptr;
        for (const NodeGists& node : seen ? std::span(seen->nodes) : std::span<const NodeGists>()) {
            for (const Gist& gist : node.gists) {
                names.insert(gist.signal.name);
            }
        }
    }
    std::vector<std::string> titles;
    for (const ProbeKind& probe : probeKinds()) {
        if (!probe.signalKinds.empty() &&
            std::ranges::none_of(names, [&](const std::string& name) { return probeOfSignal(name) == &probe; })) {
            titles.emplace_back(probe.title);
        }
    }
    return titles;
}

} // namespace

Topic telemetrySection(const Material& material)
{
    doc::Table table = tableOf(material);
    if (table.rows.empty()) {
        return {};
    }
    Topic topic{.blocks = {std::move(table)}};
    // To a vendor, the list would tell what kinds of storage its rivals have.
    if (const std::vector<std::string> missing = neverSampled(material);
        !missing.empty() && !material.grounds.audience.vendor) {
        topic.blocks.emplace_back(
            doc::Text{fmt::format("No run has telemetry of these, so they are neither blamed nor cleared: {}.",
                                  join(missing, "; ")),
                      doc::Text::Style::Note});
    }
    return topic;
}

} // namespace fg
