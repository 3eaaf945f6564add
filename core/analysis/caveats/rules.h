#pragma once

#include "core/analysis/result.h"

namespace fg::caveat {

/// The evidence and the remedy; none when the caveat does not apply.
using Message = std::optional<std::string>;

/// Its writes are then synced within the time that it gives, and lie in scratch files, which are not read back.
bool savesCheckpoints(const Run& run);

/// Bytes per second while training wrote a checkpoint; 0 if it wrote none.
double checkpointRate(const Interval& node);

// absence.cpp: whether all nodes of the scale took part.
Message nodesLeftOut(const Result& result);

// cache.cpp: whether memory stood in for the storage.
Message cacheServed(const Result& result);
Message smallDataset(const Result& result);
Message cacheNotWarm(const Result& result);
Message unflushedWrites(const Result& result);
Message attributesCached(const Result& result);

// checkpoints.cpp: whether they kept to the plan's times.
Message checkpointsBehind(const Result& result);
Message outlastedMix(const Result& result);

// client.cpp: whether the nodes gave the load that was asked for.
Message depthNotReached(const Result& result);
Message clientBound(const Result& result);
Message agentLate(const Result& result);
Message serialisedWrites(const Result& result);
Message engineFallback(const Result& result);

// data.cpp: whether the right storage was reached, and kept the data.
Message nullEngine(const Result& result);
Message notMounted(const Result& result);
Message uncheckedData(const Result& result);
Message writesUnverified(const Result& result);

// hardware.cpp: whether drives and GPUs worked as they should.
Message thermalThrottle(const Result& result);
Message gdsFallback(const Result& result);

// job.cpp: whether the nodes ran as one job.
Message notLinked(const Result& result);
Message linksLate(const Result& result);

// source.cpp: whether the data was what it should be, and came from the candidate.
Message sourcesDiffer(const Result& result);
Message stagedFromMemory(const Result& result);

// shrunk.cpp: whether it was the whole workload.
Message shrunk(const Result& result);

// timing.cpp: whether the measured time speaks for the storage.
Message unfinishedWork(const Result& result);
Message freeze(const Result& result);
Message notSteady(const Result& result);
Message stillFilling(const Result& result);
Message tooFewSamples(const Result& result);
/// The part of that which bears on stall.
Message tooFewSteps(const Result& result);
Message clockUncertain(const Result& result);

// traffic.cpp: whether the way to the storage was the run's alone, and wide enough.
Message backgroundTraffic(const Result& result);
Message linkBound(const Result& result);

} // namespace fg::caveat
