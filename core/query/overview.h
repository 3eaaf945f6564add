#pragma once

#include "core/query/views.h"
#include "core/record/queued_run.h"

#include <span>

namespace fg {

/// Where one candidate stands on one workload at one scale.
struct OverviewCell {
    /// The last three are the gravest verdict of the requirements here.
    enum class State : std::uint8_t { NotRun, Unfinished, Failed, Doubtful, Imported, Measured, Unproven, Fail, Pass };

    State state = State::NotRun;
    /// The governing figure. Empty without a complete run.
    std::string value;
    /// "measured · 3 repeats", "pass · 3 repeats", "failed", "cancelled after 0:12", "not run".
    std::string words = "not run";
    /// "gpu03: 4.10 ms". Empty for a single node.
    std::string worstNode;
    /// What the requirements say, the caveats, or why it failed.
    std::vector<std::string> reasons;
    bool simulated = false;
    bool imported = false;
};

struct OverviewRow {
    /// Of its choice. Empty for what is only planned.
    std::string key;
    std::string workload;
    /// "rack · 8 nodes".
    std::string scale;
    /// What the cells' figures are: "read p99". Empty for what is only planned.
    std::string metric;
    /// One for each candidate.
    std::vector<OverviewCell> cells;
};

/// What one candidate lacks: the runs that another candidate has or the plan asks for, and what is unproven or
/// untested.
struct Shortfall {
    std::size_t runs = 0;
    /// Without the time to write datasets.
    Duration time{};
    /// "6 runs, about 12:30", "nothing is missing".
    std::string summary;
    /// "small reads · rack: 2 runs (2:10), which the plan asks for". Empty when nothing is missing.
    std::vector<std::string> lines;
};

struct Overview {
    /// The evaluation's, in the order that gives them their colours, and then those that only the plan has.
    std::vector<std::string> candidates;
    std::vector<OverviewRow> rows;
    /// One for each candidate.
    std::vector<Shortfall> shortfalls;
    /// "4 pass, 1 fail, 4 measured, 2 doubtful, 1 not run".
    std::string summary;
};

/// `planned` is what the open plan has still to run; with any, the evaluation need not exist. Throws BadInput or Error.
Overview readOverview(const std::filesystem::path& evaluation, std::span<const QueuedRun> planned = {});

} // namespace fg
