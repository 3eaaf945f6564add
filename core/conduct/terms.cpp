#include "core/conduct/terms.h"

#include "core/measure/text.h"
#include "core/plan/source.h"
#include "core/record/watched_job.h"
#include "core/store/last_plan.h"
#include "core/store/plan_terms.h"
#include "core/store/reader.h"
#include "core/store/term_rows.h"
#include "core/store/terms.h"
#include "core/store/writer.h"
#include "core/terms/features.h"

#include <fmt/core.h>

#include <algorithm>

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
            if (stream.kind != watchKind) {
                addWorkloadNames(names, stream.workload, run.sweep ? run.sweep->name : "");
            }
        }
    }
    return names;
}

/// Each vendor's folder may have a quote.toml, so a file without a title is known by its way from the evaluation.
PlanTerms located(PlanTerms said, std::string_view text, const fs::path& file, const fs::path& evaluation)
{
    if (file.empty() || hasTitle(text, file)) {
        return said;
    }
    std::error_code unknown;
    const fs::path folder = fs::proximate(fs::absolute(file, unknown).parent_path(),
                                          fs::absolute(evaluation, unknown).parent_path(), unknown);
    if (!folder.empty() && folder != ".") {
        said.title = printable(folder.string()) + "/" + said.title;
    }
    return said;
}

TermsTakenIn store(const PlanTerms& said, const std::string& planText, const fs::path& evaluation)
{
    std::vector<std::string> notices = lostPicturesIn(said.terms);
    std::ranges::copy(keptByOtherPlans(readTermState(evaluation), said), std::back_inserter(notices));
    return {storePlanTerms(evaluation, said, planText), std::move(notices)};
}

[[noreturn]] void refuseEmpty(const fs::path& file)
{
    throw BadInput(fmt::format("cannot take terms from {}: it is empty, or has only comments. Write a plan or terms "
                               "in it, or name another file.",
                               file.string()));
}

} // namespace

TermsTakenIn takeInTerms(const Plan& plan, const fs::path& evaluation, const fs::path& planFile)
{
    const PlanTerms said = located(termsOfPlan(plan, planFile), plan.text, planFile, evaluation);
    if (isMissing(evaluation)) {
        StoreWriter(evaluation).adoptPlan(plan.title, plan.text, said.candidates);
    }
    return store(said, plan.text, evaluation);
}

std::size_t termChangesIn(const Plan& plan, const fs::path& evaluation, const fs::path& planFile)
{
    const PlanTerms said = located(termsOfPlan(plan, planFile), plan.text, planFile, evaluation);
    return isMissing(evaluation) ? said.terms.size() : previewPlanTerms(evaluation, said).size();
}

TermsTakenIn takeInFile(const fs::path& file, const fs::path& evaluation)
{
    const std::string text = readPlanFile(file);
    if (!hasOnlyTerms(text, file)) {
        return takeInTerms(parsePlan(text, file), evaluation, file);
    }
    const bool isEmpty = saysNothing(text, file);
    if (isEmpty && isMissing(evaluation)) {
        refuseEmpty(file);
    }
    const PlanTerms said = located(parseTermsFile(text, file, namesIn(evaluation)), text, file, evaluation);
    // To empty a file is the way to take back all that it said.
    if (isEmpty && !readTermState(evaluation).planned.contains(said.title)) {
        refuseEmpty(file);
    }
    return store(said, "", evaluation);
}

} // namespace fg
