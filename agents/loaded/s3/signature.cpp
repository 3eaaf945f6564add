#include "agents/loaded/s3/signature.h"

#include "agents/loaded/library.h"
#include "core/measure/error.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

using Sha256 = std::array<unsigned char, 32>;

CryptoFunctions load()
{
    const SharedLibrary library("OpenSSL's libcrypto", {"libcrypto.so.3", "libcrypto.so.1.1", "libcrypto.so.4"},
                                "Requests to buckets are signed with it: install the package libssl3 or openssl-libs.");
    CryptoFunctions functions{};
    library.bind(functions.sha256, "EVP_sha256");
    library.bind(functions.digest, "EVP_Digest");
    library.bind(functions.hmac, "HMAC");
    return functions;
}

std::string textOf(const Sha256& sum, bool made)
{
    if (!made) {
        throw Error("cannot sign a request: this node's OpenSSL refuses SHA-256. Check its openssl.cnf.");
    }
    return {sum.begin(), sum.end()};
}

std::string hmac(std::string_view key, std::string_view text)
{
    Sha256 sum{};
    const CryptoFunctions& crypto = cryptoApi();
    const auto* made =
        crypto.hmac(crypto.sha256(), key.data(), static_cast<int>(key.size()),
                    reinterpret_cast<const unsigned char*>(text.data()), text.size(), sum.data(), nullptr);
    return textOf(sum, made != nullptr);
}

std::string hexOf(std::string_view bytes)
{
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    text.reserve(2 * bytes.size());
    for (const unsigned char byte : bytes) {
        text += digits[byte / 16];
        text += digits[byte % 16];
    }
    return text;
}

std::string stampOf(std::time_t time)
{
    std::tm parts{};
    gmtime_r(&time, &parts);
    return fmt::format("{:04}{:02}{:02}T{:02}{:02}{:02}Z", parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                       parts.tm_hour, parts.tm_min, parts.tm_sec);
}

} // namespace

const CryptoFunctions& cryptoApi()
{
    static const CryptoFunctions functions = load();
    return functions;
}

std::string payloadHash(std::span<const char> body)
{
    Sha256 sum{};
    const CryptoFunctions& crypto = cryptoApi();
    const int made = crypto.digest(body.data(), body.size(), sum.data(), nullptr, crypto.sha256(), nullptr);
    return hexOf(textOf(sum, made == 1));
}

S3Signer::S3Signer(AwsCredentials credentials, std::string region)
    : credentials_(std::move(credentials)), region_(std::move(region))
{
}

void S3Signer::sign(HttpForm& form, std::time_t now)
{
    if (credentials_.accessKey.empty()) {
        return;
    }
    const std::string stamp = stampOf(now);
    if (const std::string day = stamp.substr(0, 8); !scope_.starts_with(day)) {
        key_ = hmac(hmac(hmac(hmac("AWS4" + credentials_.secretKey, day), region_), "s3"), "aws4_request");
        scope_ = fmt::format("{}/{}/s3/aws4_request", day, region_);
    }
    form.headers["x-amz-date"] = stamp;
    if (!credentials_.sessionToken.empty()) {
        form.headers["x-amz-security-token"] = credentials_.sessionToken;
    }
    std::string lines;
    std::string names;
    for (const auto& [name, value] : form.headers) {
        lines.append(name).append(":").append(value).append("\n");
        names.append(names.empty() ? "" : ";").append(name);
    }
    const std::string canonical = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", form.method, form.path, form.query, lines,
                                              names, form.headers.at("x-amz-content-sha256"));
    const std::string toSign = fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", stamp, scope_, payloadHash(canonical));
    form.headers["authorization"] = fmt::format("AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}",
                                                credentials_.accessKey, scope_, names, hexOf(hmac(key_, toSign)));
}

} // namespace fg
