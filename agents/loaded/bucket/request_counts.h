#pragma once

#include "agents/loaded/s3/request.h"

namespace fg {

/// Requests in the classes by which clouds price them, and the bytes that they moved. Each try counts.
struct RequestCounts {
    std::uint64_t gets = 0;
    std::uint64_t puts = 0;
    std::uint64_t deletes = 0;
    std::uint64_t received = 0;
    std::uint64_t sent = 0;
    std::uint64_t throttled = 0;
    std::uint64_t retries = 0;

    void add(S3Verb verb, const S3Result& result)
    {
        using enum S3Verb;
        if (verb == Get || verb == GetRange || verb == Head) {
            gets += result.tries;
            received += result.bytes;
        } else if (verb == Delete || verb == AbortUpload) {
            deletes += result.tries;
        } else {
            puts += result.tries;
            received += verb == List || verb == ListUploads ? result.text.size() : 0;
            sent += verb == Put || verb == PutPart ? result.bytes : 0;
        }
        throttled += result.throttled;
        retries += result.tries > 0 ? result.tries - 1 : 0;
    }
};

} // namespace fg
