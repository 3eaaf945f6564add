#include "core/analysis/bucket_fit.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/alerts.h"
#include "core/query/run_telemetry.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace fg {
namespace {

constexpr std::size_t mostRows = 120;

/// One alert, in all the runs of one workload on one candidate.
struct Raised {
    Alert worst;
    const Run* worstRun = nullptr;
    std::size_t runs = 0;
};

struct Group {
    std::string workload;
    std::string candidate;
    std::size_t runs = 0;
    std::map<std::string, Raised> byCode;

    void add(const Run& run, std::vector<Alert> alerts)
    {
        ++runs;
        std::set<std::string> counted;
        for (Alert& alert : alerts) {
            Raised& raised = byCode[alert.code];
            raised.runs += counted.insert(alert.code).second ? 1 : 0;
            if (raised.worstRun == nullptr || alert.gravity > raised.worst.gravity) {
                raised.worst = std::move(alert);
                raised.worstRun = &run;
            }
        }
    }
};

std::vector<Group> groupsOf(const Material& material, const Thresholds& thresholds)
{
    std::vector<std::string> workloads;
    std::map<std::pair<std::ptrdiff_t, std::size_t>, Group> groups;
    for (const Run& run : material.snapshot.runs) {
        if (!run.counts()) {
            continue;
        }
        material.proceed();
        const std::string& workload = run.sweep ? run.sweep->name : run.lead().workload;
        addOnce(workloads, workload);
        const std::pair key(std::ranges::find(workloads, workload) - workloads.begin(),
                            material.snapshot.placeOf(run.candidate));
        groups.try_emplace(key, Group{workload, run.candidate})
            .first->second.add(run, alertsOf(material.snapshot.store, material.resultOf(run), thresholds));
    }
    std::vector<Group> all;
    all.reserve(groups.size());
    for (auto& [key, group] : groups) {
        all.push_back(std::move(group));
    }
    return all;
}

doc::Table tableOf(const Material& material, std::span<const Group> groups)
{
    doc::Table table{
        .title = material.titled("Alerts, at all scales"),
        .columns = {{"Workload"}, {"Candidate"}, {"Alert"}, {"Runs", doc::Column::Kind::Figures}, {"The worst run"}}};
    std::string workload;
    for (const Group& group : groups) {
        for (const auto& [code, raised] : group.byCode) {
            if (table.rows.size() == mostRows) {
                table.caption = fmt::format("The first {}. `feedgauge results --json` has them all.", mostRows);
                return table;
            }
            const bool starts = std::exchange(workload, group.workload) != group.workload;
            table.rows.push_back(
                {{{.text = starts ? workload : ""},
                  material.candidateCell(group.candidate),
                  {.text = raised.worst.heading,
                   .tone = raised.worst.kind == Alert::Kind::Fault ? doc::Tone::Bad : doc::Tone::Doubt},
                  {.text = fmt::format("{} of {}", raised.runs, group.runs)},
                  {.text = fmt::format(
                       "Run {}. {}", raised.worstRun->id,
                       RunTelemetry(material.snapshot.store, *raised.worstRun).words(raised.worst.detail))}},
                 starts});
        }
    }
    return table;
}

} // namespace

Topic alertsSection(const Material& material)
{
    const Thresholds thresholds = thresholdsIn(material.grounds.terms);
    const std::vector<Group> groups = groupsOf(material, thresholds);
    if (groups.empty()) {
        return {};
    }
    std::vector<std::string> raising;
    for (const std::string& candidate : material.snapshot.candidates) {
        if (std::ranges::any_of(
                groups, [&](const Group& group) { return group.candidate == candidate && !group.byCode.empty(); })) {
            raising.push_back(candidate);
        }
    }
    Topic topic{.blocks = {material.lead(raising.empty() ? "No run that counts raised an alert."
                                                         : fmt::format("Runs of {} raised alerts.", listed(raising)))}};
    if (!raising.empty()) {
        topic.blocks.emplace_back(tableOf(material, groups));
    }
    const std::vector<std::string> headings = thresholds.headings();
    const bool sparesBuckets = std::ranges::any_of(
        material.snapshot.runs, [&](const Run& run) { return thresholdsFor(run, thresholds) != thresholds; });
    topic.blocks.emplace_back(doc::Text{
        fmt::format("{}{}Freezes, errors, lost paths and links, and a drive's own warning always raise one. An "
                    "alert is no caveat, and "
                    "changes no verdict. What was not collected can raise none.",
                    headings.empty() ? "" : fmt::format("The thresholds: {}. ", join(headings, "; ")),
                    sparesBuckets ? "A default threshold on latency does not hold for a bucket. " : ""),
        doc::Text::Style::Note});
    return topic;
}

} // namespace fg
