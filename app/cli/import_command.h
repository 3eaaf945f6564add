#pragma once

#include "app/cli/commands.h"

namespace fg {

struct ImportArguments {
    std::string candidate;
    std::string workload;
    bool dryRun = false;
};

Exit importCommand(const ImportArguments& own, const Arguments& arguments);

} // namespace fg
