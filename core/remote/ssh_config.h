#pragma once

#include "core/remote/transport.h"

#include <libssh/libssh.h>

#include <filesystem>
#include <optional>
#include <vector>

namespace fg::remote {

enum class NewKeys : std::uint8_t { Ask, Accept, Refuse };

/// A host to log in to, as a plan or a ProxyJump names it.
struct Hop {
    /// HOST or USER@HOST.
    std::string host;
    /// Where these are not empty, they take the place of the config's Port and ProxyJump.
    std::string port;
    std::string jumps;

    auto operator<=>(const Hop&) const = default;
};

/// The last host of a ProxyJump, which is reached through those before it.
Hop lastHopOf(std::string_view jumps);

/// What the ssh config says about a host, beyond what a libssh session holds.
struct Route {
    std::string address;
    unsigned port = 0;
    /// The bastion that carries the connection, or else the program that does. Neither for a direct one.
    std::optional<Hop> bastion;
    std::vector<std::string> proxy;
    NewKeys newKeys = NewKeys::Ask;
    /// Every IdentityFile, whether or not it exists.
    std::vector<std::string> keyFiles;
    /// The OpenSSH command with which the user can try the same login.
    std::string commandToTry;
};

/// Sets a session's host, user, keys and known_hosts from `config`, or else from the user's and the system's.
///
/// Where OpenSSH is installed, `ssh -G` reads the config. libssh 0.10 reads it differently: it matches the Host lines
/// that follow a HostName against that name, refuses aliases with underscores, and does not know "accept-new".
Route applySshConfig(ssh_session session, const Hop& hop, std::optional<std::filesystem::path> config,
                     const Deadline& deadline);

bool opensKey(const std::string& file, const std::string& passphrase);
/// Empty if it is not set.
std::string optionOf(ssh_session session, ssh_options_e which);
/// libssh's words for the last failure, safe to print.
std::string failureOf(ssh_session session);

} // namespace fg::remote
