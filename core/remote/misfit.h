#pragma once

#include "core/remote/agent_image.h"

// Why an agent cannot start on a node, and the next step. `libc` is what the node says it has: "glibc 2.17", "musl", or
// nothing.
namespace fg::remote {

std::string wrongMachineText(const AgentBuilds& agents, std::string_view machine);
std::string noLoaderText(const AgentImage& agent, std::string_view libc);
/// `said` is the loader's complaint.
std::string unfitLibraryText(const AgentImage& agent, std::string_view libc, std::string_view said);

} // namespace fg::remote
