#pragma once

#include "agents/session/task.h"
#include "core/settings/bucket.h"

namespace fg {

/// The kinds of task, for a target whose path is in a bucket. Only the agent that can load libraries has them.
struct BucketTasks {
    void (*check)(const wire::Check& request, Task& task) = nullptr;
    void (*meet)(const wire::Meet& request, Task& task) = nullptr;
    void (*prepareAndRun)(const wire::Prepare& request, Task& task) = nullptr;
    /// It does not answer. The bytes freed go to `effort`.
    void (*clean)(const wire::Clean& request, Effort& effort) = nullptr;
};

/// Before any thread starts.
void offerBucketTasks(const BucketTasks& tasks);
/// Throws Error if this agent has none.
const BucketTasks& bucketTasks(const wire::Target& target);

} // namespace fg
