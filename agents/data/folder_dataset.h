#pragma once

#include "agents/data/dataset.h"

namespace fg {

// Each shape has a folder in the workspace. Its manifest is written last, so a dataset that has one is whole.

/// The whole dataset of this shape, if there is one. A partial one is removed, to free its space.
std::optional<Dataset> findDataset(const Folder& workspace, DatasetShape shape, Effort& effort);
Dataset writeDataset(const Folder& workspace, DatasetShape shape, Effort& effort);

} // namespace fg
