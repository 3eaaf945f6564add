#pragma once

#include "app/cli/commands.h"

namespace fg {

struct InspectArguments {
    std::string host;
    std::string path;
    bool sudo = false;
    std::optional<std::string> sshConfig;
    std::optional<std::string> plan;
    std::string length = "2s";
};

Exit inspectCommand(const InspectArguments& own, const Arguments& arguments);

} // namespace fg
