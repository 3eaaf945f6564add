#include "agents/session/place.h"

#include "agents/data/device.h"

namespace fg {

std::unique_ptr<Place> openPlace(const wire::Target& target, Effort& effort, bool readOnly)
{
    return isBlockDevice(target.path) ? placeOnDevice(target, effort) : placeInFolder(target, effort, readOnly);
}

} // namespace fg
