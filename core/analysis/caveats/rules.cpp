#include "core/analysis/caveats/rules.h"

#include "core/analysis/caveats/buckets.h"
#include "core/analysis/caveats/hardware.h"
#include "core/analysis/caveats/imported.h"
#include "core/analysis/caveats/real_gpus.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct Rule {
    const char* code;
    caveat::Message (*find)(const Result&);
    /// It would only bury the cause of a failure, and says little about a run that was cut short.
    bool onlyIfComplete = false;
};

/// The gravest first, since a card shows only one.
constexpr std::array rules{
    Rule{"null_engine", caveat::nullEngine},
    Rule{"not_mounted", caveat::notMounted},
    Rule{"shrunk", caveat::shrunk},
    Rule{"nodes_left_out", caveat::nodesLeftOut},
    Rule{"not_linked", caveat::notLinked},
    Rule{"cache_served", caveat::cacheServed},
    Rule{"gds_fallback", caveat::gdsFallback},
    Rule{"gds_unproven", caveat::gdsUnproven, true},
    Rule{"cache_not_warm", caveat::cacheNotWarm},
    Rule{"attributes_cached", caveat::attributesCached},
    Rule{"unflushed_writes", caveat::unflushedWrites},
    Rule{"unchecked_data", caveat::uncheckedData},
    Rule{"sources_differ", caveat::sourcesDiffer},
    Rule{"staged_from_memory", caveat::stagedFromMemory},
    Rule{"unfinished_work", caveat::unfinishedWork},
    Rule{"freeze", caveat::freeze},
    Rule{"throttled", caveat::throttled},
    Rule{"endpoint_lags", caveat::endpointLags},
    Rule{"retried", caveat::retried},
    Rule{"checkpoints_behind", caveat::checkpointsBehind, true},
    Rule{"outlasted_mix", caveat::outlastedMix, true},
    Rule{"not_steady", caveat::notSteady},
    Rule{"still_filling", caveat::stillFilling},
    Rule{"client_bound", caveat::clientBound, true},
    Rule{"link_bound", caveat::linkBound, true},
    Rule{"small_dataset", caveat::smallDataset, true},
    Rule{"thermal_throttle", caveat::thermalThrottle},
    Rule{"background_traffic", caveat::backgroundTraffic, true},
    Rule{"agent_late", caveat::agentLate, true},
    Rule{"links_late", caveat::linksLate, true},
    Rule{"gpu_shared", caveat::gpuShared, true},
    Rule{"steps_late", caveat::stepsLate, true},
    Rule{"depth_not_reached", caveat::depthNotReached, true},
    Rule{"serialised_writes", caveat::serialisedWrites, true},
    Rule{"writes_unverified", caveat::writesUnverified},
    Rule{"too_few_samples", caveat::tooFewSamples},
    Rule{"clock_uncertain", caveat::clockUncertain},
    Rule{"engine_fallback", caveat::engineFallback},
};

} // namespace

bool caveat::savesCheckpoints(const Run& run)
{
    const Stream& stream = run.lead();
    return stream.kind == "checkpoint" ? stream.setting("mode") == "save" : !stream.setting("checkpoint.size").empty();
}

std::vector<Caveat> caveatsOf(const Result& result)
{
    if (isImported(result.run)) {
        return caveatsOfImport(result.run);
    }
    std::vector<Caveat> caveats;
    for (const Rule& rule : rules) {
        if (rule.onlyIfComplete && result.run.state != RunState::Complete) {
            continue;
        }
        if (caveat::Message message = rule.find(result)) {
            caveats.push_back({rule.code, std::move(*message)});
        }
    }
    return caveats;
}

} // namespace fg
