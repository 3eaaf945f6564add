#pragma once

#include <filesystem>
#include <string>

namespace fg::remote {

/// The agent's program, ready to upload.
struct AgentImage {
    std::string bytes;
    /// Its file name on a node, which holds its content hash.
    std::string name;
    /// What `uname -sm` must print on a node. Empty if the file does not tell.
    std::string machine;
};

AgentImage loadAgent(const std::filesystem::path& program);

} // namespace fg::remote
