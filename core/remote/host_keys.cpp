#include "core/remote/host_keys.h"

#include <fmt/core.h>

#include <fstream>

namespace fg::remote {
namespace {

struct ServerKey {
    std::string type;
    std::string fingerprint;
};

ServerKey keyOf(const SshSession& session)
{
    ssh_key key = nullptr;
    ssh_get_server_publickey(session.get(), &key);
    const std::unique_ptr<ssh_key_struct, void (*)(ssh_key)> owner(key, ssh_key_free);
    unsigned char* hash = nullptr;
    std::size_t size = 0;
    if (key == nullptr || ssh_get_publickey_hash(key, SSH_PUBLICKEY_HASH_SHA256, &hash, &size) != SSH_OK) {
        throw Error(fmt::format("cannot read the host key: {}. Try `{}`.", session.failure(), session.commandToTry()));
    }
    const std::unique_ptr<char, void (*)(char*)> text(ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, size),
                                                      ssh_string_free_char);
    ssh_clean_pubkey_hash(&hash);
    return {.type = ssh_key_type_to_char(ssh_key_type(key)), .fingerprint = text.get()};
}

std::string nameInKnownHosts(const SshSession& session)
{
    const std::string host = session.option(SSH_OPTIONS_HOST);
    unsigned port = 0;
    ssh_options_get_port(session.get(), &port);
    return port == 22 ? host : fmt::format("[{}]:{}", host, port);
}

[[noreturn]] void refuseChangedKey(const SshSession& session)
{
    throw Error(fmt::format("the host key has changed, and is now {}; someone may be posing as this node. If its "
                            "administrator confirms that key, remove the old one with `ssh-keygen -f {} -R '{}'`.",
                            keyOf(session).fingerprint, session.option(SSH_OPTIONS_KNOWNHOSTS),
                            nameInKnownHosts(session)));
}

[[noreturn]] void refuseNewKey(const SshSession& session, std::string_view reason)
{
    throw Error(fmt::format("the host key {} is not in {}, and {}. Check the key, and add it by logging in once with "
                            "`{}`.",
                            keyOf(session).fingerprint, session.option(SSH_OPTIONS_KNOWNHOSTS), reason,
                            session.commandToTry()));
}

/// As with OpenSSH, a file that cannot be written does not stop the login.
void addToKnownHosts(const SshSession& session)
{
    // libssh would join its entry to a last line that has no line feed, and spoil both.
    const std::string file = session.option(SSH_OPTIONS_KNOWNHOSTS);
    char last = '\n';
    std::ifstream(file).seekg(-1, std::ios::end).get(last);
    if (last != '\n') {
        std::ofstream(file, std::ios::app) << '\n';
    }
    ssh_session_update_known_hosts(session.get());
}

} // namespace

void HostKeys::verify(const SshSession& session)
{
    if (ssh_session_is_known_server(session.get()) == SSH_KNOWN_HOSTS_OK) {
        return;
    }
    // Another thread may be adding this very key, so look again once it is done.
    const std::scoped_lock lock(mutex_);
    switch (ssh_session_is_known_server(session.get())) {
    case SSH_KNOWN_HOSTS_OK:
        return;
    case SSH_KNOWN_HOSTS_UNKNOWN:
    case SSH_KNOWN_HOSTS_NOT_FOUND:
        judgeNewKey(session);
        return;
    case SSH_KNOWN_HOSTS_CHANGED:
    case SSH_KNOWN_HOSTS_OTHER:
        refuseChangedKey(session);
    case SSH_KNOWN_HOSTS_ERROR:
        break;
    }
    throw Error(fmt::format("cannot check the host key: {} has a line for this node that cannot be read. Correct or "
                            "remove that line.",
                            session.option(SSH_OPTIONS_KNOWNHOSTS)));
}

void HostKeys::judgeNewKey(const SshSession& session)
{
    const bool acceptsAll = session.route().newKeys == NewKeys::Accept;
    if (session.route().newKeys == NewKeys::Refuse) {
        refuseNewKey(session, "the ssh config sets StrictHostKeyChecking");
    }
    if (!acceptsAll && !credentials_->canAsk()) {
        refuseNewKey(session, "nobody can be asked about it");
    }
    const ServerKey key = keyOf(session);
    const auto [entry, isNew] = decisions_.try_emplace(nameInKnownHosts(session), Decision{key.fingerprint});
    Decision& decision = entry->second;
    if (isNew && (acceptsAll || credentials_->trustHostKey(session.host(), key.type, key.fingerprint))) {
        decision.trusted = true;
        addToKnownHosts(session);
    }
    if (!decision.trusted) {
        refuseNewKey(session, "was declined at the prompt");
    }
    if (decision.fingerprint != key.fingerprint) {
        refuseChangedKey(session);
    }
}

} // namespace fg::remote
