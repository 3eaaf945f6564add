#include "agents/session/node_checks.h"

#include "agents/peers/port.h"
#include "agents/probes/node.h"
#include "agents/probes/topology.h"
#include "core/measure/text.h"
#include "core/record/allocation_facts.h"
#include "core/record/check_facts.h"

#include <unistd.h>

#include <cstdlib>

namespace fg {

void lookForInterface(const WorkloadSettings& settings, std::uint64_t nodes, Facts& facts)
{
    if (nodes == 1 || !settings.isSet("interface")) {
        return;
    }
    const std::string& name = settings.notation("interface");
    if (std::ranges::count(localAddresses(), name, &LocalAddress::interface) > 0) {
        return;
    }
    if (std::string& missing = facts[fact::missingInterfaces]; missing.find(quote(name)) == std::string::npos) {
        missing += (missing.empty() ? "" : ", ") + quote(name);
    }
}

void lookAtAllocation(Facts& facts)
{
    if (std::getenv("SLURM_JOB_ID") != nullptr) {
        facts[fact::allocatedCpus] = std::to_string(allowedCpus().size());
        facts[fact::onlineCpus] = std::to_string(sysconf(_SC_NPROCESSORS_ONLN));
    }
}

} // namespace fg
