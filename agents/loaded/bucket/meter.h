#pragma once

#include "agents/load/side_meter.h"
#include "agents/loaded/bucket/request_counts.h"

#include <mutex>

namespace fg {

struct S3Setback;

/// A request that has ended.
struct EndedRequest {
    S3Verb verb = S3Verb::Get;
    S3Result result;
};

/// One worker's part of what only a bucket has: the time to first byte, each endpoint's series, and the requests'
/// counts. Its lock is never held during a request.
class BucketMeter final : public SideMeter {
public:
    BucketMeter(std::uint32_t slotCount, std::size_t endpoints, Duration interval);

    // The worker's side.

    void sent(std::uint32_t slot, S3Verb verb, std::uint32_t endpoint);
    /// In the turn in which the worker records them, so that both put them into the same tick.
    void ended(std::span<const EndedRequest> requests, RunTime now);

    /// From any thread. The try and the retry count at once, as the request may not end within the run.
    void retrying(const S3Setback& setback);

    void start(Duration zero) override;
    /// Throws StorageOutage after the last tick, if a request has long been finding no server, and still is.
    void collect(RunTime end, bool last, Interval& interval) override;

private:
    struct Flight {
        S3Verb verb = S3Verb::Get;
        std::uint32_t endpoint = 0;
        /// The clock's reading.
        Duration since = never;
        /// What retrying() has counted.
        std::uint32_t tries = 0;
        std::uint32_t throttled = 0;
        /// The first and the last of the latest tries that reached no server, and the last one's error.
        Duration lostSince = never;
        Duration lostLast{};
        std::string loss;
    };
    struct Endpoint {
        Tally reads;
        Tally writes;
        std::uint64_t retries = 0;
    };
    struct Tick {
        RequestCounts counts;
        Tally firstBytes;
        std::vector<Endpoint> endpoints;

        /// Null for a request that moves no data.
        Tally* tallyOf(S3Verb verb, std::uint32_t endpoint);
        void addTo(Interval& interval) const;
    };

    Tick& tickNumbered(std::int64_t number);

    std::size_t endpoints_;
    Duration interval_;
    std::mutex mutex_;
    Duration zero_{};
    std::vector<Flight> flights_;
    std::map<std::int64_t, Tick> ticks_;
};

} // namespace fg
