#pragma once

#include "core/analysis/decision/claim.h"
#include "core/analysis/matching.h"

namespace fg {

/// One of the buyer's own workloads, at the largest scale that it ran at.
struct OwnLoad {
    std::string workload;
    ClaimedLoad load;
};

/// Those that only test a claim or a client are left out, and so are those that move no data.
std::vector<OwnLoad> ownLoadsIn(std::span<const MatchedSet> sets);

/// It is answered when the claim tells the buyer what they need, and open while they must still ask the vendor.
struct ClaimQuestion {
    /// "method", "pattern", "tail", "concurrency" or "cache".
    std::string_view code;
    std::string_view question;
    bool answered = false;
    std::string why;
};

/// Always all five.
std::vector<ClaimQuestion> questionsOn(const Claim& claim, std::span<const OwnLoad> own);

} // namespace fg
