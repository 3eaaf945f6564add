#pragma once

#include "core/record/run.h"

namespace fg {

// A search's trials are a sweep along `gpus`, whose key also says what was sought: "gpus at 90% busy".

/// From thousandths of a percent.
std::string searchKey(std::int64_t busy);
/// The share of time, in percent, for which a trial's search wants GPUs busy. None for any other run.
std::optional<double> busySought(const Run& run);

/// Per node.
std::uint64_t gpusOf(const Run& trial);
/// GPUs that never came to a step were not busy at all.
double busyPercent(const Interval& interval);

} // namespace fg
