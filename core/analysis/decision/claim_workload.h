#pragma once

#include "core/analysis/decision/claim.h"

namespace fg {

/// A `block` workload that tests a claim.
struct ClaimWorkload {
    /// It tells the load, and neither the vendor nor the product, since every candidate runs it.
    std::string name;
    /// The claim's, with assumptions for the rest, and within what a plan allows. It has no clients.
    ClaimedLoad load;
    /// The TOML beneath [[workload]], with a comment on each assumption.
    std::vector<std::string> lines;
};

ClaimWorkload workloadFor(const Claim& claim);
/// The whole table, to append to a plan.
std::string workloadForClaim(const Term& claim);

/// Whether workloadFor() gave this name, so that it says nothing about the buyer's own work.
bool isClaimWorkload(std::string_view name);

} // namespace fg
