#include "app/window/evidence/cells_model.h"

#include "app/window/parts/text.h"
#include "plots/marker.h"

#include <QCollator>
#include <QGuiApplication>
#include <QPainter>

#include <algorithm>

namespace fg {
namespace {

QPixmap markerOf(std::size_t candidate)
{
    constexpr int size = 14;
    const double ratio = qGuiApp->devicePixelRatio();
    QPixmap pixmap(QSize(size, size) * ratio);
    pixmap.setDevicePixelRatio(ratio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paintMarker(painter, {size / 2.0, size / 2.0}, candidate, 9);
    return pixmap;
}

/// Each row's place among the texts of a column, with "gpu2" before "gpu10".
std::vector<std::optional<double>> ranksOfTexts(const Cells& cells, std::size_t column)
{
    // The C locale, which a server's account may have, compares bytes.
    QCollator collator{QLocale(QLocale::English)};
    collator.setNumericMode(true);
    std::map<QCollatorSortKey, std::vector<std::size_t>> ordered;
    for (std::size_t place = 0; place < cells.rows.size(); ++place) {
        if (const std::string& text = cells.rows[place][column].text; !text.empty()) {
            ordered[collator.sortKey(qtText(text))].push_back(place);
        }
    }
    std::vector<std::optional<double>> ranks(cells.rows.size());
    for (double rank = 0; const auto& [key, places] : ordered) {
        std::ranges::for_each(places, [&](std::size_t place) { ranks[place] = rank; });
        ++rank;
    }
    return ranks;
}

std::vector<std::optional<double>> valuesIn(const Cells& cells, std::size_t column)
{
    if (!cells.columns[column].numeric) {
        return ranksOfTexts(cells, column);
    }
    std::vector<std::optional<double>> values(cells.rows.size());
    std::ranges::transform(cells.rows, values.begin(), [&](const auto& row) { return row[column].number; });
    return values;
}

} // namespace

Tone toneOf(Concern concern)
{
    if (concern == Concern::None) {
        return Tone::Plain;
    }
    return concern == Concern::Doubt ? Tone::Warning : Tone::Bad;
}

QString signedText(const std::string& text, Concern concern)
{
    if (concern == Concern::None) {
        return qtText(text);
    }
    return (concern == Concern::Doubt ? "⚠ " : "✕ ") + qtText(text);
}

void CellsModel::setCells(Cells cells, const QStringList& words)
{
    beginResetModel();
    if (cells.columns != cells_.columns) {
        sorted_.reset();
    }
    cells_ = std::move(cells);
    words_ = words;
    arrange();
    endResetModel();
}

void CellsModel::search(const QString& text)
{
    beginResetModel();
    sought_ = text.simplified().split(' ', Qt::SkipEmptyParts);
    arrange();
    endResetModel();
}

void CellsModel::sortBy(int column)
{
    beginResetModel();
    descending_ = sorted_ == static_cast<std::size_t>(column) ? !descending_ : cells_.columns.at(column).highestFirst;
    sorted_ = column;
    arrange();
    endResetModel();
}

bool CellsModel::isFound(std::size_t place) const
{
    QString text = words_.value(static_cast<qsizetype>(place));
    for (const Cells::Cell& cell : cells_.rows[place]) {
        text += ' ' + qtText(cell.text);
    }
    // Nearly every row has the letter B somewhere, but few have it as a word.
    const QStringList whole = text.split(' ');
    return std::ranges::all_of(sought_, [&](const QString& word) {
        const bool tooCommon = word.size() < 3 && word.front().unicode() < 0x80;
        return tooCommon ? whole.contains(word, Qt::CaseInsensitive) : text.contains(word, Qt::CaseInsensitive);
    });
}

void CellsModel::arrange()
{
    places_.clear();
    for (std::size_t place = 0; place < cells_.rows.size(); ++place) {
        if (sought_.isEmpty() || isFound(place)) {
            places_.push_back(place);
        }
    }
    if (sorted_) {
        const std::vector<std::optional<double>> values = valuesIn(cells_, *sorted_);
        std::ranges::stable_sort(places_, {}, [&](std::size_t place) {
            return std::pair(!values[place], values[place].value_or(0) * (descending_ ? -1 : 1));
        });
    }
}

std::optional<std::size_t> CellsModel::placeOf(int row) const
{
    return row >= 0 && row < rowCount() ? std::optional(places_[row]) : std::nullopt;
}

int CellsModel::rowOf(std::size_t place) const
{
    const auto found = std::ranges::find(places_, place);
    return found == places_.end() ? -1 : static_cast<int>(found - places_.begin());
}

Spreadsheet CellsModel::table() const
{
    Spreadsheet table;
    for (const Cells::Column& column : cells_.columns) {
        table.headings << (column.unit ? headingOf(qtText(column.heading), *column.unit) : qtText(column.heading));
    }
    for (const std::size_t place : places_) {
        std::vector<Spreadsheet::Cell>& row = table.rows.emplace_back();
        for (const Cells::Cell& cell : cells_.rows[place]) {
            if (cells_.columns[row.size()].unit && !cell.lowerBound) {
                row.emplace_back(cell.number.value_or(qQNaN()));
            } else {
                row.emplace_back(qtText(cell.text));
            }
        }
    }
    return table;
}

int CellsModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(places_.size());
}

int CellsModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(cells_.columns.size());
}

QVariant CellsModel::alignmentOf(int column) const
{
    return static_cast<int>((cells_.columns.at(column).numeric ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

QVariant CellsModel::data(const QModelIndex& index, int role) const
{
    const Cells::Cell& cell = cells_.rows.at(places_.at(index.row())).at(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return signedText(cell.text, cell.concern);
    case Qt::ToolTipRole:
        return cell.text.size() > 16 ? literalToolTip(qtText(cell.text)) : QVariant();
    case Qt::ForegroundRole:
        return cell.concern == Concern::None ? QVariant() : colourOf(toneOf(cell.concern));
    case Qt::DecorationRole:
        return cell.candidate ? markerOf(*cell.candidate) : QVariant();
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant CellsModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        const char* arrow = descending_ ? " ↓" : " ↑";
        return qtText(cells_.columns[section].heading) + (sorted_ == static_cast<std::size_t>(section) ? arrow : "");
    }
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

} // namespace fg
