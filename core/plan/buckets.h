#pragma once

#include "core/plan/plan.h"
#include "core/settings/bucket.h"

namespace fg {

/// Why a bucket cannot run one of the plan's workloads, with all that runs beside it. None if it can.
std::optional<SettingError> whyNotInBucket(const Plan& plan, std::size_t workload);
/// Whether the candidate is a bucket that cannot.
bool leavesOut(const Plan& plan, std::size_t candidate, std::size_t workload);

/// What a run keeps as its path. A bucket's has the endpoints too, as the same name elsewhere is other storage.
std::string storedPathOf(const Candidate& candidate);

/// Lines of "WHERE: sentence": the workloads that buckets leave out, and endpoints without TLS.
std::vector<std::string> bucketWarnings(const Plan& plan);

/// "auto", "workbench" or "node".
std::string_view nameOf(CredentialSource source);

/// The certificates of a PEM file, without all else that it holds, such as a private key. Throws BadInput.
std::string certificatesIn(const std::filesystem::path& file);

} // namespace fg
