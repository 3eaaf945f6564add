#include "core/analysis/caveats/rules.h"

#include <array>

namespace fg {
namespace {

struct Rule {
    const char* code;
    caveat::Message (*find)(const Result&);
};

/// The gravest first, since a card shows only one.
constexpr std::array rules{
    Rule{"null_engine", caveat::nullEngine},
    Rule{"not_mounted", caveat::notMounted},
    Rule{"cache_served", caveat::cacheServed},
    Rule{"cache_not_warm", caveat::cacheNotWarm},
    Rule{"unflushed_writes", caveat::unflushedWrites},
    Rule{"unchecked_data", caveat::uncheckedData},
    Rule{"unfinished_work", caveat::unfinishedWork},
    Rule{"freeze", caveat::freeze},
    Rule{"not_steady", caveat::notSteady},
    Rule{"client_bound", caveat::clientBound},
    Rule{"agent_late", caveat::agentLate},
    Rule{"depth_not_reached", caveat::depthNotReached},
    Rule{"serialised_writes", caveat::serialisedWrites},
    Rule{"writes_unverified", caveat::writesUnverified},
    Rule{"too_few_samples", caveat::tooFewSamples},
    Rule{"engine_fallback", caveat::engineFallback},
};

} // namespace

std::vector<Caveat> caveatsOf(const Result& result)
{
    std::vector<Caveat> caveats;
    for (const Rule& rule : rules) {
        if (caveat::Message message = rule.find(result)) {
            caveats.push_back({rule.code, std::move(*message)});
        }
    }
    return caveats;
}

} // namespace fg
