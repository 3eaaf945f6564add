#include "app/report/xlsx_text.h"

#include "core/analysis/decision/formula.h"
#include "core/measure/text.h"
#include "core/terms/money.h"

#include <QRegularExpression>
#include <QString>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg::xlsx {
namespace {

QString cleaned(std::string_view text)
{
    QString result = QString::fromStdString(printable(replaceAll(replaceAll(text, "\r", ""), "\t", " "), text.size()));
    return result.remove(QChar(0xFFFE)).remove(QChar(0xFFFF));
}

QString shortened(QString text, std::size_t limit)
{
    if (static_cast<std::size_t>(text.size()) <= limit) {
        return text;
    }
    text.truncate(static_cast<qsizetype>(limit) - 1);
    text.chop(text.back().isHighSurrogate() ? 1 : 0);
    return text + QChar(0x2026);
}

/// Nothing in it can end the quotation. The library cuts a format at 127 bytes.
std::string literal(std::string_view text)
{
    static const QRegularExpression special(R"(["\\\n])");
    return text.empty() ? "" : '"' + shortened(cleaned(text).remove(special), 24).toStdString() + '"';
}

std::string digitsFormat(const doc::Cell& cell)
{
    const int decimals = std::clamp(cell.number->decimals, 0, 9);
    // What is typed into an input can be finer than what it held.
    const bool input = isInput(cell);
    if (decimals == 0) {
        return input && cell.number->value < 1000 ? "General" : "#,##0";
    }
    return "#,##0." + std::string(decimals, '0') + (input && decimals < 4 && cell.number->unit != "%" ? "##" : "");
}

} // namespace

std::string plainText(std::string_view text, std::size_t limit)
{
    return shortened(cleaned(text), limit).toStdString();
}

std::string cellText(std::string_view text)
{
    // A spreadsheet reads _x0041_ as "A".
    static const QRegularExpression escape("_(?=x[0-9A-Fa-f]{4}_)");
    return shortened(cleaned(text).replace(escape, "_x005F_"), 32'767).toStdString();
}

std::string marginText(std::string_view text)
{
    QString shown = shortened(cleaned(text).simplified(), 70);
    while (shown.size() + (2 * shown.count('&')) > 110) {
        shown = shortened(shown, shown.size() - 1);
    }
    // The library takes &G and &[Picture] for a picture even after another &, so an invisible space parts them.
    static const QRegularExpression picture(R"(&(?=[G\[]))");
    return shown.replace(picture, QString("&") + QChar(0x200B)).replace("&", "&&").toStdString();
}

std::string sheetName(std::string_view title, const std::vector<std::string>& taken)
{
    static const QRegularExpression forbidden(R"([\[\]:*?/\\])");
    QString base = cleaned(title).replace(forbidden, " ").replace('\'', QChar(0x2019)).simplified();
    if (base.isEmpty() || base.compare("History", Qt::CaseInsensitive) == 0) {
        base = (base + " Sheet").trimmed();
    }
    for (int attempt = 1;; ++attempt) {
        const QString ending = attempt == 1 ? "" : QString(" (%1)").arg(attempt);
        const QString name = shortened(base, 31 - ending.size()) + ending;
        if (std::ranges::none_of(taken, [&](const std::string& other) {
                return name.compare(QString::fromStdString(other), Qt::CaseInsensitive) == 0;
            })) {
            return name.toStdString();
        }
    }
}

bool isInput(const doc::Cell& cell)
{
    return !cell.name.empty() && cell.formula.empty();
}

std::string numberFormat(const doc::Cell& cell)
{
    if (!cell.number) {
        return cell.formula.empty() ? "General" : "[<10]0.00##;[<1000]0.00;#,##0";
    }
    std::string before;
    for (const std::string_view mark : {"≥", "≤", ">", "<", "≈"}) {
        if (cell.text.starts_with(mark)) {
            before = std::string(mark) + " ";
        }
    }
    if (cell.text.starts_with('+') && cell.number->value > 0) {
        before = "+";
    }
    const std::string& unit = cell.number->unit;
    const bool leads = isCurrencySymbol(unit);
    const bool joined = unit.empty() || unit == "%" || unit == "×" || unit == "/s";
    return literal(leads ? before + unit : before) + digitsFormat(cell) +
           (leads ? "" : literal((joined ? "" : " ") + unit)) + (cell.text.ends_with('*') ? literal("*") : "");
}

std::string liveFormula(std::string_view formula, const std::function<std::string(const std::string&)>& addressOf)
{
    std::vector<std::string> cells = namesIn(formula);
    std::ranges::transform(cells, cells.begin(), addressOf);
    const std::string all = join(cells, ",");
    std::string value = withNames(formula, addressOf);
    if (cells.empty()) {
        return "=" + value;
    }
    std::string otherwise = R"("unknown")";
    if (!isProduct(formula) && formula.find('/') != std::string_view::npos) {
        value = fmt::format("IFERROR({},{})", value, otherwise);
    } else if (isProduct(formula) && cells.size() > 1) {
        otherwise = fmt::format("IF(AND(COUNT({0})>0,PRODUCT({0})=0),0,{1})", all, otherwise);
    }
    return fmt::format("=IF(COUNT({})={},{},{})", all, cells.size(), value, otherwise);
}

double widthOf(std::string_view text)
{
    double widest = 0;
    double width = 0;
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (byte == '\n') {
            width = 0;
        } else if (code >= 0xE3) {
            // From U+3000 on, most characters are East Asian or pictures, and twice as wide.
            width += 2;
        } else if (code < 0x80 || code >= 0xC0) {
            width += byte >= 'A' && byte <= 'Z' ? 1.2 : 1;
        }
        widest = std::max(widest, width);
    }
    return widest;
}

int linesOf(std::string_view text, double width)
{
    int lines = 0;
    for (const std::string_view line : split(text, '\n')) {
        double used = 0;
        ++lines;
        for (const std::string_view word : split(line, ' ')) {
            const double own = widthOf(word);
            if (used > 0 && used + own > width) {
                ++lines;
                used = 0;
            }
            const double broken = std::max(std::ceil(own / width) - 1, 0.0);
            lines += static_cast<int>(broken);
            used += own - (broken * width) + 0.5;
        }
    }
    return std::max(lines, 1);
}

} // namespace fg::xlsx
