#pragma once

#include "core/remote/credentials.h"
#include "core/remote/ssh_session.h"

namespace fg::remote {

/// Checks servers' keys against known_hosts. Any thread may call.
class HostKeys {
public:
    explicit HostKeys(Credentials& credentials) : credentials_(&credentials) {}

    /// Throws Error unless the key is known, or is new and the user or the ssh config accepts it.
    void verify(const SshSession& session);

private:
    struct Decision {
        std::string fingerprint;
        bool trusted = false;
    };
    void judgeNewKey(const SshSession& session);

    Credentials* credentials_;
    std::mutex mutex_;
    /// By host and port. known_hosts does not keep a refusal, and may not be writable.
    std::map<std::string, Decision> decisions_;
};

} // namespace fg::remote
