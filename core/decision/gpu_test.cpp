#include "core/decision/gpu_test.h"

#include "core/analysis/client.h"
#include "core/analysis/cpu_cost.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/measure/version.h"
#include "core/query/run_telemetry.h"
#include "core/query/snapshot.h"
#include "core/record/gpu_io.h"
#include "core/record/gpu_time.h"
#include "core/record/gpu_tried.h"
#include "core/record/signals/catalogue.h"
#include "core/record/signals/gpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

using Outcome = GpuCheck::Outcome;

/// Of the time that a step was asked to take. A GPU that is shared with another program is slower.
constexpr double stepTolerance = 0.25;

GpuCheck troubled(const std::string& name, const std::string& problem, const std::string& host)
{
    const std::string own = problem.starts_with(host + ": ") ? problem.substr(host.size() + 2) : problem;
    return {name, own.find("this node lacks") != std::string::npos ? Outcome::Lacking : Outcome::Fail,
            own.empty() ? "it did not run." : own};
}

GpuCheck transfersCheck(const Result& result)
{
    const Run& run = result.run;
    const bool writes = countSetting(run, "read_percent") == 0;
    const std::string operation = writes ? "write" : "read";
    const std::uint64_t checked = counterIn(result.pooled, writes ? readBackCounter : gpuSamplesCounter).value_or(0);
    GpuCheck check{.name = run.lead().workload};
    if (completedIn(result.pooled, operation) == 0) {
        check.detail = fmt::format("no {} completed. Check the storage, or give a longer --for.", operation);
    } else if (checked == 0 || !dataIsChecked(run, run.nodes.front())) {
        check.detail = "data moved, but none of it was checked. Give a longer --for.";
    } else {
        const std::optional<double> cost = cpuSecondsPerGigabyte(result);
        check.outcome = Outcome::Pass;
        check.detail =
            fmt::format("{}, p99 {}{}; {} {}", Metric::named(operation + ".throughput")->text(result.pooled),
                        Metric::named(operation + ".p99")->text(result.pooled), cost ? ", " + cpuCostText(*cost) : "",
                        checked, writes ? "read back" : "checked in GPU memory");
    }
    return check;
}

GpuCheck trainingCheck(const Result& result)
{
    GpuCheck check{.name = result.run.lead().workload};
    const double steps = completedIn(result.pooled, "step");
    const std::optional<std::uint64_t> busy = counterIn(result.pooled, realGpuBusyCounter);
    const std::optional<WorkloadSettings> settings = settingsOf(result.run);
    if (steps == 0 || !busy || !settings || !valueOf("gpu.stall", result.pooled)) {
        check.detail = "no step was measured on a GPU. Check the storage, or give a longer --for.";
        return check;
    }
    const auto asked = static_cast<double>(settings->time("step_time").count());
    const double took = static_cast<double>(*busy) / steps;
    check.detail =
        fmt::format("{:.0f} steps on {}, of {} each where {} was asked", steps, plural(gpuCount(result.run), "GPU"),
                    format(took, Unit::Nanoseconds), format(asked, Unit::Nanoseconds));
    // The run's two ends each cut a step.
    if (std::abs(took - asked) > (stepTolerance + (2 / steps)) * asked) {
        check.detail += ". See whether another program uses the GPU.";
    } else {
        check.outcome = Outcome::Pass;
        check.detail += "; measured stall " + Metric::named("gpu.stall")->text(result.pooled);
    }
    return check;
}

/// At rest or in any run, on any GPU.
std::optional<double> peakOf(const char* signal, const GpuTrials& trials, std::span<const Result> results)
{
    std::optional<double> peak;
    for (const auto& [read, mean] : trials.readings) {
        peak = read.name == signal ? std::max(peak, std::optional(mean)) : peak;
    }
    for (const Result& result : results) {
        const NodeGists* seen = result.seen ? result.seen->of(trials.host) : nullptr;
        for (const Gist& gist : seen != nullptr ? seen->named(signal) : std::span<const Gist>()) {
            peak = std::max(peak, std::optional(gist.most));
        }
    }
    return peak;
}

GpuCheck nvmlCheck(const GpuTrials& trials, const Facts& facts, std::span<const Result> results)
{
    std::vector<std::string> lacks;
    for (const auto& [part, reason] : trials.profile.notCollected) {
        if (part == "gpus" || part.starts_with("gpus.")) {
            addOnce(lacks, reason);
        }
    }
    std::vector<std::string> peaks;
    for (const auto& [signal, words] : {std::pair{sig::gpuActivePercent, "of the multiprocessors active"},
                                        std::pair{sig::gpuPcieReceivedBytes, "received over PCIe"},
                                        std::pair{sig::gpuPower, ""}, std::pair{sig::gpuTemperature, ""}}) {
        if (const std::optional<double> peak = peakOf(signal, trials, results)) {
            peaks.emplace_back(trim(format(*peak, signalKindOf(signal).unit) + ' ' + words));
        }
    }
    if (!facts.contains(fact::nvmlVersion) || peaks.empty()) {
        return troubled("NVML", lacks.empty() ? "it gave no figures in time. Try nvidia-smi." : join(lacks, " "), "");
    }
    return {"NVML", Outcome::Pass, "up to " + join(peaks, ", ") + (lacks.empty() ? "" : ". But " + join(lacks, " "))};
}

/// The node's, and those that only its runs know.
Facts factsOf(const GpuTrials& trials, std::span<const Result> results, const Snapshot& snapshot)
{
    Facts facts = trials.profile.facts;
    for (const Result& result : results) {
        facts.insert(result.run.nodes.front().facts.begin(), result.run.nodes.front().facts.end());
        if (result.seen) {
            facts.merge(RunTelemetry(snapshot.store, result.run).profile(0).facts);
        }
    }
    return facts;
}

std::vector<std::pair<std::string, std::string>> versionsIn(const Facts& facts)
{
    static constexpr auto labels = std::to_array<std::pair<const char*, const char*>>({
        {"GPU", fact::bufferGpuNames},
        {"driver", fact::gpuDriverAsSeen},
        {"CUDA", fact::cudaVersion},
        {"cuFile", fact::cufileVersion},
        {"NVML", fact::nvmlVersion},
        {"nvidia-fs", "gds.driver"},
        {"kernel", fact::kernel},
        {"file system", fact::mountType},
    });
    std::vector<std::pair<std::string, std::string>> versions{{"program", nameAndVersion()}};
    for (const auto& [label, name] : labels) {
        if (const auto found = facts.find(name); found != facts.end() && !found->second.empty()) {
            versions.emplace_back(label, found->second);
        }
    }
    return versions;
}

GpuCheck checkOf(const GpuTrials::Trial& trial, std::span<const Result> results, const std::string& host)
{
    const auto result =
        std::ranges::find_if(results, [&](const Result& each) { return each.run.lead().workload == trial.workload; });
    if (result == results.end() || !result->run.counts()) {
        return troubled(trial.workload, result == results.end() ? trial.problem : result->run.error, host);
    }
    return result->run.lead().kind == "training" ? trainingCheck(*result) : transfersCheck(*result);
}

} // namespace

std::string_view nameOf(Outcome outcome)
{
    constexpr std::array<std::string_view, 3> names{"pass", "fail", "lacking"};
    return names.at(static_cast<std::size_t>(outcome));
}

bool GpuTest::allPass() const
{
    return std::ranges::all_of(checks, [](const GpuCheck& check) { return check.outcome == Outcome::Pass; });
}

GpuTest judgeGpuTrials(const GpuTrials& trials, bool requireDirect)
{
    const Snapshot snapshot(trials.evaluation);
    std::vector<Result> results(snapshot.runs.size());
    std::ranges::transform(snapshot.runs, results.begin(), [&](const Run& run) { return snapshot.resultOf(run); });
    const Facts facts = factsOf(trials, results, snapshot);
    GpuTest test{.host = trials.host,
                 .path = trials.path,
                 .simulated = facts.contains(fact::gpuStandIn) || std::ranges::any_of(snapshot.runs, &Run::simulated),
                 .checks = {nvmlCheck(trials, facts, results)},
                 .versions = versionsIn(facts)};
    for (const GpuTrials::Trial& trial : trials.trials) {
        test.checks.push_back(checkOf(trial, results, trials.host));
    }
    for (const Run& run : snapshot.runs) {
        for (const std::string& notice : untriedIn(run)) {
            addOnce(test.untried, notice);
        }
    }
    std::erase_if(results, [](const Result& each) { return !each.run.counts() || !meansToUseGds(each.run); });
    test.gpudirect = gdsOf(results);
    if (requireDirect) {
        const bool proven = test.gpudirect.path == GdsPath::Direct;
        test.checks.push_back(
            {"direct path", proven ? Outcome::Pass : Outcome::Fail, proven ? "proven" : "not proven"});
    }
    if (!trials.leftBehind.empty()) {
        test.checks.push_back({"cleaning up", Outcome::Fail, join(trials.leftBehind, " ")});
    }
    return test;
}

} // namespace fg
