#include "core/analysis/diagnosis/explain.h"

#include "core/analysis/diagnosis/causes.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/signals/endpoints.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace fg {
namespace {

using cause::Lead;

struct CauseRow {
    std::string_view code;
    Lead (*lookFor)(const Circumstances&);
};

/// A cause comes before those that can follow from it.
constexpr std::array causes{
    CauseRow{"planned_fault", cause::plannedFault},
    CauseRow{"path_lost", cause::pathLost},
    CauseRow{"checkpoint_burst", cause::checkpointBurst},
    CauseRow{"hot_drive", cause::hotDrive},
    CauseRow{"link_saturated", cause::linkSaturated},
    CauseRow{"target_queue", cause::targetQueue},
    CauseRow{"metadata_contention", cause::metadataContention},
    CauseRow{"client_cpu", cause::clientCpu},
    CauseRow{"slow_node", cause::slowNode},
};

std::string figureOf(const Circumstances& at, const Metric& metric)
{
    std::string text = fmt::format("{} of {}", phraseOf(metric, at.run), metric.text(at.episode.measured));
    if (at.episode.throughout) {
        return text + " over the whole run";
    }
    return metric.of(at.survey.usual) ? fmt::format("{}, against {} as a rule", text, metric.text(at.survey.usual))
                                      : text;
}

std::string symptomOf(const Circumstances& at)
{
    const Episode& episode = at.episode;
    const std::string operation = emphasisOf(at.run).latency;
    std::vector<std::string> parts;
    if (episode.frozen > 0ns) {
        parts.push_back(fmt::format("a freeze, with a wait of at least {}", format(episode.frozen)));
    }
    if (episode.stalls) {
        parts.push_back(figureOf(at, *Metric::named("gpu.stall")));
    } else if (episode.throughout) {
        const Tally& work = episode.measured.ops.at(operation);
        parts.push_back(
            fmt::format("behind its pace, with {} of the run's work not done at its end",
                        format(100 * static_cast<double>(work.unfinished) / static_cast<double>(work.latency.count()),
                               Unit::Percent)));
    }
    if (episode.hasTail && episode.frozen == 0ns) {
        parts.push_back(figureOf(at, *Metric::named(operation + ".p99")));
    }
    std::string symptom = join(parts, "; ");
    symptom.at(0) = static_cast<char>(std::toupper(static_cast<unsigned char>(symptom.at(0))));
    return symptom;
}

/// What the run's own figures show, which is all that is left when no cause is found.
void describeWork(const Circumstances& at, std::vector<std::string>& evidence)
{
    const auto add = [&](std::string_view what, TimeSpent during, TimeSpent calm) {
        if (during.mean()) {
            evidence.push_back(fmt::format("{} took {} on average{}.", what, format(*during.mean(), Unit::Nanoseconds),
                                           at.against(calm.mean(), Unit::Nanoseconds)));
        }
    };
    constexpr std::array<std::string_view, 1> reads{"read"};
    constexpr std::array<std::string_view, 1> writes{"write"};
    add("Reads", timeSpentOn(at.during, reads), timeSpentOn(at.calm, reads));
    add("Writes", timeSpentOn(at.during, writes), timeSpentOn(at.calm, writes));
    for (const NeighbourLoad& other : at.neighbours) {
        evidence.push_back(fmt::format("{} ran beside it, and moved {}.", quote(other.workload),
                                       format(bytesPerSecondIn(other.during), Unit::BytesPerSecond)));
    }
}

void leaveUnexplained(const Circumstances& at, std::span<const Lead> leads, Diagnosis& diagnosis)
{
    diagnosis.code = "unexplained";
    diagnosis.cause = "Unexplained";
    describeWork(at, diagnosis.evidence);
    std::vector<std::string> ruledOut;
    std::vector<std::string> unseen;
    for (const Lead& lead : leads) {
        if (lead.weight == Lead::Weight::Doubtful) {
            diagnosis.evidence.push_back(lead.evidence.front());
        } else if (lead.weight == Lead::Weight::RuledOut) {
            ruledOut.push_back("Ruled out: " + lead.evidence.front());
        } else if (lead.weight == Lead::Weight::Unseen) {
            unseen.push_back(lead.evidence.front());
        }
    }
    std::ranges::move(ruledOut, std::back_inserter(diagnosis.evidence));
    if (!unseen.empty()) {
        diagnosis.evidence.push_back(fmt::format("Not collected for this time: {}.", join(unseen, "; ")));
    }
    const bool seesStorage = std::ranges::any_of(at.watched, [](const NodeEvidence& node) {
        return node.during.node.isServer || !node.during.named(sig::endpointQueue).empty();
    });
    diagnosis.remedy = unseen.empty() || seesStorage
                           ? "Ask for the logs of the storage and the switches at this time."
                           : "To see more, name the storage's servers or its metrics endpoint in the plan, "
                             "and run it again with telemetry.";
}

} // namespace

Diagnosis explainEpisode(const Circumstances& at)
{
    Diagnosis diagnosis{.from = at.from(), .to = at.to(), .symptom = symptomOf(at)};
    std::vector<Lead> leads;
    leads.reserve(causes.size());
    for (const auto& [code, lookFor] : causes) {
        const Lead& lead = leads.emplace_back(lookFor(at));
        if (lead.weight != Lead::Weight::Likely) {
            continue;
        }
        if (!diagnosis.code.empty()) {
            diagnosis.evidence.push_back("Also seen: " + lead.evidence.front());
            continue;
        }
        diagnosis.code = code;
        diagnosis.cause = lead.title;
        diagnosis.evidence = lead.evidence;
        diagnosis.remedy = lead.remedy;
        diagnosis.host = lead.host;
        diagnosis.signal = lead.signal;
    }
    if (diagnosis.code.empty()) {
        leaveUnexplained(at, leads, diagnosis);
    }
    return diagnosis;
}

} // namespace fg
