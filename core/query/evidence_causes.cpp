#include "core/query/evidence_causes.h"

#include "core/measure/text.h"
#include "core/query/alerts.h"
#include "core/query/evidence_run.h"
#include "core/query/jobs.h"
#include "core/query/time_text.h"
#include "core/record/imported.h"
#include "core/record/signals/drives.h"
#include "core/record/watched_job.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

CaptionedCells tableOf(std::span<const Diagnosis> diagnoses)
{
    CaptionedCells table{.cells = {.columns = {{"When", true}, {"Likely cause"}}}};
    for (const Diagnosis& diagnosis : diagnoses) {
        table.cells.rows.push_back({{whenText(diagnosis), toSeconds(diagnosis.from)}, {diagnosis.cause}});
    }
    table.caption = diagnoses.empty() ? "No episode of stall or long tail stands out from the rest of this run."
                                      : fmt::format("{} of stall or long tail.", plural(diagnoses.size(), "episode"));
    return table;
}

} // namespace

std::string whenText(const Diagnosis& diagnosis)
{
    return stretchText({toSeconds(diagnosis.from), toSeconds(diagnosis.to)});
}

SignalChoice figureBehind(const Diagnosis& diagnosis, const std::string& operation)
{
    if (diagnosis.code == "checkpoint_burst") {
        return {.metric = "write.throughput"};
    }
    if (diagnosis.host.empty() || diagnosis.signal.empty()) {
        return {.metric = operation + ".iops"};
    }
    // A state has no line, but its changes are marked on any figure of its node.
    return {.host = diagnosis.host,
            .signal = {diagnosis.signal == sig::fabricState ? sig::fabricLivePaths : diagnosis.signal}};
}

std::vector<CauseShare> sharesOf(std::span<const Diagnosis> diagnoses)
{
    std::vector<CauseShare> shares;
    for (const Diagnosis& diagnosis : diagnoses) {
        const auto known =
            std::ranges::find(shares, diagnosis.code, [](const CauseShare& share) { return share.longest->code; });
        CauseShare& share = known == shares.end() ? shares.emplace_back(CauseShare{&diagnosis}) : *known;
        ++share.episodes;
        share.time += diagnosis.to - diagnosis.from;
        if (diagnosis.to - diagnosis.from > share.longest->to - share.longest->from) {
            share.longest = &diagnosis;
        }
    }
    std::ranges::stable_sort(shares, std::greater(), &CauseShare::time);
    return shares;
}

RunCauses readRunCauses(const std::filesystem::path& evaluation, RunKey run)
{
    const Thresholds thresholds = thresholdsIn(termsOf(evaluation));
    const StoreReader store(evaluation);
    const Result result = resultOf(store, runAt(store, run));
    if (isWatch(result.run)) {
        return {.table = {.caption = noLoadOfOurs}};
    }
    RunCauses causes{.diagnoses = diagnosesOf(store, result.run), .alerts = alertsOf(store, result, thresholds)};
    causes.table = tableOf(causes.diagnoses);
    if (isImported(result.run)) {
        causes.table.caption = "An imported run has no telemetry, so no cause can be told.";
    }
    for (const CauseShare& share : sharesOf(causes.diagnoses)) {
        causes.statements.push_back(
            {Concern::None, "Slow: " + share.longest->cause,
             fmt::format("{}, {} in all.", plural(share.episodes, "episode"), timeText(share.time))});
    }
    for (const Alert& alert : causes.alerts) {
        causes.statements.push_back({alert.kind == Alert::Kind::Fault ? Concern::Fault : Concern::Doubt,
                                     "Alert: " + alert.heading, alert.detail});
    }
    return causes;
}

} // namespace fg
