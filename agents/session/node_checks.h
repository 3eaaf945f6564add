#pragma once

#include "core/record/run.h"

namespace fg {

// What a check finds of the node itself, whatever the candidate is.

/// Notes the interface that a run on so many nodes is to link on, if this node lacks it.
void lookForInterface(const WorkloadSettings& settings, std::uint64_t nodes, Facts& facts);
/// Notes how many of the node's CPUs a Slurm job has.
void lookAtAllocation(Facts& facts);

} // namespace fg
