#include "core/transfer/import_claims.h"

#include "core/measure/text.h"
#include "core/terms/identity.h"
#include "core/terms/values.h"
#include "core/transfer/import_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// Where it was said may be a file's name, which can change.
bool claimsTheSame(Term one, Term other)
{
    one.values.erase("source");
    other.values.erase("source");
    return saysTheSame(one, other);
}

Term termOf(const SettingTexts& values, const std::string& candidate, const ImportPreview::Batch& batch)
{
    Term claim = tidied({.table = "claim", .values = values});
    claim.values["candidate"] = candidate;
    claim.values.try_emplace("name", "Claim");
    if (batch.files.size() == 1) {
        claim.values.try_emplace("source", asName(batch.files.front().path.filename().string()));
    }
    try {
        checkValues(claim);
    } catch (const BadTerm& problem) {
        batch.files.front().refuse(
            0, fmt::format("cannot import the claim {}: {}", quote(claim.text("name")), problem.what()));
    }
    return claim;
}

/// A later sheet may give other figures under a name that is taken, and neither may be lost.
void makeNameUnique(Term& claim, std::set<std::string>& taken)
{
    const std::string name = claim.text("name");
    for (int number = 2; !taken.insert(identityOf(claim)).second; ++number) {
        claim.values["name"] = fmt::format("{} ({})", name, number);
    }
}

} // namespace

void addClaims(ImportParcel& parcel, ImportOutcome& outcome, const ImportPreview& preview, const Terms& held)
{
    const std::vector<const Term*> earlier = termsIn(held, "claim");
    std::set<std::string> taken;
    for (const Term* claim : earlier) {
        taken.insert(identityOf(*claim));
    }
    for (const ImportPreview::Batch& batch : preview.batches) {
        const std::size_t before = parcel.claims.size();
        for (const SettingTexts& values : batch.results.claims) {
            Term claim = termOf(values, parcel.candidate, batch);
            if (earlier.size() + parcel.claims.size() > mostTermsPerTable) {
                break;
            }
            const auto isRepeated = [&](const Term& other) {
                return identityOf(other) == identityOf(claim) && claimsTheSame(other, claim);
            };
            if (std::ranges::any_of(earlier, [&](const Term* other) { return claimsTheSame(*other, claim); })) {
                ++outcome.claimsAlreadyThere;
            } else if (std::ranges::none_of(parcel.claims, isRepeated)) {
                makeNameUnique(claim, taken);
                parcel.claims.push_back(std::move(claim));
            }
        }
        if (parcel.claims.size() == before) {
            continue;
        }
        if (earlier.size() + parcel.claims.size() > mostTermsPerTable) {
            batch.files.front().refuse(0, fmt::format("an evaluation can have {} claims, and with these it would have "
                                                      "more. Remove some rows.",
                                                      mostTermsPerTable));
        }
        const std::vector<KeptSource> kept = keptSourcesOf(batch);
        for (std::size_t place = 0; place < kept.size(); ++place) {
            parcel.sources.emplace_back(kept[place], batch.files[place].bytes);
        }
    }
    outcome.claimsAdded = parcel.claims.size();
}

} // namespace fg
