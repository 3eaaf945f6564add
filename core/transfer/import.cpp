#include "core/transfer/import.h"

#include "core/analysis/imports.h"
#include "core/measure/text.h"
#include "core/query/replacer.h"
#include "core/query/with_imports.h"
#include "core/record/imported.h"
#include "core/store/terms.h"
#include "core/transfer/import_claims.h"
#include "core/transfer/import_runs.h"
#include "core/transfer/import_traces.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;

bool holdsAnything(const fs::path& evaluation)
{
    std::error_code unknown;
    return fs::exists(evaluation, unknown) && (!fs::is_regular_file(evaluation, unknown) || !fs::is_empty(evaluation));
}

/// As the evaluation spells it, if it has it.
std::string candidateFor(const std::string& asked, std::span<const std::string> candidates)
{
    const std::string name = asName(asked);
    if (name.empty() || name != trim(asked)) {
        throw BadInput(fmt::format("cannot import for the candidate {}: its name must be one short line. Name the "
                                   "storage system that these results are of.",
                                   quote(asked)));
    }
    const auto alike = std::ranges::find(candidates, folded(name), folded);
    return std::ranges::count(candidates, name) > 0 || alike == candidates.end() ? name : *alike;
}

int nextRepeat(const Run& run, std::span<const Run> held)
{
    int last = 0;
    for (const Run& other : held) {
        if (isImported(other) && other.candidate == run.candidate && other.fingerprint == run.fingerprint &&
            other.nodes.size() == run.nodes.size() && samePlace(other, run)) {
            last = std::max(last, other.repeat);
        }
    }
    return last + 1;
}

void addRuns(ImportParcel& parcel, ImportOutcome& outcome, std::vector<PreviewedRun> previewed, std::vector<Run> held)
{
    std::multimap<std::string, std::string> owners;
    for (const Run& run : held) {
        if (isImported(run)) {
            owners.emplace(importOf(run).identity, run.candidate);
        }
    }
    std::set<std::string> others;
    for (PreviewedRun& each : previewed) {
        Run& run = each.item.run;
        run.candidate = parcel.candidate;
        run.uuid = uuidOfImport(run.candidate, each.identity);
        if (std::ranges::count(held, run.uuid, &Run::uuid) > 0) {
            ++outcome.alreadyThere;
            continue;
        }
        if (const auto owner = owners.find(each.identity); owner != owners.end()) {
            others.insert(owner->second);
        }
        run.repeat = nextRepeat(run, held);
        held.push_back(run);
        parcel.runs.push_back(std::move(each.item));
        parcel.sources.insert(parcel.sources.end(), each.sources.begin(), each.sources.end());
    }
    for (const std::string& other : others) {
        outcome.notes.push_back(
            fmt::format("The same figures were imported for {} before. Exclude the runs that are misplaced.", other));
    }
}

ImportParcel parcelFor(const fs::path& evaluation, const ImportPreview& preview, const ImportRequest& request,
                       ImportOutcome& outcome)
{
    std::vector<std::string> candidates;
    std::vector<Run> held;
    Terms terms;
    if (holdsAnything(evaluation)) {
        const StoreReader store(evaluation);
        candidates = store.candidates();
        held = store.runs();
        terms = termsOf(evaluation);
    }
    ImportParcel parcel{.candidate = candidateFor(request.candidate, candidates)};
    addTraces(parcel, outcome, preview, request, held);
    addRuns(parcel, outcome, runsOf(preview, request.workload), std::move(held));
    addClaims(parcel, outcome, preview, terms);
    std::set<std::string> seen;
    std::erase_if(parcel.sources, [&](const auto& source) { return !seen.insert(source.first.sha256).second; });
    for (auto& [source, bytes] : parcel.sources) {
        source.candidate = parcel.candidate;
    }
    return parcel;
}

/// Runs of which the same is to be said are named together.
void addMatches(ImportOutcome& outcome, const fs::path& evaluation, const ImportParcel& parcel)
{
    const SnapshotWithImports snapshot(evaluation);
    std::vector<std::pair<std::string, std::vector<std::string>>> notes;
    for (const ImportParcel::Item& item : parcel.runs) {
        if (isProfilerRun(item.run)) {
            const std::vector<Run> all = snapshot.store.runs();
            outcome.added.push_back(std::ranges::find(all, item.run.uuid, &Run::uuid)->id);
            continue;
        }
        const Run& run = *std::ranges::find(snapshot.runs, item.run.uuid, &Run::uuid);
        outcome.added.push_back(run.id);
        if (const std::string text = run.counts() ? matchRemark(Standing({snapshot.resultOf(run)}), snapshot) : "";
            !text.empty()) {
            const auto same = std::ranges::find_if(notes, [&](const auto& each) { return each.first == text; });
            (same == notes.end() ? notes.emplace_back(text, 0) : *same).second.push_back(std::to_string(run.id));
        }
    }
    for (const auto& [text, runs] : notes) {
        outcome.notes.push_back(
            fmt::format("{} {}: {}", runs.size() == 1 ? "Run" : "Each of runs", join(runs, ", "), text));
    }
}

} // namespace

ImportOutcome importInto(const fs::path& evaluation, const ImportPreview& preview, const ImportRequest& request,
                         const std::stop_token& stop, const std::function<void(double)>& progress)
{
    ImportOutcome outcome{.notes = preview.notes};
    const ImportParcel parcel = parcelFor(evaluation, preview, request, outcome);
    if (!parcel.runs.empty() || !parcel.claims.empty()) {
        storeParcel(evaluation, parcel, stop, progress);
        addMatches(outcome, evaluation, parcel);
    }
    return outcome;
}

} // namespace fg
