#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_causes.h"
#include "core/query/run_telemetry.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostCausesOfACandidate = 3;

/// The episodes of one candidate's repeats.
struct Episodes {
    std::vector<Diagnosis> all;
    /// One for each.
    std::vector<const Run*> runs;
    Duration measured{};
};

Episodes episodesOf(const Material& material, const Standing& standing)
{
    Episodes episodes{.measured = standing.pooled.length};
    for (const Result& repeat : standing.repeats) {
        material.proceed();
        std::ranges::move(diagnosesOf(material.snapshot.store, repeat.run), std::back_inserter(episodes.all));
        episodes.runs.resize(episodes.all.size(), &repeat.run);
    }
    return episodes;
}

double percentOf(const CauseShare& share, const Episodes& episodes)
{
    return std::min(100.0, 100 * toSeconds(share.time) / toSeconds(std::max(episodes.measured, 1ns)));
}

doc::Cell longestCell(const Material& material, const CauseShare& share, const Episodes& episodes)
{
    const Diagnosis& longest = *share.longest;
    const Run& run = *episodes.runs.at(static_cast<std::size_t>(&longest - episodes.all.data()));
    const RunTelemetry telemetry(material.snapshot.store, run);
    return {.text =
                telemetry.words(fmt::format("Run {}, {}: {}", run.id, whenText(longest), sentence(longest.symptom))),
            .note = telemetry.words(join(longest.evidence, " "))};
}

} // namespace

Topic causesSection(const Material& material)
{
    doc::Table table{
        .title = material.titled("Episodes of stall or long tail"),
        .columns = {{"Workload"}, {"Candidate"}, {"Likely cause"}, {"The longest episode, and the evidence"}},
        .caption = "Each workload at its most telling scale. A cause is inferred from what happened at the same time, "
                   "and is no proof."};
    std::string finding;
    double most = 0;
    for (const Subject& subject : material.subjects) {
        const Matchup& matchup = subject.main();
        const std::size_t first = table.rows.size();
        for (const Standing& standing : matchup.standings) {
            const Episodes episodes = standing.run().counts() ? episodesOf(material, standing) : Episodes();
            std::vector<CauseShare> shares = sharesOf(episodes.all);
            shares.resize(std::min(shares.size(), mostCausesOfACandidate));
            for (const CauseShare& share : shares) {
                const bool starts = table.rows.size() == first;
                const double percent = percentOf(share, episodes);
                const std::string amount = fmt::format("{}, {} of the time", plural(share.episodes, "episode"),
                                                       format(percent, Unit::Percent));
                table.rows.push_back(
                    {{starts ? doc::Cell{.text = matchup.set->workload, .note = matchup.where()} : doc::Cell(),
                      material.candidateCell(standing.run().candidate),
                      {.text = share.longest->cause, .note = amount, .strong = true},
                      longestCell(material, share, episodes)},
                     starts});
                if (percent > most && share.longest->code != "unexplained" && share.longest->code != "planned_fault") {
                    most = percent;
                    finding =
                        fmt::format("The likely cause of the slow episodes of {} in {} is “{}” ({})",
                                    standing.run().candidate, matchup.set->workload, share.longest->cause, amount);
                }
            }
        }
    }
    if (table.rows.empty()) {
        return {};
    }
    Topic topic{
        .blocks = {material.lead(finding.empty() ? "Beyond any planned fault, no signal explains the slow episodes."
                                                 : sentence(finding)),
                   std::move(table)}};
    if (!finding.empty()) {
        topic.findings.push_back(std::move(finding));
    }
    return topic;
}

} // namespace fg
