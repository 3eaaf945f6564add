#pragma once

#include "core/measure/quantity.h"
#include "core/settings/aws_credentials.h"
#include "core/settings/web_address.h"

#include <optional>
#include <span>
#include <vector>

namespace fg {

/// A bucket, and how to reach it. It holds a secret.
struct S3Site {
    /// At least one. Only their schemes, hosts and ports count.
    std::vector<WebAddress> endpoints;
    std::string bucket;
    std::string region = "us-east-1";
    /// BUCKET.HOST/KEY, in place of HOST/BUCKET/KEY.
    bool virtualHosted = false;
    /// The certificate authorities to trust in place of the node's own: as PEM text, or else as a file on this node.
    std::string caText;
    std::string caFile;
    AwsCredentials credentials;
};

/// A request whose server has died ends within `retryFor` + `silence`.
struct S3Patience {
    /// A try is given up when it has moved no byte for this long.
    Duration silence = 20s;
    /// No new try begins this long after the request began to fail. Zero means one try.
    Duration retryFor = 30s;
    /// A broken connection is tried again on the next endpoint. Not for measuring: it would hide a dead one.
    bool changesEndpoint = false;
};

enum class S3Verb : std::uint8_t {
    /// A whole object, which must fit `into`. The result's `bytes` says how long it was.
    Get,
    /// Exactly as many bytes as `into` has, from `offset`.
    GetRange,
    Head,
    Put,
    /// A key that is not there counts as deleted.
    Delete,
    /// If it took several tries, the earlier ones may have left uploads, which only a listing finds.
    CreateUpload,
    PutPart,
    /// Its `body` is from completionOf().
    CompleteUpload,
    /// An upload that is not there counts as aborted.
    AbortUpload,
    /// One page of the keys that start with `key`. The result's `text` is for parseObjectPage().
    List,
    /// Likewise, for parseUploadPage().
    ListUploads,
};

/// The client copies all of it but what `into` and `body` point at, which must last until the result has come.
struct S3Request {
    S3Verb verb = S3Verb::Get;
    /// As it is, not encoded, and without a leading slash.
    std::string key;
    std::span<char> into;
    std::uint64_t offset = 0;
    std::span<const char> body;
    /// Of a part, a completion or an abort. For ListUploads, the upload after which the page starts.
    std::string uploadId;
    /// From 1 to 10,000.
    std::uint32_t part = 0;
    /// Where a listing goes on: the page's `next`.
    std::string after;
    /// For List: the most keys of a page, and what groups keys into folders.
    std::uint32_t pageSize = 1000;
    std::string delimiter;
    /// For Put: fails with S3Fault::Exists if the key is taken. Some servers ignore it.
    bool onlyIfAbsent = false;
    /// Without one, the endpoints take turns.
    std::optional<std::uint32_t> endpoint;
};

enum class S3Fault : std::uint8_t {
    None,
    /// The key or the upload.
    NotFound,
    NoBucket,
    Exists,
    /// Credentials, rights, the region or the clock.
    Denied,
    Certificate,
    /// These three were tried for as long as patience allows.
    Unreachable,
    Throttled,
    ServerFailed,
    /// The object is shorter than the range, or longer than the buffer.
    WrongSize,
    /// What came is not what S3 answers.
    BadAnswer,
    /// For any other reason.
    Refused,
    Abandoned,
};

struct S3Result {
    std::uint32_t slot = 0;
    S3Fault fault = S3Fault::None;
    /// With a fault: the action, the object, the endpoint, the cause and the next step. Printable, and no secret.
    std::string error;
    /// HTTP's, of the last try. Zero if no answer came.
    int status = 0;
    /// Of the object's data, read or written by the try that succeeded.
    std::uint64_t bytes = 0;
    /// Clock readings: before the first try, and after the last. So retries and their waits lie between them.
    Duration started{};
    Duration finished{};
    /// From `started` to the first byte of the last try's body, or of its headers if it has none.
    Duration firstByte{};
    /// Its place among the site's.
    std::uint32_t endpoint = 0;
    std::uint32_t tries = 0;
    /// The tries that were answered with 503, 429 or SlowDown.
    std::uint32_t throttled = 0;
    /// The whole object's, from Head, Get and GetRange, if the server said it.
    std::optional<std::uint64_t> objectSize;
    /// The ETag of Put and PutPart, the id from CreateUpload, or a listing's XML.
    std::string text;

    [[nodiscard]] bool succeeded() const { return fault == S3Fault::None; }
};

/// The body of CompleteUpload, from the ETags of parts 1, 2 and so on.
std::string completionOf(std::span<const std::string> etags);

} // namespace fg
