#include "tests/lab/s3_server.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace fg::lab {
namespace {

/// Each has a port of its own, in this order.
constexpr std::array portOptions{"s3.port",          "s3.port.https",    "s3.port.grpc",
                                 "master.port",      "master.port.grpc", "volume.port",
                                 "volume.port.grpc", "filer.port",       "filer.port.grpc"};

std::filesystem::path weed()
{
    return FEEDGAUGE_BUILD_DIR "/tools/seaweedfs/bin/weed";
}

std::string encoded(std::string_view text, std::string_view kept)
{
    std::string result;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool stays = (byte < 128 && std::isalnum(byte) != 0) || kept.find(c) != std::string_view::npos;
        result += stays ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
    return result;
}

/// The texts of all elements of a name, as Go escapes them.
std::vector<std::string> textsOf(std::string_view xml, const std::string& name)
{
    std::vector<std::string> texts;
    const std::string open = "<" + name + ">";
    for (std::size_t at = xml.find(open); at != std::string_view::npos; at = xml.find(open, at)) {
        at += open.size();
        std::string text(xml.substr(at, xml.find('<', at) - at));
        for (const auto& [from, to] : {std::pair("&lt;", "<"),
                                       {"&gt;", ">"},
                                       {"&#34;", "\""},
                                       {"&#39;", "'"},
                                       {"&#x9;", "\t"},
                                       {"&amp;", "&"}}) {
            text = replaceAll(text, from, to);
        }
        texts.push_back(std::move(text));
    }
    return texts;
}

} // namespace

std::string S3Server::obstacle()
{
    if (!std::filesystem::exists(weed())) {
        return "SeaweedFS is not in build/tools; `./run test full` fetches it";
    }
    return run({"sh", "-c", "curl --help all | grep -q aws-sigv4"}).status == 0 ? "" : "it needs curl 7.75 or later";
}

S3Server::S3Server(S3ServerOptions options) : options_(options), ports_(portOptions.size())
{
    writeFile(directory_ / "users.json",
              fmt::format(R"({{"identities": [{{"name": "lab", "actions": ["Admin", "Read", "List", "Write"],
                              "credentials": [{{"accessKey": "{}", "secretKey": "{}"}}]}}]}})",
                          accessKey, secretKey));
    // It would otherwise make seven volumes at a time.
    writeFile(directory_ / "master.toml", "[master.volume_growth]\ncopy_1 = 1\n");
    std::filesystem::create_directory(directory_ / "data");
    if (options_.tls) {
        makeCertificates();
    }
    start();
}

S3Server::~S3Server()
{
    process_.reset();
    // No option moves these. Their names have our ports in them.
    for (std::size_t i = 0; i < portOptions.size(); ++i) {
        const std::string_view option = portOptions.at(i);
        if (std::error_code absent; option.ends_with(".grpc")) {
            std::filesystem::remove(
                fmt::format("/tmp/seaweedfs-{}-grpc-{}.sock", split(option, '.')[0], ports_[i].port()), absent);
        }
    }
}

void S3Server::makeCertificates() const
{
    const Outcome made = run({"sh", "-ec", R"(
        new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'
        $new -subj /CN=lab-authority -keyout ca.key -out ca.pem
        $new -subj /CN=lab-server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE)"},
                             {.directory = directory_.path()});
    if (made.status != 0) {
        throw Error("cannot make certificates: " + made.errors);
    }
}

void S3Server::start()
{
    std::vector<std::string> arguments{weed(), "-logtostderr=true", "server", "-s3"};
    for (const char* option :
         {"-dir=data", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
          "-master.volumeSizeLimitMB=1024", "-volume.max=32", "-volume.minFreeSpace=0", "-s3.config=users.json",
          "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"}) {
        arguments.emplace_back(option);
    }
    for (std::size_t i = 0; i < portOptions.size(); ++i) {
        if (i != 1 || options_.tls) {
            arguments.push_back(fmt::format("-{}={}", portOptions.at(i), ports_[i].port()));
        }
    }
    if (options_.tls) {
        arguments.insert(arguments.end(), {"-s3.cert.file=server.pem", "-s3.key.file=server.key"});
    }
    // It would make a user of any credentials in its environment.
    process_ = std::make_unique<Process>(arguments, ProcessOptions{.environment = {{"HOME", directory_.path()},
                                                                                   {"AWS_ACCESS_KEY_ID", ""},
                                                                                   {"AWS_SECRET_ACCESS_KEY", ""}},
                                                                   .directory = directory_.path()});

    std::string trouble;
    const auto succeeds = [&](const char* method, const char* target, const std::string& body) {
        try {
            ask(method, target, body);
            return true;
        } catch (const Error& error) {
            trouble = error.what();
            return false;
        }
    };
    // It listens well before it can store. And once 4.18 has stored one object, it holds the next back until it is
    // 15 s old.
    const std::string probe(8 * kib, 'x');
    const auto isReady = [&] {
        return process_->wait(100ms) || (connectToLoopback(port()) &&
                                         (succeeds("GET", "?list-type=2&max-keys=1", "") || succeeds("PUT", "", "")) &&
                                         succeeds("PUT", "/lab-ready", probe) && succeeds("PUT", "/lab-ready", probe) &&
                                         succeeds("DELETE", "/lab-ready", ""));
    };
    if (!eventually(isReady, 120s) || process_->wait(0s)) {
        const std::string log = process_->errors();
        throw Error("SeaweedFS did not start: " + trouble + "\n" +
                    log.substr(log.size() - std::min(log.size(), 3000UL)));
    }
}

void S3Server::kill()
{
    process_->signal(SIGKILL);
    process_->wait();
}

std::uint16_t S3Server::port() const
{
    return ports_[0].port();
}

std::string S3Server::endpoint() const
{
    return fmt::format("http://127.0.0.1:{}", port());
}

std::string S3Server::secureEndpoint() const
{
    return fmt::format("https://127.0.0.1:{}", ports_[1].port());
}

std::map<std::string, std::string> S3Server::environment() const
{
    return {{"AWS_ACCESS_KEY_ID", accessKey},
            {"AWS_SECRET_ACCESS_KEY", secretKey},
            {"AWS_SESSION_TOKEN", ""},
            {"AWS_SECURITY_TOKEN", ""},
            {"AWS_PROFILE", ""},
            {"AWS_DEFAULT_PROFILE", ""},
            {"AWS_REGION", ""},
            {"AWS_DEFAULT_REGION", ""},
            {"AWS_CA_BUNDLE", ""},
            {"AWS_SHARED_CREDENTIALS_FILE", directory_ / "no-credentials"},
            {"AWS_CONFIG_FILE", directory_ / "no-config"}};
}

std::string S3Server::ask(const std::string& method, const std::string& target, const std::string& body) const
{
    const TempDir scratch;
    std::vector<std::string> arguments{"curl", "-q", "-sS", "--fail-with-body", "--path-as-is", "--noproxy", "*"};
    arguments.insert(arguments.end(),
                     {"--max-time", "60", "-X", method, "--aws-sigv4", "aws:amz:us-east-1:s3", "-u",
                      fmt::format("{}:{}", accessKey, secretKey), "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                      fmt::format("{}/{}{}", endpoint(), bucket, target)});
    if (!body.empty()) {
        writeFile(scratch / "body", body);
        arguments.insert(arguments.end(), {"-H", "Content-Type: application/octet-stream", "--data-binary",
                                           "@" + (scratch / "body").string()});
    }
    Outcome outcome = run(arguments);
    if (outcome.status != 0) {
        throw Error(fmt::format("{} {} failed: {}{}", method, target, outcome.errors, outcome.output));
    }
    return std::move(outcome.output);
}

void S3Server::put(const std::string& key, const std::string& body) const
{
    ask("PUT", "/" + encoded(key, "-_.~/"), body);
}

std::string S3Server::get(const std::string& key) const
{
    return ask("GET", "/" + encoded(key, "-_.~/"));
}

std::vector<std::string> S3Server::keys() const
{
    std::vector<std::string> all;
    std::string from;
    do {
        const std::string page = ask("GET", "?" + from + "list-type=2");
        std::ranges::move(textsOf(page, "Key"), std::back_inserter(all));
        const bool goesOn = page.find("<IsTruncated>true") != std::string::npos;
        from =
            goesOn ? "continuation-token=" + encoded(textsOf(page, "NextContinuationToken").at(0), "-_.~") + "&" : "";
    } while (!from.empty());
    std::ranges::sort(all);
    return all;
}

std::size_t S3Server::openUploads() const
{
    return textsOf(ask("GET", "?uploads="), "UploadId").size();
}

} // namespace fg::lab
