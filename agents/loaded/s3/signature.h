#pragma once

#include "core/settings/aws_credentials.h"

#include <ctime>
#include <map>
#include <span>

namespace fg {

/// What we use of OpenSSL 1.1 and later. A test holds it to OpenSSL's own headers.
struct CryptoFunctions {
    const void* (*sha256)();
    int (*digest)(const void* data, std::size_t size, unsigned char* out, unsigned* outSize, const void* kind,
                  void* engine);
    unsigned char* (*hmac)(const void* kind, const void* key, int keySize, const unsigned char* data, std::size_t size,
                           unsigned char* out, unsigned* outSize);
};

/// Loads it on the first call. Throws Error if the node lacks it.
const CryptoFunctions& cryptoApi();

/// In hexadecimal.
std::string payloadHash(std::span<const char> body);

/// A request as it is sent.
struct HttpForm {
    const char* method = "GET";
    /// Both are encoded, and the query is sorted.
    std::string path;
    std::string query;
    /// By their names in lower case.
    std::map<std::string, std::string> headers;
};

/// AWS's Signature Version 4. libcurl has it only from 7.75, and for S3 it is sound only from 8.
class S3Signer {
public:
    S3Signer(AwsCredentials credentials, std::string region);

    /// Adds the date, any session token and the authorization, which covers all headers. The form must have `host` and
    /// `x-amz-content-sha256`.
    void sign(HttpForm& form, std::time_t now);

private:
    AwsCredentials credentials_;
    std::string region_;
    /// The key changes with the day, which the scope names.
    std::string scope_;
    std::string key_;
};

} // namespace fg
