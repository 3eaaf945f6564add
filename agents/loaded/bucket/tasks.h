#pragma once

#include "agents/session/task.h"

namespace fg {

// As BucketTasks describes them.
void checkBucket(const wire::Check& request, Task& task);
void meetInBucket(const wire::Meet& request, Task& task);
void runInBucket(const wire::Prepare& request, Task& task);
void cleanBucket(const wire::Clean& request, Effort& effort);

} // namespace fg
