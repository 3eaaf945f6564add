#include "app/cli/gpu_test_command.h"

#include "app/cli/blocks_text.h"
#include "app/cli/gpu_paths_json.h"
#include "app/cli/terminal.h"
#include "core/conduct/try_gpus.h"
#include "core/decision/gpu_test.h"

#include <fmt/core.h>

namespace fg {
namespace {

Json testJson(const GpuTest& test)
{
    const auto checkJson = [](const GpuCheck& check) {
        return Json{{"name", check.name}, {"result", nameOf(check.outcome)}, {"detail", check.detail}};
    };
    Json versions = Json::object();
    for (const auto& [label, version] : test.versions) {
        versions[label] = version;
    }
    return {{"host", test.host},
            {"path", test.path},
            {"simulated", test.simulated},
            {"passed", test.allPass()},
            {"checks", listOf(test.checks, checkJson)},
            {"gpu_path", gpuPathJson(test.gpudirect)},
            {"versions", std::move(versions)},
            {"untried", test.untried}};
}

GpuTest run(const GpuTestArguments& own, const Arguments& arguments)
{
    std::vector<std::string> allowed;
    const GpuTestOrder order{.reach = planToReach(own.node, arguments, allowed),
                             .path = own.node.path,
                             .length = lengthOf(own.node),
                             .gpus = own.gpus};
    Terminal terminal;
    Conduct conduct = terminal.conduct();
    conduct.allowedCommands = allowed;
    return judgeGpuTrials(tryGpus(order, arguments.evaluation, conduct), own.requireDirect);
}

} // namespace

Exit gpuTestCommand(const GpuTestArguments& own, const Arguments& arguments)
{
    const GpuTest test = run(own, arguments);
    fmt::print("{}", arguments.json ? print(testJson(test)) : blocksText(pageOf(test)));
    return test.allPass() ? Exit::Done : Exit::Failed;
}

} // namespace fg
