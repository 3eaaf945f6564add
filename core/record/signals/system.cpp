#include "core/record/signals/system.h"

#include "core/record/signals/catalogue.h"

namespace fg {

std::span<const ProbeKind> systemProbeKinds()
{
    return {};
}

} // namespace fg
