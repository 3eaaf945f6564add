#pragma once

#include "app/cli/commands.h"

namespace fg {

struct ImportArguments {
    std::string candidate;
    std::string workload;
    std::optional<std::int64_t> run;
    bool dryRun = false;
};

Exit importCommand(const ImportArguments& own, const Arguments& arguments);

} // namespace fg
