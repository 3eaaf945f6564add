#include "app/report/formats.h"
#include "app/report/xlsx_formats.h"
#include "app/report/xlsx_text.h"
#include "core/analysis/decision/formula.h"
#include "core/measure/error.h"
#include "core/measure/immovable.h"
#include "core/measure/text.h"

#include <QDir>
#include <QFile>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <fmt/core.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <memory>
#include <numeric>

namespace fg {
namespace {

using xlsx::Placed;
using xlsx::Sheet;

[[noreturn]] void failInTemporaryFolder(const std::string& cause)
{
    throw Error(fmt::format("cannot make the spreadsheet in the temporary folder {}: {}. Make room there, or name "
                            "another folder in TMPDIR.",
                            QDir::tempPath().toStdString(), cause));
}

void check(lxw_error error)
{
    if (error != LXW_NO_ERROR) {
        throw Error(fmt::format("cannot make the spreadsheet: {} Export the report as PDF or HTML instead.",
                                lxw_strerror(error)));
    }
}

/// When the disk is full, the library packs what there is of each part, and reports success.
bool isWhole(const QByteArray& fileName)
{
    const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(fileName.constData()), unzClose);
    int state = archive ? unzGoToFirstFile(archive.get()) : UNZ_BADZIPFILE;
    for (; state == UNZ_OK && unzOpenCurrentFile(archive.get()) == UNZ_OK; state = unzGoToNextFile(archive.get())) {
        QByteArray part;
        std::array<char, 65'536> buffer{};
        const auto read = [&] { return unzReadCurrentFile(archive.get(), buffer.data(), buffer.size()); };
        for (int length = read(); length > 0; length = read()) {
            part.append(buffer.data(), length);
        }
        QXmlStreamReader xml(part);
        while (!xml.atEnd()) {
            xml.readNext();
        }
        if (unzCloseCurrentFile(archive.get()) != UNZ_OK || xml.hasError()) {
            return false;
        }
    }
    return state == UNZ_END_OF_LIST_OF_FILE;
}

/// The library prints numbers with printf, and Qt has given that the user's decimal comma.
class PlainNumbers : Immovable {
public:
    PlainNumbers() : plain_(newlocale(LC_ALL_MASK, "C", nullptr)), before_(uselocale(plain_)) {}
    ~PlainNumbers()
    {
        uselocale(before_);
        freelocale(plain_);
    }

private:
    locale_t plain_;
    locale_t before_;
};

class Writer {
public:
    Writer(lxw_workbook* workbook, const doc::Document& document)
        : workbook_(workbook), document_(document), sheets_(xlsx::sheetsOf(document)), formats_(workbook)
    {
        for (const Sheet& sheet : sheets_) {
            for (const Placed& placed : sheet.cells) {
                if (!placed.cell.name.empty()) {
                    named_.try_emplace(placed.cell.name, &sheet, &placed);
                }
            }
        }
    }

    void write()
    {
        std::array texts{document_.title, document_.subtitle, document_.author, join(document_.marks, " · ")};
        for (std::string& text : texts) {
            text = xlsx::plainText(text, 255);
        }
        lxw_doc_properties properties{.title = texts[0].data(),
                                      .subject = texts[1].data(),
                                      .author = texts[2].data(),
                                      .comments = texts[3].data()};
        check(workbook_set_properties(workbook_, &properties));
        for (const Sheet& sheet : sheets_) {
            lxw_worksheet* out = workbook_add_worksheet(workbook_, sheet.name.c_str());
            check(out == nullptr ? LXW_ERROR_INVALID_SHEETNAME_CHARACTER : LXW_NO_ERROR);
            shape(out, sheet);
            setUpPrinting(out, sheet);
            for (const Placed& placed : sheet.cells) {
                writeCell(out, sheet, placed);
            }
        }
    }

private:
    static void shape(lxw_worksheet* out, const Sheet& sheet)
    {
        const auto columns = static_cast<lxw_col_t>(sheet.widths.size());
        for (lxw_col_t column = 0; column < columns; ++column) {
            check(worksheet_set_column(out, column, column, sheet.widths[column], nullptr));
        }
        for (const auto& [row, height] : sheet.heights) {
            check(worksheet_set_row(out, row, height, nullptr));
        }
        worksheet_gridlines(out, LXW_HIDE_ALL_GRIDLINES);
        worksheet_set_tab_color(out, sheet.headingRow ? xlsx::mutedColour : xlsx::accentColour);
        // A name or a version that looks like a number is meant as text.
        check(worksheet_ignore_errors(out, LXW_IGNORE_NUMBER_STORED_AS_TEXT, "A1:XFD1048576"));
        if (sheet.headingRow) {
            worksheet_freeze_panes(out, *sheet.headingRow + 1, 1);
            check(worksheet_autofilter(out, *sheet.headingRow, 0, sheet.lastDataRow, columns - 1));
            check(worksheet_repeat_rows(out, *sheet.headingRow, *sheet.headingRow));
            check(worksheet_repeat_columns(out, 0, 0));
        }
    }

    void setUpPrinting(lxw_worksheet* out, const Sheet& sheet) const
    {
        constexpr std::uint8_t letter = 1;
        constexpr std::uint8_t a4 = 9;
        const double width = std::accumulate(sheet.widths.begin(), sheet.widths.end(), 0.0);
        worksheet_set_paper(out, document_.letterPaper ? letter : a4);
        if (width > 135) {
            worksheet_set_landscape(out);
        }
        // Any more to a page would be too small to read.
        worksheet_fit_to_pages(out, static_cast<std::uint16_t>(std::ceil(width / 300)), 0);
        worksheet_set_margins(out, 0.6, 0.6, 0.8, 0.8);
        const std::string header =
            fmt::format("&L{}&R{}", xlsx::marginText(document_.title), xlsx::marginText(join(document_.marks, " · ")));
        check(worksheet_set_header(out, header.c_str()));
        check(worksheet_set_footer(out, ("&L&A&C" + xlsx::marginText(document_.date) + "&R&P / &N").c_str()));
    }

    /// Empty for a cell without one, or with one whose inputs were left out of the report.
    [[nodiscard]] std::string formulaOf(const doc::Cell& cell, const Sheet& from) const
    {
        if (cell.formula.empty() || !std::ranges::all_of(namesIn(cell.formula), [&](const std::string& name) {
                return named_.contains(name);
            })) {
            return "";
        }
        return xlsx::liveFormula(cell.formula, [&](const std::string& name) {
            const auto [sheet, placed] = named_.at(name);
            std::array<char, LXW_MAX_CELL_NAME_LENGTH> address{};
            lxw_rowcol_to_cell(address.data(), placed->row, placed->column);
            return (sheet == &from ? "" : "'" + sheet->name + "'!") + address.data();
        });
    }

    void writeCell(lxw_worksheet* out, const Sheet& sheet, const Placed& placed)
    {
        const doc::Cell& cell = placed.cell;
        const lxw_row_t row = placed.row;
        const lxw_col_t column = placed.column;
        lxw_format* format = formats_.of(placed);
        if (placed.lastColumn > column) {
            check(worksheet_merge_range(out, row, column, row, placed.lastColumn, "", format));
        }
        const bool isNumber = cell.number && std::isfinite(cell.number->value);
        if (const std::string formula = formulaOf(cell, sheet); !formula.empty()) {
            check(isNumber ? worksheet_write_formula_num(out, row, column, formula.c_str(), format, cell.number->value)
                           : worksheet_write_formula_str(out, row, column, formula.c_str(), format, "unknown"));
        } else if (isNumber) {
            check(worksheet_write_number(out, row, column, cell.number->value, format));
        } else {
            check(worksheet_write_string(out, row, column, xlsx::cellText(cell.text).c_str(), format));
        }
        if (xlsx::isInput(cell)) {
            std::string message = "Type a number that is not negative, without its unit. An empty cell is unknown.";
            lxw_data_validation rule{.validate = LXW_VALIDATION_TYPE_DECIMAL,
                                     .criteria = LXW_VALIDATION_CRITERIA_GREATER_THAN_OR_EQUAL_TO,
                                     .error_message = message.data()};
            check(worksheet_data_validation_cell(out, row, column, &rule));
        }
    }

    lxw_workbook* workbook_;
    const doc::Document& document_;
    std::vector<Sheet> sheets_;
    xlsx::Formats formats_;
    std::map<std::string, std::pair<const Sheet*, const Placed*>> named_;
};

} // namespace

QByteArray xlsxOf(const doc::Document& document, const DrawnPictures& /*pictures*/)
{
    // This version of the library writes only to files. Prices pass through them, so they get a private folder.
    const QTemporaryDir folder;
    if (!folder.isValid()) {
        failInTemporaryFolder(folder.errorString().toStdString());
    }
    QByteArray folderName = QFile::encodeName(folder.path());
    QFile file(folder.filePath("report.xlsx"));
    const QByteArray fileName = QFile::encodeName(file.fileName());
    lxw_workbook_options options{.tmpdir = folderName.data()};
    const PlainNumbers plainNumbers;
    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> workbook(
        workbook_new_opt(fileName.constData(), &options), lxw_workbook_free);
    check(workbook ? LXW_NO_ERROR : LXW_ERROR_MEMORY_MALLOC_FAILED);
    Writer(workbook.get(), document).write();

    if (workbook_close(workbook.release()) != LXW_NO_ERROR || !isWhole(fileName)) {
        failInTemporaryFolder("it could not be written in full");
    }
    if (!file.open(QIODevice::ReadOnly)) {
        failInTemporaryFolder(file.errorString().toStdString());
    }
    return file.readAll();
}

} // namespace fg
