#include "core/analysis/diagnosis/causes.h"
#include "core/analysis/metric.h"
#include "core/analysis/result.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/fault_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// What the plan itself brought about.
namespace fg::cause {
namespace {

/// Storage also stumbles when what was lost comes back.
constexpr Duration aftermath = 5s;
constexpr double mostOfTheHarm = 0.7;

std::string percent(double share)
{
    return format(100 * share, Unit::Percent);
}

bool writesCheckpoints(const Stream& stream)
{
    return !stream.setting("checkpoint.size").empty() ||
           (stream.kind == "checkpoint" && stream.setting("mode") != "restore");
}

/// "A checkpoint", or that of another member of the mix. Empty when there are none to be in the way.
std::string whoseCheckpoint(const Run& run)
{
    std::vector<std::string> others;
    for (const Stream& stream : run.streams) {
        if (&stream != &run.lead() && writesCheckpoints(stream)) {
            others.push_back(quote(stream.workload));
        }
    }
    if (!run.lead().setting("checkpoint.size").empty()) {
        return "A checkpoint";
    }
    return others.empty() ? "" : "A checkpoint of " + join(others, " or ");
}

/// Checkpoints that are always under way, or mostly do no harm, would coincide with anything.
bool goesWithCheckpoints(const Circumstances& at)
{
    const EpisodeSurvey& survey = at.survey;
    if (at.episode.throughout) {
        const std::optional<double> without = valueOf("gpu.stall", survey.withoutSaving);
        return without && 10 * survey.withoutSaving.length >= at.episode.measured.length &&
               2 * *without <= valueOf("gpu.stall", at.episode.measured);
    }
    return 2 * survey.savingInEpisodes >= survey.savingOtherwise && survey.otherwise > 0ns &&
           2 * toSeconds(survey.savingOtherwise) <= at.episode.saving * toSeconds(survey.otherwise);
}

void addWrites(const Circumstances& at, Lead& lead)
{
    const auto written = [](const Interval& interval) { return valueOf("write.throughput", interval); };
    if (written(at.during) > 0) {
        lead.evidence.push_back(fmt::format("The job wrote {}{}.", format(*written(at.during), Unit::BytesPerSecond),
                                            at.against(written(at.calm), Unit::BytesPerSecond)));
    }
    for (const NeighbourLoad& other : at.neighbours) {
        if (written(other.during) > 0) {
            lead.evidence.push_back(fmt::format("{} wrote {}.", quote(other.workload),
                                                format(*written(other.during), Unit::BytesPerSecond)));
        }
    }
    constexpr std::array<std::string_view, 1> inside{"read_in_checkpoint"};
    constexpr std::array<std::string_view, 1> between{"read_between_checkpoints"};
    const std::optional<double> slowed = timeSpentOn(at.during, inside).mean();
    const std::optional<double> usual = timeSpentOn(at.episode.throughout ? at.during : at.calm, between).mean();
    if (slowed && usual) {
        lead.evidence.push_back(fmt::format("Reads took {} on average in checkpoints, and {} between them.",
                                            format(*slowed, Unit::Nanoseconds), format(*usual, Unit::Nanoseconds)));
    }
}

} // namespace

Lead plannedFault(const Circumstances& at)
{
    const std::optional<StoredFault> fault = faultOf(at.run);
    const bool byHand = fault && fault->by == StoredFault::By::Operator;
    if (!fault || (!byHand && !fault->began) || at.episode.throughout) {
        return {};
    }
    const std::string when = fmt::format("from {} to {}", formatClock(fault->from()), formatClock(fault->until()));
    // Its first tick may begin before the fault does.
    const Duration early = std::max<Duration>(at.run.lead().timeline.interval, 1s) * at.grain;
    if (at.to() <= fault->from() || at.from() < fault->from() - early) {
        return ruledOut(fmt::format("the planned fault, {}, as this began before it.", when));
    }
    if (at.from() > fault->until() + aftermath) {
        return doubtful(fmt::format("The planned fault, {}, was over before this began.", when));
    }
    return {.weight = Lead::Weight::Likely,
            .evidence = {byHand ? fmt::format("The operator was told to make the scenario's fault {}; when it was made "
                                              "is not recorded.",
                                              when)
                                : fmt::format("The scenario's fault lasted {}.", when)},
            .title = "Planned fault",
            .remedy = "None is needed: this is what the scenario measures. See its outage and recovery."};
}

Lead checkpointBurst(const Circumstances& at)
{
    const std::string checkpoint = whoseCheckpoint(at.run);
    if (checkpoint.empty()) {
        return {};
    }
    const Episode& episode = at.episode;
    if (episode.saving == 0) {
        return ruledOut("a checkpoint burst, as none was being written.");
    }
    Lead lead{.weight = Lead::Weight::Likely, .title = "Checkpoint burst"};
    const double stall = valueOf("gpu.stall", episode.measured).value_or(0);
    const double paused = valueOf("gpu.checkpoint_stall", episode.measured).value_or(0);
    const std::string lasted =
        fmt::format("{} was being written in {} of this time", checkpoint, percent(episode.saving));
    if (episode.stalls && 2 * paused >= stall) {
        lead.evidence = {fmt::format("{} of the stall was spent waiting for checkpoints.", percent(paused / stall)),
                         lasted + "."};
        lead.remedy = at.run.lead().setting("checkpoint.mode") == "async"
                          ? "Save less often, or ask for more write throughput."
                          : "Save asynchronously or less often, or ask for more write throughput.";
    } else if (episode.harmWhileSaving >= mostOfTheHarm && goesWithCheckpoints(at)) {
        lead.evidence = {fmt::format("{}, and {} of the {} fell into the ticks that had one.", lasted,
                                     percent(episode.harmWhileSaving), episode.stalls ? "stall" : "delay")};
        lead.remedy = "Ask how the storage shields reads from writes, or save to other storage.";
    } else {
        return doubtful(lasted + ", but the run's slow times and its checkpoints do not go together closely.");
    }
    addWrites(at, lead);
    return lead;
}

} // namespace fg::cause
