#include "core/analysis/staging.h"

#include "core/analysis/matching.h"
#include "core/record/data_facts.h"
#include "core/record/scenario_runs.h"

namespace fg {
namespace {

/// Stall is not resolved more finely, so a smaller gain would give an enormous number of epochs out of noise.
constexpr double leastGainInPoints = 0.1;

std::optional<Duration> toDuration(double nanoseconds)
{
    const bool fits = nanoseconds >= 0 && nanoseconds < 9e18;
    return fits ? std::optional(Duration(static_cast<std::int64_t>(nanoseconds))) : std::nullopt;
}

std::optional<Duration> stagingTime(const Standing& staged)
{
    double sum = 0;
    for (const Result& repeat : staged.repeats) {
        double slowest = 0;
        for (const RunNode& node : repeat.run.nodes) {
            const std::optional<double> time = node.number(fact::stagingTime);
            if (!time) {
                return std::nullopt;
            }
            slowest = std::max(slowest, *time);
        }
        sum += slowest;
    }
    return toDuration(sum / static_cast<double>(staged.repeats.size()));
}

/// The steps that it takes, each drawn out by the stall.
std::optional<Duration> epochTime(const Standing& standing)
{
    const Run& run = standing.run();
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    const std::optional<double> stall = valueOf("gpu.stall", standing.pooled);
    if (!settings || !stall || *stall >= 100) {
        return std::nullopt;
    }
    double files = 0;
    for (const RunNode& node : run.nodes) {
        const double readers = node.fact(fact::datasetShared) == "true" ? static_cast<double>(run.nodes.size()) : 1;
        files += node.number(fact::datasetFiles).value_or(0) / readers;
    }
    const double steps = files * static_cast<double>(settings->count("samples_per_file")) /
                         static_cast<double>(gpuCount(run) * settings->count("batch_size"));
    const double computing = steps * static_cast<double>(settings->time("step_time").count());
    return computing > 0 ? toDuration(computing / (1 - (*stall / 100))) : std::nullopt;
}

} // namespace

bool differsOnlyInStaging(const Run& staged, const Run& unstaged)
{
    SettingTexts own = conditionsOf(staged);
    SettingTexts other = conditionsOf(unstaged);
    own.erase("staging");
    other.erase("staging");
    return isStaged(staged) && !isStaged(unstaged) && own == other && staged.candidate == unstaged.candidate &&
           samePlace(staged, unstaged) && !inScenario(staged) && !inScenario(unstaged);
}

std::optional<Staging> stagingOf(const Standing& staged, const Standing* unstaged)
{
    const std::optional<Duration> time = stagingTime(staged);
    if (!time) {
        return std::nullopt;
    }
    Staging staging{.time = *time, .stagedEpoch = epochTime(staged)};
    if (unstaged == nullptr) {
        return staging;
    }
    staging.unstagedEpoch = epochTime(*unstaged);
    if (staging.stagedEpoch && staging.unstagedEpoch) {
        const double gain =
            valueOf("gpu.stall", unstaged->pooled).value_or(0) - valueOf("gpu.stall", staged.pooled).value_or(0);
        const Duration saved = *staging.unstagedEpoch - *staging.stagedEpoch;
        const bool pays = gain >= leastGainInPoints && saved > 0ns;
        staging.payoff = pays ? Staging::Payoff::After : Staging::Payoff::Never;
        staging.epochs = pays ? toSeconds(*time) / toSeconds(saved) : 0;
        staging.gainIsClear =
            contrast(Metric::named("gpu.stall").value(), *unstaged, staged).verdict == Verdict::Better;
    }
    return staging;
}

} // namespace fg
