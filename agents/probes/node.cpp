#include "agents/probes/node.h"

#include "agents/probes/system_file.h"
#include "core/measure/hash.h"
#include "core/record/agent_facts.h"
#include "core/record/path_facts.h"

#include <link.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

namespace fg {
namespace {

bool hasLoader()
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel hands the address over as a number.
    const std::span segments(reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM));
    return std::ranges::any_of(segments, [](const auto& segment) { return segment.p_type == PT_INTERP; });
}

} // namespace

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
        {fact::agentBuild, hasLoader() ? fact::dynamicAgent : fact::staticAgent},
        {fact::kernel, names.release},
        {fact::machine, names.machine},
        {fact::hostname, names.nodename},
        {fact::boot, hashText(bootId())},
        {fact::cpus, std::to_string(allowedCpus().size())},
        {fact::memoryBytes, std::to_string(nodeMemory().count)},
    };
}

} // namespace fg
