#include "core/conduct/scripts.h"

#include "core/plan/trace_script.h"
#include "core/plan/traces.h"

#include <algorithm>

namespace fg {
namespace {

/// Each piece is answered before the next goes, so that heartbeats never queue behind more than this, over all nodes.
constexpr std::size_t usualRound = 4 * mib;

std::vector<std::string> scriptsOf(Cluster& cluster, const NamedWorkload& stream, std::size_t nodes)
{
    const IoTrace& trace = stream.trace->content;
    std::vector<std::string> scripts;
    while (scripts.size() < std::min(nodes, trace.ranks.size())) {
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        scripts.push_back(scriptFor(trace, scripts.size(), nodes, stream.trace->factsOn(nodes),
                                    stream.settings.choice("cache") == "direct"));
    }
    return scripts;
}

} // namespace

void sendScripts(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate, const NamedWorkload& stream,
                 Tracker& tracker, NodeProblems& problems)
{
    wire::Progress progress{.activity = "Sending the trace"};
    tracker.preparing(progress);
    const std::vector<std::string> scripts = scriptsOf(cluster, stream, nodes.size());
    const auto scriptOf = [&](std::size_t place) -> const std::string& { return scripts[place % scripts.size()]; };
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        progress.totalBytes += scriptOf(place).size();
    }
    const std::size_t piece = std::clamp<std::size_t>(usualRound / nodes.size(), 16 * kib, 256 * kib);
    Pace pace;
    for (std::size_t at = 0; progress.doneBytes < progress.totalBytes && problems.empty(); at += piece) {
        NodeSet waiting;
        std::vector<std::string_view> pieces;
        for (std::size_t place = 0; place < nodes.size(); ++place) {
            if (at < scriptOf(place).size()) {
                waiting.push_back(nodes[place]);
                progress.doneBytes += pieces.emplace_back(std::string_view(scriptOf(place)).substr(at, piece)).size();
            }
        }
        const auto request = [&](std::size_t place, std::uint64_t id) {
            return wire::ScriptPiece{id, candidate.stream, at, std::string(pieces[place])};
        };
        const auto replies = cluster.ask<wire::Paused>(waiting, {.request = request,
                                                                 .candidate = &candidate,
                                                                 .patience = 2min,
                                                                 .allOrNothing = true,
                                                                 .onProgress = [](const wire::Progress& /*none*/) {}});
        for (std::size_t place = 0; place < waiting.size(); ++place) {
            problems.add(cluster.plan().nodes[waiting[place]].host, replies[place].problem);
        }
        if (pace.isDue()) {
            tracker.preparing(progress);
        }
    }
}

} // namespace fg
