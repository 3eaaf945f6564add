#include "app/cli/bucket_json.h"

#include "core/analysis/bucket_traffic.h"
#include "core/record/bucket_facts.h"
#include "core/settings/bucket.h"

namespace fg {

void sayBucket(Json& json, const Run& run, const Interval& interval)
{
    json["bucket"] = nullptr;
    if (!isInBucket(run)) {
        return;
    }
    if (json.contains("path")) {
        json["path"] = plannedPathOf(run.lead().path);
    }
    Json& ops = json["ops"];
    if (const auto firstByte = ops.find(firstByteSeries); firstByte != ops.end()) {
        for (const char* key : {"bytes", "iops", "bytes_per_s"}) {
            (*firstByte)[key] = nullptr;
        }
    }
    Json endpoints = Json::array();
    for (const EndpointShare& share : endpointsOf(run, interval)) {
        Json own = Json::object();
        for (const char* operation : {"read", "write"}) {
            if (const auto found = ops.find(endpointSeries(share.place, operation)); found != ops.end()) {
                own[operation] = *found;
                ops.erase(found);
            }
        }
        endpoints.push_back({{"url", textOrNull(share.url)}, {"ops", own}, {"retries", share.retries}});
    }
    const std::optional<BucketTraffic> traffic = bucketTrafficIn(run, interval);
    json["bucket"] = {
        {"requests",
         traffic ? Json{{"get", traffic->gets}, {"put", traffic->puts}, {"delete", traffic->deletes}} : Json()},
        {"egress_bytes", traffic ? Json(traffic->egress.count) : Json()},
        {"throttled", traffic ? Json(traffic->throttled) : Json()},
        {"retries", traffic ? Json(traffic->retries) : Json()},
        {"endpoints", endpoints}};
}

} // namespace fg
