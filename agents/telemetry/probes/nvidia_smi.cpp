#include "agents/telemetry/probes.h"
#include "core/measure/error.h"

namespace fg {

std::unique_ptr<Probe> openNvidiaSmiProbe(const ProbeScene& /*scene*/)
{
    throw Error("not built yet");
}

} // namespace fg
