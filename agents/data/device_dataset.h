#pragma once

#include "agents/data/dataset.h"

namespace fg {

// A device holds one dataset. Its manifest is erased first and written last, so a dataset that has one was whole.

/// The device's dataset, if it is as large and as reducible as `shape`, and a sample of it is still in place. Sectors
/// say only where they are in the whole, so it can be cut into files in any way.
std::optional<Dataset> findDataset(const Device& device, DatasetShape shape, Effort& effort);
Dataset writeDataset(const Device& device, DatasetShape shape, Effort& effort);
/// Erases the manifest, and returns the size of the dataset that it stood for. Without one, nothing is written.
Bytes forgetDataset(const Device& device);

/// Whatever the device holds where a dataset would be. Even one of ours goes unchecked: with no claim on the device
/// its owner may change it, and the storage would get the blame.
Dataset datasetAsFound(const Device& device, DatasetShape shape);
/// The share of a sample of the dataset's blocks that hold only zeroes.
double zeroPercent(const Dataset& dataset, Effort& effort);

} // namespace fg
