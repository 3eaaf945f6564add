#pragma once

#include "tests/lab/files.h"
#include "tests/lab/process.h"

namespace fg::lab {

/// A real slurmctld, and a slurmd for each of the nodes n1 to n3, in a network namespace of their own. Each node has
/// this machine's CPUs and 1000 MB.
class Slurm : Immovable {
public:
    /// Why no Slurm can be started here, or nothing.
    static std::string obstacle();

    Slurm();
    ~Slurm();

    /// A folder for the PATH. Its srun, salloc, sbatch, scancel, scontrol, sinfo and squeue enter the namespace.
    [[nodiscard]] std::filesystem::path programs() const { return directory_ / "bin"; }
    /// Runs one of those, and gives its output. Throws Error if it fails.
    std::string call(std::vector<std::string> arguments) const;
    /// Starts a job that has these nodes whole, with 800 MB of each, and gives its number.
    std::string allocate(const std::string& nodes) const;

private:
    void start(const std::filesystem::path& program, std::vector<std::string> arguments);
    [[nodiscard]] std::vector<std::string> inside(const std::filesystem::path& program) const;

    TempDir directory_;
    std::unique_ptr<Process> network_;
    std::vector<std::unique_ptr<Process>> daemons_;
};

} // namespace fg::lab
