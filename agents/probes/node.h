#pragma once

#include "core/record/run.h"

namespace fg {

Facts nodeFacts();
Bytes nodeMemory();
/// The CPUs that the calling thread may run on, sorted.
std::vector<unsigned> allowedCpus();
/// Differs from machine to machine, but not between containers on one.
std::string bootId();

} // namespace fg
