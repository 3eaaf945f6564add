#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <vector>

namespace fg {

/// Runs a system's own reading tool through `sudo -n`, and gives what it printed. Warnings, sudo's too, may stand
/// before that. Only for a plan that says `sudo = true`.
///
/// The words must be fixed but for a device's name, so that sudoers can allow the command and nothing else; no shell
/// expands them. Each use is a line in the system's log, so a probe leaves `pauseBetweenSudos` between two.
///
/// Throws Error, with the next step. A command that sudo refused or that did not end is never tried again by this
/// agent, as a refusal may send mail to the administrator, and a hung command cannot be ended by this user.
std::string readAsRoot(const std::vector<std::string>& command, Duration patience = 5s);

inline constexpr Duration pauseBetweenSudos = 30s;

} // namespace fg
