#include "core/plan/fault_reader.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/node_names.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

constexpr auto injectKeys = std::to_array<std::string_view>({"start", "stop", "interface", "host"});
constexpr std::int64_t ticksOfBaseline = 2;
constexpr std::int64_t ticksAfterRecovery = 5;
/// Any less would not show that the recovery lasts.
constexpr Duration leastAfterRecovery = 3s;
constexpr std::size_t longestInterface = 15;
constexpr std::size_t longestCommand = 4096;

std::string readCommand(const Section& inject, std::string_view key)
{
    std::string command = inject.prose(key);
    if (command.size() > longestCommand || command.find('\0') != std::string::npos) {
        inject.fail(key, fmt::format("{}: it is not a command of at most {} bytes. Put it in a script on the node.",
                                     key, longestCommand));
    }
    return command;
}

void checkMeans(const Section& inject, const PlannedFault& fault)
{
    if (fault.interface.empty()) {
        if (fault.start.empty() || fault.stop.empty()) {
            inject.fail(fault.start.empty() ? "start" : "stop",
                        "inject: a fault must be made and undone. Give both start and stop, or an interface, or "
                        "leave inject out to do it by hand.");
        }
    } else if (!fault.start.empty() || !fault.stop.empty()) {
        inject.fail("interface", "inject: it has both an interface and commands. Keep one of the two.");
    } else if (fault.interface.size() > longestInterface || fault.interface.find_first_of("/: ") != std::string::npos) {
        inject.fail("interface", fmt::format("interface: {} is not the name of a network interface. Give one that "
                                             "`ip link` shows on the node, like \"ens1f0\".",
                                             quote(fault.interface)));
    }
}

void readInject(const Section& scenario, const Plan& plan, PlannedFault& fault)
{
    const std::optional<Section> inject = scenario.isTable("inject") ? scenario.table("inject") : std::nullopt;
    if (!inject) {
        if (const std::string text = scenario.text("inject").value_or("");
            !text.empty() && lowerCase(text) != "manual") {
            scenario.fail("inject",
                          fmt::format("inject: {} is not a way to make a fault. Write \"manual\", "
                                      "{{ start = \"...\", stop = \"...\" }} or {{ interface = \"ens1f0\" }}.",
                                      quote(text)));
        }
        return;
    }
    inject->allowOnly(injectKeys);
    fault.start = readCommand(*inject, "start");
    fault.stop = readCommand(*inject, "stop");
    fault.interface = inject->text("interface").value_or("");
    fault.by = fault.interface.empty() ? PlannedFault::By::Commands : PlannedFault::By::Interface;
    checkMeans(*inject, fault);
    const std::vector<std::size_t> hosts = readNodeNames(*inject, "host", plan.nodes);
    if (hosts.size() > 1) {
        inject->fail("host", fmt::format("host: it names {}, and one makes the fault. Name that one.",
                                         plural(hosts.size(), "node")));
    }
    if (!hosts.empty()) {
        fault.host = hosts.front();
    }
}

} // namespace

std::span<const Setting> faultSettings()
{
    using enum SettingType;
    static const auto settings = std::to_array<Setting>({
        {"at", Time, "20s", "100ms", "24h", "When the fault begins, from the end of warm-up."},
        {"lasts", Time, "10s", "100ms", "1h", "How long until it is undone."},
        {"recover_within", Time, "", "100ms", "24h",
         "The objective: from the fault's start until throughput holds 90% of its former level."},
    });
    return settings;
}

PlannedFault readFault(const Section& scenario, const Plan& plan)
{
    PlannedFault fault{.at = Duration(scenario.number(faultSettings()[0])),
                       .lasts = Duration(scenario.number(faultSettings()[1]))};
    if (scenario.has("recover_within")) {
        fault.recoverWithin = Duration(scenario.number(faultSettings()[2]));
    }
    if (const Duration least = ticksOfBaseline * plan.interval; fault.at < least) {
        scenario.fail("at", fmt::format("at: {} leaves too few intervals of {} to know the level before the fault. "
                                        "Raise it to {} or more, or lower interval in [run].",
                                        spell(fault.at), spell(plan.interval), spell(least)));
    }
    readInject(scenario, plan, fault);
    return fault;
}

Duration durationFor(const PlannedFault& fault, Duration interval)
{
    const Duration recovered = std::max(fault.lasts, fault.recoverWithin.value_or(2 * fault.lasts));
    const Duration after = std::max(ticksAfterRecovery * interval, leastAfterRecovery);
    return (fault.at + recovered + after + interval - 1ns) / interval * interval;
}

} // namespace fg
