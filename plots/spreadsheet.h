#pragma once

#include "core/record/series.h"

#include <QStringList>

#include <span>
#include <variant>

namespace fg {

/// Data on its way out. A number that is not one is an empty cell.
struct Spreadsheet {
    using Cell = std::variant<double, QString>;

    QStringList headings;
    std::vector<std::vector<Cell>> rows;

    /// Numbers are plain, and no text can be taken for a formula.
    [[nodiscard]] QString text(QChar separator) const;
    /// With a byte order mark, without which Excel misreads every name that is not ASCII.
    [[nodiscard]] QByteArray csv() const;
    /// In the form that spreadsheets paste.
    void copy() const;
};

/// "Read p99 (ns)".
QString headingOf(const QString& what, Unit unit);
/// "Array A", or "Array A (simulated)".
QString labelledName(const Series& series);
/// A row for every `x` that any series has, and a column for each series.
Spreadsheet tableOf(std::span<const Series> series, const QString& xHeading, const QString& what, Unit unit);

} // namespace fg
