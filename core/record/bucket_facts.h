#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// What a run in a bucket records beside the series of its workload.
namespace fg {

/// Of each read that succeeded: from when it was first sent until the answer that brought its data began to arrive.
/// It has a count and a latency, and neither bytes nor errors.
inline constexpr std::string_view firstByteSeries = "first_byte";

/// The reads or the writes that went to one endpoint, as "endpoint_1_read". `endpoint` is its place in
/// `fact::bucketEndpoints` from 0, and the names count from 1. Their latency runs from when they were first sent.
inline std::string endpointSeries(std::size_t endpoint, std::string_view operation)
{
    return "endpoint_" + std::to_string(endpoint + 1) + '_' + std::string(operation);
}

/// Whether a series only shows again what `read` and `write` hold. A sum over all series must leave those out.
constexpr bool repeatsOtherSeries(std::string_view series)
{
    return series == firstByteSeries || series.starts_with("endpoint_");
}

// Counters. Requests are in the classes by which clouds price them, and each try counts.

/// GET and HEAD.
inline constexpr std::string_view bucketGetsCounter = "bucket.get_requests";
/// PUT, POST and listings.
inline constexpr std::string_view bucketPutsCounter = "bucket.put_requests";
/// DELETE, of an object or of an upload.
inline constexpr std::string_view bucketDeletesCounter = "bucket.delete_requests";
/// The data and the listings that came back. Headers, and what a broken try had brought, are left out.
inline constexpr std::string_view bucketEgressCounter = "bucket.egress_bytes";
/// Answers that told the client to slow down, and all tries after a request's first, whatever their cause.
inline constexpr std::string_view bucketThrottledCounter = "bucket.throttled";
inline constexpr std::string_view bucketRetriesCounter = "bucket.retries";

/// One endpoint's part of the retries.
inline std::string endpointRetriesCounter(std::size_t endpoint)
{
    return "bucket." + endpointSeries(endpoint, "retries");
}

/// The facts `mountType` and `engine` of a node whose candidate is a bucket. Its `mountSource` is "s3://BUCKET".
inline constexpr std::string_view bucketMountType = "s3";
inline constexpr std::string_view bucketEngineName = "libcurl";

namespace fact {

/// Their URLs, with spaces between.
inline constexpr const char* bucketEndpoints = "bucket.endpoints";
inline constexpr const char* bucketRegion = "bucket.region";
/// "verified" when every endpoint is https, "none" when none is, and else "mixed".
inline constexpr const char* bucketTls = "bucket.tls";
inline constexpr const char* bucketClient = "bucket.libcurl";
/// Where they came from, in words. Never what they are.
inline constexpr const char* bucketCredentials = "bucket.credentials";
/// The size of a checkpoint's parts, each of which is one `write`.
inline constexpr const char* bucketPartBytes = "bucket.part_bytes";
/// What preparing this run took, the dataset's upload included.
inline constexpr const char* preparingGets = "bucket.preparing.get_requests";
inline constexpr const char* preparingPuts = "bucket.preparing.put_requests";
inline constexpr const char* preparingDeletes = "bucket.preparing.delete_requests";
inline constexpr const char* preparingEgress = "bucket.preparing.egress_bytes";
inline constexpr const char* preparingUpload = "bucket.preparing.uploaded_bytes";

} // namespace fact

} // namespace fg
