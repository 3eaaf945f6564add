#pragma once

#include "agents/loaded/s3/request.h"
#include "core/measure/immovable.h"

#include <memory>

namespace fg {

/// Loads libcurl and libcrypto, once, and names the first: "libcurl/7.88.1 OpenSSL/3.0.19". Throws Error with what the
/// node lacks.
std::string loadS3Libraries();

/// Keeps a request in flight for each slot, over HTTP/1.1 connections that it reuses. It is made, used and destroyed on
/// one thread, and bytes move only within its calls. Destroying it drops what is in flight.
class S3Client : Immovable {
public:
    /// `firstEndpoint` is where the turns begin, so that workers do not all start on one. Throws Error.
    S3Client(S3Site site, std::uint32_t slotCount, S3Patience patience = {}, std::size_t firstEndpoint = 0);
    ~S3Client();

    /// The slot must be free, which it is again once its result has been given. Call wait() soon after.
    void start(std::uint32_t slot, const S3Request& request);
    /// Moves bytes until something has ended or the clock reads `until`, and appends what has. With a time in the past
    /// it does what needs no waiting. It returns within a second in any case, so a caller can look for a stop.
    void wait(Duration until, std::vector<S3Result>& results);
    /// Ends all that is in flight at once, with S3Fault::Abandoned. A server may still carry out what it has got.
    void abandon(std::vector<S3Result>& results);

    [[nodiscard]] std::size_t inFlight() const;

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

} // namespace fg
