#pragma once

#include "app/cli/commands.h"
#include "core/transfer/export.h"

namespace fg {

struct ExportArguments {
    std::string format;
    std::string output;
    ExportOptions options;
};

Exit exportCommand(const std::filesystem::path& evaluation, const ExportArguments& arguments);

} // namespace fg
