#pragma once

#include "app/cli/commands.h"
#include "core/measure/quantity.h"

namespace fg {

struct InspectArguments {
    std::string host;
    std::string path;
    bool sudo = false;
    std::optional<std::string> sshConfig;
    std::optional<std::string> plan;
    std::string length = "2s";
};

struct Plan;

/// A plan of that one node and no work, and in `allowed` those of its commands that may run. Throws BadInput.
Plan planToReach(const InspectArguments& own, const Arguments& arguments, std::vector<std::string>& allowed);
/// Of `--for`. Throws BadInput.
Duration lengthOf(const InspectArguments& own);

Exit inspectCommand(const InspectArguments& own, const Arguments& arguments);

} // namespace fg
