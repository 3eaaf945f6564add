#pragma once

#include "core/measure/immovable.h"
#include "tests/lab/files.h"
#include "tests/lab/loopback.h"
#include "tests/lab/process.h"

namespace fg::lab {

struct Question {
    std::string prompt;
    std::string answer;
};

struct SshdOptions {
    /// `sh` commands that run at each login, before the client's command.
    std::string loginScript;
    /// Runs the client's command.
    std::string shell = "/bin/sh";
    /// Whether the client's known_hosts has the server's key from the start.
    bool known = true;
    /// Whether the server takes the client's key.
    bool acceptKey = true;
    /// Protects the client's key.
    std::string passphrase;
    /// Turns on password logins. Needs root.
    std::string password;
    /// Turns on keyboard-interactive logins. Needs root.
    std::vector<Question> questions;
    /// `sh` commands that run in a mount namespace of the server's own, with HOME and TMPDIR set. Needs root.
    std::string mounts;
    /// Lines that go before the lab's own, and so override them.
    std::string serverConfig;
    std::string clientConfig;
};

/// A real sshd on loopback, with its own keys, port and home. Through `config()`, every host whose name starts with
/// "node" reaches it. No account, and nothing in the user's ~/.ssh, is changed.
class Sshd : Immovable {
public:
    /// Why no sshd can be started here, or nothing.
    static std::string obstacle();

    explicit Sshd(const SshdOptions& options = {});
    ~Sshd();

    [[nodiscard]] std::uint16_t port() const { return port_.port(); }
    /// HOME and TMPDIR of every login.
    [[nodiscard]] std::filesystem::path home() const { return directory_ / "home"; }
    [[nodiscard]] std::filesystem::path temporary() const { return directory_ / "tmp"; }

    /// A HOME for the client, whose .ssh holds the three files below.
    [[nodiscard]] std::filesystem::path clientHome() const { return directory_ / "client"; }
    [[nodiscard]] std::filesystem::path config() const { return clientHome() / ".ssh/config"; }
    [[nodiscard]] std::filesystem::path knownHosts() const { return clientHome() / ".ssh/known_hosts"; }
    [[nodiscard]] std::filesystem::path clientKey() const { return clientHome() / ".ssh/lab_key"; }
    [[nodiscard]] std::filesystem::path hostKey() const { return directory_ / "host_key"; }

    /// What the server has logged, such as "Failed password".
    [[nodiscard]] std::string log() const;
    /// Sends a signal to the processes that serve open connections. SIGSTOP makes the links go dead, with no word to
    /// either end.
    void signalConnections(int number) const;

private:
    void writeClientFiles(const SshdOptions& options) const;
    void writeServerFiles(const SshdOptions& options) const;
    [[nodiscard]] std::vector<std::string> command(const SshdOptions& options) const;

    TempDir directory_;
    ReservedPort port_;
    std::unique_ptr<Process> server_;
};

/// Writes a new private key to `file`, and its public half to `file`.pub.
void makeKey(const std::filesystem::path& file, const std::string& passphrase = "",
             const std::string& type = "ed25519");

} // namespace fg::lab
