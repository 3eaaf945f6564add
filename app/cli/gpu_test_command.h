#pragma once

#include "app/cli/inspect_command.h"

namespace fg {

struct GpuTestArguments {
    /// Without `sudo`.
    InspectArguments node{.host = "local", .length = "3s"};
    std::size_t gpus = 1;
    bool requireDirect = false;
};

Exit gpuTestCommand(const GpuTestArguments& own, const Arguments& arguments);

} // namespace fg
