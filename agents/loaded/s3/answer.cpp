#include "agents/loaded/s3/answer.h"

#include "agents/loaded/s3/curl_api.h"
#include "agents/loaded/s3/refusal.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;

S3Verdict oddAnswer(const std::string& what)
{
    return {S3Fault::BadAnswer, what + ". Check that the endpoint is that of an S3 service, with no proxy between."};
}

/// In the words of OpenSSL, old and new, and of GnuTLS.
bool meansPlainText(std::string_view said)
{
    return std::ranges::any_of(
        std::array{"unknown protocol", "wrong version number", "packet length too long", "unexpected TLS packet"},
        [&](const char* words) { return said.find(words) != npos; });
}

S3Verdict judgeBreakage(const S3Site& site, const S3Answer& answer)
{
    const std::string said = withoutSecrets(answer.breakageText, site.credentials);
    switch (answer.breakage) {
    case curl::code::wrongHost:
    case curl::code::unverifiedPeer:
        return {
            S3Fault::Certificate,
            fmt::format("its certificate is not trusted ({}). Name its authority with ca_file or AWS_CA_BUNDLE, and "
                        "give the endpoint as the certificate names it.",
                        said)};
    case curl::code::badCaFile:
        return {S3Fault::Certificate,
                fmt::format("the certificate authorities cannot be read ({}). Give ca_file a file in PEM form.", said)};
    case curl::code::unsupportedProtocol:
    case curl::code::malformedUrl:
    case curl::code::weirdReply:
        return oddAnswer(fmt::format("no HTTP can be spoken with it ({})", said));
    case curl::code::unknownHost:
        return {S3Fault::Unreachable,
                fmt::format("this node cannot find its name ({}). Check the endpoint{}.", said,
                            site.virtualHosted ? ", or set addressing = \"path\"" : ""),
                true};
    case curl::code::handshakeFailed:
        // A busy server drops handshakes too, but one that answers in plain text will go on doing so.
        return {S3Fault::Unreachable,
                fmt::format("TLS could not be set up ({}). Check that this port speaks https.", said),
                !meansPlainText(said)};
    default:
        return {S3Fault::Unreachable,
                fmt::format("the connection failed ({}). Check that the server runs, and that this node reaches it "
                            "without a proxy.",
                            said),
                true};
    }
}

/// Its header is like "bytes 0-9/443", or has "*" for a size that is not known.
S3Verdict judgeRange(const S3Request& request, const S3Answer& answer)
{
    const std::string_view range = answer.contentRange;
    const std::size_t slash = range.find('/');
    const auto size = slash == npos ? std::nullopt : wholeNumberIn(range.substr(slash + 1));
    const std::uint64_t end = request.offset + request.into.size();
    if (size && *size < end) {
        return {.fault = S3Fault::WrongSize,
                .cause = fmt::format("it has {} bytes, and {} were expected. Something has changed it: run `feedgauge "
                                     "clean`, and try again.",
                                     *size, end),
                .objectSize = size};
    }
    if (range.substr(0, slash) != fmt::format("bytes {}-{}", request.offset, end - 1) || answer.overflowed ||
        answer.moved != request.into.size()) {
        return oddAnswer(
            fmt::format("the server did not send bytes {} to {}, as it was asked", request.offset, end - 1));
    }
    return {.objectSize = size};
}

S3Verdict judgeRead(const S3Request& request, const S3Answer& answer)
{
    if (!answer.bringsDataFor(request.verb)) {
        return oddAnswer(fmt::format("the server answered {} to a request for {}", answer.status,
                                     request.verb == S3Verb::Get ? "the whole object" : "a range, which takes 206"));
    }
    if (request.verb == S3Verb::GetRange) {
        return judgeRange(request, answer);
    }
    if (answer.overflowed) {
        return {.fault = S3Fault::WrongSize,
                .cause = fmt::format("it has more than the {} bytes that were expected. Something has changed it: run "
                                     "`feedgauge clean`, and try again.",
                                     request.into.size()),
                .objectSize = answer.contentLength};
    }
    return {.objectSize = answer.moved};
}

S3Verdict judgeSuccess(const S3Request& request, S3Answer& answer, const XmlElement& body)
{
    switch (request.verb) {
    case S3Verb::Head:
        return answer.contentLength ? S3Verdict{.objectSize = answer.contentLength}
                                    : oddAnswer("the server did not say how long it is");
    case S3Verb::Put:
    case S3Verb::PutPart:
        if (answer.moved != request.body.size()) {
            return oddAnswer("the server claimed to have the data before all was sent");
        }
        return answer.etag.empty() && request.verb == S3Verb::PutPart ? oddAnswer("the server gave no ETag")
                                                                      : S3Verdict{.text = std::move(answer.etag)};
    case S3Verb::CreateUpload:
        return body.textOf("UploadId").empty() ? oddAnswer("the server gave the upload no id")
                                               : S3Verdict{.text = std::string(body.textOf("UploadId"))};
    case S3Verb::CompleteUpload:
        if (body.name != "CompleteMultipartUploadResult") {
            return {S3Fault::ServerFailed, "the server did not confirm it. See the server's log.", true};
        }
        return {};
    default:
        return {.text = std::move(answer.text)};
    }
}

} // namespace

void S3Answer::noteHeader(std::string_view line)
{
    if (line.starts_with("HTTP/")) {
        // What came before was an interim answer, such as "100 Continue".
        *this = {.moved = moved};
        const std::size_t space = line.find(' ');
        status = space == npos ? 0 : static_cast<int>(wholeNumberIn(line.substr(space + 1, 3)).value_or(0));
        return;
    }
    const std::size_t colon = line.find(':');
    if (colon == npos) {
        return;
    }
    const std::string name = lowerCase(line.substr(0, colon));
    const std::string_view value = trim(line.substr(colon + 1, 1024));
    if (name == "content-length") {
        contentLength = wholeNumberIn(value);
    } else if (name == "content-range") {
        contentRange = value;
    } else if (name == "etag") {
        etag = value;
    } else if (name == "x-amz-bucket-region") {
        bucketRegion = value;
    } else if (name == "date" && status >= 400) {
        const std::time_t theirs = curl::api().getDate(std::string(value).c_str(), nullptr);
        skew = std::chrono::seconds(theirs < 0 ? 0 : theirs - std::time(nullptr));
    }
}

S3Verdict judgeAnswer(const S3Site& site, const S3Request& request, S3Answer answer)
{
    // A server that refuses a long PUT may hang up on it, and its refusal says more than that.
    const bool isRefusal = answer.status >= 300;
    if (!isRefusal && answer.breakage != 0 && !answer.overflowed) {
        return judgeBreakage(site, answer);
    }
    if (!isRefusal && (request.verb == S3Verb::Get || request.verb == S3Verb::GetRange)) {
        return judgeRead(request, answer);
    }
    if (!isRefusal && (answer.overflowed || answer.status < 200)) {
        return oddAnswer("its answer is longer than any that S3 gives, or has no status");
    }
    const XmlElement body = parseXml(answer.text).value_or(XmlElement());
    // The status of a slow request is sent before its outcome is known.
    if (!isRefusal && body.name != "Error") {
        return judgeSuccess(request, answer, body);
    }
    S3Verdict verdict = judgeRefusal(site, answer, body);
    const bool removes = request.verb == S3Verb::Delete || request.verb == S3Verb::AbortUpload;
    return removes && verdict.fault == S3Fault::NotFound ? S3Verdict() : verdict;
}

} // namespace fg
