#include "core/transfer/export_text.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/imported.h"
#include "core/record/watched_job.h"
#include "core/store/long_read.h"
#include "core/store/new_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <set>

namespace fg {
namespace {

/// The streams of a mix count once.
std::size_t countRuns(std::span<const Run> runs, const std::function<bool(const Run&)>& holds)
{
    std::set<RunId> ids;
    for (const Run& run : runs) {
        if (holds(run)) {
            ids.insert(run.id);
        }
    }
    return ids.size();
}

std::string describeRuns(std::span<const Run> runs)
{
    std::vector<std::string> parts;
    const auto add = [&](std::string_view what, bool (*holds)(const Run&)) {
        if (const std::size_t count = countRuns(runs, holds); count > 0) {
            parts.push_back(fmt::format("{} {}", count, what));
        }
    };
    add("simulated", [](const Run& run) { return run.simulated(); });
    add("imported", isImported);
    add("excluded", [](const Run& run) { return run.exclusion.has_value(); });
    add("not complete", [](const Run& run) { return run.state != RunState::Complete; });
    const std::string all = plural(countRuns(runs, [](const Run& /*run*/) { return true; }), "run");
    return parts.empty() ? fmt::format("It holds {}.", all)
                         : fmt::format("It holds {}, and marks {}.", all, join(parts, ", "));
}

} // namespace

std::vector<std::string> exportText(const ExportTask& task, const TextExport& write)
{
    NewFile file(task.output);
    std::vector<std::string> sentences;
    readUndisturbed(task.evaluation, [&](const StoreReader& store) {
        std::vector<Run> runs = chosenRuns(store.runs(), task.options);
        const std::size_t watches = std::erase_if(runs, isWatch);
        if (runs.empty()) {
            throw BadInput("cannot export: these runs only watched a job, or profiled it, so they have no operations "
                           "of their own. "
                           "`feedgauge profile FILE --json` gives their figures.");
        }
        std::ofstream out(file.draft(), std::ios::binary | std::ios::trunc);
        const auto check = [&] {
            if (!out) {
                throw Error(fmt::format("cannot write {}: {}. Make room, or choose another folder.",
                                        task.output.string(), systemMessage(errno)));
            }
            if (task.stop.stop_requested()) {
                throw Cancelled();
            }
        };
        sentences = write(store, runs, [&](std::string_view text) {
            out << text;
            check();
        });
        out.close();
        check();
        sentences.insert(sentences.begin(), describeRuns(runs));
        if (watches > 0) {
            sentences.push_back(
                fmt::format("It leaves out {} that only watched a job, or profiled it.", plural(watches, "run")));
        }
    });
    file.publish();
    return sentences;
}

std::vector<Interval> finestRows(const StoreReader& store, const Run& run, std::optional<std::size_t> node,
                                 std::int64_t from, std::int64_t to)
{
    // The single ticks of a coarser copy are only its extremes, which would be taken for the usual.
    const std::int64_t span = node ? store.grain(run.id).node : store.grain(run.id).pool;
    return span == 0 ? std::vector<Interval>() : store.rows(run.id, run.leadStream, node, span, from, to);
}

void noteCoarseness(const StoreReader& store, std::span<const Run> runs, bool ofNodes,
                    std::vector<std::string>& sentences)
{
    const std::size_t coarse = countRuns(runs, [&](const Run& run) {
        const Grain grain = store.grain(run.id);
        return grain.pool != 1 || (ofNodes && grain.node != 1);
    });
    if (coarse > 0) {
        sentences.push_back(fmt::format("This slim copy lacks single ticks of {}, so longer stretches stand in for "
                                        "them. Export the full evaluation for each tick.",
                                        plural(coarse, "run")));
    }
}

} // namespace fg
