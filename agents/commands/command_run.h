#pragma once

#include "agents/session/task.h"

namespace fg {

/// Like prepareAndRun(), for `kind = "command"`. It first answers Paused, and learns the hosts from Proceed.
void runCommand(const wire::Prepare& request, const WorkloadSettings& settings, Task& task);

} // namespace fg
