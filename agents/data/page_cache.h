#pragma once

#include "agents/data/dataset.h"

namespace fg {

/// Flushes the dataset and drops it from this node's page cache. Very many files are left alone if none of a
/// large sample is there.
void evictFromCache(const Dataset& dataset, Effort& effort);
/// Reads it all through the page cache.
void loadIntoCache(const Dataset& dataset, Effort& effort);
/// The share of a sample of its pages that is in the page cache. None where the file system cannot say.
std::optional<double> cachedPercent(const Dataset& dataset, Effort& effort);

} // namespace fg
