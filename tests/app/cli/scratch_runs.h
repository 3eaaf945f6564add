#pragma once

#include "core/measure/text.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

namespace fg::test {

/// The files that workloads made, whose names are numbers.
inline std::vector<std::filesystem::path> numberedFilesIn(const std::filesystem::path& folder)
{
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (entry.is_regular_file() && name.find_first_not_of("0123456789") == std::string::npos) {
            files.push_back(entry.path());
        }
    }
    return files;
}

inline void giveScratch(const lab::Workbench& workbench, const std::filesystem::path& scratch)
{
    lab::writeFile(workbench.plan(),
                   replaceAll(lab::readFile(workbench.plan()), "[run]", "scratch = '" + scratch.string() + "'\n[run]"));
}

/// Of a run, or of one of its nodes.
inline double secondsOf(const lab::Json& result, const char* series, const char* statistic)
{
    return result.at("ops").at(series).at("latency_ns").at(statistic).get<double>() / 1e9;
}

} // namespace fg::test
