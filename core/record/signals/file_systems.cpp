#include "core/record/signals/file_systems.h"

#include "core/record/signals/catalogue.h"

namespace fg {

std::span<const ProbeKind> fileSystemProbeKinds()
{
    return {};
}

} // namespace fg
