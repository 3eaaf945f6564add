#include "core/store/beat_blob.h"

#include "core/measure/error.h"
#include "core/measure/packing.h"
#include "core/record/telemetry.h"
#include "core/store/zstd_frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace fg {
namespace {

constexpr char plain = 0;
constexpr char compressed = 1;
constexpr std::size_t largestUnpacked = 1 * mib;

constexpr int leastDigits = 1000;
constexpr int codesOfADecade = 9000;
/// Of the last digit, in the lowest decade.
constexpr int leastExponent = -21;
constexpr int decades = 48;
constexpr ValueCode largestCode = decades * codesOfADecade;
constexpr std::int64_t furthestBeat = furthestTime / 1ms;

constexpr auto powersOfTen = [] {
    std::array<double, 32> powers{1};
    for (std::size_t exponent = 1; exponent < powers.size(); ++exponent) {
        powers[exponent] = powers[exponent - 1] * 10;
    }
    return powers;
}();

/// Dividing, where the power is negative, gives the very double that the decimal number would be read as.
double scaled(double value, int exponent)
{
    const double power = powersOfTen[static_cast<std::size_t>(std::abs(exponent))];
    return exponent < 0 ? value / power : value * power;
}

/// 0 for a gap, and otherwise one more than the ZigZag of the step from the code before.
std::uint64_t tokenOf(ValueCode code, ValueCode& before)
{
    if (code == gapCode) {
        return 0;
    }
    const std::int64_t step = code - std::exchange(before, code);
    return static_cast<std::uint64_t>(step < 0 ? -2 * step : (2 * step) + 1);
}

ValueCode codeOfToken(std::uint64_t token, ValueCode& before)
{
    if (token == 0) {
        return gapCode;
    }
    const auto size = static_cast<ValueCode>(token / 2);
    before += token % 2 == 0 ? -size : size;
    if (std::abs(before) > largestCode) {
        throw Error("a value is out of range");
    }
    return before;
}

void packColumn(Packer& out, std::span<const CodedBeat> beats, std::size_t place)
{
    const auto codeIn = [&](const CodedBeat& beat) { return place < beat.codes.size() ? beat.codes[place] : gapCode; };
    const ValueCode first = codeIn(beats.front());
    const bool constant = std::ranges::all_of(beats, [&](const CodedBeat& beat) { return codeIn(beat) == first; });
    ValueCode before = 0;
    out.number((tokenOf(first, before) * 2) + (constant ? 1 : 0));
    for (const CodedBeat& beat : beats.subspan(constant ? beats.size() : 1)) {
        out.number(tokenOf(codeIn(beat), before));
    }
}

void unpackColumn(Unpacker& in, std::span<CodedBeat> beats, std::size_t place)
{
    constexpr std::uint64_t largestToken = (4 * std::uint64_t{largestCode}) + 1;
    const std::uint64_t head = in.number((2 * largestToken) + 1);
    ValueCode before = 0;
    const ValueCode first = beats.front().codes[place] = codeOfToken(head / 2, before);
    for (CodedBeat& beat : beats.subspan(1)) {
        beat.codes[place] = head % 2 == 1 ? first : codeOfToken(in.number(largestToken), before);
    }
}

std::string expand(std::string_view blob)
{
    if (blob.starts_with(plain)) {
        return std::string(blob.substr(1));
    }
    if (blob.starts_with(compressed)) {
        if (std::optional<std::string> bytes = contentOfFrame(blob.substr(1), largestUnpacked)) {
            return std::move(*bytes);
        }
    }
    throw Error("its form is unknown");
}

} // namespace

ValueCode codeOfValue(double value)
{
    if (!std::isfinite(value)) {
        return gapCode;
    }
    const double size = std::abs(value);
    if (size < scaled(leastDigits, leastExponent)) {
        return 0;
    }
    const int decade = std::clamp(static_cast<int>(std::floor(std::log10(size))) - 3 - leastExponent, 0, decades - 1);
    // Digits that round up to 10,000 make the first code of the next decade.
    const double digits = std::min(std::round(scaled(size, -(decade + leastExponent))), 10.0 * leastDigits);
    const ValueCode code =
        std::min((decade * codesOfADecade) + static_cast<int>(digits) - leastDigits + 1, largestCode);
    return value < 0 ? -code : code;
}

double valueOfCode(ValueCode code)
{
    if (code == 0 || code == gapCode) {
        return code == 0 ? 0 : std::nan("");
    }
    const int step = std::abs(code) - 1;
    const double size = scaled(leastDigits + (step % codesOfADecade), leastExponent + (step / codesOfADecade));
    return code < 0 ? -size : size;
}

std::string packBeats(std::span<const CodedBeat> beats)
{
    Packer out;
    out.number(beats.size());
    std::size_t width = 0;
    for (std::size_t index = beats.size(); index-- > 0;) {
        if (index + 1 < beats.size()) {
            out.number(static_cast<std::uint64_t>(beats[index + 1].number - beats[index].number - 1));
        }
        out.number(static_cast<std::uint64_t>(beats[index].shortfall / 1us));
        width = std::max(width, beats[index].codes.size());
    }
    out.number(width);
    for (std::size_t place = 0; place < width; ++place) {
        packColumn(out, beats, place);
    }
    // A beat on its own is soon packed with others, and is not worth the time.
    const std::optional<std::string> frame = beats.size() > 1 ? zstdFrameOf(out.bytes()) : std::nullopt;
    return frame ? compressed + *frame : plain + out.bytes();
}

std::vector<CodedBeat> unpackBeats(std::string_view blob, std::int64_t last)
{
    const std::string bytes = expand(blob);
    Unpacker in(bytes);
    std::vector<CodedBeat> beats(in.number(mostBeatsOfABlob));
    if (beats.empty()) {
        throw Error("it has no beats");
    }
    for (std::size_t index = beats.size(); index-- > 0;) {
        if (index + 1 < beats.size()) {
            last -= static_cast<std::int64_t>(in.number(furthestBeat)) + 1;
        }
        if (last < -furthestBeat || last > furthestBeat) {
            throw Error("a beat's number is out of range");
        }
        beats[index].number = last;
        beats[index].shortfall = static_cast<std::int64_t>(in.number(1h / 1us)) * 1us;
    }
    const std::size_t width = in.number(mostSignalsOfANode);
    for (CodedBeat& beat : beats) {
        beat.codes.resize(width);
    }
    for (std::size_t place = 0; place < width; ++place) {
        unpackColumn(in, beats, place);
    }
    in.expectEnd();
    return beats;
}

} // namespace fg
