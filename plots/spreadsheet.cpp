#include "plots/spreadsheet.h"

#include "core/measure/spreadsheet_cell.h"

#include <QClipboard>
#include <QGuiApplication>

#include <cmath>
#include <map>

namespace fg {
namespace {

QString numberText(double number)
{
    if (!std::isfinite(number)) {
        return {};
    }
    QString text = QString::number(number, 'f', std::abs(number) >= 1e6 ? 0 : 6);
    while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) {
        text.chop(1);
    }
    return text == "-0" ? "0" : text;
}

QString wordsText(const QString& text, QChar separator)
{
    return QString::fromStdString(spreadsheetCell(text.toStdString(), separator.toLatin1()));
}

const char* symbolOf(Unit unit)
{
    switch (unit) {
    case Unit::Nanoseconds:
        return "ns";
    case Unit::BytesPerSecond:
        return "B/s";
    case Unit::PerSecond:
        return "1/s";
    case Unit::Number:
        return "count";
    case Unit::Size:
        return "B";
    case Unit::Celsius:
        return "°C";
    case Unit::Watts:
        return "W";
    case Unit::Percent:
        break;
    }
    return "%";
}

} // namespace

QString Spreadsheet::text(QChar separator) const
{
    QString text;
    const auto add = [&](const auto& cells) {
        QStringList line;
        for (const auto& item : cells) {
            const Cell& cell = item;
            const double* number = std::get_if<double>(&cell);
            line << (number != nullptr ? numberText(*number) : wordsText(std::get<QString>(cell), separator));
        }
        text += line.join(separator) + '\n';
    };
    add(headings);
    std::ranges::for_each(rows, add);
    return text;
}

QByteArray Spreadsheet::csv() const
{
    return "\xEF\xBB\xBF" + text(',').toUtf8();
}

void Spreadsheet::copy() const
{
    QGuiApplication::clipboard()->setText(text('\t'));
}

QString headingOf(const QString& what, Unit unit)
{
    return what + " (" + symbolOf(unit) + ")";
}

QString labelledName(const Series& series)
{
    return QString::fromStdString(series.name) + (series.simulated ? " (simulated)" : "");
}

Spreadsheet tableOf(std::span<const Series> series, const QString& xHeading, const QString& what, Unit unit)
{
    Spreadsheet table{.headings = {xHeading}};
    std::map<double, std::vector<Spreadsheet::Cell>> rows;
    for (std::size_t column = 1; const Series& one : series) {
        const bool saidAlready = what.endsWith(", simulated");
        const QString name = saidAlready ? QString::fromStdString(one.name) : labelledName(one);
        table.headings << headingOf(what.isEmpty() ? name : name + ": " + what, unit);
        for (const Point& point : one.points) {
            auto& row = rows.try_emplace(point.x, series.size() + 1, Spreadsheet::Cell(std::nan(""))).first->second;
            row.front() = point.x;
            row[column] = point.y;
        }
        ++column;
    }
    for (auto& [x, row] : rows) {
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace fg
