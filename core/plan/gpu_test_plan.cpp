#include "core/plan/gpu_test_plan.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr std::string_view head = R"(title = "Test of the ways to the GPUs"

[[node]]
host = {host}

[[candidate]]
name = "{name}"
path = {path}

[run]
repeats = 1
interval = "500ms"

[telemetry]
every = "500ms"
)";

constexpr std::string_view transfers = R"(
[[workload]]
name = "{engine} {operation}"
kind = "block"
engine = "{engine}"
read_percent = {reads}
block_size = "1MiB"
workers = 2
queue_depth = 4
)";

constexpr std::string_view training = R"(
[[workload]]
name = "training"
kind = "training"
real_gpus = true
gpus = {gpus}
batch_size = 2
step_time = "20ms"
sample_size = "1MiB"
samples_per_file = 16
readers = 2
)";

std::string absolutePathOf(const GpuTestOrder& order)
{
    const std::string& host = order.reach.nodes.at(0).host;
    if (order.path.empty() || order.path.find("://") != std::string::npos ||
        (!order.path.starts_with('/') && host != "local")) {
        throw BadInput(fmt::format("cannot test in {}: it is not the whole path of a directory. Write it as {} sees "
                                   "it, like \"/mnt/vendor-a\".",
                                   quote(order.path), host));
    }
    return std::filesystem::absolute(order.path).lexically_normal().string();
}

} // namespace

std::vector<Plan> gpuTestPlans(const GpuTestOrder& order)
{
    const Node& node = order.reach.nodes.at(0);
    const std::string start =
        fmt::format(head, fmt::arg("host", tomlString(node.host)), fmt::arg("name", gpuTestCandidate),
                    fmt::arg("path", tomlString(absolutePathOf(order))));
    const std::string common =
        fmt::format("dataset_size = \"128MiB\"\nwarmup = \"500ms\"\nduration = \"{}\"\n", spell(order.length));
    const auto both = [&](const char* engine) {
        std::string text;
        // Writes first, so that the reads also check what they left.
        for (const auto& [operation, reads] : {std::pair{"writes", 0}, std::pair{"reads", 100}}) {
            text += fmt::format(transfers, fmt::arg("engine", engine), fmt::arg("operation", operation),
                                fmt::arg("reads", reads)) +
                    common;
        }
        return text;
    };
    std::vector<Plan> plans;
    for (const std::string& work :
         {both("cuda"), both("cufile"), fmt::format(training, fmt::arg("gpus", order.gpus)) + common}) {
        Plan& plan = plans.emplace_back(parsePlan(start + work, "gpu-test"));
        plan.sshConfig = order.reach.sshConfig;
        plan.nodes.at(0).reach = node.reach;
    }
    return plans;
}

} // namespace fg
