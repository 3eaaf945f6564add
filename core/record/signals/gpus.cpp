#include "core/record/signals/gpus.h"

#include "core/record/signals/catalogue.h"

namespace fg {

std::span<const ProbeKind> gpuProbeKinds()
{
    return {};
}

} // namespace fg
