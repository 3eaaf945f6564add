#pragma once

#include "core/terms/reconcile.h"

#include <filesystem>

// Both throw BadInput or Error, and then the evaluation is as it was.
namespace fg {

/// What storePlanTerms would change. It only reads.
std::vector<TermChange> previewPlanTerms(const std::filesystem::path& evaluation, const PlanTerms& plan);

/// Writes only if the plan says something new. Its `text`, if it has one, is then the evaluation's plan, so that "Run
/// again" does not bring back the old terms.
std::vector<TermChange> storePlanTerms(const std::filesystem::path& evaluation, const PlanTerms& plan,
                                       const std::string& text);

} // namespace fg
