#pragma once

#include "agents/data/dataset.h"
#include "agents/loaded/bucket/space.h"

namespace fg {

/// The key of a dataset's file. `prefix` is the dataset's, and ends in a slash.
std::string keyOfFile(const std::string& prefix, std::uint64_t file);

/// Uploads the files that are not `there`, on several threads. Failures throw Error.
void uploadDataset(BucketSpace& space, const std::string& prefix, const Dataset& dataset,
                   const std::vector<bool>& there, Effort& effort);

} // namespace fg
