#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <string_view>
#include <vector>

namespace fg::wire {

/// So that an order fits in a frame. A system's whole bundle of authorities has about half of this.
inline constexpr std::size_t longestCaText = 512 * kib;

/// What an agent needs to reach the bucket of a Target's path. It can hold a secret: never store or print it.
struct BucketOrder {
    /// As parseEndpoint gives them: "https://host:port", with no path.
    std::vector<std::string> endpoints;
    /// Empty: what the node's own AWS variables and files say, or else us-east-1.
    std::string region;
    /// For the node's own files. Empty for the usual choice.
    std::string profile;
    /// The text of the plan's CA file, in PEM, which is trusted in place of the node's authorities. Or nothing.
    std::string caText;
    bool virtualHost = false;
    /// The workbench's credentials. With an empty key the agent takes the node's own.
    std::string accessKey;
    std::string secretKey;
    std::string sessionToken;

    bool operator==(const BucketOrder&) const = default;
};

/// Text, for Target::bucket.
std::string packBucketOrder(const BucketOrder& order);
/// Throws Error, which repeats none of it.
BucketOrder unpackBucketOrder(std::string_view packed);

} // namespace fg::wire
