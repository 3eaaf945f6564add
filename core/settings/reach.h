#pragma once

#include <cstdint>
#include <string>

namespace fg {

/// How the workbench starts a shell on a node other than "local".
struct Reach {
    enum class By : std::uint8_t {
        /// The built-in client.
        Ssh,
        /// The `ssh` program, for certificates and ControlMaster.
        SystemSsh,
        /// `srun`, inside an allocation.
        Slurm,
        Command,
    };

    By by = By::Ssh;
    /// Slurm's job. Empty for the one that the workbench runs in.
    std::string job;
    /// A host that is reached over SSH, and runs `srun` or the command in this machine's place. Empty for this machine.
    std::string via;
    /// A line for `sh` that runs the words after it on "{host}", joined to its standard input and output.
    std::string command;

    bool operator==(const Reach&) const = default;
};

} // namespace fg
