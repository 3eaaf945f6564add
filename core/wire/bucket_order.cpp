#include "core/wire/bucket_order.h"

#include "core/measure/error.h"
#include "core/settings/bucket.h"

#include <charconv>

namespace fg::wire {
namespace {

[[noreturn]] void refuse()
{
    throw Error("the order for the bucket is damaged. Run again.");
}

/// Takes "LENGTH:TEXT" off the front. Packer's bytes would not do, as the order travels in JSON.
std::string take(std::string_view& rest)
{
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), length);
    rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
    if (error != std::errc() || !rest.starts_with(':') || length >= rest.size()) {
        refuse();
    }
    std::string text(rest.substr(1, length));
    rest.remove_prefix(length + 1);
    return text;
}

} // namespace

std::string packBucketOrder(const BucketOrder& order)
{
    std::string packed;
    const auto put = [&](std::string_view text) {
        packed.append(std::to_string(text.size())).append(":").append(text);
    };
    put(order.virtualHost ? "host" : "path");
    for (const std::string* text :
         {&order.region, &order.profile, &order.caText, &order.accessKey, &order.secretKey, &order.sessionToken}) {
        put(*text);
    }
    for (const std::string& endpoint : order.endpoints) {
        put(endpoint);
    }
    return packed;
}

BucketOrder unpackBucketOrder(std::string_view packed)
{
    BucketOrder order;
    order.virtualHost = take(packed) == "host";
    for (std::string* text :
         {&order.region, &order.profile, &order.caText, &order.accessKey, &order.secretKey, &order.sessionToken}) {
        *text = take(packed);
    }
    while (!packed.empty() && order.endpoints.size() < mostEndpoints) {
        order.endpoints.push_back(take(packed));
    }
    if (!packed.empty() || order.endpoints.empty()) {
        refuse();
    }
    return order;
}

} // namespace fg::wire
