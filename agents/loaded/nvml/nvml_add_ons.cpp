#include "agents/loaded/nvml/nvml_add_ons.h"

#include "agents/loaded/nvml/nvml_probe.h"
#include "agents/telemetry/probe_table.h"

namespace fg {

void addNvml()
{
    replaceProbe({"gpus", openNvmlProbe});
}

} // namespace fg
