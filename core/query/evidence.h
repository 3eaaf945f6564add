#pragma once

#include "core/query/evidence_cells.h"
#include "core/record/heat.h"
#include "core/record/remarks.h"
#include "core/record/series.h"

#include <filesystem>
#include <span>

// What Evidence shows. Each function opens the evaluation, reads it and closes it, so they are safe on any thread and
// while a run is being written. They throw BadInput or Error.
namespace fg {

/// A run, or one stream of a mix.
struct RunKey {
    RunId run = 0;
    std::uint32_t stream = 0;

    auto operator<=>(const RunKey&) const = default;
};

struct ListedRun {
    RunKey key;
    std::string candidate;
    int repeat = 1;
    RunState state = RunState::Running;
    bool counts = false;
    /// Equal for matched runs.
    std::string conditions;
    /// What else a search looks through: hosts, reasons, notes, the fingerprint.
    std::string words;
};

struct RunList {
    std::vector<ListedRun> runs;
    /// A row for each of them. The last cells are blank until addTotals().
    Cells cells;
};

/// Every run, excluded and failed ones too. It reads no measurement, so it is quick.
RunList readRunList(const std::filesystem::path& evaluation);

using RunTotals = std::map<RunKey, std::vector<Cells::Cell>>;
/// The figures and the number of caveats of the first of these runs: at least one, and more until the time is up.
RunTotals readRunTotals(const std::filesystem::path& evaluation, std::span<const RunKey> runs, Duration time);
void addTotals(RunList& list, const RunTotals& totals);

/// For each other candidate that has a matched run: one that counts if it can be, of the same repeat, and the latest.
std::vector<ListedRun> counterpartsIn(const RunList& list, RunKey run);

struct RunDetail {
    struct Statement {
        Concern concern = Concern::None;
        std::string heading;
        std::string body;
    };
    struct Named {
        std::string name;
        std::string label;
    };
    struct Operation {
        Named named;
        /// What can be shown by node with it. The first is the usual.
        std::vector<Named> metrics;
    };

    RunKey key;
    std::size_t candidate = 0;
    /// "Run 5 · Array B · training · slice, 64 nodes · repeat 2".
    std::string title;
    /// "complete", "excluded", "failed".
    std::string state;
    Concern concern = Concern::None;
    /// "measured", "simulated", with ", stall emulated" where there are GPUs.
    std::string origin;
    std::optional<std::string> exclusion;
    /// Why it failed or is excluded, its caveats in full, and then what is no reason for doubt.
    std::vector<Statement> statements;
    std::vector<RunNote> notes;
    Cells settings;
    std::vector<std::string> hosts;
    /// The one that the workload is about comes first.
    std::vector<Operation> operations;
    /// In seconds: the time that it has measurements of, and one tick.
    Band extent;
    double interval = 1;
};

RunDetail readRunDetail(const std::filesystem::path& evaluation, RunKey run);

/// What to show of a run: an operation, a metric by node, and a time, which is widened to whole ticks.
struct RunFocus {
    RunKey run;
    std::string operation;
    std::string metric;
    Band window;

    bool operator==(const RunFocus&) const = default;
};

struct RunHeats {
    struct Map {
        std::string title;
        Heat heat;
        /// Why it is empty, if it is.
        std::string absence;
    };

    Map nodes;
    Map latency;
    /// How much time a column holds, and whether zooming in gives more.
    std::string caption;
};

RunHeats readRunHeats(const std::filesystem::path& evaluation, const RunFocus& focus);

struct CaptionedCells {
    Cells cells;
    std::string caption;
    Concern concern = Concern::None;
};

/// A row for each node, the worst by the metric first.
CaptionedCells readNodeTable(const std::filesystem::path& evaluation, const RunFocus& focus);

/// The facts of one node, or without a host of all. Beside another run's, what differs comes first.
CaptionedCells readEnvironment(const std::filesystem::path& evaluation, RunKey run, std::optional<RunKey> other,
                               const std::optional<std::string>& host);

} // namespace fg
