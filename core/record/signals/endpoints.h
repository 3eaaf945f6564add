#pragma once

// The signals of the Prometheus endpoints that a plan names.
namespace fg::sig {

/// Followed by the metric's name, and ":rate" or ":mean" if it is no level. The subject is the endpoint's name, and
/// then the labels: "array port=1,side=a".
inline constexpr const char* endpointPrefix = "endpoint:";
/// Of the metric that the plan calls its queue.
inline constexpr const char* endpointQueue = "endpoint.queue";
inline constexpr const char* endpointQueueLimit = "endpoint.queue_limit";

} // namespace fg::sig
