#pragma once

#include "core/plan/plan.h"
#include "core/record/queued_run.h"
#include "core/record/run.h"
#include "core/remote/prompter.h"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace fg {

/// What a run's latest intervals show. It is frozen while a node has requests waiting and has completed nothing for
/// a second or more.
enum class Motion : std::uint8_t { Unknown, Moving, Frozen };

/// Where a test of failure stands. When an operator makes the fault, this is what tells them.
struct Cue {
    enum class Stage : std::uint8_t { Before, During, After };

    Stage stage = Stage::Before;
    bool forOperator = false;
    /// Until the next stage.
    Duration left{};
    /// "Make the fault in 5 s", "Undo the fault now".
    std::string text;
};

/// Where the work stands.
struct Status {
    /// "Connecting (3 of 8)", "Writing the dataset (1.2 GiB of 4.0 GiB)", "Measuring (48.0 MiB/s, 12.3k IOPS)".
    /// During a freeze, it begins by naming the node.
    std::string activity;
    Motion motion = Motion::Unknown;
    /// "small reads · rack · Vendor A · repeat 2". Empty outside a run.
    std::string runLabel;
    /// From 1, among the runs that were still to do. Zero before the first.
    std::size_t runNumber = 0;
    std::size_t runCount = 0;
    /// Set once the run is in the evaluation, where its intervals can be read as they arrive.
    std::optional<RunId> run;
    /// Of all the runs still to do, 0 to 1.
    double fraction = 0;
    Duration left{};
    std::optional<Cue> cue;
    /// The nodes whose links are down and being tried again. The activity then tells of that.
    std::size_t cutOff = 0;
};

struct RunOutcome {
    std::string label;
    RunState state = RunState::Complete;
    /// Why it failed, with the node and the next step.
    std::string error;
};

/// What the caller lends to the work. The functions are optional, and are called on the caller's thread.
struct Conduct {
    std::stop_token stop;
    Prompter* prompter = nullptr;
    /// Called several times a second.
    std::function<void(const Status&)> onStatus;
    std::function<void(const RunOutcome&)> onRunEnded;
    /// As each run's turn comes: the runs that are to follow it.
    std::function<void(const std::vector<QueuedRun>&)> onQueue;
    /// Something worth a quiet word, which stops nothing.
    std::function<void(const std::string&)> onNotice;
    /// Asked when only some nodes can be reached, with lines of "HOST: cause. Next step." and the number of nodes
    /// that were and were not. Without it, or on false, the work throws Error with those lines.
    std::function<bool(const std::vector<std::string>& problems, std::size_t missing, std::size_t reached)> goOnWithout;
    /// Those of commandsIn(plan) that the user has seen and allowed. With any other, the work throws BadInput.
    std::vector<std::string> allowedCommands;
    /// Beside which the pictures of the plan's terms lie. Without it, the evaluation keeps those that it has.
    std::filesystem::path planFile;
};

struct PlanOutcome {
    /// Runs that the evaluation held already.
    std::size_t held = 0;
    std::size_t completed = 0;
    std::size_t failed = 0;
    /// Still to do: after a stop, a lost or absent node, or a failure of the same workload on the same candidate.
    std::size_t left = 0;
    bool stopped = false;
};

/// Runs what `evaluation` does not yet hold of the plan, creating the file if need be, and takes its terms in
/// first. A run that its agents went on with, after an earlier call lost them, is completed.
/// Throws BadInput or Error when no run could start or the file cannot be written; a run that fails is in the
/// outcome instead.
PlanOutcome runPlan(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct);

struct WorkLeft {
    /// Runs that the evaluation holds already.
    std::size_t held = 0;
    std::size_t runs = 0;
    /// Without the time to write datasets.
    Duration time{};
    /// In the order of running.
    std::vector<QueuedRun> queue;
};

/// What `runPlan` would still do. It only reads, and the evaluation need not exist. Throws BadInput or Error.
WorkLeft workLeft(const Plan& plan, const std::filesystem::path& evaluation);

/// What one node found at one candidate's path.
struct Finding {
    std::string candidate;
    std::string host;
    /// Empty when all is well; otherwise the cause and the next step.
    std::string problem;
    Facts facts;
    Bytes free;
    Bytes needed;
};

/// Connects and tries everything that could fail later. Throws Error when nodes cannot be reached, or Cancelled.
std::vector<Finding> checkPlan(const Plan& plan, const Conduct& conduct);

/// Lines of "HOST: cause. Next step."; none when all is well.
std::vector<std::string> problemsIn(std::span<const Finding> findings);

/// What does not stop a run but looks like a mistake, such as a mount that one node lacks.
std::vector<std::string> warningsIn(std::span<const Finding> findings);

struct CleanOutcome {
    Bytes freed;
    /// One line for each place that could not be cleaned.
    std::vector<std::string> problems;
};

/// Removes datasets and agents from the nodes. Throws Error when nodes cannot be reached, or Cancelled.
CleanOutcome cleanPlan(const Plan& plan, const Conduct& conduct);

struct StopOutcome {
    /// The agents that were there, and have been ended.
    std::size_t found = 0;
    /// Lines for the nodes that could not be reached.
    std::vector<std::string> problems;
};

/// Ends the agents that an evaluation left on the plan's nodes or, without one, any that have lost their workbench.
/// They undo their faults and remove their scratch. Throws BadInput, Error when no node can be reached, or Cancelled.
StopOutcome stopAgents(const Plan& plan, const std::optional<std::filesystem::path>& evaluation,
                       const Conduct& conduct);

/// Evaluates this machine's disk against its memory in under a minute, and leaves nothing behind but the evaluation.
PlanOutcome runDemo(const std::filesystem::path& evaluation, const Conduct& conduct);

} // namespace fg
