#pragma once

#include "core/analysis/diagnosis/diagnosis.h"
#include "core/record/run.h"

namespace fg {

class StoreReader;

/// In order of time, and only the worst where there are many. `run` is as splitMixes() gives it.
std::vector<Diagnosis> diagnosesOf(const StoreReader& store, const Run& run);

} // namespace fg
