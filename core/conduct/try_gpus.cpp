#include "core/conduct/try_gpus.h"

#include "core/conduct/inspect.h"
#include "core/measure/immovable.h"
#include "core/measure/text.h"
#include "core/store/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;

struct TemporaryFolder : Immovable {
    TemporaryFolder()
    {
        std::error_code missing;
        const fs::path under = fs::temp_directory_path(missing);
        std::string name = ((missing ? "/tmp" : under) / "feedgauge-gpu-test-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw Error(
                fmt::format("cannot make the folder {}: {}. Set TMPDIR to another place.", name, systemMessage(errno)));
        }
        path = name;
    }
    ~TemporaryFolder()
    {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

void makeEvaluation(GpuTrials& found)
{
    if (found.evaluation.empty()) {
        const auto folder = std::make_shared<TemporaryFolder>();
        found.evaluation = folder->path / "gpu-test.feedgauge";
        found.keeper = folder;
    }
    std::ignore = StoreWriter(found.evaluation);
}

/// The plan's workloads have the dynamic agent chosen, which alone can ask NVML.
void lookAtNode(const Plan& plan, const Conduct& conduct, GpuTrials& found)
{
    Inspection node = inspectNode(plan, found.path, 2s, conduct);
    if (!node.pathProblem.empty()) {
        throw Error(fmt::format("{}: {}", found.host, node.pathProblem));
    }
    found.profile = std::move(node.profile);
    for (const Inspection::Reading& reading : node.readings) {
        found.readings.emplace_back(reading.signal, reading.mean);
    }
}

void runOne(const Plan& plan, const Conduct& conduct, GpuTrials& found)
{
    std::string problem;
    Conduct own = conduct;
    // A run that fails before it starts is not in the evaluation.
    own.onRunEnded = [&](const RunOutcome& outcome) {
        problem = outcome.error.empty() ? problem : outcome.error;
        if (conduct.onRunEnded) {
            conduct.onRunEnded(outcome);
        }
    };
    try {
        if (runPlan(plan, found.evaluation, own).stopped) {
            throw Cancelled();
        }
    } catch (const Error& error) {
        problem = error.what();
    }
    for (const NamedWorkload& workload : plan.workloads) {
        found.trials.push_back({workload.name, problem});
    }
}

std::vector<std::string> tidyUp(const Plan& plan, Conduct conduct)
{
    conduct.stop = {};
    try {
        return cleanPlan(plan, conduct).problems;
    } catch (const Error& error) {
        return {error.what()};
    }
}

} // namespace

GpuTrials tryGpus(const GpuTestOrder& order, const fs::path& evaluation, const Conduct& conduct)
{
    const std::vector<Plan> plans = gpuTestPlans(order);
    const Plan& first = plans.front();
    // Its runs would be taken as done, and an old result would pass for today's.
    if (std::error_code ignored; fs::exists(fs::symlink_status(evaluation, ignored))) {
        throw BadInput(fmt::format("cannot keep the test's runs in {}: it exists. Name a new file.",
                                   printable(evaluation.string())));
    }
    GpuTrials found{.host = first.nodes.at(0).host,
                    .path = first.candidates.at(0).pathOn(first.nodes.at(0)),
                    .evaluation = evaluation};
    lookAtNode(first, conduct, found);
    makeEvaluation(found);
    std::set<std::string> told;
    Conduct tellingOnce = conduct;
    tellingOnce.onNotice = [&](const std::string& notice) {
        if (conduct.onNotice && told.insert(notice).second) {
            conduct.onNotice(notice);
        }
    };
    try {
        for (const Plan& plan : plans) {
            runOne(plan, tellingOnce, found);
        }
    } catch (const Cancelled&) {
        std::ranges::for_each(tidyUp(first, conduct), tellingOnce.onNotice);
        throw;
    }
    found.leftBehind = tidyUp(first, conduct);
    return found;
}

} // namespace fg
