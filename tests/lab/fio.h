#pragma once

#include "core/measure/error.h"
#include "tests/lab/fio_program.h"
#include "tests/lab/workbench.h"

namespace fg::lab {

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
