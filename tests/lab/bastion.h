#pragma once

#include "tests/lab/sshd.h"

#include <fmt/core.h>

namespace fg::lab {

/// The options for a server that forwards connections.
inline SshdOptions asBastion(SshdOptions options = {})
{
    options.serverConfig += "\nDisableForwarding no";
    return options;
}

/// Lines for another server's `clientConfig`, by which `alias` reaches this one.
inline std::string entryFor(std::string_view alias, const Sshd& sshd)
{
    return fmt::format("Host {}\nHostName 127.0.0.1\nPort {}\nIdentityFile {}\nUserKnownHostsFile {}\n", alias,
                       sshd.port(), sshd.clientKey().string(), sshd.knownHosts().string());
}

} // namespace fg::lab
