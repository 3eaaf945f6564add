#include "agents/commands/command_run.h"

#include "agents/commands/shell_group.h"
#include "agents/session/place.h"
#include "core/measure/nccl.h"
#include "core/measure/text.h"
#include "core/settings/command.h"

#include <fmt/core.h>

#include <cmath>
#include <thread>

namespace fg {
namespace {

/// Of a failed command's output.
constexpr std::size_t tailBytes = 600;
/// While failures are only counted, so that one that comes at once does not flood the node with processes.
constexpr Duration restAfterFailure = 100ms;

/// A command sends no operations through an engine, so of a workload it has only what it times.
class CommandSeries : public Workload {
public:
    [[nodiscard]] Needs needs() const override { return {.kinds = {OpKind::Command, OpKind::Collective}}; }
    void advance(RunTime /*now*/, std::span<const Completion> /*completed*/, Actions& actions) override
    {
        actions.done = true;
    }
};

/// What one time that the command ran gave.
struct Attempt {
    void take(std::string_view piece)
    {
        nccl.add(piece);
        tail += piece;
        if (tail.size() > tailBytes) {
            tail = "..." + tail.substr(tail.size() - tailBytes);
        }
    }

    /// Empty if it did what was expected.
    [[nodiscard]] std::string trouble(bool expectsNccl) const
    {
        if (status == 0 && (!expectsNccl || nccl.largest())) {
            return {};
        }
        const std::string cause = status != 0
                                      ? fmt::format("it ended with status {}. Try it by hand on that node.", status)
                                      : R"(it printed no table of nccl-tests. To only time it, set output = "other".)";
        return fmt::format("cannot measure the command: {} {}", cause,
                           trim(tail).empty() ? "It printed nothing." : "Its output ends:\n" + printable(trim(tail)));
    }

    RunTime began{};
    int status = 0;
    NcclOutput nccl;
    std::string tail;
};

/// The plan's name without a user, as other programs would reach the node.
std::string reachable(std::string_view host)
{
    return host == "local" ? "localhost" : std::string(host.substr(host.rfind('@') + 1));
}

ShellGroup::Orders ordersFor(const wire::Prepare& request, const WorkloadSettings& settings,
                             std::span<const wire::Peer> peers)
{
    std::vector<std::string> hosts(peers.size());
    std::ranges::transform(peers, hosts.begin(), [](const wire::Peer& peer) { return reachable(peer.node); });
    const std::string list = join(hosts, ",");
    return {commandLine(settings),
            list,
            {"FEEDGAUGE_HOSTS=" + list, "FEEDGAUGE_HOST=" + hosts.at(request.node),
             fmt::format("FEEDGAUGE_NODES={}", request.nodes), fmt::format("FEEDGAUGE_NODE={}", request.node),
             "FEEDGAUGE_PATH=" + request.target.path}};
}

/// One that ended after the run did stays in flight, and so counts as unfinished.
void record(Load& load, Duration zero, const Attempt& attempt, bool failed)
{
    Meter& meter = load.meter(0);
    meter.enter();
    if (const RunTime now = monotonicNow() - zero; now < load.end()) {
        Sheet& sheet = meter.sheetAt(now);
        meter.markDone(0);
        if (failed) {
            ++sheet.row(OpKind::Command).errors;
        } else {
            sheet.row(OpKind::Command).latency.record(now - attempt.began);
            sheet.completions.add(now);
        }
        if (const std::optional<NcclRow>& largest = attempt.nccl.largest(); largest && !failed) {
            // So that bytes over time give the bus bandwidth back, also when many are pooled.
            Sheet::Row& row = sheet.row(OpKind::Collective);
            row.latency.record(largest->time);
            row.bytes +=
                static_cast<std::uint64_t>(std::llround(largest->busBytesPerSecond * toSeconds(largest->time)));
        }
    }
    meter.leave();
}

void repeat(ShellGroup& shell, Load& load, Duration zero, bool expectsNccl)
{
    const auto goesOn = [&] { return monotonicNow() - zero < load.end(); };
    while (goesOn() && !load.hasTrouble()) {
        Attempt attempt{.began = monotonicNow() - zero};
        load.meter(0).markInFlight(0, OpKind::Command, attempt.began);
        const std::optional<int> status = shell.run([&](std::string_view piece) { attempt.take(piece); }, goesOn);
        if (!status) {
            return;
        }
        attempt.status = *status;
        const std::string trouble = attempt.trouble(expectsNccl);
        // First, or the workbench could hear of an error before its cause.
        if (!trouble.empty() && !load.toleratesErrors() && goesOn()) {
            load.reportTrouble(trouble);
        }
        record(load, zero, attempt, !trouble.empty());
        if (!trouble.empty()) {
            std::this_thread::sleep_for(restAfterFailure);
        }
    }
}

} // namespace

void runCommand(const wire::Prepare& request, const WorkloadSettings& settings, Task& task)
{
    Facts facts = openPlace(request.target, task.effort(), true)->facts();
    facts[fact::path] = request.target.path;
    task.answer({wire::Paused{request.id}});
    const wire::Proceed word = task.mailbox().take(task.effort().token());

    Workloads series;
    series.push_back(std::make_unique<CommandSeries>());
    const auto load =
        std::make_shared<Load>(series, Timeline{settings.time("warmup"), settings.time("duration"), request.interval});
    const std::stop_callback abandon(task.effort().token(), [&] { load->abandon(); });
    std::optional<ShellGroup> shell;
    if (request.node == 0 || settings.choice("on") == "every") {
        shell.emplace(ordersFor(request, settings, word.peers));
    }
    task.answer({wire::Ready{request.id, facts}, load});
    if (const std::optional<Duration> zero = load->awaitStart(); zero && shell) {
        try {
            repeat(*shell, *load, *zero, expectsNcclTests(settings));
        } catch (const Error& error) {
            load->reportTrouble(error.what());
        }
    }
}

} // namespace fg
