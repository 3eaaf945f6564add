#pragma once

#include "agents/data/source_index.h"
#include "agents/session/place.h"

namespace fg {

// What a workload asks of a node besides a dataset of its own. Each throws Error when the node cannot give it.

/// Refuses a block device for a workload that needs folders.
void requireFolders(const wire::Target& target, const WorkloadSettings& settings, const Footprint& footprint);

/// The node's place on its local scratch disk.
std::unique_ptr<Place> openLocalPlace(const wire::Target& target, Effort& effort, bool readOnly = false);
/// The target that stands for that place.
wire::Target localTarget(const wire::Target& target);

std::unique_ptr<SourceIndex> listSource(const wire::Target& target, const WorkloadSettings& settings, Effort& effort);
/// `source` may be null.
Amount amountOf(const SourceIndex* source);
/// It must hold a batch for each GPU, and be readable in the workload's way.
void requireFit(const SourceIndex& source, const WorkloadSettings& settings);

} // namespace fg
