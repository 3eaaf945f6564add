#pragma once

#include "core/measure/quantity.h"

#include <span>
#include <string>
#include <vector>

namespace fg {

/// A value to four significant digits. Codes are in the order of their values, so near values have near codes.
using ValueCode = std::int32_t;
inline constexpr ValueCode gapCode = INT32_MIN;

/// Below 1e-18 a value counts as zero, and above 1e30 as just below that. What is not finite is a gap.
ValueCode codeOfValue(double value);
double valueOfCode(ValueCode code);

struct CodedBeat {
    std::int64_t number = 0;
    /// How much shorter it was than a whole beat, to the microsecond.
    Duration shortfall{};
    /// In the order of the node's signals. Those past its end have a gap.
    std::vector<ValueCode> codes;

    bool operator==(const CodedBeat&) const = default;
};

inline constexpr std::size_t mostBeatsOfABlob = 256;
/// No time in telemetry lies further from zero, so that no sum of a few can overflow.
inline constexpr Duration furthestTime = 24h * 365 * 2;

/// One beat or more, in order, in the form that docs/store.md describes.
std::string packBeats(std::span<const CodedBeat> beats);
/// `last` is the number of the last. All come out with as many codes as the widest had. Throws Error for anything else.
std::vector<CodedBeat> unpackBeats(std::string_view blob, std::int64_t last);

} // namespace fg
