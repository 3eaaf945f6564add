#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

#include <array>

namespace fg {

/// The keys of a [[candidate]] that only a bucket has.
inline constexpr auto bucketKeys =
    std::to_array<std::string_view>({"endpoint", "region", "profile", "credentials", "ca_file", "addressing"});

/// Sets the candidate's path and bucket. False if its path is in none, and it then has none of those keys either.
bool readBucket(const Section& section, Candidate& candidate);

/// Notes what each bucket leaves out. Fails where that leaves a table with no candidate, or a bucket with no workload.
/// `origins` has the [[workload]] or [[scenario]] of each of the plan's workloads.
void noteLeftOut(std::span<const Section> candidates, std::span<const Section* const> origins, Plan& plan);

} // namespace fg
