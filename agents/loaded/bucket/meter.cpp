#include "agents/loaded/bucket/meter.h"

#include "agents/load/outage.h"
#include "agents/loaded/s3/loop.h"
#include "core/record/bucket_facts.h"

namespace fg {
namespace {

/// Less may be a connection that was dropped.
constexpr Duration shortestOutage = 1s;
/// A try that has lasted longer than any wait between tries has probably found its server.
constexpr Duration outageIsOverAfter = 3s;

bool reads(S3Verb verb)
{
    return verb == S3Verb::Get || verb == S3Verb::GetRange;
}

} // namespace

Tally* BucketMeter::Tick::tallyOf(S3Verb verb, std::uint32_t endpoint)
{
    if (reads(verb)) {
        return &endpoints[endpoint].reads;
    }
    return verb == S3Verb::Put || verb == S3Verb::PutPart ? &endpoints[endpoint].writes : nullptr;
}

void BucketMeter::Tick::addTo(Interval& interval) const
{
    const auto addSeries = [&](std::string name, const Tally& tally) {
        if (tally.count + tally.errors + tally.unfinished > 0) {
            interval.ops[std::move(name)].merge(tally);
        }
    };
    addSeries(std::string(firstByteSeries), firstBytes);
    for (std::size_t place = 0; place < endpoints.size(); ++place) {
        addSeries(endpointSeries(place, "read"), endpoints[place].reads);
        addSeries(endpointSeries(place, "write"), endpoints[place].writes);
        interval.counters[endpointRetriesCounter(place)] += endpoints[place].retries;
    }
    for (const auto& [name, amount] : {std::pair{bucketGetsCounter, counts.gets},
                                       {bucketPutsCounter, counts.puts},
                                       {bucketDeletesCounter, counts.deletes},
                                       {bucketEgressCounter, counts.received},
                                       {bucketThrottledCounter, counts.throttled},
                                       {bucketRetriesCounter, counts.retries}}) {
        interval.counters[std::string(name)] += amount;
    }
}

BucketMeter::BucketMeter(std::uint32_t slotCount, std::size_t endpoints, Duration interval)
    : endpoints_(endpoints), interval_(interval), flights_(slotCount)
{
}

BucketMeter::Tick& BucketMeter::tickNumbered(std::int64_t number)
{
    Tick& tick = ticks_[number];
    tick.endpoints.resize(endpoints_);
    return tick;
}

void BucketMeter::sent(std::uint32_t slot, S3Verb verb, std::uint32_t endpoint)
{
    const std::scoped_lock lock(mutex_);
    flights_[slot] = {verb, endpoint, monotonicNow()};
}

void BucketMeter::ended(std::span<const EndedRequest> requests, RunTime now)
{
    const std::scoped_lock lock(mutex_);
    for (const auto& [verb, result] : requests) {
        Flight& flight = flights_[result.slot];
        const S3Result rest{.bytes = result.bytes,
                            .tries = result.tries - std::min(result.tries, flight.tries),
                            .throttled = result.throttled - std::min(result.throttled, flight.throttled)};
        flight.tries -= result.tries - rest.tries;
        flight.throttled -= result.throttled - rest.throttled;
        flight.since = never;
        flight.lostSince = never;
        // Paced work that is catching up is told an earlier time.
        Tick& tick = tickNumbered(floorDivide(std::max(now, result.finished - zero_).count(), interval_.count()));
        tick.counts.add(verb, rest);
        tick.endpoints[result.endpoint].retries += rest.tries > 0 ? rest.tries - 1 : 0;
        Tally* tally = tick.tallyOf(verb, result.endpoint);
        if (tally == nullptr) {
            continue;
        }
        if (!result.succeeded()) {
            ++tally->errors;
            continue;
        }
        ++tally->count;
        tally->bytes += result.bytes;
        tally->latency.record(result.finished - result.started);
        if (reads(verb)) {
            ++tick.firstBytes.count;
            tick.firstBytes.latency.record(result.firstByte);
        }
    }
}

void BucketMeter::retrying(const S3Setback& setback)
{
    const std::scoped_lock lock(mutex_);
    Flight& flight = flights_[setback.slot];
    const std::uint32_t throttled = setback.fault == S3Fault::Throttled ? 1 : 0;
    flight.tries += setback.tries;
    flight.throttled += throttled;
    flight.lostSince = setback.fault == S3Fault::Unreachable ? std::min(flight.lostSince, setback.at) : never;
    flight.lostLast = setback.at;
    flight.loss = setback.error;

    Tick& tick = tickNumbered(floorDivide((setback.at - zero_).count(), interval_.count()));
    tick.counts.add(flight.verb, {.tries = setback.tries, .throttled = throttled});
    ++tick.counts.retries;
    tick.endpoints[flight.endpoint].retries += setback.tries;
}

void BucketMeter::start(Duration zero)
{
    const std::scoped_lock lock(mutex_);
    zero_ = zero;
}

void BucketMeter::collect(RunTime end, bool last, Interval& interval)
{
    const std::scoped_lock lock(mutex_);
    Tick& tick = tickNumbered(interval.tick);
    // Or an endpoint that froze would look no slower than the others.
    for (const Flight& flight : last ? flights_ : std::span<const Flight>()) {
        if (Tally* tally = tick.tallyOf(flight.verb, flight.endpoint); tally != nullptr && flight.since < zero_ + end) {
            ++tally->unfinished;
            tally->latency.record(zero_ + end - flight.since);
        }
    }
    for (; !ticks_.empty() && ticks_.begin()->first <= interval.tick; ticks_.erase(ticks_.begin())) {
        ticks_.begin()->second.addTo(interval);
    }
    for (const Flight& flight : last ? flights_ : std::span<const Flight>()) {
        if (flight.lostSince <= flight.lostLast - shortestOutage && zero_ + end - flight.lostLast < outageIsOverAfter) {
            throw StorageOutage("the run ended while the server was away: " + flight.loss);
        }
    }
}

} // namespace fg
