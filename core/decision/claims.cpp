#include "core/decision/claims.h"

#include "core/decision/grounds.h"
#include "core/decision/subjects.h"

#include <algorithm>

namespace fg {
namespace {

CheckedClaim check(const Claim& claim, const Grounds& grounds, std::span<const OwnLoad> own)
{
    CheckedClaim checked{
        .claim = claim, .questions = questionsOn(claim, own), .contradictions = contradictionsIn(claim)};
    const MatchedSet* set = setNearest(claim, grounds.snapshot.sets);
    const Standing* standing = set != nullptr ? baselineAmong(grounds.standingsIn(*set), claim.candidate) : nullptr;
    checked.figures = figuresOf(claim, standing);
    if (standing != nullptr) {
        const Run& run = standing->run();
        checked.trial = {.choice = set->key,
                         .workload = run.lead().workload,
                         .scale = run.scale,
                         .nodes = run.nodes.size(),
                         .load = loadOf(run).value_or(ClaimedLoad()),
                         .simulated = run.simulated(),
                         .differences = differencesFrom(claim, run)};
        for (const Result& repeat : standing->repeats) {
            checked.trial->runs.push_back(repeat.run.id);
        }
    }
    return checked;
}

} // namespace

CheckedClaims checkClaims(const Grounds& grounds)
{
    const std::vector<std::string> candidates = subjectsOf(grounds);
    std::vector<Claim> claims;
    for (const std::string& candidate : candidates) {
        for (const Term* term : termsIn(grounds.terms, "claim")) {
            if (term->text("candidate") == candidate) {
                claims.push_back(claimOf(*term));
            }
        }
    }
    const std::vector<OwnLoad> own = ownLoadsIn(grounds.snapshot.sets);
    CheckedClaims checked{.sheets = specSheetsOf(claims, candidates)};
    for (const Claim& claim : claims) {
        checked.claims.push_back(check(claim, grounds, own));
    }
    return checked;
}

} // namespace fg
