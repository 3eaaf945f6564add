#include "core/analysis/bucket_traffic.h"

#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/record/bucket_facts.h"
#include "core/record/imported.h"
#include "core/settings/bucket.h"

#include <fmt/core.h>

namespace fg {

bool isInBucket(const Run& run)
{
    return !isImported(run) && (isBucketPath(run.lead().path) ||
                                (!run.nodes.empty() && run.nodes.front().fact(fact::mountType) == bucketMountType));
}

std::optional<BucketTraffic> bucketTrafficIn(const Run& run, const Interval& interval)
{
    if (!isInBucket(run) || interval.length <= 0ns) {
        return std::nullopt;
    }
    const auto counted = [&](std::string_view name) { return counterIn(interval, name).value_or(0); };
    return BucketTraffic{.gets = counted(bucketGetsCounter),
                         .puts = counted(bucketPutsCounter),
                         .deletes = counted(bucketDeletesCounter),
                         .egress = Bytes{counted(bucketEgressCounter)},
                         .throttled = counted(bucketThrottledCounter),
                         .retries = counted(bucketRetriesCounter)};
}

std::string EndpointShare::name() const
{
    return fmt::format("endpoint {}{}", place + 1, url.empty() ? "" : " (" + url + ")");
}

std::vector<EndpointShare> endpointsOf(const Run& run, const Interval& interval)
{
    if (!isInBucket(run) || run.nodes.empty()) {
        return {};
    }
    // The path is the workbench's word. Those who hide names take the fact away.
    const std::vector<std::string> urls = endpointsIn(run.lead().path);
    const bool isShown = run.nodes.front().facts.contains(fact::bucketEndpoints);
    std::size_t count = std::min(urls.size(), mostEndpoints);
    for (std::size_t place = count; urls.empty() && place < mostEndpoints; ++place) {
        if (interval.ops.contains(endpointSeries(place, "read")) ||
            interval.ops.contains(endpointSeries(place, "write")) ||
            counterIn(interval, endpointRetriesCounter(place))) {
            count = place + 1;
        }
    }
    std::vector<EndpointShare> shares;
    shares.reserve(count);
    for (std::size_t place = 0; place < count; ++place) {
        shares.push_back({place, isShown && !urls.empty() ? printable(urls[place], 200) : "",
                          counterIn(interval, endpointRetriesCounter(place)).value_or(0)});
    }
    return shares;
}

std::vector<std::string> bucketRemarks(const Result& result)
{
    const std::optional<BucketTraffic> traffic = bucketTrafficIn(result.run, result.pooled);
    if (!traffic) {
        return {};
    }
    std::vector<std::string> remarks{fmt::format(
        "Requests: {} GET, {} PUT/POST/LIST and {} DELETE, with {} throttled and {} retries. Egress: {}.",
        traffic->gets, traffic->puts, traffic->deletes, traffic->throttled, traffic->retries, format(traffic->egress))};
    std::vector<std::string> names;
    for (const EndpointShare& share : endpointsOf(result.run, result.pooled)) {
        if (!share.url.empty()) {
            names.push_back(fmt::format("{} is {}", share.place + 1, share.url));
        }
    }
    if (names.size() > 1) {
        remarks.push_back(fmt::format("Endpoint {}.", listText(names)));
    }
    return remarks;
}

} // namespace fg
