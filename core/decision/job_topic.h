#pragma once

#include "core/analysis/job/fit.h"
#include "core/decision/topics.h"
#include "core/query/jobs.h"

namespace fg {

/// "Run 3 · resnet on Vendor A · 8 nodes".
std::string jobTitleOf(const Run& run);
/// Why there are no figures, with the next step. Empty when there are.
std::string whyNoProfile(const WatchedJob& job);
/// What the figures rest on, and what that leaves open.
std::vector<std::string> limitsOf(const WatchedJob& job);
/// How much is known of the working set, or why nothing is.
std::string workingSetText(const JobProfile& profile);

/// Named after the run, so that a plan can hold several. The job must have figures.
FittedWorkload workloadFittedTo(const WatchedJob& job);

/// The profile, the network brief and the fitted workload. `entered` is the evaluation's [network], and `stall` is what
/// stallBlocks() gives.
doc::Blocks jobBlocks(const WatchedJob& job, const NetworkInputs& entered, const doc::Blocks& stall = {});

/// Every job that was watched or profiled and is not excluded. A vendor's copy has none, as they show a rival's
/// storage.
Topic jobTopic(const Grounds& grounds);

} // namespace fg
