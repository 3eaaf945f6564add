#pragma once

#include "app/window/work/documents.h"

class QWidget;

namespace fg {

/// `allowedCommands` is for the Conduct.
using PlanReady = std::function<void(const Plan& plan, const std::vector<std::string>& allowedCommands)>;

/// Shows the open plan's commands, unless it has none or the user has allowed just these, and calls `then` if they may
/// run.
void withCommandsAllowed(QWidget& parent, Documents& documents, const PlanReady& then);
/// The same for a plan that was read in another way.
void withCommandsAllowed(QWidget& parent, Documents& documents, const OpenPlan& open, const PlanReady& then);

/// Saves any edits, asking where for a draft without a file, reads the plan again and has its commands allowed. What
/// fails goes to Documents::failed, and `then` is not called.
void whenReadyToRun(QWidget& parent, Documents& documents, const PlanReady& then);

} // namespace fg
