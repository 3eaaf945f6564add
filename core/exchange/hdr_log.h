#pragma once

#include "core/measure/histogram.h"

#include <ctime>
#include <string>
#include <string_view>

// The lines of an HdrHistogram interval log, version 1.3. Values are in nanoseconds, and every line is ASCII.
namespace fg {

/// Times in the log count from `start`.
std::string hdrLogOpening(std::time_t start);
/// On as many lines as it takes: the C library gives up on a long one. Comments belong above the legend.
std::string hdrLogComment(std::string_view text);
inline constexpr std::string_view hdrLogLegend =
    "\"StartTimestamp\",\"Interval_Length\",\"Interval_Max\",\"Interval_Compressed_Histogram\"\n";

/// Anything in the tag but letters, digits and "._-" is written as in a URL: "%20".
std::string hdrLogRow(std::string_view tag, Duration start, Duration length, const Histogram& histogram);

/// The counts as a row holds them before they are compressed.
std::string hdrCounts(const Histogram& histogram);

} // namespace fg
