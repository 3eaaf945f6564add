#pragma once

#include "core/plan/schedule.h"

namespace fg {

/// One of each set of runs that differ only in their repeat.
std::vector<PlannedRun> withoutRepeats(std::span<const PlannedRun> runs);

/// The plan's runs without their repeats, for each candidate.
std::vector<std::vector<PlannedRun>> runsByCandidate(const Plan& plan);

/// What the datasets of one candidate's runs take on each of the plan's nodes. They stay, in the workspace of their
/// stream, and workloads with the same shape of dataset share it.
std::vector<Bytes> datasetsByNode(const Plan& plan, std::span<const PlannedRun> runs);

/// The largest plan's sums do not fit into 64 bits.
using ManyBytes = __uint128_t;
ManyBytes sumOf(std::span<const Bytes> amounts);
Bytes saturated(ManyBytes bytes);

} // namespace fg
