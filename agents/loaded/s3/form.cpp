#include "agents/loaded/s3/form.h"

#include "agents/loaded/s3/xml.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr const char* hashOfNothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

bool isUnreserved(unsigned char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_' ||
           c == '.' || c == '~';
}

std::string encoded(std::string_view text, bool keepsSlashes = false)
{
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string result;
    result.reserve(text.size());
    for (const unsigned char c : text) {
        if (isUnreserved(c) || (c == '/' && keepsSlashes)) {
            result += static_cast<char>(c);
        } else {
            result += {'%', digits[c / 16], digits[c % 16]};
        }
    }
    return result;
}

/// With its "&", or nothing if it has no value.
std::string parameter(const char* name, const std::string& value)
{
    return value.empty() ? "" : fmt::format("{}={}&", name, encoded(value));
}

/// The signature needs the names in order.
std::string queryOf(const S3Request& request)
{
    switch (request.verb) {
    case S3Verb::CreateUpload:
        return "uploads=";
    case S3Verb::PutPart:
        return fmt::format("partNumber={}&uploadId={}", request.part, encoded(request.uploadId));
    case S3Verb::CompleteUpload:
    case S3Verb::AbortUpload:
        return "uploadId=" + encoded(request.uploadId);
    case S3Verb::List:
        // Without encoding-type=url: servers differ on whether a plus is then a space, and XML leaves no such doubt.
        return fmt::format("{}{}list-type=2&max-keys={}&prefix={}", parameter("continuation-token", request.after),
                           parameter("delimiter", request.delimiter), request.pageSize, encoded(request.key));
    case S3Verb::ListUploads:
        return fmt::format("{}{}{}uploads=", parameter("key-marker", request.after), parameter("prefix", request.key),
                           parameter("upload-id-marker", request.uploadId));
    default:
        return "";
    }
}

const char* methodOf(S3Verb verb)
{
    switch (verb) {
    case S3Verb::Head:
        return "HEAD";
    case S3Verb::Put:
    case S3Verb::PutPart:
        return "PUT";
    case S3Verb::Delete:
    case S3Verb::AbortUpload:
        return "DELETE";
    case S3Verb::CreateUpload:
    case S3Verb::CompleteUpload:
        return "POST";
    default:
        return "GET";
    }
}

std::string hostOf(const S3Site& site, const WebAddress& endpoint)
{
    std::string host = site.virtualHosted ? site.bucket + "." : "";
    host += endpoint.host.find(':') == std::string::npos ? endpoint.host : "[" + endpoint.host + "]";
    return endpoint.port == (endpoint.isSecure ? 443 : 80) ? host : fmt::format("{}:{}", host, endpoint.port);
}

} // namespace

void checkSite(const S3Site& site)
{
    if (site.endpoints.empty()) {
        throw Error("the bucket has no endpoint. Name one in the plan.");
    }
    for (const std::string* name : {&site.bucket, &site.region}) {
        if (name->empty() || name->starts_with('.') || !std::ranges::all_of(*name, isUnreserved)) {
            throw Error(quote(*name) + " cannot name a bucket or a region. Use letters, digits, dots and hyphens.");
        }
    }
    const auto fitsHeader = [](unsigned char c) { return c > ' ' && c < 127; };
    if (!std::ranges::all_of(site.credentials.accessKey + site.credentials.sessionToken, fitsHeader)) {
        throw Error("the access key or the session token has a space, a line break or a character beyond ASCII. Copy "
                    "it again.");
    }
}

HttpForm formOf(const S3Site& site, const WebAddress& endpoint, const S3Request& request)
{
    const bool isListing = request.verb == S3Verb::List || request.verb == S3Verb::ListUploads;
    // Without a key, DELETE would be for the bucket itself; without an id, an abort might be taken for the object's.
    if ((!isListing && request.key.empty()) || (request.verb == S3Verb::GetRange && request.into.empty()) ||
        (request.verb == S3Verb::AbortUpload && request.uploadId.empty())) {
        throw Error("a request to a bucket lacks its key, its range or its upload. This is a fault in feedgauge.");
    }
    HttpForm form{.method = methodOf(request.verb), .query = queryOf(request)};
    form.path = site.virtualHosted ? "" : "/" + site.bucket;
    if (!isListing || site.virtualHosted) {
        form.path += "/" + (isListing ? "" : encoded(request.key, true));
    }
    form.headers["host"] = hostOf(site, endpoint);
    // Hashing the data would make the client's CPU the limit of what is measured.
    const bool isData = request.verb == S3Verb::Put || request.verb == S3Verb::PutPart;
    std::string& hash = form.headers["x-amz-content-sha256"];
    hash = isData ? "UNSIGNED-PAYLOAD" : hashOfNothing;
    if (request.verb == S3Verb::CompleteUpload) {
        hash = payloadHash(request.body);
        form.headers["content-type"] = "application/xml";
    } else if (request.verb == S3Verb::GetRange) {
        form.headers["range"] = fmt::format("bytes={}-{}", request.offset, request.offset + request.into.size() - 1);
    } else if (request.verb == S3Verb::Put && request.onlyIfAbsent) {
        form.headers["if-none-match"] = "*";
    }
    return form;
}

std::string urlOf(const WebAddress& endpoint, const HttpForm& form)
{
    return fmt::format("{}://{}{}{}{}", endpoint.isSecure ? "https" : "http", form.headers.at("host"), form.path,
                       form.query.empty() ? "" : "?", form.query);
}

std::string completionOf(std::span<const std::string> etags)
{
    std::string body = "<CompleteMultipartUpload xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">";
    for (std::size_t i = 0; i < etags.size(); ++i) {
        body += fmt::format("<Part><ETag>{}</ETag><PartNumber>{}</PartNumber></Part>", asXmlText(etags[i]), i + 1);
    }
    return body + "</CompleteMultipartUpload>";
}

} // namespace fg
