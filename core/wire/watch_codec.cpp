#include "core/wire/watch_codec.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/watch_facts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fg::wire {
namespace {

// In bytes. With these, neither a beat nor a profile can outgrow a frame.
constexpr std::size_t longestName = 128;
constexpr std::size_t longestSubject = 256;
constexpr std::size_t longestState = 64;
constexpr std::size_t longestFact = 2000;
constexpr std::size_t roomForFacts = 400 * kib;

constexpr std::int64_t longestTime = Duration(24h * 365).count();
constexpr std::int64_t largestValue = std::int64_t{1} << 62U;
/// A value has fewer decimal places than this.
constexpr std::int64_t placesLimit = 16;

/// The cut falls between characters.
void putText(Packer& out, std::string_view text, std::size_t longest)
{
    std::size_t size = std::min(text.size(), longest);
    while (size > 0 && size < text.size() && (static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80U) {
        --size;
    }
    out.text(text.substr(0, size));
}

std::string readLine(Unpacker& in, std::size_t longest)
{
    return replaceAll(printable(in.text(longest), longest + 1), "\n", " ");
}

void putSignal(Packer& out, const Signal& signal)
{
    putText(out, signal.name, longestName);
    putText(out, signal.subject, longestSubject);
}

Signal readSignal(Unpacker& in)
{
    Signal signal{.name = readLine(in, longestName), .subject = readLine(in, longestSubject)};
    if (signal.name.empty()) {
        throw Error("a signal has no name");
    }
    return signal;
}

/// Decimal, since that is short for most readings, gives 36.85 back as it was, and cannot be infinite.
struct Decimal {
    std::int64_t digits = 0;
    std::int64_t places = 0;

    static Decimal of(double value)
    {
        Decimal decimal;
        double scale = 1;
        for (; std::abs(value) * scale < 1e6 && decimal.places + 1 < placesLimit; ++decimal.places) {
            scale *= 10;
        }
        decimal.digits = std::llround(value * scale);
        for (; decimal.places > 0 && decimal.digits % 10 == 0; --decimal.places) {
            decimal.digits /= 10;
        }
        return decimal;
    }

    [[nodiscard]] double value() const
    {
        double scale = 1;
        for (std::int64_t place = 0; place < places; ++place) {
            scale *= 10;
        }
        return static_cast<double>(digits) / scale;
    }
};

void putFacts(Packer& out, const Facts& facts)
{
    const std::size_t full = out.bytes().size() + roomForFacts;
    std::size_t count = 0;
    for (const auto& [name, value] : facts) {
        if (!name.empty() && count++ < mostFactsOfANode && out.bytes().size() < full) {
            putText(out, name, longestName);
            putText(out, value, longestFact);
        }
    }
    out.text("");
}

void readFacts(Unpacker& in, Facts& facts)
{
    for (std::string name; !(name = readLine(in, longestName)).empty();) {
        if (facts.size() == mostFactsOfANode) {
            throw Error("there are too many");
        }
        facts[name] = printable(in.text(longestFact), longestFact + 1);
    }
}

} // namespace

std::string BeatPacker::pack(const Beat& beat)
{
    Packer values;
    std::size_t count = 0;
    std::int64_t expected = 0;
    for (const auto& [signal, value] : beat.values) {
        if (signal.name.empty() || std::isnan(value) || std::abs(value) > static_cast<double>(largestValue)) {
            continue;
        }
        if (places_.size() == mostSignalsOfANode && !places_.contains(signal)) {
            droppedSignals_ = true;
            continue;
        }
        const auto [entry, isNew] = places_.try_emplace(signal, std::ssize(places_));
        const Decimal decimal = Decimal::of(value);
        // Most beats have the signals of the first, in its order, so this takes one byte.
        values.signedNumber(((entry->second - expected) * placesLimit) + decimal.places);
        if (isNew) {
            putSignal(values, signal);
        }
        values.signedNumber(decimal.digits);
        expected = entry->second + 1;
        ++count;
    }
    Packer out;
    out.signedNumber(beat.number);
    out.number(static_cast<std::uint64_t>(beat.length.count()));
    for (const StateChange& change : beat.changes) {
        if (!change.signal.name.empty() && ++changes_ <= mostChangesOfANode) {
            out.number(1);
            out.signedNumber(change.at.count());
            putSignal(out, change.signal);
            putText(out, change.from, longestState);
            putText(out, change.to, longestState);
        }
    }
    out.number(0);
    out.number(count);
    return out.bytes() + values.bytes();
}

Beat BeatUnpacker::unpack(std::string_view bytes)
{
    Unpacker in(bytes);
    Beat beat{.number = in.signedNumber(INT32_MAX), .length = Duration(in.number(longestTime))};
    while (in.number(1) == 1) {
        if (++changes_ > mostChangesOfANode) {
            throw Error("there are too many changes");
        }
        beat.changes.push_back({.at = RunTime(in.signedNumber(longestTime)),
                                .signal = readSignal(in),
                                .from = readLine(in, longestState),
                                .to = readLine(in, longestState)});
    }
    std::int64_t place = -1;
    for (std::uint64_t left = in.number(mostSignalsOfANode); left > 0; --left) {
        const std::int64_t head = in.signedNumber(INT32_MAX);
        const std::int64_t skipped = floorDivide(head, placesLimit);
        place += 1 + skipped;
        if (place < 0 || place > std::ssize(signals_) || std::cmp_equal(place, mostSignalsOfANode)) {
            throw Error("a value is of no signal");
        }
        if (place == std::ssize(signals_)) {
            signals_.push_back(readSignal(in));
        }
        const Decimal decimal{.digits = in.signedNumber(largestValue), .places = head - (skipped * placesLimit)};
        beat.values.emplace_back(signals_[static_cast<std::size_t>(place)], decimal.value());
    }
    in.expectEnd();
    // Names that were cut or made printable can have become equal.
    constexpr auto signalOf = &std::pair<Signal, double>::first;
    if (!std::ranges::is_sorted(beat.values, {}, signalOf)) {
        std::ranges::stable_sort(beat.values, {}, signalOf);
    }
    beat.values.erase(std::ranges::unique(beat.values, {}, signalOf).begin(), beat.values.end());
    return beat;
}

std::string packProfiled(const Profiled& message)
{
    Packer out;
    out.number(message.id);
    putFacts(out, message.facts);
    putFacts(out, message.notCollected);
    return out.bytes();
}

Profiled unpackProfiled(std::string_view bytes)
{
    Unpacker in(bytes);
    Profiled message;
    try {
        message.id = in.number();
        readFacts(in, message.facts);
        readFacts(in, message.notCollected);
        in.expectEnd();
    } catch (const Error& error) {
        message.facts.clear();
        message.notCollected = {{fact::wholeNode, std::string("its facts could not be read: ") + error.what() + "."}};
    }
    return message;
}

std::string packSampled(const Sampled& message)
{
    Packer out;
    out.number(message.id);
    out.number(message.over ? 1 : 0);
    out.text(message.beat);
    return out.bytes();
}

Sampled unpackSampled(std::string_view bytes)
{
    try {
        Unpacker in(bytes);
        Sampled message{.id = in.number(), .over = in.number(1) == 1, .beat = std::string(in.text(bytes.size()))};
        in.expectEnd();
        return message;
    } catch (const Error&) {
        return {};
    }
}

} // namespace fg::wire
