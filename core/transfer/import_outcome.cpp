#include "core/measure/text.h"
#include "core/transfer/import.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string runsAndClaims(std::size_t runs, std::size_t claims)
{
    if (runs > 0 && claims > 0) {
        return fmt::format("{} and {}", plural(runs, "run"), plural(claims, "claim"));
    }
    return claims > 0 ? plural(claims, "claim") : plural(runs, "run");
}

} // namespace

std::string describe(const ImportOutcome& outcome)
{
    std::string text = "There was nothing to add.";
    if (!outcome.added.empty() || outcome.claimsAdded > 0) {
        text = fmt::format("Imported {}.", runsAndClaims(outcome.added.size(), outcome.claimsAdded));
    }
    if (outcome.alreadyThere + outcome.claimsAlreadyThere > 0) {
        text += fmt::format(" Skipped {} that this evaluation already had.",
                            runsAndClaims(outcome.alreadyThere, outcome.claimsAlreadyThere));
    }
    return text;
}

} // namespace fg
