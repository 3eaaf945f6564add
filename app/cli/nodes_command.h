#pragma once

#include "app/cli/commands.h"

namespace fg {

struct NodesArguments {
    std::string inventory;
    std::string group;
    bool addresses = false;
    bool toml = false;
};

Exit nodesCommand(const NodesArguments& arguments, bool json);

} // namespace fg
