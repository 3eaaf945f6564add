#pragma once

#include "core/record/run.h"

// One job across nodes. The workbench gives these facts to each node of a stream, and no agent may supply them.
namespace fg {

namespace fact {
inline constexpr std::string_view jobPrefix = "job.";
/// The fingerprint that the run's work has on one node, if that is another: there is nobody to meet there.
inline constexpr const char* jobFingerprintAlone = "job.fingerprint_alone";
/// The plan's fingerprint, if the run has another; and, on the nodes that could not link, why not.
inline constexpr const char* jobFingerprintPlanned = "job.fingerprint_planned";
inline constexpr const char* jobUnlinked = "job.unlinked";
/// The network interface on which the node was linked.
inline constexpr const char* jobInterface = "job.interface";
} // namespace fact

/// The part of the job's stall in which this node was not ready, which several can be at once. Only where nodes meet.
inline constexpr std::string_view heldOthersCounter = "gpu.held_others_ns";

/// Whether the GPUs of several nodes waited for each other.
bool isOneJob(const Run& run);
/// Whether it is training on several nodes, each of which went its own pace.
bool isUncoupled(const Run& run);
/// Whether two runs did the same work on each node, whatever their numbers of nodes. Equal fingerprints are too strict
/// a test, since a job on one node has the fingerprint of uncoupled work.
bool sameWorkAtAnyScale(const Run& one, const Run& other);
/// The fingerprint under which the plan asked for the run.
std::string plannedFingerprint(const Run& run);
/// A stream's settings as WorkloadSettings must be given them. Training that was stored without `meet` was uncoupled.
SettingTexts settingsAsRun(const Stream& stream);

} // namespace fg
