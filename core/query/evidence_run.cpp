#include "core/query/evidence_run.h"

#include "core/analysis/metric.h"
#include "core/measure/error.h"
#include "core/query/run_telemetry.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/record/mixes.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

/// The run ends a little after its one save or restore does, by a time that is not the storage's.
void noteOwnTime(Interval& totals, const Stream& checkpoint)
{
    const auto whole = totals.ops.find(checkpoint.setting("mode"));
    if (whole != totals.ops.end() && whole->second.unfinished == 0 && whole->second.latency.max() > 0ns) {
        totals.counters[std::string(ownTimeCounter)] = static_cast<std::uint64_t>(whole->second.latency.max().count());
    }
}

} // namespace

Run runAt(const StoreReader& store, RunKey key)
{
    std::optional<Run> whole = store.run(key.run);
    if (!whole || key.stream >= whole->streams.size()) {
        throw BadInput(
            fmt::format("cannot show run {}: the evaluation has no such run. Open the file again.", key.run));
    }
    return std::move(splitMixes({std::move(*whole)}).at(key.stream));
}

Result resultOf(const StoreReader& store, const Run& run)
{
    if (isImported(run)) {
        return resultOfImport(store, run);
    }
    const std::int64_t end = store.pooledEnd(run.id, run.leadStream);
    Result result{.run = run,
                  .pooled = store.merged(run.id, run.leadStream, std::nullopt, 0, end),
                  .warmup = store.merged(run.id, run.leadStream, std::nullopt, run.lead().timeline.firstTick(), 0),
                  .seen = RunTelemetry(store, run).gists()};
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        result.nodes.push_back(store.merged(run.id, run.leadStream, node, 0, end));
    }
    if (run.lead().kind == "checkpoint" && run.lead().setting("every").empty() && run.state == RunState::Complete) {
        noteOwnTime(result.pooled, run.lead());
        for (Interval& node : result.nodes) {
            noteOwnTime(node, run.lead());
        }
    }
    return result;
}

std::string stateText(const Run& run)
{
    std::string state(nameOf(run.state));
    if (!run.exclusion) {
        return state;
    }
    return run.state == RunState::Complete ? "excluded" : state + ", excluded";
}

Concern concernOf(const Run& run)
{
    if (run.state == RunState::Failed) {
        return Concern::Fault;
    }
    return run.counts() ? Concern::None : Concern::Doubt;
}

std::string originText(const Run& run)
{
    return run.simulated() ? "simulated" : run.source;
}

std::string asHeading(std::string words)
{
    if (!words.empty() && words.front() >= 'a' && words.front() <= 'z') {
        words.front() = static_cast<char>(words.front() - 'a' + 'A');
    }
    return words;
}

} // namespace fg
