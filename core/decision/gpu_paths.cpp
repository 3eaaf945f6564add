#include "core/decision/gpu_paths.h"

#include "core/analysis/cpu_cost.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/record/scenario_runs.h"
#include "core/settings/gpu_use.h"

#include <algorithm>

namespace fg {
namespace {

using Sets = std::vector<const MatchedSet*>;

std::string engineOf(const Run& run)
{
    const std::string asked = run.lead().setting("engine");
    const std::string chosen = run.nodes.front().fact(fact::engine);
    return (asked.empty() || asked == "auto") && !chosen.empty() ? chosen : asked;
}

int rankOf(const MatchedSet* set)
{
    const std::string engine = engineOf(set->sample());
    return static_cast<int>(isGpuEngine(engine)) + static_cast<int>(engine == "cufile");
}

/// All that must agree. `require_direct` changes no request.
SettingTexts commonGroundOf(const MatchedSet& set)
{
    const Run& run = set.sample();
    SettingTexts texts = conditionsOf(run);
    texts.erase("engine");
    texts.erase("require_direct");
    texts["scale"] = set.scale;
    texts["scenario"] = scenarioFact(run, fact::scenarioName) + '\n' + scenarioFact(run, fact::scenarioPart);
    texts["stream"] = std::to_string(run.leadStream);
    return texts;
}

std::vector<Sets> groupsOf(const Snapshot& snapshot)
{
    std::vector<Sets> groups;
    std::map<SettingTexts, std::size_t> places;
    for (const MatchedSet& set : snapshot.sets) {
        if (!usesNullEngine(set.sample())) {
            const auto [place, isNew] = places.try_emplace(commonGroundOf(set), groups.size());
            (isNew ? groups.emplace_back() : groups[place->second]).push_back(&set);
        }
    }
    std::erase_if(groups, [](const Sets& sets) { return std::ranges::none_of(sets, rankOf); });
    for (Sets& sets : groups) {
        std::ranges::stable_sort(sets, {}, rankOf);
    }
    return groups;
}

/// Without the "(engine = cuda)" that a list adds.
std::string titleOf(const Sets& sets)
{
    std::vector<std::string> names;
    for (const MatchedSet* set : sets) {
        const std::string engine = "engine = " + set->sample().lead().setting("engine");
        std::string name = set->workload;
        for (const std::string& part : {" (" + engine + ")", ", " + engine, engine + ", "}) {
            name = replaceAll(name, part, "");
        }
        addOnce(names, name);
    }
    return listed(names);
}

std::string operationOf(const Run& run)
{
    const Stream& stream = run.lead();
    const bool saves = stream.kind == "checkpoint" && stream.setting("mode") == "save";
    return saves || stream.governingMetric.starts_with("write.") ? "write" : "read";
}

void setAgainstBaseline(std::span<EngineResult> own, const Metric& lowerIsBetter)
{
    const auto counts = [](const EngineResult& result) { return result.standing->run().counts(); };
    auto baseline =
        std::ranges::find_if(own, [&](const EngineResult& each) { return counts(each) && each.engine == "cuda"; });
    baseline = baseline != own.end() ? baseline : std::ranges::find_if(own, counts);
    for (EngineResult& result : own) {
        if (!counts(result) || &result == &*baseline || !samePlace(result.standing->run(), baseline->standing->run())) {
            continue;
        }
        result.baseline = baseline->standing;
        result.baselineEngine = baseline->engine;
        result.cpu = contrast(lowerIsBetter, cpuSecondsPerGigabyte(baseline->standing->repeats),
                              cpuSecondsPerGigabyte(result.standing->repeats));
    }
}

EngineContest contestOf(const Grounds& grounds, const Sets& sets)
{
    const Run& sample = sets.front()->sample();
    EngineContest contest{.workload = titleOf(sets),
                          .scale = sets.front()->scale,
                          .nodes = sample.nodes.size(),
                          .throughput = Metric::named(operationOf(sample) + ".throughput").value(),
                          .tail = Metric::named(operationOf(sample) + ".p99").value()};
    for (const std::string& candidate : grounds.snapshot.candidates) {
        const std::size_t first = contest.results.size();
        for (const MatchedSet* set : sets) {
            for (const Standing& standing : grounds.standingsIn(*set)) {
                if (const Run& run = standing.run(); run.candidate == candidate) {
                    contest.results.push_back(
                        {.engine = engineOf(run),
                         .set = set,
                         .standing = &standing,
                         .path = isGpuEngine(engineOf(run)) ? gdsOf(standing.repeats) : GdsFinding{},
                         .cpuSecondsPerGigabyte = meanCpuSecondsPerGigabyte(standing.repeats)});
                }
            }
        }
        setAgainstBaseline(std::span(contest.results).subspan(first), contest.tail);
    }
    return contest;
}

} // namespace

std::vector<EngineContest> engineContestsOf(const Grounds& grounds)
{
    std::vector<EngineContest> contests;
    for (const Sets& sets : groupsOf(grounds.snapshot)) {
        contests.push_back(contestOf(grounds, sets));
    }
    return contests;
}

} // namespace fg
