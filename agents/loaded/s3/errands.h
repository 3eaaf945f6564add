#pragma once

#include "agents/loaded/s3/client.h"
#include "agents/loaded/s3/listing.h"
#include "core/measure/error.h"

#include <functional>
#include <stop_token>

namespace fg {

class S3Error : public Error {
public:
    explicit S3Error(const S3Result& result) : Error(result.error), fault(result.fault) {}

    S3Fault fault;
};

/// Blocking requests for checking, preparing and cleaning, on one thread. Each throws S3Error if it fails, and
/// Cancelled within 0.1 s of a stop, with nothing left in flight. To tidy up after a stop, make another without a
/// token.
class S3Errands : Immovable {
public:
    /// The most that are in flight at once.
    static constexpr std::uint32_t depth = 16;

    explicit S3Errands(S3Site site, std::stop_token stop = {}, S3Patience patience = {.changesEndpoint = true});

    /// Is told of every result, good or bad: for progress, and to count requests.
    std::function<void(S3Verb, const S3Result&)> onResult;

    /// This one returns a failure, too.
    S3Result attempt(const S3Request& request);
    S3Result perform(const S3Request& request);
    /// Items 0 to `count` - 1, `atOnce` at a time. `make` gets a slot below that, for choosing a buffer. Neither
    /// function may use this object.
    void performAll(std::uint64_t count, const std::function<S3Request(std::uint64_t item, std::uint32_t slot)>& make,
                    const std::function<void(std::uint64_t item, const S3Result&)>& done = {},
                    std::uint32_t atOnce = depth);

    /// None if there is no such key. One that is longer than `limit` is an error.
    std::optional<std::string> get(const std::string& key, std::size_t limit = mib);
    /// None if there is no such key, or no such bucket: HEAD cannot tell.
    std::optional<std::uint64_t> sizeOf(const std::string& key);
    void put(const std::string& key, std::string_view body);
    void remove(std::span<const std::string> keys);

    /// Page by page, until `take` returns false. It may use this object, also to delete what it was given.
    void list(const std::string& prefix, const std::function<bool(const S3ObjectPage&)>& take,
              const std::string& delimiter = {});
    /// The multipart uploads that are neither complete nor aborted.
    std::vector<S3Upload> uploads(const std::string& prefix);

    /// Gives its id.
    std::string createUpload(const std::string& key);
    void completeUpload(const S3Upload& upload, std::span<const std::string> etags);
    void abortUpload(const S3Upload& upload);

private:
    void waitForSome(std::vector<S3Result>& results);

    std::string bucket_;
    S3Client client_;
    std::stop_token stop_;
};

} // namespace fg
