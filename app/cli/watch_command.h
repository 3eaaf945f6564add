#pragma once

#include "app/cli/commands.h"

namespace fg {

struct WatchArguments {
    std::optional<std::string> length;
    std::string name;
    std::optional<std::int64_t> run;
    bool toml = false;
};

Exit watchCommand(const WatchArguments& own, const Arguments& arguments);
Exit profileCommand(const WatchArguments& own, const Arguments& arguments);

} // namespace fg
