#include "agents/loaded/bucket/link.h"

#include "core/measure/text.h"
#include "core/record/bucket_facts.h"
#include "core/settings/bucket.h"
#include "core/wire/bucket_order.h"

#include <algorithm>

namespace fg {
namespace {

const char* tlsOf(std::span<const std::string> endpoints)
{
    const auto isSecure = [](const std::string& endpoint) { return endpoint.starts_with("https:"); };
    if (std::ranges::none_of(endpoints, isSecure)) {
        return "none";
    }
    return std::ranges::all_of(endpoints, isSecure) ? "verified" : "mixed";
}

} // namespace

Facts bucketFacts(const wire::Target& target)
{
    const std::string bucket = "s3://" + parseBucketPath(target.path).name;
    const wire::BucketOrder order = wire::unpackBucketOrder(target.bucket);
    return {{fact::mountType, std::string(bucketMountType)},
            {fact::mountPoint, bucket},
            {fact::mountSource, bucket},
            {fact::bucketEndpoints, join(order.endpoints, " ")},
            {fact::bucketTls, tlsOf(order.endpoints)}};
}

BucketLink::BucketLink(const wire::Target& target) : facts_(bucketFacts(target))
{
    facts_[fact::bucketClient] = loadS3Libraries();
    const BucketPath path = parseBucketPath(target.path);
    root_ = path.prefix.empty() ? "" : path.prefix + '/';
    site_.bucket = path.name;

    const wire::BucketOrder order = wire::unpackBucketOrder(target.bucket);
    for (const std::string& endpoint : order.endpoints) {
        site_.endpoints.push_back(parseWebAddress(endpoint));
    }
    site_.virtualHosted = order.virtualHost;
    const bool ownCredentials = order.accessKey.empty();
    if (ownCredentials) {
        site_.credentials = findAwsCredentials(order.profile);
        facts_[fact::bucketCredentials] = "the node's own, from " + site_.credentials.source;
    } else {
        site_.credentials = {order.accessKey, order.secretKey, order.sessionToken, "the workbench's machine"};
    }
    // With the workbench's credentials, the profile is the workbench's too.
    const AwsDefaults defaults = findAwsDefaults(ownCredentials ? order.profile : "");
    if (const std::string& region = order.region.empty() ? defaults.region : order.region; !region.empty()) {
        site_.region = region;
    }
    site_.caText = order.caText;
    site_.caFile = order.caText.empty() ? defaults.caBundle : "";
    facts_[fact::bucketRegion] = site_.region;
}

std::string BucketLink::pathOf(std::string_view key) const
{
    return "s3://" + site_.bucket + '/' + printable(key);
}

std::string BucketLink::identity() const
{
    return facts_.at(fact::mountSource) + ' ' + facts_.at(fact::bucketEndpoints);
}

std::unique_ptr<S3Errands> BucketLink::errands(std::stop_token stop, S3Patience patience)
{
    auto errands = std::make_unique<S3Errands>(site_, std::move(stop), patience);
    errands->onResult = [this](S3Verb verb, const S3Result& result) {
        const std::scoped_lock lock(mutex_);
        counts_.add(verb, result);
    };
    return errands;
}

RequestCounts BucketLink::counts() const
{
    const std::scoped_lock lock(mutex_);
    return counts_;
}

} // namespace fg
