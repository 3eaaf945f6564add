#pragma once

#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/lab/sshd.h"

#include <nlohmann/json.hpp>

#include <memory>

namespace fg::lab {

using Json = nlohmann::json;

struct PlanParts {
    /// Without one, the only node is "local".
    const Sshd* sshd = nullptr;
    std::string hosts = "local";
    /// Named A, B, C, ...
    std::vector<std::filesystem::path> candidates;
    /// The keys of the one workload.
    std::string workload;
    std::string run = "repeats = 1\nscales = ['slice']";
};

/// The real `feedgauge` program, with a plan and an evaluation in a folder of its own.
class Workbench {
public:
    explicit Workbench(const PlanParts& parts) { setPlan(parts); }

    void setPlan(const PlanParts& parts) const;
    [[nodiscard]] std::filesystem::path plan() const { return folder_ / "plan.toml"; }
    [[nodiscard]] std::filesystem::path evaluation() const { return folder_ / "e.feedgauge"; }

    [[nodiscard]] Outcome command(std::vector<std::string> arguments) const;
    [[nodiscard]] Outcome run() const { return command({"run", plan(), "--store", evaluation()}); }
    /// Throws Error unless the command succeeds.
    [[nodiscard]] Json json(std::vector<std::string> arguments) const;
    /// The "runs" of `results --json`.
    [[nodiscard]] Json runs() const { return json({"results", evaluation()}).at("runs"); }
    /// Runs the plan, which must succeed, and gives its last run.
    [[nodiscard]] Json measure() const;

    [[nodiscard]] std::unique_ptr<Process> start() const;
    /// Starts the plan, and returns once a running run has `seconds` in the evaluation.
    [[nodiscard]] std::unique_ptr<Process> startAndMeasure(double seconds) const;

    ProcessOptions options;

private:
    TempDir folder_;
};

/// The files of the one dataset that the node "local" keeps on a candidate, in the order of their addresses.
std::vector<std::filesystem::path> datasetFiles(const std::filesystem::path& candidate);
/// What they hold, one after another.
std::string readDataset(const std::filesystem::path& candidate);

/// The relays and agents that logins to this server have started.
std::vector<pid_t> agentsOn(const Sshd& sshd);

} // namespace fg::lab
