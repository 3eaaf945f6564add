#include "core/settings/command.h"

#include "core/measure/text.h"
#include "core/settings/kinds.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::string_view allReduce = R"(mpirun --host "$1" all_reduce_perf -b 1g -e 1g -g 1)";
constexpr std::size_t longestCommand = 8192;

std::optional<std::string> canonicalCommand(std::string_view text)
{
    const std::string line = replaceAll(trim(text), "\r\n", "\n");
    if (line.empty() || line.size() > longestCommand || line.find('\0') != std::string::npos) {
        throw BadInput(line.empty() ? "it is empty. Give a line for sh."
                                    : "it is too long, or no text. Put it in a script on the nodes, and name that.");
    }
    return line == allReduce ? std::nullopt : std::optional(line);
}

/// Of the common ones, those that still mean something. Whoever lists workloads asks each for its cache and engine.
std::vector<Setting> withTimes(std::vector<Setting> own)
{
    for (Setting& setting : withCommonSettings({})) {
        if (setting.name == "cache" || setting.name == "engine") {
            setting.byDefault = setting.name == "cache" ? "untouched" : "auto";
            setting.choices = {setting.byDefault};
            setting.help = "The command does its own I/O, so there is no choice.";
            setting.silentAtDefault = true;
        } else if (setting.name != "warmup" && setting.name != "duration" && setting.name != "shrink") {
            continue;
        }
        own.push_back(std::move(setting));
    }
    return own;
}

} // namespace

std::string commandLine(const WorkloadSettings& command)
{
    return command.isSet("command") ? command.notation("command") : std::string(allReduce);
}

bool expectsNcclTests(const WorkloadSettings& command)
{
    if (command.isSet("output")) {
        return command.choice("output") == "nccl-tests";
    }
    // These endings cover all of its programs: all_reduce_perf, reduce_scatter_perf, all_gather_perf and so on.
    constexpr std::array programs{"reduce_perf",   "scatter_perf",  "gather_perf",   "broadcast_perf",
                                  "alltoall_perf", "sendrecv_perf", "hypercube_perf"};
    const std::string line = commandLine(command);
    return std::ranges::any_of(programs, [&](const char* name) { return line.find(name) != std::string::npos; });
}

WorkloadKind commandKind()
{
    using enum SettingType;
    return {
        .name = "command",
        .help = "A command of your own, such as nccl-tests, run again and again and timed.",
        .settings = withTimes({
            {.name = "command",
             .type = Choice,
             .byDefault = allReduce,
             .help = "What to run. `$1` and `$FEEDGAUGE_HOSTS` list the workload's nodes, with commas.",
             .choices = {allReduce},
             .notation = {"any line for `sh`", canonicalCommand}},
            {.name = "on",
             .type = Choice,
             .byDefault = "first",
             .help = "The nodes that run it. A launcher such as mpirun needs only the first.",
             .choices = {"first", "every"}},
            {.name = "output",
             .type = Choice,
             .byDefault = "auto",
             .help = "With `nccl-tests`, bus bandwidth governs, and with `other` the command's time. `auto` goes by "
                     "the program's name.",
             .choices = {"auto", "nccl-tests", "other"}},
        }),
        .check = [](const WorkloadSettings&) {},
        .dataset = [](const WorkloadSettings&) { return DatasetShape{}; },
        .governingMetric =
            [](const WorkloadSettings& settings) {
                return std::string(expectsNcclTests(settings) ? "collective.throughput" : "command.p50");
            },
        .flatOut = nullptr,
    };
}

} // namespace fg
