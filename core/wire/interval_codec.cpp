#include "core/measure/packing.h"
#include "core/wire/codec.h"

#include <algorithm>

namespace fg::wire {
namespace {

// Generous for one node and one tick, yet low enough that sums over a run's nodes and ticks keep their meaning.
constexpr std::uint64_t mostNames = 128;
constexpr std::uint64_t mostAmount = std::uint64_t{1} << 48U;
constexpr std::int64_t longestTime = Duration(24h * 365).count();

template <class Map>
std::string readName(Unpacker& in, const Map& earlier)
{
    const std::string_view name = in.text(48);
    const auto allowed = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' || letter == '.';
    };
    if (name.empty() || !std::ranges::all_of(name, allowed)) {
        throw Error("a series has an impossible name");
    }
    if (earlier.contains(name)) {
        throw Error("a series is there twice");
    }
    return std::string(name);
}

Duration readDuration(Unpacker& in)
{
    return Duration(in.number(longestTime));
}

Tally readTally(Unpacker& in)
{
    Tally tally;
    for (std::uint64_t* amount : {&tally.count, &tally.bytes, &tally.errors, &tally.unfinished}) {
        *amount = in.number(mostAmount);
    }
    tally.latency = Histogram::unpack(in);
    tally.service = Histogram::unpack(in);
    tally.lateness = Histogram::unpack(in);
    if (tally.latency.count() != tally.count + tally.unfinished || tally.service.count() > tally.count ||
        tally.lateness.count() > tally.count) {
        throw Error("a histogram contradicts its count");
    }
    return tally;
}

} // namespace

std::string packInterval(const Interval& interval)
{
    Packer out;
    out.number(interval.stream);
    out.signedNumber(interval.tick);
    const Flow& flow = interval.flow;
    for (const Duration duration : {interval.length, flow.oldest, flow.longestGap}) {
        out.number(static_cast<std::uint64_t>(duration.count()));
    }
    out.number(flow.inFlight);
    out.number(flow.firstCompletion && flow.lastCompletion ? 1 : 0);
    if (flow.firstCompletion && flow.lastCompletion) {
        out.signedNumber(flow.firstCompletion->count());
        out.signedNumber(flow.lastCompletion->count());
    }
    out.number(interval.ops.size());
    for (const auto& [name, tally] : interval.ops) {
        out.text(name);
        for (const std::uint64_t amount : {tally.count, tally.bytes, tally.errors, tally.unfinished}) {
            out.number(amount);
        }
        tally.latency.pack(out);
        tally.service.pack(out);
        tally.lateness.pack(out);
    }
    out.number(interval.counters.size());
    for (const auto& [name, amount] : interval.counters) {
        out.text(name);
        out.number(amount);
    }
    return out.bytes();
}

Interval unpackInterval(std::string_view bytes)
{
    Unpacker in(bytes);
    Interval interval;
    interval.stream = static_cast<std::uint32_t>(in.number(UINT16_MAX));
    interval.tick = in.signedNumber(INT32_MAX);
    Flow& flow = interval.flow;
    for (Duration* duration : {&interval.length, &flow.oldest, &flow.longestGap}) {
        *duration = readDuration(in);
    }
    flow.inFlight = in.number(mostAmount);
    if (in.number(1) == 1) {
        flow.firstCompletion = RunTime(in.signedNumber(longestTime));
        flow.lastCompletion = RunTime(in.signedNumber(longestTime));
    }
    for (std::uint64_t left = in.number(mostNames); left > 0; --left) {
        const std::string name = readName(in, interval.ops);
        interval.ops[name] = readTally(in);
    }
    for (std::uint64_t left = in.number(mostNames); left > 0; --left) {
        const std::string name = readName(in, interval.counters);
        interval.counters[name] = in.number(mostAmount);
    }
    in.expectEnd();
    return interval;
}

} // namespace fg::wire
