#include "core/record/signals/drives.h"

#include "core/record/signals/catalogue.h"

namespace fg {

std::span<const ProbeKind> driveProbeKinds()
{
    return {};
}

} // namespace fg
