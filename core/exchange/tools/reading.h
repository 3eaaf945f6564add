#pragma once

#include "core/exchange/foreign.h"
#include "core/exchange/source_file.h"

#include <span>

// What the readers in this folder share.
namespace fg::tools {

/// Calls `take` with each line, trimmed, and its number.
template <class Take>
void forEachLine(std::string_view text, Take take)
{
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        const std::string_view line = text.substr(0, end);
        const std::size_t first = line.find_first_not_of(" \t");
        take(first == std::string_view::npos ? line.substr(0, 0)
                                             : line.substr(first, line.find_last_not_of(" \t") + 1 - first),
             number);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

/// As much of a file as tells its form.
std::string_view headOf(const SourceFile& file);
bool has(std::string_view text, std::string_view part);
/// `list` is separated by commas.
bool isAmong(std::string_view word, std::string_view list);
/// Split at blanks that are not in quotes, which are dropped. A line has at most 4,096; the rest are left out.
std::vector<std::string> wordsOf(std::string_view line);
/// The words after the program's name, in a line that may start with a prompt, `sudo` or a folder. None unless it has
/// options, and none of what follows a pipe or a redirection.
std::optional<std::vector<std::string>> argumentsOf(std::string_view program, std::string_view line);

/// All of the text, as a program prints it. None if it is negative, or too large to be a measurement.
std::optional<double> figureIn(std::string_view text);
/// Rounded, and held within the type's range.
std::uint64_t wholeOf(double value);
/// Seconds since 1970 of "2026-01-02T03:04:05.678-0800". A time without a zone is taken as UTC, or gives none.
std::optional<double> instantOf(std::string_view text, bool needsZone);

/// "4KiB random reads, 32x4", as far as these settings of a `block` workload tell.
std::string loadName(const SettingTexts& settings);
/// Of a `block` workload that led with this operation.
std::string leadingMetric(std::string_view operation, std::optional<double> requestBytes);
/// "elbencho 2.1-0", if all versions that are given agree.
std::string toolName(std::string_view tool, std::vector<std::string> versions);

/// Refuses one more result after so many.
void requireRoom(const SourceFile& file, std::size_t results);
/// Names the last line that is not blank.
[[noreturn]] void refuseCutOff(const SourceFile& file, std::string_view where);

} // namespace fg::tools
