#include "core/analysis/caveats/buckets.h"

#include "core/analysis/bucket_traffic.h"
#include "core/analysis/metric.h"
#include "core/measure/units.h"
#include "core/record/bucket_facts.h"
#include "core/record/fault_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::caveat {
namespace {

/// With fewer, a median is mostly chance.
constexpr std::uint64_t fewestToJudge = 20;
constexpr Duration leastLag = 1ms;

std::string shareText(std::uint64_t part, const BucketTraffic& traffic)
{
    // A try can be counted in one tick, and its answer in the next.
    const std::uint64_t all = std::max(traffic.requests(), part);
    return fmt::format("{} of {} requests ({})", part, all,
                       format(100 * static_cast<double>(part) / static_cast<double>(all), Unit::Percent));
}

struct Lag {
    const char* statistic;
    double percent;
    int factor;
};

Message lagIn(const Result& result, std::span<const EndpointShare> shares, const char* operation, const Lag& lag)
{
    std::vector<std::pair<Duration, const EndpointShare*>> times;
    for (const EndpointShare& share : shares) {
        const auto found = result.pooled.ops.find(endpointSeries(share.place, operation));
        if (found != result.pooled.ops.end() && found->second.latency.count() >= fewestToJudge &&
            found->second.latency.samplesBeyond(lag.percent) >= enoughSamplesBeyond) {
            times.emplace_back(*found->second.latency.percentile(lag.percent), &share);
        }
    }
    if (times.size() < 2) {
        return std::nullopt;
    }
    std::ranges::sort(times);
    const auto [worst, share] = times.back();
    const Duration usual = times[(times.size() - 2) / 2].first;
    if (worst < lag.factor * usual || worst < usual + leastLag) {
        return std::nullopt;
    }
    return fmt::format(
        "At {}, {} {} is {}, against {} at the {}. Requests go to the endpoints in turn, so it holds the "
        "whole run back. Have it and its link looked at, or take it out of the plan.",
        share->name(), operation, lag.statistic, format(worst), format(usual),
        times.size() == 2 ? "other" : "median of the others");
}

Message silenceIn(const Result& result, std::span<const EndpointShare> shares)
{
    for (const EndpointShare& share : shares) {
        if (transfersIn(result.pooled) >= static_cast<double>(fewestToJudge * shares.size()) && share.retries > 0 &&
            completedIn(result.pooled, endpointSeries(share.place, "read")) == 0 &&
            completedIn(result.pooled, endpointSeries(share.place, "write")) == 0) {
            return fmt::format("No read or write completed at {}, in {} retries. Have it and its link looked at, or "
                               "take it out of the plan.",
                               share.name(), share.retries);
        }
    }
    return std::nullopt;
}

} // namespace

Message throttled(const Result& result)
{
    const std::optional<BucketTraffic> traffic = bucketTrafficIn(result.run, result.pooled);
    if (!traffic || traffic->throttled == 0) {
        return std::nullopt;
    }
    return fmt::format("The store throttled {}. The waits and retries are in the latencies, so these figures show its "
                       "limit on requests. Ask whether production gets a higher one, or use larger requests.",
                       shareText(traffic->throttled, *traffic));
}

Message retried(const Result& result)
{
    const std::optional<BucketTraffic> traffic = bucketTrafficIn(result.run, result.pooled);
    // A fault is meant to break requests.
    if (!traffic || traffic->retries <= traffic->throttled || faultOf(result.run)) {
        return std::nullopt;
    }
    return fmt::format("{} were retries after an error or a broken connection. The lost time is in the latencies, and "
                       "a client that does not retry would have failed. Look at the store's log.",
                       shareText(traffic->retries - traffic->throttled, *traffic));
}

Message endpointLags(const Result& result)
{
    const std::vector<EndpointShare> shares = endpointsOf(result.run, result.pooled);
    if (shares.size() < 2 || faultOf(result.run)) {
        return std::nullopt;
    }
    for (const Lag& lag : {Lag{"p50", 50, 2}, Lag{"p99", 99, 3}}) {
        for (const char* operation : {"read", "write"}) {
            if (Message message = lagIn(result, shares, operation, lag)) {
                return message;
            }
        }
    }
    return silenceIn(result, shares);
}

} // namespace fg::caveat
