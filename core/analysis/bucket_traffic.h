#pragma once

#include "core/analysis/result.h"

// What a run asked of a bucket, and of each of its endpoints.
namespace fg {

bool isInBucket(const Run& run);

/// Each try of a request counts.
struct BucketTraffic {
    std::uint64_t gets = 0;
    /// With POSTs and listings, which cost the same.
    std::uint64_t puts = 0;
    std::uint64_t deletes = 0;
    Bytes egress;
    std::uint64_t throttled = 0;
    std::uint64_t retries = 0;

    [[nodiscard]] std::uint64_t requests() const { return gets + puts + deletes; }
};

/// None unless it was measured in a bucket.
std::optional<BucketTraffic> bucketTrafficIn(const Run& run, const Interval& interval);

struct EndpointShare {
    /// From 0.
    std::size_t place = 0;
    /// Empty where the reader may not know it.
    std::string url;
    std::uint64_t retries = 0;

    /// "endpoint 2 (https://b:9000)".
    [[nodiscard]] std::string name() const;
};

/// All of the run's, also those that completed nothing. `endpointSeries` names the reads and writes of each.
std::vector<EndpointShare> endpointsOf(const Run& run, const Interval& interval);

/// Sentences on its requests and endpoints. None for a run in no bucket.
std::vector<std::string> bucketRemarks(const Result& result);

} // namespace fg
