#pragma once

#include "agents/engines/engine.h"
#include "agents/loaded/bucket/object_workload.h"
#include "agents/loaded/bucket/objects.h"

namespace fg {

/// Makes a request of each of the workload's operations. The endpoints take turns, from `firstEndpoint` on.
///
///     read                     GET, with a range unless it is of the whole object
///     write to the dataset     PUT of the whole object
///     create, write, fsync     a multipart upload's beginning, a part, and its completion
///     delete                   DELETE
///
/// What is still in flight a second after `over` says stop is dropped.
std::unique_ptr<Engine> makeBucketEngine(const RunObjects& objects, ObjectWorkload& workload, std::size_t firstEndpoint,
                                         std::stop_token over);

} // namespace fg
