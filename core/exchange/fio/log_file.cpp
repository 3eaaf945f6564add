#include "core/exchange/fio/log_file.h"

#include "core/exchange/fio/output.h"
#include "core/exchange/fio/text_fields.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <numeric>

namespace fg {
namespace {

/// A prompt or a title may stand above the rows.
constexpr int mostLinesAbove = 8;
constexpr std::size_t mostPlainColumns = 8;
constexpr std::size_t mostCoarseness = 6;
using Cells = std::vector<std::uint64_t>;

std::string_view nextLine(std::string_view& rest)
{
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line;
}

/// False unless the whole line is numbers and separators.
bool readCells(std::string_view line, Cells& cells)
{
    cells.clear();
    const auto isSeparator = [](char character) {
        return character == ',' || character == ' ' || character == ';' || character == '\t' || character == '\r';
    };
    for (const char* at = std::ranges::find_if_not(line, isSeparator); at != line.end();) {
        const bool isHex = std::string_view(at, line.end()).starts_with("0x");
        const auto [end, error] =
            std::from_chars(at + (isHex ? 2 : 0), line.end(), cells.emplace_back(), isHex ? 16 : 10);
        if (error != std::errc() || cells.size() > fioBinCount + 3) {
            return false;
        }
        at = std::find_if_not(end, line.end(), isSeparator);
    }
    return true;
}

/// The text from the first row on; empty if there is none.
std::string_view fromFirstRow(std::string_view text, Cells& cells)
{
    for (int line = 0; line <= mostLinesAbove && !text.empty(); ++line) {
        const std::string_view rest = text;
        if (readCells(nextLine(text), cells) && !cells.empty()) {
            return rest;
        }
    }
    cells.clear();
    return {};
}

std::optional<FioLog> logNamed(const SourceFile& file)
{
    using enum FioLogKind;
    constexpr auto endings = std::to_array<std::pair<std::string_view, FioLogKind>>({{"_clat_hist.", Histogram},
                                                                                     {"_clat.", Completion},
                                                                                     {"_slat.", Submission},
                                                                                     {"_lat.", Total},
                                                                                     {"_iops.", Iops},
                                                                                     {"_bw.", Bandwidth}});
    const std::string name = file.path.filename().string();
    const std::string lower = lowerCase(name);
    for (const auto& [ending, kind] : endings) {
        const std::size_t at = lower.rfind(ending);
        if (at == std::string::npos) {
            continue;
        }
        const std::string_view rest = std::string_view(lower).substr(at + ending.size());
        if (const std::optional<std::uint64_t> job = wholeNumberAt(rest); job || rest.starts_with("log")) {
            std::string_view host = textAfter(rest, "log").value_or("");
            host.remove_suffix(host.ends_with(".gz") || host.ends_with(".txt") ? host.size() - host.rfind('.') : 0);
            return FioLog{.file = &file,
                          .kind = kind,
                          .name = name.substr(0, at),
                          .job = job,
                          .host = plainName(host.substr(host.empty() ? 0 : 1))};
        }
    }
    return std::nullopt;
}

/// Whether a histogram log can have that many columns.
bool findBins(FioLog& log, std::size_t columns)
{
    for (std::size_t coarseness = 0; coarseness <= mostCoarseness; ++coarseness) {
        if (columns == 3 + (fioBinCount >> coarseness) || columns == 3 + (oldFioBinCount >> coarseness)) {
            log.binWidth = std::size_t{1} << coarseness;
            log.hasOldBins = columns == 3 + (oldFioBinCount >> coarseness);
            return true;
        }
    }
    return false;
}

/// A server takes the row that it sent last from its running total, instead of the total before. So each row from the
/// third on is too high by the row two before it.
bool mendServersRows(const std::vector<Cells*>& rows)
{
    const auto sumOf = [](const Cells& cells) { return std::accumulate(cells.begin(), cells.end(), std::uint64_t{0}); };
    if (rows.size() < 3 || sumOf(*rows[2]) < sumOf(*rows[0]) + (sumOf(*rows[1]) / 2)) {
        return false;
    }
    for (std::size_t at = 2; at < rows.size(); ++at) {
        if (!std::ranges::equal(*rows[at], *rows[at - 2], std::greater_equal())) {
            return false;
        }
    }
    for (std::size_t at = rows.size() - 1; at >= 2; --at) {
        std::ranges::transform(*rows[at], *rows[at - 2], rows[at]->begin(), std::minus());
    }
    return true;
}

void addBins(FioLogRows& read, const FioLog& log, std::vector<Cells>& counts)
{
    std::array<std::vector<Cells*>, 3> byDirection;
    for (const FioLogRow& row : read.rows) {
        byDirection.at(row.direction).push_back(&counts[row.value]);
    }
    for (const std::vector<Cells*>& rows : byDirection) {
        read.wereMended |= !log.host.empty() && mendServersRows(rows);
    }
    for (const Cells& row : counts) {
        std::vector<FioBin>& bins = read.bins.emplace_back();
        for (std::size_t at = 0; at < row.size(); ++at) {
            if (row[at] > 0) {
                bins.push_back(
                    {middleOfFioBins(at * log.binWidth, log.binWidth) * (log.hasOldBins ? 1000 : 1), row[at]});
            }
        }
    }
}

/// None if fio cannot have written it.
std::optional<FioLogRow> rowOf(const FioLog& log, const Cells& cells)
{
    const bool hasBins = log.kind == FioLogKind::Histogram;
    const std::size_t at = hasBins ? 1 : (log.hasBothValues ? 3 : 2);
    const auto isTooHigh = [](std::uint64_t cell) { return cell > mostFioSamples; };
    if (cells.size() != log.columns || cells[at] > 2 || cells[at + 1] > UINT32_MAX ||
        std::any_of(cells.begin(), hasBins ? cells.end() : cells.begin() + 2, isTooHigh)) {
        return std::nullopt;
    }
    return FioLogRow{static_cast<std::int64_t>(cells[0]), cells[1], static_cast<std::uint32_t>(cells[at + 1]),
                     static_cast<std::uint8_t>(cells[at])};
}

} // namespace

bool looksLikeFioLog(const SourceFile& file)
{
    Cells cells;
    const std::string_view rows = fromFirstRow(file.text, cells);
    if (logNamed(file)) {
        return !cells.empty() || trim(file.text).empty();
    }
    FioLog log;
    const bool isPlain = cells.size() >= 4 && cells.size() <= mostPlainColumns && cells[2] <= 2;
    return has(textBefore(rows, "\n"), ", ") && (isPlain || (findBins(log, cells.size()) && cells[1] <= 2));
}

FioLog fioLogOf(const SourceFile& file)
{
    Cells cells;
    const std::string_view rows = fromFirstRow(file.text, cells);
    const std::optional<FioLog> named = logNamed(file);
    FioLog log = named.value_or(FioLog{.file = &file, .name = file.path.stem().string()});
    log.columns = cells.size();
    if (cells.empty()) {
        return log;
    }
    if (findBins(log, cells.size())) {
        log.kind = FioLogKind::Histogram;
        log.hasWindows = true;
        return log;
    }
    if (!named) {
        file.refuse(0, "this looks like one of fio's logs, but only its name tells whether it holds latency, IOPS or "
                       "bandwidth. Name it as fio did, such as NAME_lat.1.log.");
    }
    if (log.kind == FioLogKind::Histogram || cells.size() < 4 || cells.size() > mostPlainColumns) {
        file.refuse(
            file.lineOf(rows),
            fmt::format("no such log of fio's has {}, so this row is cut off or damaged. Get the file as fio wrote it.",
                        plural(cells.size(), "column")));
    }
    log.hasBothValues = cells.size() > 5 && cells[2] > 2 && cells[3] <= 2;
    // Some versions give a block size for a window of rates too, but a row for one request counts 1.
    log.hasWindows = log.hasBothValues || cells[3] == 0 || (log.kind == FioLogKind::Iops && cells[1] != 1);
    return log;
}

FioLogRows readRows(const FioLog& log)
{
    const SourceFile& file = *log.file;
    FioLogRows read;
    Cells cells;
    std::vector<Cells> counts;
    for (std::string_view rest = fromFirstRow(file.text, cells); !rest.empty();) {
        const std::string_view line = nextLine(rest);
        const bool isRow = readCells(line, cells);
        if (isRow && cells.empty()) {
            continue;
        }
        std::optional<FioLogRow> row = isRow ? rowOf(log, cells) : std::nullopt;
        const bool isLast = !row && trim(rest).empty();
        if (isLast && !isRow && !wholeNumberAt(line)) {
            break; // The next prompt.
        }
        if (!row) {
            file.refuse(file.lineOf(line),
                        fmt::format("{}, where a row of {} numbers like the first should be. Get the file as fio wrote "
                                    "it, or remove this line.",
                                    isLast ? "the log is cut off here" : "the log has " + quote(line), log.columns));
        }
        if (log.kind == FioLogKind::Histogram) {
            row->value = counts.size();
            counts.emplace_back(cells.begin() + 3, cells.end());
        }
        read.rows.push_back(*row);
    }
    if (!counts.empty()) {
        addBins(read, log, counts);
    }
    return read;
}

} // namespace fg
