#include "core/plan/trace_reader.h"

#include "core/measure/text.h"
#include "core/plan/demand.h"
#include "core/plan/paths.h"
#include "core/plan/traces.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::shared_ptr<const PlannedTrace> readTraceOf(const Section& section, Recipe& recipe)
{
    if (recipe.kind->name != "trace") {
        return nullptr;
    }
    if (section.listLength("file")) {
        section.fail("file", "file: a workload replays one trace. Give each a [[workload]] of its own.");
    }
    const std::string named = section.required("file", "job.dxt.txt");
    std::shared_ptr<const PlannedTrace> trace;
    try {
        const std::filesystem::path file = localPath(named, section.file());
        if (std::error_code error; !is_regular_file(file, error)) {
            throw BadInput(fmt::format("cannot read {}: {}. Plans and evaluations do not hold their traces, so copy "
                                       "the file there, or correct the path.",
                                       printable(file.string()), error ? error.message() : "it is not a plain file"));
        }
        trace = loadTrace(file);
    } catch (const BadInput& error) {
        section.fail("file", fmt::format("file: {}", error.what()));
    }
    recipe.fixed["file"] = trace->content.facts.text();
    if (trace->content.facts.microseconds == 0 && !section.has("timing")) {
        recipe.fixed["timing"] = "fastest";
    }
    return trace;
}

WorkloadSettings withOwnDuration(WorkloadSettings settings)
{
    if (!replaysOnce(settings)) {
        return settings;
    }
    SettingTexts texts = settings.texts();
    texts["duration"] = fmt::format("{}ms", durationOfOnePass(settings) / 1ms);
    return {settings.kind().name, texts};
}

void requireNodesForTraces(const Section& run, const Plan& plan)
{
    const auto hasTrace = [](const NamedWorkload& workload) {
        return std::ranges::any_of(workload.streams(), [](const auto& stream) { return stream.trace != nullptr; });
    };
    if (std::ranges::none_of(plan.workloads, hasTrace)) {
        return;
    }
    for (const PlannedRun& planned : withoutRepeats(schedule(plan))) {
        const std::span<const NamedWorkload> streams = plan.workloads[planned.workload].streams();
        for (std::size_t index = 0; index < streams.size(); ++index) {
            const NamedWorkload& stream = streams[index];
            const std::size_t nodes = stream.trace ? nodesOf(plan, planned, index).size() : 0;
            const std::uint64_t inFlight =
                nodes == 0 ? 0 : stream.trace->factsOn(nodes).strands * stream.settings.count("rank_depth");
            if (inFlight > mostStrands) {
                run.fail("scales", fmt::format("scales: on {}, the ranks of {} would have {} requests in flight on "
                                               "one, and it can have {}. Use only scales with more nodes{}.",
                                               plural(nodes, "node"), quote(stream.name), inFlight, mostStrands,
                                               stream.settings.isSet("rank_depth") ? ", or lower rank_depth" : ""));
            }
        }
    }
}

} // namespace fg
