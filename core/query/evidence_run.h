#pragma once

#include "core/analysis/result.h"
#include "core/query/evidence.h"
#include "core/store/reader.h"

// What the readers of evidence.h share.
namespace fg {

/// Throws BadInput when the evaluation has no such run.
Run runAt(const StoreReader& store, RunKey key);
Result resultOf(const StoreReader& store, const Run& run);

/// "complete", "excluded", "failed, excluded".
std::string stateText(const Run& run);
Concern concernOf(const Run& run);
/// "simulated", or else the run's source.
std::string originText(const Run& run);

/// With a capital.
std::string asHeading(std::string words);

} // namespace fg
