#include "core/analysis/cpu_cost.h"
#include "core/analysis/gds.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"
#include "core/query/evidence_signals.h"
#include "core/query/live_nodes.h"
#include "core/query/run_telemetry.h"
#include "core/query/tick_range.h"
#include "core/query/time_text.h"
#include "core/record/signals/catalogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// One signal on one node or several.
struct Summed {
    double sum = 0;
    std::size_t count = 0;
    double peak = -HUGE_VAL;
    std::string host;

    void add(const std::string& from, double mean, double most)
    {
        sum += mean;
        ++count;
        if (most > peak) {
            peak = most;
            host = from;
        }
    }
};

/// In the catalogue's order. A server's figures are never mixed with a client's.
using Place = std::tuple<bool, std::ptrdiff_t, std::ptrdiff_t, Signal>;

Place placeOf(const Signal& signal, bool isServer)
{
    const ProbeKind* probe = probeOfSignal(signal.name);
    if (probe == nullptr) {
        return {isServer, std::ssize(probeKinds()), 0, signal};
    }
    return {isServer, probe - probeKinds().data(),
            std::ranges::find(probe->signalKinds, signal.name, &SignalKind::name) - probe->signalKinds.begin(), signal};
}

void addTracks(std::map<Place, Summed>& all, const NodeTracks& node)
{
    for (const Track& track : node.tracks) {
        for (const double value : track.values) {
            if (!std::isnan(value)) {
                all[placeOf(track.signal, node.node.isServer)].add(node.node.host, value, value);
            }
        }
    }
}

std::string titleOfProbe(std::string_view part)
{
    const std::string_view name = part.substr(0, part.find('.'));
    const auto probe = std::ranges::find(probeKinds(), name, &ProbeKind::name);
    const std::string title(probe == probeKinds().end() ? name : probe->title);
    return name == part ? title : fmt::format("{}, {}", title, replaceAll(part.substr(name.size() + 1), "_", " "));
}

void addFigures(SignalTable& into, const std::map<Place, Summed>& all, bool ofSeveral)
{
    for (const auto& [place, summed] : all) {
        const auto& signal = std::get<Signal>(place);
        const ProbeKind* probe = probeOfSignal(signal.name);
        const Unit unit = signalKindOf(signal.name).unit;
        const double mean = summed.sum / static_cast<double>(summed.count);
        into.table.cells.rows.push_back({{fmt::format("{}{}: {}", ofSeveral && std::get<bool>(place) ? "servers' " : "",
                                                      probe != nullptr ? probe->name : "other", labelOf(signal))},
                                         {format(mean, unit), mean},
                                         {format(summed.peak, unit), summed.peak}});
        into.rows.push_back({summed.host, signal});
    }
}

/// By part and reason, the hosts.
using Absences = std::map<std::pair<std::string, std::string>, std::vector<std::string>>;

void addAbsences(SignalTable& into, const Absences& absences, std::size_t nodes)
{
    for (const auto& [why, hosts] : absences) {
        const std::string where = hosts.size() < nodes ? " on " + someOf(hosts) : "";
        into.table.cells.rows.push_back({{titleOfProbe(why.first) + where}, {"not collected"}, {}});
        into.rows.push_back({.host = hosts.front(),
                             .absence = fmt::format("{}{}: {}", titleOfProbe(why.first), where,
                                                    why.second + (why.second.ends_with('.') ? "" : "."))});
    }
}

std::string captionOf(const Result& result, std::size_t nodes, const std::string& time)
{
    std::string caption = nodes > 1 ? fmt::format("The mean of a node, and the highest peak, {}.", time)
                                    : fmt::format("The mean and the peak {}.", time);
    if (const std::optional<double> cost = cpuSecondsPerGigabyte(result)) {
        caption += fmt::format(" The clients' machines used {}, whatever else they did.", cpuCostText(*cost));
    }
    if (const GdsFinding gds = gdsOf(result); gds.path != GdsPath::NotUsed) {
        caption += fmt::format(" GPUDirect: {}.", nameOf(gds.path));
    }
    return caption;
}

} // namespace

std::string labelOf(const Signal& signal)
{
    return fmt::format("{}{}{}", signalKindOf(signal.name).label, signal.subject.empty() ? "" : ", ", signal.subject);
}

SignalTable readSignalTable(const std::filesystem::path& evaluation, RunKey run, const std::optional<std::string>& host,
                            std::optional<Band> window)
{
    const StoreReader store(evaluation);
    const Result result = resultOf(store, runAt(store, run));
    const RunTelemetry telemetry(store, result.run);
    SignalTable found{.table = {.cells = {.columns = {{"Signal"}, {"Mean", true, true}, {"Peak", true, true}}}},
                      .nodes = telemetry.nodes()};
    if (!result.seen) {
        found.table.caption = "This run has no telemetry.";
        return found;
    }
    const bool windowed = window && (host || found.nodes.size() == 1) && !store.isSlim(run.run);
    const Band time = windowed ? *window : Band{0, toSeconds(result.run.lead().timeline.duration)};
    std::map<Place, Summed> all;
    Absences absences;
    std::size_t shown = 0;
    for (std::size_t place = 0; place < found.nodes.size(); ++place) {
        const NodeGists& node = result.seen->nodes.at(place);
        if (host && node.node.host != *host) {
            continue;
        }
        ++shown;
        // A run that has not finished has no gists.
        if (windowed || node.gists.empty()) {
            addTracks(all, telemetry.tracks(place, fromSeconds(time.from), fromSeconds(time.to), SIZE_MAX));
        } else {
            for (const Gist& gist : node.gists) {
                all[placeOf(gist.signal, node.node.isServer)].add(node.node.host, gist.mean, gist.most);
            }
        }
        for (const auto& [part, reason] : telemetry.profile(place).notCollected) {
            absences[{part, reason}].push_back(node.node.host);
        }
    }
    addFigures(found, all, shown > 1);
    addAbsences(found, absences, shown);
    found.table.caption = captionOf(result, shown, windowed ? "from " + stretchText(time) : "in the whole run");
    return found;
}

} // namespace fg
