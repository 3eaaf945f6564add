#pragma once

#include "agents/session/task.h"

#include <thread>

/// An agent's check and run of one workload, in this process and without a workbench.
namespace fg::test {

struct AgentRun {
    /// Of the check, of preparing, or of the run. Empty if all went well.
    std::string failure;
    bool started = false;
    Facts facts;
    /// All ticks.
    Interval total;

    [[nodiscard]] std::uint64_t counter(std::string_view name) const
    {
        const auto found = total.counters.find(name);
        return found != total.counters.end() ? found->second : 0;
    }
    [[nodiscard]] Tally tally(std::string_view name) const
    {
        const auto found = total.ops.find(name);
        return found != total.ops.end() ? found->second : Tally();
    }
    [[nodiscard]] std::uint64_t transfers() const { return tally("read").count + tally("write").count; }
};

inline Task::Answer answerOf(Task& task)
{
    while (true) {
        if (std::optional<Task::Answer> answer = task.takeAnswer()) {
            return std::move(*answer);
        }
        std::this_thread::sleep_for(2ms);
    }
}

/// The failure, or nothing.
inline std::string checkOnAgent(const std::string& path, const wire::Workload& workload)
{
    const wire::Check request{.target = {path, "local"}, .workloads = {workload}};
    const auto task = Task::launch(0, nullptr, [request](Task& own) { checkCandidate(request, own); });
    const Task::Answer answer = answerOf(*task);
    task->awaitEnd(60s);
    const auto* failure = std::get_if<wire::Failure>(&answer.report);
    return failure != nullptr ? failure->message : "";
}

/// It ends at a failure, or once there have been `enough` reads and writes, so that a busy machine only takes longer.
inline AgentRun runOnAgent(const std::string& path, const wire::Workload& workload, std::uint64_t enough)
{
    AgentRun run;
    const wire::Prepare request{.target = {path, "local"}, .workload = workload, .interval = 100ms};
    const auto task = Task::launch(0, nullptr, [request](Task& own) { prepareAndRun(request, "", own); });
    if (const Task::Answer answer = answerOf(*task); const std::shared_ptr<Load>& load = answer.load) {
        run.started = true;
        run.facts = std::get<wire::Ready>(answer.report).facts;
        for (load->start(monotonicNow()); !load->finished(); std::this_thread::sleep_for(10ms)) {
            while (const std::optional<Interval> tick = load->collect(monotonicNow())) {
                run.total.append(*tick);
            }
            if (load->hasTrouble()) {
                load->endAt({}, monotonicNow());
            } else if (run.transfers() >= enough) {
                load->shortenTo({}, monotonicNow());
            }
        }
        task->awaitEnd(60s);
        run.failure = load->trouble();
    } else {
        task->awaitEnd(60s);
        run.failure = std::get<wire::Failure>(answer.report).message;
    }
    return run;
}

} // namespace fg::test
