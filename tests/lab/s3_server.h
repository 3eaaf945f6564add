#pragma once

#include "tests/lab/files.h"
#include "tests/lab/loopback.h"
#include "tests/lab/process.h"

namespace fg::lab {

struct S3ServerOptions {
    /// It then also speaks TLS, at secureEndpoint().
    bool tls = false;
};

/// A real SeaweedFS on loopback, with one user and one empty bucket. It takes 17 s to start: share one among tests.
class S3Server : Immovable {
public:
    static constexpr const char* bucket = "lab";
    static constexpr const char* accessKey = "LABACCESSKEY";
    static constexpr const char* secretKey = "lab/secret+that-must-never-show";

    /// Why none can be started here, or nothing.
    static std::string obstacle();

    explicit S3Server(S3ServerOptions options = {});
    ~S3Server();

    [[nodiscard]] std::uint16_t port() const;
    /// "http://127.0.0.1:PORT"
    [[nodiscard]] std::string endpoint() const;
    [[nodiscard]] std::string secureEndpoint() const;
    /// The authority that signed its certificate, which is for 127.0.0.1 only.
    [[nodiscard]] std::filesystem::path caFile() const { return directory_ / "ca.pem"; }
    /// The AWS variables that hold its credentials, and that hide the developer's own files.
    [[nodiscard]] std::map<std::string, std::string> environment() const;

    /// For SIGSTOP and SIGCONT.
    void signal(int number) const { process_->signal(number); }
    /// At once. Connections are then refused.
    void kill();
    /// After kill(), on the same ports and with the same objects.
    void start();

    // These go through the curl program, so they are a witness that shares no code with ours. They throw Error.

    /// `target` follows the bucket's name, and is encoded and sorted already: "/a%20b", "?uploads=". Gives the body.
    std::string ask(const std::string& method, const std::string& target, const std::string& body = {}) const;
    void put(const std::string& key, const std::string& body) const;
    [[nodiscard]] std::string get(const std::string& key) const;
    /// All of the bucket's, sorted.
    [[nodiscard]] std::vector<std::string> keys() const;
    /// The multipart uploads that are neither complete nor aborted.
    [[nodiscard]] std::size_t openUploads() const;

private:
    void makeCertificates() const;

    S3ServerOptions options_;
    TempDir directory_;
    std::vector<ReservedPort> ports_;
    std::unique_ptr<Process> process_;
};

} // namespace fg::lab
