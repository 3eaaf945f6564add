#pragma once

#include "core/measure/lists.h"

// Data sheets and switches count in powers of 1000, so claims and the network brief do too, measured figures included.
namespace fg {

/// "1,200,000".
std::string wholeText(double value);
/// "1 client", "1,024 clients".
std::string countedText(double count, std::string_view noun);
/// "4 KiB", "1 MiB".
std::string blockText(double bytes);
/// "10.0 GB/s".
std::string decimalRateText(double bytesPerSecond);
/// "400 Gb/s".
std::string bitRateText(double bytesPerSecond);

} // namespace fg
