#pragma once

#include "core/conduct/conduct.h"

namespace fg {

/// For Target::bucket; empty for a candidate that is no bucket. The credentials are read anew for each, so that those
/// that are renewed during a plan reach its later runs, and nothing keeps them. Throws BadInput.
std::string bucketOrderFor(const Candidate& candidate);

/// Why no order can be made for the candidate, with the next step. Empty if one can.
std::string obstacleToBucket(const Candidate& candidate);

/// Adds to a bucket's finding whose credentials the node used, or why it got none from the workbench.
void noteCredentials(const Candidate& candidate, Finding& finding);

/// Lines of "CANDIDATE: sentence", on the credentials that its nodes used.
std::vector<std::string> credentialsIn(std::span<const Finding> findings);

} // namespace fg
