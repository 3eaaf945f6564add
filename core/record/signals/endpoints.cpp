#include "core/record/signals/endpoints.h"

#include "core/record/signals/catalogue.h"

namespace fg {

std::span<const ProbeKind> endpointProbeKinds()
{
    return {};
}

} // namespace fg
