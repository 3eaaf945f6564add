#include "core/transfer/repeatable.h"

#include "core/measure/lists.h"
#include "core/record/job_facts.h"
#include "core/record/scenario_runs.h"
#include "core/record/search.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// A run keeps only its members' names, each of which starts with the mix's.
std::string mixNameOf(const Run& run)
{
    const std::string& first = run.streams.front().workload;
    return run.streams.size() > 1 ? first.substr(0, first.find(": ")) : first;
}

/// Throws SettingError.
Repeatable repeatableOf(const Run& run)
{
    Repeatable work{.name = mixNameOf(run), .runs = {&run}};
    const std::string prefix = work.name + ": ";
    for (const Stream& stream : run.streams) {
        work.members.push_back({stream.workload.substr(stream.workload.starts_with(prefix) ? prefix.size() : 0),
                                WorkloadSettings(stream.kind, settingsAsRun(stream))});
    }
    return work;
}

const char* obstacleOf(const Run& run)
{
    if (run.source != "measured") {
        return "only measured runs are exported, and not imported ones";
    }
    if (inScenario(run)) {
        return "a scenario needs its own fault or neighbour";
    }
    return busySought(run) ? "a search chooses its own trials" : nullptr;
}

bool hasMeasured(std::span<const Run> runs, const std::string& name)
{
    return std::ranges::any_of(runs, [&](const Run& run) {
        return run.source == "measured" && !run.streams.empty() && !isWatch(run) && mixNameOf(run) == name;
    });
}

} // namespace

void Omissions::add(const std::string& workload, const std::string& reason)
{
    const auto same = std::ranges::find(reasons_, reason, [](const auto& each) { return each.first; });
    std::vector<std::string>& names = (same == reasons_.end() ? reasons_.emplace_back(reason, 0) : *same).second;
    if (std::ranges::count(names, quote(workload)) == 0) {
        names.push_back(quote(workload));
    }
}

std::vector<std::string> Omissions::sentences() const
{
    std::vector<std::string> all;
    all.reserve(reasons_.size());
    for (const auto& [reason, names] : reasons_) {
        all.push_back(fmt::format("Left out {}: {}.", printable(listText(names), 600), reason));
    }
    return all;
}

std::vector<Repeatable> repeatablesIn(std::span<const Run> runs, Omissions& omissions)
{
    std::vector<Repeatable> all;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Run& run : runs) {
        if (run.streams.empty() || isWatch(run)) {
            continue;
        }
        const std::string name = run.sweep && busySought(run) ? run.sweep->name : mixNameOf(run);
        if (run.source != "measured" && hasMeasured(runs, name)) {
            // To say that it is left out would seem to be said of the measured one.
            continue;
        }
        if (const char* obstacle = obstacleOf(run)) {
            omissions.add(name, obstacle);
            continue;
        }
        try {
            Repeatable work = repeatableOf(run);
            std::string load;
            for (const Repeatable::Member& member : work.members) {
                load += member.settings.fingerprint();
            }
            if (const auto [place, isNew] = places.try_emplace({name, load}, all.size()); isNew) {
                all.push_back(std::move(work));
            } else {
                all[place->second].runs.push_back(&run);
            }
        } catch (const SettingError&) {
            omissions.add(name, "its settings are those of another version of feedgauge");
        }
    }
    return all;
}

std::vector<Run> runsOrOne(std::vector<Run> runs, std::optional<RunId> id)
{
    if (runs.empty()) {
        throw BadInput("cannot export: the evaluation has no runs. Run a plan first.");
    }
    std::erase_if(runs, [&](const Run& run) { return id && run.id != *id; });
    if (runs.empty()) {
        throw BadInput(fmt::format("cannot export run {}: there is no such run. `feedgauge results` lists them.", *id));
    }
    return runs;
}

std::optional<std::string> candidateNamed(std::span<const std::string> known, std::string_view name)
{
    auto found = std::ranges::find(known, name);
    if (found == known.end()) {
        found = std::ranges::find(known, lowerCase(name), [](const std::string& each) { return lowerCase(each); });
    }
    return found == known.end() ? std::nullopt : std::optional(*found);
}

} // namespace fg
