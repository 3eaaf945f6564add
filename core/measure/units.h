#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <string_view>

namespace fg {

// The parsers throw BadInput with the cause and a right spelling. The caller adds where the text came from.

/// "4KiB", "1.5 GB", "64k" (1024s, as in fio) or a plain number of bytes.
Bytes parseBytes(std::string_view text);
/// "323ms", "1.5 s", "5min". Only zero may go without a unit.
Duration parseDuration(std::string_view text);
/// A whole number that is not negative.
std::int64_t parseCount(std::string_view text);
/// "2", "1.25" or "2.5:1", in thousandths.
std::int64_t parseThousandths(std::string_view text);
/// Bytes per second, from "500MB/s", "2 GiB/s", or from bits: "400Gb/s", "400 Gbps".
Bytes parseByteRate(std::string_view text);

/// Spellings that parse back to exactly the same value: "4KiB", "323ms".
std::string spell(Bytes size);
std::string spell(Duration duration);
std::string spellThousandths(std::int64_t thousandths);
std::string spellByteRate(Bytes perSecond);

/// Three significant digits, for people: "1.50 GiB", "2.07 ms".
std::string format(Bytes size);
std::string format(Duration duration);
std::string format(double value, Unit unit);

/// "0:07", "12:30", "1:02:03".
std::string formatClock(Duration duration);

} // namespace fg
