#pragma once

#include "core/plan/plan.h"
#include "core/terms/reconcile.h"

namespace fg {

/// What a plan's terms may refer to, but for features.
TermNames namesIn(const Plan& plan);
/// Adds a workload's name, and those that stand for it among others: its sweep's, its mix's and its suite's.
void addWorkloadNames(TermNames& names, const std::string& workload, const std::string& sweep);

// The rest throw PlanError. Pictures are read from beside `file`. One that is not there keeps its file's name, since a
// plan that an evaluation has kept may be opened anywhere.

/// Checks all but the names, which parsePlan does.
Terms termsOfPlan(std::string_view text, const std::filesystem::path& file);
/// Without a `file`, no picture is found.
PlanTerms termsOfPlan(const Plan& plan, const std::filesystem::path& file);

/// Whether it has no more than comments.
bool saysNothing(std::string_view text, const std::filesystem::path& file);
bool hasTitle(std::string_view text, const std::filesystem::path& file);
/// Whether it has terms or a title, and nothing else.
bool hasOnlyTerms(std::string_view text, const std::filesystem::path& file);
/// Of such a file. `names` are the evaluation's.
PlanTerms parseTermsFile(std::string_view text, const std::filesystem::path& file, const TermNames& names);

/// A sentence for each picture that was not found.
std::vector<std::string> lostPicturesIn(const Terms& terms);

} // namespace fg
