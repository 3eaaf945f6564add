#pragma once

#include "agents/loaded/bucket/request_counts.h"
#include "agents/loaded/s3/errands.h"
#include "core/wire/messages.h"

#include <mutex>

namespace fg {

// Each tries for longer than it bears silence, so that one connection that hangs is no failure.

inline constexpr S3Patience measuringPatience{.silence = 20s, .retryFor = 25s};
/// For all around a run, which any endpoint may serve.
inline constexpr S3Patience errandPatience{.silence = 20s, .retryFor = 25s, .changesEndpoint = true};
/// For a task's first request, so that a wrong address is reported soon.
inline constexpr S3Patience firstPatience{.silence = 8s, .retryFor = 10s, .changesEndpoint = true};

/// What can be said of a target's bucket without credentials or a request.
Facts bucketFacts(const wire::Target& target);

/// One task's way to a target's bucket. Any thread may use it.
class BucketLink : Immovable {
public:
    /// Makes no request. Throws Error if the node lacks a library or credentials.
    explicit BucketLink(const wire::Target& target);

    [[nodiscard]] const S3Site& site() const { return site_; }
    /// What the keys under the candidate's path start with. It is empty, or ends in a slash.
    [[nodiscard]] const std::string& root() const { return root_; }
    /// "s3://BUCKET/KEY", printable.
    [[nodiscard]] std::string pathOf(std::string_view key) const;
    /// Equal on nodes that reach the same bucket.
    [[nodiscard]] std::string identity() const;
    [[nodiscard]] const Facts& facts() const { return facts_; }

    /// Their requests are counted here, so they must not outlive this.
    [[nodiscard]] std::unique_ptr<S3Errands> errands(std::stop_token stop, S3Patience patience = errandPatience);
    [[nodiscard]] RequestCounts counts() const;

private:
    S3Site site_;
    std::string root_;
    Facts facts_;
    mutable std::mutex mutex_;
    RequestCounts counts_;
};

} // namespace fg
