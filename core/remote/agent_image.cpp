#include "core/remote/agent_image.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>

namespace fg::remote {
namespace {

struct Machine {
    Elf64_Half code;
    std::string_view name;
};

constexpr std::array machines{
    Machine{.code = EM_X86_64, .name = "x86_64"},
    Machine{.code = EM_AARCH64, .name = "aarch64"},
    Machine{.code = EM_PPC64, .name = "ppc64le"},
    Machine{.code = EM_RISCV, .name = "riscv64"},
};

template <class Part>
std::optional<Part> partAt(std::string_view program, std::uint64_t offset)
{
    Part part{};
    if (offset > program.size() || program.size() - offset < sizeof part) {
        return std::nullopt;
    }
    std::memcpy(&part, &program[offset], sizeof part);
    return part;
}

std::string loaderOf(std::string_view program, const Elf64_Ehdr& header)
{
    for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
        const auto segment = partAt<Elf64_Phdr>(program, header.e_phoff + (index * sizeof(Elf64_Phdr)));
        if (segment && segment->p_type == PT_INTERP && segment->p_offset < program.size()) {
            const std::string_view path = program.substr(segment->p_offset, segment->p_filesz);
            return std::string(path.substr(0, path.find('\0')));
        }
    }
    return "";
}

/// From the names of its symbols' versions.
unsigned glibcOf(const std::string& program)
{
    constexpr std::string_view prefix{"\0GLIBC_2.", 9};
    unsigned newest = 0;
    for (std::size_t at = program.find(prefix); at != std::string::npos; at = program.find(prefix, at + 1)) {
        newest = std::max(newest, static_cast<unsigned>(std::strtoul(&program[at + prefix.size()], nullptr, 10)));
    }
    return newest;
}

AgentImage loadAgent(const std::filesystem::path& program)
{
    const std::ifstream file(program, std::ios::binary);
    std::ostringstream content;
    if (!file || !(content << file.rdbuf())) {
        throw Error(fmt::format("cannot read the agent {}: {}. Build or install feedgauge again.", program.string(),
                                file ? "it is empty" : systemMessage(errno)));
    }
    AgentImage image{.program = program, .bytes = std::move(content).str()};
    image.name = "feedgauge-agent-" + hashText(image.bytes);
    if (const auto header = partAt<Elf64_Ehdr>(image.bytes, 0); header && image.bytes.starts_with(ELFMAG)) {
        const auto* machine = std::ranges::find(machines, header->e_machine, &Machine::code);
        image.machine = machine == machines.end() ? "" : fmt::format("Linux {}", machine->name);
        image.loader = loaderOf(image.bytes, *header);
        image.glibc = image.loader.empty() ? 0 : glibcOf(image.bytes);
    }
    return image;
}

} // namespace

AgentBuilds loadAgents(const std::filesystem::path& program, bool dynamic)
{
    const std::string own = program.string() + (dynamic ? "-dynamic" : "");
    AgentBuilds builds{.dynamic = dynamic};
    builds.images.push_back(loadAgent(own));
    for (const Machine& machine : machines) {
        std::error_code absent;
        if (const std::string other = fmt::format("{}-{}", own, machine.name); std::filesystem::exists(other, absent)) {
            builds.images.push_back(loadAgent(other));
        }
    }
    return builds;
}

} // namespace fg::remote
