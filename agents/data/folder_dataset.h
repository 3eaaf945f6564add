#pragma once

#include "agents/data/dataset.h"
#include "core/settings/footprints.h"

namespace fg {

// Each shape has a folder in the workspace. Its manifest is written last, so a dataset that has one is whole. Until
// then, a record says how much of it is safely written.

/// The whole dataset of this shape, if there is one. One that is neither whole nor fit to be resumed is removed, to
/// free its space.
std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort);

/// Its records go first, so that what a stop leaves of it is not taken for more than it is.
void removeDataset(const Folder& workspace, const std::string& name, Effort& effort);

/// What writeDataset() has still to write, after findDataset() found none.
Amount leftToWrite(const Folder& workspace, DatasetShape shape);
/// Goes on where an earlier call was interrupted.
Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort);

/// The folder of another node's dataset, if its manifest has this shape and key. Nothing is changed.
std::optional<Folder> findDatasetOfPeer(const Folder& workspace, DatasetShape shape, std::uint64_t key);

} // namespace fg
