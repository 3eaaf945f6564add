#pragma once

#include "core/plan/terms.h"

// Taking terms into an evaluation connects to nothing. All of these throw BadInput or Error.
namespace fg {

struct TermsTakenIn {
    std::vector<TermChange> changes;
    /// Of what was passed over.
    std::vector<std::string> notices;
};

/// Creates an evaluation that is missing, with the plan's candidates. Without `planFile`, beside which the plan's
/// pictures lie, those stay as they are.
TermsTakenIn takeInTerms(const Plan& plan, const std::filesystem::path& evaluation,
                         const std::filesystem::path& planFile = {});
/// How many terms that would add, change or remove. It only reads, and the evaluation need not exist.
std::size_t termChangesIn(const Plan& plan, const std::filesystem::path& evaluation,
                          const std::filesystem::path& planFile = {});

/// `file` is a plan, or has only terms. Those must fit the names of an evaluation that exists.
TermsTakenIn takeInFile(const std::filesystem::path& file, const std::filesystem::path& evaluation);

} // namespace fg
