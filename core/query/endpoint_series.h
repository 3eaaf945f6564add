#pragma once

#include "core/analysis/bucket_traffic.h"
#include "core/record/bucket_facts.h"

#include <algorithm>

namespace fg {

/// Such figures say nothing beside another candidate's, whose endpoints take other shares.
inline bool isEndpointSeries(std::string_view series)
{
    return repeatsOtherSeries(series) && series != firstByteSeries;
}

/// Whether the series is of an endpoint that the run does not have, so that its rate is unknown and not zero.
inline bool lacksEndpoint(const Run& run, std::string_view series)
{
    if (!isEndpointSeries(series)) {
        return false;
    }
    // A bucket whose path is hidden lists none.
    const std::vector<EndpointShare> shares = endpointsOf(run, {});
    const auto owns = [&](const EndpointShare& share) { return series.starts_with(endpointSeries(share.place, "")); };
    return shares.empty() ? !isInBucket(run) : std::ranges::none_of(shares, owns);
}

} // namespace fg
