#include "core/exchange/fio/text_block.h"

#include "core/exchange/fio/text_fields.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg {
namespace {

std::string_view directionIn(std::string_view line)
{
    const std::size_t at = std::min(line.find(": IOPS="), line.find(": io="));
    const std::string_view word = at == std::string_view::npos ? "" : lastWord(line.substr(0, at));
    return word == "read" || word == "write" || word == "trim" || word == "mixed" ? word : "";
}

/// "IOPS=342, BW=1370KiB/s (1403kB/s)(40.2MiB/30057msec)". The IOPS are carried once the count is known.
FioDirection recentFigures(std::string_view line)
{
    FioDirection read;
    const std::vector<std::string_view> parts = split(textAfter(line, "BW=").value_or(""), '(');
    if (parts.empty() || (parts.size() == 1 && !has(parts[0], "/s"))) {
        return read;
    }
    read.iops = valueAfter(line, "IOPS=");
    if (const std::optional<FioAmount> rate = amountAt(parts[0])) {
        read.bytesPerSecond = rate->carried(parts.size() > 1 ? valueAfter(parts[1], "") : std::nullopt);
    }
    const auto timed = std::ranges::find_if(parts, [](std::string_view part) { return has(part, "msec)"); });
    if (timed != parts.end() && read.bytesPerSecond) {
        const double seconds = valueAfter(*timed, "/").value_or(0) / 1000;
        if (const std::optional<FioAmount> bytes = amountAt(*timed); bytes && seconds > 0) {
            read.bytes = std::llround(bytes->carried(*read.bytesPerSecond * seconds));
            read.seconds = seconds;
        }
    }
    return read;
}

/// "io=4096.0MB, bw=245439KB/s, iops=61359, runt= 17089msec", where KB are KiB.
FioDirection oldFigures(std::string_view line)
{
    FioDirection read;
    if (const double seconds = valueAfter(line, "runt=").value_or(0) / 1000; seconds > 0 && has(line, "msec")) {
        read.seconds = seconds;
        read.iops = valueAfter(line, "iops=");
        read.bytesPerSecond = valueAfter(line, "bw=", 1024);
        if (const std::optional<double> bytes = valueAfter(line, "io=", 1024)) {
            read.bytes = std::llround(*bytes);
        }
    }
    return read;
}

/// The unit in "clat (usec)", in nanoseconds, and what stands before it.
std::optional<std::pair<double, std::string_view>> unitIn(std::string_view line)
{
    constexpr std::array<std::pair<std::string_view, double>, 3> units{
        {{"(nsec)", 1}, {"(usec)", 1e3}, {"(msec)", 1e6}}};
    for (const auto& [mark, unit] : units) {
        if (has(line, mark)) {
            return std::pair(unit, trim(textBefore(line, mark)));
        }
    }
    return std::nullopt;
}

} // namespace

bool FioTextBlock::startsDirection(std::string_view line)
{
    return !directionIn(line).empty();
}

bool FioTextBlock::take(const SourceFile& file, std::string_view line)
{
    if (has(line, "th=[")) {
        takePercentiles(line);
    } else if (startsDirection(line)) {
        takeDirection(file, line);
    } else if (const auto unit = unitIn(line)) {
        const auto& [scale, label] = *unit;
        // Tables and figures for one priority are of a part of the requests.
        const bool isTable = label.ends_with("percentiles") && !has(label, "prio");
        table_ = isTable ? lastWord(textBefore(label, "percentiles")) : "";
        tableUnit_ = scale;
        const std::optional<double> mean = valueAfter(line, "avg=");
        const std::optional<double> max = valueAfter(line, "max=");
        if (FioLatency* latency = mean && max && !has(label, "prio") ? latencyNamed(lastWord(label)) : nullptr) {
            latency->mean = *mean * scale;
            latency->max = *max * scale;
        }
    } else if (has(line, "issued") && has(line, "total=")) {
        isWhole_ = has(line, "short=");
        takeCounts(isWhole_ ? textBefore(*textAfter(line, "total="), " ") : "");
    } else if (has(line, "errors") && has(line, "first_error=")) {
        job.errorCount = wholeNumberAt(textAfter(line, "total=").value_or(""));
        if (job.errorCount > 0U && job.error.empty()) {
            job.error = "error " + plainName(*textAfter(line, "first_error="));
        }
    } else {
        return false;
    }
    return true;
}

void FioTextBlock::takeDirection(const SourceFile& file, std::string_view line)
{
    direction_ = directionIn(line);
    table_.clear();
    FioDirection read = has(line, "IOPS=") ? recentFigures(line) : oldFigures(line);
    if (!read.iops || !read.bytesPerSecond) {
        file.refuse(
            file.lineOf(line),
            "this line of fio's results is cut off or damaged. Get the output as fio wrote it, with each line whole.");
    }
    if (!job.directions.emplace(direction_, std::move(read)).second) {
        file.refuse(file.lineOf(line),
                    fmt::format("these are the second {} figures without a job's \"(groupid=\" line between them, so "
                                "it is not known whether the two ran together. Give fio's whole output.",
                                direction_));
    }
}

FioLatency* FioTextBlock::latencyNamed(std::string_view name)
{
    if (name == "sync") {
        return &job.directions["fsync"].total;
    }
    if (direction_.empty() || (name != "clat" && name != "lat")) {
        return nullptr;
    }
    FioDirection& direction = job.directions[direction_];
    return name == "clat" ? &direction.completion : &direction.total;
}

void FioTextBlock::takePercentiles(std::string_view line)
{
    FioLatency* latency = latencyNamed(table_);
    for (const std::string_view cell : split(line, ',')) {
        const double percent = valueAfter(lastWord(textBefore(cell, "th=[")), "").value_or(0);
        const std::optional<double> value = valueAfter(cell, "th=[");
        // With its two decimals, fio prints 99.999 as 100.00.
        if (latency != nullptr && value && has(*textAfter(cell, "th=["), "]") && percent > 0 && percent < 100) {
            latency->percentiles.emplace(percent, *value * tableUnit_);
        }
    }
}

/// "0,38331,0,0", or before 2.16 "r=1048576/w=0/d=0".
void FioTextBlock::takeCounts(std::string_view counts)
{
    const std::vector<std::string_view> cells = split(counts, has(counts, "/") ? '/' : ',');
    const bool isMixed =
        job.directions.contains("mixed") && !job.directions.contains("read") && !job.directions.contains("write");
    const std::array<std::string_view, 4> names{isMixed ? "mixed" : "read", "write", "trim", "fsync"};
    for (std::size_t at = 0; at < std::min(cells.size(), names.size()); ++at) {
        const auto found = job.directions.find(names[at]);
        const std::uint64_t count = wholeNumberAt(textAfter(cells[at], "=").value_or(cells[at])).value_or(0);
        if (found == job.directions.end() || count == 0 || count >= std::uint64_t{1} << 62U) {
            continue;
        }
        FioDirection& direction = found->second;
        direction.count = count;
        if (direction.seconds && direction.iops >= 10'000.0) {
            const double scale = *direction.iops < 1e7 ? 1e3 : 1e6;
            const FioAmount printed{*direction.iops, scale,
                                    *direction.iops < 100 * scale && std::fmod(*direction.iops, scale) == 0};
            direction.iops = printed.carried(static_cast<double>(count) / *direction.seconds);
        }
    }
}

} // namespace fg
