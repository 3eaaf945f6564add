#include "agents/session/bucket_tasks.h"

namespace fg {
namespace {

BucketTasks offered;

} // namespace

void offerBucketTasks(const BucketTasks& tasks)
{
    offered = tasks;
}

const BucketTasks& bucketTasks(const wire::Target& target)
{
    if (offered.check == nullptr) {
        throw Error("cannot use " + target.path +
                    ": this node runs the static agent, which cannot load libcurl. A bucket needs "
                    "feedgauge-agent-dynamic; install feedgauge with both agents.");
    }
    return offered;
}

} // namespace fg
