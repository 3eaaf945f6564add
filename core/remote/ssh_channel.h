#pragma once

#include "core/remote/ssh_session.h"

namespace fg::remote {

/// Runs `command` through the login shell of a session that has logged in.
std::unique_ptr<Transport> startCommand(std::unique_ptr<SshSession> session, const std::string& command);

} // namespace fg::remote
