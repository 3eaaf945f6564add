#include "agents/loaded/s3/refusal.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// What AWS allows.
constexpr std::chrono::seconds mostSkew = 15min;

/// The status and the code of a refusal, and how a message gives them.
struct S3Refusal {
    int status = 0;
    std::string_view code;
    std::string said;

    [[nodiscard]] bool is(std::initializer_list<std::string_view> codes) const
    {
        return std::ranges::find(codes, code) != codes.end();
    }
    [[nodiscard]] S3Verdict as(S3Fault fault, std::string_view cause, std::string_view next, bool mayPass = false) const
    {
        return {fault, fmt::format("{} ({}). {}", cause, said, next), mayPass};
    }
};

std::optional<S3Verdict> judgePlace(const S3Site& site, const S3Answer& answer, const XmlElement& error,
                                    const S3Refusal& refusal)
{
    const std::string region =
        withoutSecrets(answer.bucketRegion.empty() ? error.textOf("Region") : answer.bucketRegion, site.credentials);
    // Some servers name their region in every error, whatever its cause.
    const bool isRedirect = refusal.status / 100 == 3;
    const bool mayBeRegion = refusal.is({"AuthorizationHeaderMalformed", "InvalidRegion"});
    if ((mayBeRegion || isRedirect || (refusal.status == 400 && refusal.code.empty())) && !region.empty() &&
        region != site.region) {
        return refusal.as(S3Fault::Denied, fmt::format("the bucket is not in the region {}", site.region),
                          fmt::format("Set region = {}, with that region's endpoint.", quote(region)));
    }
    if (mayBeRegion || refusal.is({"IllegalLocationConstraintException"})) {
        return refusal.as(S3Fault::Denied, fmt::format("the server does not take the region {}", site.region),
                          "Set the bucket's region, with that region's endpoint.");
    }
    if (isRedirect) {
        return refusal.as(S3Fault::Refused, "the server points elsewhere, and redirects are not followed",
                          "Name the endpoint that holds the bucket.");
    }
    if (refusal.is({"NoSuchBucket"})) {
        return refusal.as(S3Fault::NoBucket, "there is no such bucket",
                          "Check its name and the endpoint, or create it: feedgauge makes no buckets.");
    }
    return std::nullopt;
}

std::optional<S3Verdict> judgeAccess(const AwsCredentials& credentials, const S3Answer& answer,
                                     const S3Refusal& refusal)
{
    const bool isDenial = refusal.status == 401 || refusal.status == 403;
    const std::string from = credentials.source.empty() ? "" : " from " + printable(credentials.source, 300);
    if (refusal.is({"RequestTimeTooSkewed"}) || (isDenial && std::chrono::abs(answer.skew) > mostSkew)) {
        // A server's date can be any, and nanoseconds hold only 292 years.
        const Duration gap = std::min<std::chrono::seconds>(std::chrono::abs(answer.skew), 24h * 365 * 200);
        return refusal.as(S3Fault::Denied,
                          "this node's clock and the server's differ by " + (gap > 1min ? format(gap) : "too much"),
                          "Set both right, as with chrony.");
    }
    if (refusal.is({"ExpiredToken", "InvalidToken", "TokenRefreshRequired"})) {
        return refusal.as(S3Fault::Denied, "the session token" + from + " has expired or is wrong",
                          "Get new credentials that last as long as the evaluation.");
    }
    if (refusal.is({"InvalidAccessKeyId"})) {
        return refusal.as(S3Fault::Denied, "the server does not know the access key" + from,
                          "Check that these credentials are for this endpoint.");
    }
    if (refusal.is({"SignatureDoesNotMatch"})) {
        return refusal.as(S3Fault::Denied, "the secret key" + from + " does not belong to the access key",
                          "Check the credentials, and that no proxy changes requests.");
    }
    if (isDenial) {
        return refusal.as(S3Fault::Denied, "access is denied with the credentials" + from,
                          "They must be right, and may need more rights: to list the bucket and its multipart uploads, "
                          "and to get, put, delete and abort under the prefix.");
    }
    return std::nullopt;
}

S3Verdict judgeRest(const S3Refusal& refusal)
{
    const int status = refusal.status;
    if (status == 503 || status == 429 || refusal.is({"SlowDown", "ServiceUnavailable"})) {
        return refusal.as(S3Fault::Throttled, "the server keeps turning requests away",
                          "Lower the load, or have its limits raised.", true);
    }
    if (status == 507 || refusal.is({"QuotaExceeded"})) {
        return refusal.as(S3Fault::Refused, "the bucket is full", "Make room, or lower the plan's sizes.");
    }
    if ((status >= 500 && status != 501 && status != 505) || status == 408 ||
        refusal.is({"InternalError", "RequestTimeout", "OperationAborted", "ConditionalRequestConflict"})) {
        return refusal.as(S3Fault::ServerFailed, "the server failed", "See the server's log.", true);
    }
    if (status == 404 || refusal.is({"NoSuchKey", "NoSuchUpload"})) {
        return refusal.as(S3Fault::NotFound, "it is not there",
                          "Check the endpoint, and that nothing else deletes under the prefix.");
    }
    if (status == 412) {
        return refusal.as(S3Fault::Exists, "it is there already", "Use another prefix.");
    }
    if (status == 416) {
        return refusal.as(S3Fault::WrongSize, "it ends before the range begins",
                          "Something has changed it: run `feedgauge clean`, and try again.");
    }
    return refusal.as(S3Fault::Refused, "the server refuses",
                      "Check the endpoint's scheme and port, and see the server's log.");
}

} // namespace

std::string withoutSecrets(std::string_view text, const AwsCredentials& credentials)
{
    std::string words(text);
    for (const std::string* secret : {&credentials.sessionToken, &credentials.secretKey, &credentials.accessKey}) {
        words = secret->empty() ? words : replaceAll(words, *secret, "...");
    }
    return replaceAll(printable(trim(words), 200), "\n", " ");
}

S3Verdict judgeRefusal(const S3Site& site, const S3Answer& answer, const XmlElement& error)
{
    S3Refusal refusal{answer.status, trim(error.textOf("Code")), fmt::format("HTTP {}", answer.status)};
    if (!refusal.code.empty()) {
        refusal.said += " " + withoutSecrets(refusal.code, site.credentials);
    }
    if (!error.textOf("Message").empty()) {
        refusal.said += ": \"" + withoutSecrets(error.textOf("Message"), site.credentials) + '"';
    }
    if (auto verdict = judgePlace(site, answer, error, refusal)) {
        return std::move(*verdict);
    }
    if (auto verdict = judgeAccess(site.credentials, answer, refusal)) {
        return std::move(*verdict);
    }
    return judgeRest(refusal);
}

} // namespace fg
