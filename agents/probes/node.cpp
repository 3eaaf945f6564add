#include "agents/probes/node.h"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace fg {

Bytes nodeMemory()
{
    return Bytes{static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

Facts nodeFacts()
{
    utsname names{};
    uname(&names);
    cpu_set_t allowed{};
    const long cpus =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return {
        {fact::kernel, names.release},
        {fact::machine, names.machine},
        {fact::hostname, names.nodename},
        {fact::cpus, std::to_string(cpus)},
        {fact::memoryBytes, std::to_string(nodeMemory().count)},
    };
}

} // namespace fg
