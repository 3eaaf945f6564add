#pragma once

#include "tests/lab/files.h"
#include "tests/lab/process.h"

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

} // namespace fg::lab
