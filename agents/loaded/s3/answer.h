#pragma once

#include "agents/loaded/s3/request.h"

namespace fg {

/// What one try brought. All text in it is the server's.
struct S3Answer {
    /// libcurl's code and words, if the exchange did not end well.
    int breakage = 0;
    std::string breakageText;
    int status = 0;
    std::string etag;
    std::string contentRange;
    std::string bucketRegion;
    std::optional<std::uint64_t> contentLength;
    /// How far the server's clock is ahead of ours. It is noted only with a refusal.
    std::chrono::seconds skew{};
    /// The object's bytes that came or went.
    std::uint64_t moved = 0;
    /// Any other body.
    std::string text;
    /// We ended it, since more came than has room.
    bool overflowed = false;

    /// Takes one line of the head.
    void noteHeader(std::string_view line);
    /// Whether its body is the object's data.
    [[nodiscard]] bool bringsDataFor(S3Verb verb) const
    {
        return (verb == S3Verb::Get && status == 200) || (verb == S3Verb::GetRange && status == 206);
    }
};

struct S3Verdict {
    S3Fault fault = S3Fault::None;
    /// Sentences that give the cause and the next step.
    std::string cause;
    bool mayPass = false;
    /// As in S3Result.
    std::optional<std::uint64_t> objectSize;
    std::string text;
};

S3Verdict judgeAnswer(const S3Site& site, const S3Request& request, S3Answer answer);

} // namespace fg
