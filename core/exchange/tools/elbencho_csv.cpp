#include "core/exchange/tools/elbencho.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/csv_rows.h"
#include "core/measure/text.h"
#include "core/terms/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::tools {
namespace {

// By these headings the two files are known. They come early, so a file that is cut off has them.
constexpr std::string_view resultMark = "path type";
constexpr std::string_view liveMark = "runtimems";

std::string plainHeading(std::string_view cell)
{
    return replaceAll(lowerCase(cell), "_", " ");
}

bool hasHeading(const CsvRow& row, std::string_view mark)
{
    return row.cells.size() > 2 && std::ranges::count(row.cells, mark, plainHeading) > 0;
}

/// A spreadsheet may have saved it with another, and under a title.
std::optional<char> separatorOf(const SourceFile& file, std::string_view mark)
{
    constexpr std::size_t mostRowsAbove = 30;
    for (const char separator : {',', ';', '\t', '|'}) {
        CsvRows rows(headOf(file), separator);
        for (std::optional<CsvRow> row = rows.next(); row && row->line <= mostRowsAbove; row = rows.next()) {
            if (hasHeading(*row, mark)) {
                return separator;
            }
        }
    }
    return std::nullopt;
}

/// The rows under the headings, which come again where files were joined.
class ElbenchoSheet {
public:
    ElbenchoSheet(const SourceFile& file, std::string_view mark)
        : file_(file), mark_(mark), rows_(file.text, separatorOf(file, mark).value_or(','))
    {
    }

    bool next()
    {
        while (std::optional<CsvRow> row = rows_.next()) {
            const auto filled =
                std::ranges::count_if(row->cells, [](const std::string& cell) { return !cell.empty(); });
            if (hasHeading(*row, mark_)) {
                headings_.resize(row->cells.size());
                std::ranges::transform(row->cells, headings_.begin(), plainHeading);
            } else if (!headings_.empty() && (filled > 1 || (filled == 1 && isUnended() && hasDigitFirst(*row)))) {
                row_ = std::move(*row);
                checkWidth();
                return true;
            }
        }
        if (row_.line == 0) {
            refuseCutOff(file_, "before its first row");
        }
        return false;
    }

    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
    /// Whether this row is the last, and has no line end.
    [[nodiscard]] bool isUnended() const { return rows_.atEnd() && !file_.text.ends_with('\n'); }
    [[noreturn]] void refuse(std::string_view problem) const { file_.refuse(row_.line, problem); }

    [[nodiscard]] std::string text(std::string_view heading) const
    {
        const auto at = static_cast<std::size_t>(std::ranges::find(headings_, heading) - headings_.begin());
        return at < std::min(headings_.size(), row_.cells.size()) ? row_.cells[at] : "";
    }

    /// elbencho's numbers are whole, so a mark before three digits groups them.
    [[nodiscard]] std::optional<double> number(std::string_view heading) const
    {
        const std::string cell = text(heading);
        if (cell.empty()) {
            return std::nullopt;
        }
        try {
            const WrittenNumber written = splitWritten(cell, "4096", LoneMark::Thousands);
            if (written.before.empty() && written.after.empty() && written.value < 1e18) {
                return written.value;
            }
        } catch (const BadInput&) {
            return refuseCell(heading, cell);
        }
        return refuseCell(heading, cell);
    }

private:
    static bool hasDigitFirst(const CsvRow& row) { return figureIn(row.cells[0].substr(0, 1)).has_value(); }

    [[noreturn]] double refuseCell(std::string_view heading, std::string_view cell) const
    {
        refuse(fmt::format("{} under {} is not a number. Ask for the file as elbencho wrote it.", quote(cell),
                           quote(heading)));
    }

    void checkWidth() const
    {
        // A live file's last cells are often empty, and a spreadsheet may drop them.
        const auto needed = static_cast<std::size_t>(
            std::ranges::find_if(headings_, [](const std::string& name) { return isAmong(name, "service,"); }) -
            headings_.begin());
        if (row_.endsInQuotes || row_.cells.size() < needed) {
            refuse(fmt::format("this row is cut off: it has {} under {}. Ask for the whole file.",
                               plural(row_.cells.size(), "cell"), plural(needed, "heading")));
        }
    }

    const SourceFile& file_;
    std::string_view mark_;
    CsvRows rows_;
    std::vector<std::string> headings_;
    CsvRow row_;
};

ElbenchoPhase phaseOf(const ElbenchoSheet& sheet)
{
    ElbenchoPhase phase{.name = sheet.text("operation"),
                        .form = ElbenchoForm::Csv,
                        .label = sheet.text("label"),
                        .version = sheet.text("version"),
                        .pathType = sheet.text("path type"),
                        .arguments = wordsOf(sheet.text("command")),
                        .stamp = sheet.text("iso date")};
    phase.arguments.erase(phase.arguments.begin(), phase.arguments.begin() + (phase.arguments.empty() ? 0 : 1));
    for (const std::string& heading : sheet.headings()) {
        const bool isFigure =
            heading.ends_with(']') ||
            isAmong(heading, "paths,hosts,threads,dirs,files,file size,block size,direct io,random,io depth");
        if (const std::optional<double> value = isFigure ? sheet.number(heading) : std::nullopt) {
            const std::string name = has(heading, "errors") ? "errors " + heading.substr(heading.rfind('[')) : heading;
            phase.figures.emplace(replaceAll(name, "mib", "bytes"), *value * (has(heading, "mib") ? mib : 1));
        }
    }
    if (std::ranges::count(sheet.headings(), "mib/s [last]") == 0) {
        sheet.refuse(R"(no heading above this row is "MiB/s [last]". Ask for the file as elbencho wrote it.)");
    }
    const std::optional<double> milliseconds = phase.figure("time ms [last]");
    if (phase.name.empty() || !milliseconds) {
        sheet.refuse(R"(this row has no "operation" or no "time ms [last]". Ask for the file as elbencho wrote it.)");
    }
    // The row is dated when the phase ends.
    if (const std::optional<double> end = instantOf(phase.stamp, true)) {
        phase.start = *end - std::floor(*milliseconds / 1000);
    }
    return phase;
}

} // namespace

bool looksLikeElbenchoCsv(const SourceFile& file)
{
    return has(lowerCase(headOf(file)), "iso") && separatorOf(file, resultMark);
}

std::vector<ElbenchoPhase> readElbenchoCsv(const SourceFile& file)
{
    std::vector<ElbenchoPhase> phases;
    std::string before;
    for (ElbenchoSheet sheet(file, resultMark); sheet.next();) {
        const std::string command = sheet.text("command");
        const bool isPart = command.size() < before.size() && before.starts_with(command);
        if (sheet.isUnended() && (isPart || std::ranges::count(command, '"') % 2 == 1)) {
            refuseCutOff(file, "in its last row");
        }
        requireRoom(file, phases.size());
        phases.push_back(phaseOf(sheet));
        before = command;
    }
    return phases;
}

bool looksLikeElbenchoLive(const SourceFile& file)
{
    return has(lowerCase(headOf(file)), liveMark) && separatorOf(file, liveMark);
}

std::vector<ElbenchoSeries> readElbenchoLive(const SourceFile& file)
{
    std::vector<ElbenchoSeries> all;
    for (ElbenchoSheet sheet(file, liveMark); sheet.next();) {
        const std::optional<double> milliseconds = sheet.number(liveMark);
        const std::optional<double> bytes = sheet.number("donebytes");
        if (!milliseconds || !bytes) {
            sheet.refuse(R"(this row has no "RuntimeMS" or no "DoneBytes". Ask for the file as elbencho wrote it.)");
        }
        if (lowerCase(sheet.text("rank")) != "total") {
            continue;
        }
        const std::string phase = sheet.text("phase");
        const std::string operation = phase == "READ" || sheet.text("mixtype") == "Read" ? "read" : "write";
        const auto goesOn = [&](const ElbenchoSeries& series) {
            const auto earlier = series.samples.find(operation);
            return series.phase == phase && series.label == sheet.text("label") &&
                   (earlier == series.samples.end() ||
                    (earlier->second.back().milliseconds < milliseconds && earlier->second.back().bytes <= bytes));
        };
        if (all.empty() || !goesOn(all.back())) {
            requireRoom(file, all.size());
            all.push_back({.phase = phase, .label = sheet.text("label")});
        }
        all.back().samples[operation].push_back(
            {*milliseconds, *bytes, sheet.number("doneios"), sheet.number("iops").value_or(0)});
    }
    std::erase_if(all, [](const ElbenchoSeries& series) {
        return series.bytes() == 0 || series.milliseconds() == 0 || !isDataPhase(series.phase);
    });
    return all;
}

} // namespace fg::tools
