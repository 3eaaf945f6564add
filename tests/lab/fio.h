#pragma once

#include "core/measure/error.h"
#include "tests/lab/workbench.h"

namespace fg::lab {

/// The one that `./run` fetched, or else the system's.
inline std::string fioProgram()
{
    const std::filesystem::path fetched = binary("feedgauge").parent_path().parent_path() / "tools/fio/bin/fio";
    return std::filesystem::exists(fetched) ? fetched.string() : "fio";
}

/// Why fio cannot be run here, or nothing.
inline std::string fioObstacle()
{
    return run({"sh", "-c", "\"$0\" --version", fioProgram()}).status == 0 ? "" : "fio is not installed";
}

/// Exports the evaluation's job, runs it unedited with real fio, and imports the output for the candidate "fio".
/// Throws Error unless each step succeeds.
inline void repeatWithFio(const Workbench& workbench)
{
    const TempDir folder;
    const std::string job = folder / "job.fio";
    const std::string output = folder / "result.json";
    const auto require = [](const Outcome& outcome) {
        if (outcome.status != 0) {
            throw Error("cannot repeat the run with fio: " + outcome.output + outcome.errors);
        }
    };
    require(workbench.command({"export", workbench.evaluation(), "--format", "fio", "-o", job}));
    require(run({fioProgram(), "--output-format=json+", "--output=" + output, job}));
    require(workbench.command({"import", workbench.evaluation(), output, "--candidate", "fio"}));
}

} // namespace fg::lab
