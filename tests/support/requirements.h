#pragma once

#include "core/terms/term.h"
#include "tests/support/records.h"

namespace fg::test {

/// On read p99 of the workload that makeRun() gives, unless the values say otherwise.
inline Term makeRequirement(std::map<std::string, std::string, std::less<>> values)
{
    values.try_emplace("workload", "reads");
    values.try_emplace("metric", "read.p99");
    return {"requirement", std::move(values)};
}

} // namespace fg::test
