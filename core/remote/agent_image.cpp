#include "core/remote/agent_image.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace fg::remote {
namespace {

struct Machine {
    Elf64_Half code;
    std::string_view name;
};

constexpr std::array machines{
    Machine{.code = EM_X86_64, .name = "Linux x86_64"},
    Machine{.code = EM_AARCH64, .name = "Linux aarch64"},
    Machine{.code = EM_PPC64, .name = "Linux ppc64le"},
    Machine{.code = EM_RISCV, .name = "Linux riscv64"},
};

std::string machineOf(std::string_view program)
{
    Elf64_Ehdr header{};
    if (program.size() < sizeof header || !program.starts_with(ELFMAG)) {
        return "";
    }
    std::memcpy(&header, program.data(), sizeof header);
    const auto* machine = std::ranges::find(machines, header.e_machine, &Machine::code);
    return std::string(machine == machines.end() ? "" : machine->name);
}

} // namespace

AgentImage loadAgent(const std::filesystem::path& program)
{
    const std::ifstream file(program, std::ios::binary);
    std::ostringstream content;
    if (!file || !(content << file.rdbuf())) {
        throw Error(fmt::format("cannot read the agent {}: {}. Build or install feedgauge again.", program.string(),
                                file ? "it is empty" : systemMessage(errno)));
    }
    AgentImage image{.bytes = std::move(content).str()};
    image.name = "feedgauge-agent-" + hashText(image.bytes);
    image.machine = machineOf(image.bytes);
    return image;
}

} // namespace fg::remote
