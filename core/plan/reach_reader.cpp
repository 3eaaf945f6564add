#include "core/plan/reach_reader.h"

#include "core/measure/text.h"
#include "core/plan/hosts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto reachKeys = std::to_array<std::string_view>({"by", "job", "via", "command"});
constexpr auto ways = std::to_array<std::string_view>({"ssh", "system-ssh", "slurm", "command"});

Reach::By readWay(const Section& table, Reach::By otherwise)
{
    const std::string text = table.text("by").value_or("");
    if (text.empty()) {
        return otherwise;
    }
    const auto* way = std::ranges::find(ways, replaceAll(lowerCase(text), "_", "-"));
    if (way == ways.end()) {
        table.fail("by", fmt::format("by: {} is not a way to reach nodes. Use \"ssh\", \"system-ssh\", \"slurm\" or "
                                     "\"command\".",
                                     quote(text)));
    }
    return static_cast<Reach::By>(way - ways.begin());
}

void readKey(const Section& table, std::string_view key, bool hasEffect, std::string_view needs, std::string& value)
{
    value = table.text(key).value_or(value);
    if (!value.empty() && !hasEffect) {
        table.fail(key, fmt::format("{0}: it has no effect without by = {1}. Set that, or leave {0} out.", key, needs));
    }
}

void checkVia(const Section& table, const std::string& via)
{
    std::vector<std::string> hosts;
    try {
        hosts = expandHosts(via);
    } catch (const BadInput& error) {
        table.fail("via", fmt::format("via: {}", error.what()));
    }
    if (hosts != std::vector{via}) {
        table.fail("via", fmt::format("via: {} is not one host. Name the one that runs the launcher.", quote(via)));
    }
}

} // namespace

std::span<const std::string_view> waysToReach()
{
    return ways;
}

std::string_view nameOf(Reach::By by)
{
    return ways.at(static_cast<std::size_t>(by));
}

Reach readReach(const Section& owner, const Reach& inherited)
{
    using enum Reach::By;
    const std::optional<Section> table = owner.table("reach");
    if (!table) {
        return inherited;
    }
    table->allowOnly(reachKeys);
    const Reach::By by = readWay(*table, inherited.by);
    Reach reach = by == inherited.by ? inherited : Reach{.by = by};
    readKey(*table, "job", by == Slurm, "\"slurm\"", reach.job);
    readKey(*table, "via", by == Slurm || by == Command, R"("slurm" or "command")", reach.via);
    readKey(*table, "command", by == Command, "\"command\"", reach.command);
    if (reach.job.find_first_not_of("0123456789_+") != std::string::npos) {
        table->fail("job", fmt::format("job: {} is not a Slurm job's number. Give the one that squeue shows, or leave "
                                       "job out to use the job that feedgauge runs in.",
                                       quote(reach.job)));
    }
    if (reach.via == "local") {
        reach.via.clear();
    } else if (!reach.via.empty()) {
        checkVia(*table, reach.via);
    }
    if (by == Command && reach.command.empty()) {
        table->fail("command", "by = \"command\" needs the command that runs a program on a node. Give it, like: "
                               "command = \"kubectl exec -i {host} --\"");
    }
    return reach;
}

} // namespace fg
