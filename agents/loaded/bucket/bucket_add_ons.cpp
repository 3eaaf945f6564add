#include "agents/loaded/bucket/bucket_add_ons.h"

#include "agents/loaded/bucket/tasks.h"
#include "agents/session/bucket_tasks.h"

namespace fg {

void addBuckets()
{
    offerBucketTasks({.check = checkBucket, .meet = meetInBucket, .prepareAndRun = runInBucket, .clean = cleanBucket});
}

} // namespace fg
