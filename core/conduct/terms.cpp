#include "core/conduct/terms.h"

#include "core/plan/source.h"
#include "core/store/last_plan.h"
#include "core/store/plan_terms.h"
#include "core/store/reader.h"
#include "core/store/terms.h"
#include "core/store/writer.h"
#include "core/terms/features.h"

namespace fg {
namespace {

namespace fs = std::filesystem;

bool isMissing(const fs::path& evaluation)
{
    std::error_code unknown;
    return !fs::exists(evaluation, unknown);
}

TermNames namesIn(const fs::path& evaluation)
{
    TermNames names;
    try {
        // Its workloads may not have run yet.
        names = namesIn(parsePlan(lastPlanOf(evaluation), evaluation));
    } catch (const PlanError&) { // NOLINT(bugprone-empty-catch): it may rest on files that are not here.
    }
    const StoreReader reader(evaluation);
    names.candidates = reader.candidates();
    names.features = featureNames(termsOf(evaluation));
    for (const Run& run : reader.runs()) {
        for (const Stream& stream : run.streams) {
            addWorkloadNames(names, stream.workload, run.sweep ? run.sweep->name : "");
        }
    }
    return names;
}

} // namespace

TermsTakenIn takeInTerms(const Plan& plan, const fs::path& evaluation, const fs::path& planFile)
{
    const PlanTerms said = termsOfPlan(plan, planFile);
    if (isMissing(evaluation)) {
        StoreWriter(evaluation).adoptPlan(plan.title, plan.text, said.candidates);
    }
    return {storePlanTerms(evaluation, said, plan.text), lostPicturesIn(said.terms)};
}

std::size_t termChangesIn(const Plan& plan, const fs::path& evaluation, const fs::path& planFile)
{
    const PlanTerms said = termsOfPlan(plan, planFile);
    return isMissing(evaluation) ? said.terms.size() : previewPlanTerms(evaluation, said).size();
}

TermsTakenIn takeInFile(const fs::path& file, const fs::path& evaluation)
{
    const std::string text = readPlanFile(file);
    if (!hasOnlyTerms(text, file)) {
        return takeInTerms(parsePlan(text, file), evaluation, file);
    }
    const PlanTerms said = parseTermsFile(text, file, namesIn(evaluation));
    return {storePlanTerms(evaluation, said, ""), lostPicturesIn(said.terms)};
}

} // namespace fg
