#include "agents/data/manifest.h"
#include "agents/loaded/bucket/space.h"
#include "agents/loaded/bucket/tasks.h"

namespace fg {

void cleanBucket(const wire::Clean& request, Effort& effort)
{
    BucketLink link(request.target);
    if (!BucketSpace::exists(link, request.target.node, effort)) {
        return;
    }
    // Opening it removes uploads and scratch.
    BucketSpace space(link, request.target.node, effort);
    if (request.scratchOnly) {
        return;
    }
    // The manifests first, so that no dataset passes for whole after a stop.
    const auto removeManifests = [&](const S3ObjectPage& page) {
        std::vector<std::string> manifests;
        manifests.reserve(page.folders.size());
        for (const std::string& folder : page.folders) {
            manifests.push_back(folder + manifestName);
        }
        space.errands().remove(manifests);
        return true;
    };
    space.errands().list(space.keyOf("dataset-"), removeManifests, "/");
    space.remove("");
}

} // namespace fg
