#pragma once

#include "agents/data/dataset.h"
#include "agents/loaded/bucket/space.h"
#include "core/settings/footprints.h"

namespace fg {

// A dataset in a bucket has the names, the manifest and the sectors of one in a folder. Failures throw Error.

/// What the keys of a dataset start with, in the space whose keys start with `space`.
std::string datasetPrefix(const std::string& space, DatasetShape shape);

/// What of the dataset is not there yet.
Amount leftToUpload(BucketSpace& space, DatasetShape shape, Effort& effort);
/// Reuses a whole one, and uploads what any other lacks.
Dataset provideDataset(BucketSpace& space, DatasetShape shape, Effort& effort);

} // namespace fg
