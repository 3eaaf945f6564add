#pragma once

#include "app/cli/commands.h"

namespace fg {

struct ConvertArguments {
    std::string source;
    /// Each "NAME=VALUE".
    std::vector<std::string> variables;
};

Exit convertCommand(const ConvertArguments& own);

} // namespace fg
