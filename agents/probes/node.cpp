#include "agents/probes/node.h"

#include "agents/probes/system_file.h"
#include "core/measure/hash.h"
#include "core/record/path_facts.h"

#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>

namespace fg {

Bytes nodeMemory()
{
    return Bytes{static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

std::vector<unsigned> allowedCpus()
{
    // One set holds 1024 CPUs, and Linux can have 8192.
    std::array<cpu_set_t, 8> allowed{};
    sched_getaffinity(0, sizeof allowed, allowed.data());
    std::vector<unsigned> cpus;
    for (unsigned cpu = 0; cpu < allowed.size() * CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET_S(cpu, sizeof allowed, allowed.data())) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

std::string bootId()
{
    return readSystemValue("/proc/sys/kernel/random/boot_id");
}

Facts nodeFacts()
{
    utsname names{};
    uname(&names);
    return {
        {fact::kernel, names.release},
        {fact::machine, names.machine},
        {fact::hostname, names.nodename},
        {fact::boot, hashText(bootId())},
        {fact::cpus, std::to_string(allowedCpus().size())},
        {fact::memoryBytes, std::to_string(nodeMemory().count)},
    };
}

} // namespace fg
