#pragma once

#include "tests/lab/files.h"

#include <fmt/core.h>

namespace fg::test {

/// Two candidates, in the folders `a` and `b` beside the plan.
inline void writePlan(const std::filesystem::path& plan, const std::string& workloads,
                      const std::string& nodes = "[[node]]\nhost = 'local'")
{
    const std::filesystem::path folder = plan.parent_path();
    std::filesystem::create_directory(folder / "a");
    std::filesystem::create_directory(folder / "b");
    lab::writeFile(plan, fmt::format("title = 'R&D trial'\n{0}\n"
                                     "[[candidate]]\nname = 'Vendor A'\npath = '{1}/a'\n"
                                     "[[candidate]]\nname = 'Vendor B'\npath = '{1}/b'\n"
                                     "[run]\nrepeats = 1\ninterval = '100ms'\n{2}",
                                     nodes, folder.string(), workloads));
}

/// A light workload, which leaves the processors to the window.
inline std::string reads(const std::string& duration, const std::string& name = "reads", int rate = 500)
{
    return fmt::format("[[workload]]\nname = '{}'\nkind = 'block'\nworkers = 1\nrate = {}\ncache = 'warm'\n"
                       "dataset_size = '1MiB'\nwarmup = '0s'\nduration = '{}'\n",
                       name, rate, duration);
}

} // namespace fg::test
