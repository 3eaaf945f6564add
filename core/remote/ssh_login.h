#pragma once

#include "core/remote/credentials.h"
#include "core/remote/ssh_session.h"

namespace fg::remote {

/// Logs in by ssh-agent, key files, the server's own questions and password, in that order, and by several of them
/// where the server wants that. Throws Error if none is taken.
void logIn(const SshSession& session, Credentials& credentials, Credentials::Scope scope);

} // namespace fg::remote
