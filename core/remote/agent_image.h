#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fg::remote {

/// An agent's program, ready to upload.
struct AgentImage {
    std::filesystem::path program;
    std::string bytes;
    /// Its file name on a node, which holds its content hash.
    std::string name;
    /// What `uname -sm` must print on a node. Empty if the file does not tell.
    std::string machine;
    /// What a dynamic one needs of a node: the path of its loader, and the N of glibc 2.N.
    std::string loader;
    unsigned glibc = 0;
};

/// One of the two agents, for each machine that it is here for. This machine's is first.
struct AgentBuilds {
    bool dynamic = false;
    std::vector<AgentImage> images;
};

/// `program` is this machine's static agent. The others lie beside it: PROGRAM-dynamic, PROGRAM-aarch64,
/// PROGRAM-dynamic-aarch64. Throws Error if this machine's is missing.
AgentBuilds loadAgents(const std::filesystem::path& program, bool dynamic);

} // namespace fg::remote
