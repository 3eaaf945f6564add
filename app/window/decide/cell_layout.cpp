#include "app/window/decide/cell_layout.h"

#include "app/window/parts/text.h"
#include "plots/marker.h"
#include "plots/theme.h"

#include <QFontDatabase>
#include <QPainter>
#include <QTextLayout>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <span>

namespace fg {
namespace {

constexpr int across = 8;
constexpr int down = 7;
constexpr int aboveNote = 2;
constexpr int markerRoom = 17;
/// A longer word is broken, so that one cannot push the other columns out of sight.
constexpr int longestWord = 130;
constexpr int widestColumn = 520;

QFont noteFont()
{
    return fontOf(11);
}

/// Most cells are the same after a change, and shaping their text again would be felt while typing. `how` tells
/// measures of the same text apart.
int remembered(const QString& text, const QFont& font, int how, const std::function<int()>& measure)
{
    constexpr std::size_t mostKept = 20'000;
    static std::map<std::tuple<int, std::size_t, QString>, int> known;
    if (known.size() > mostKept) {
        known.clear();
    }
    const auto [entry, isNew] = known.try_emplace({how, qHash(font), text});
    if (isNew) {
        entry->second = measure();
    }
    return entry->second;
}

int widestOf(const QString& text, const QFont& font, bool breaksAtSpaces)
{
    return remembered(text, font, breaksAtSpaces ? INT_MIN : INT_MAX, [&] {
        const QFontMetricsF metrics(font);
        double widest = 0;
        for (const QString& part : (breaksAtSpaces ? QString(text).replace(' ', '\n') : text).split('\n')) {
            widest = std::max(widest, metrics.horizontalAdvance(part));
        }
        return static_cast<int>(std::ceil(widest)) + 1;
    });
}

int widestWord(const QString& text, const QFont& font)
{
    return std::min(widestOf(text, font, true), longestWord);
}

int widestLine(const QString& text, const QFont& font)
{
    return widestOf(text, font, false);
}

/// The room that it takes from the top of `room`. Without a painter, it only measures.
QRectF layText(QString text, const QFont& font, const QRect& room, bool flushRight, QPainter* painter)
{
    QTextLayout layout(text.replace('\n', QChar::LineSeparator), font);
    QTextOption option((flushRight ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignAbsolute);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    QSizeF size(0, 0);
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(room.width());
        line.setPosition({0, size.height()});
        size = {std::max(size.width(), line.naturalTextWidth()), size.height() + std::ceil(line.height())};
    }
    layout.endLayout();
    if (painter != nullptr) {
        layout.draw(painter, room.topLeft());
    }
    return {QPointF(room.left() + (flushRight ? room.width() - size.width() : 0), room.top()), size};
}

/// Where each of so many parts begins among the columns after the first, and where the last ends.
std::vector<std::size_t> cutsInto(std::size_t parts, std::size_t columns)
{
    std::vector<std::size_t> cuts(parts + 1);
    for (std::size_t part = 0; part <= parts; ++part) {
        cuts[part] = 1 + (((part * (columns - 1)) + parts - 1) / parts);
    }
    return cuts;
}

template <class Item>
void keepFirstAnd(std::vector<Item>& items, std::size_t from, std::size_t to)
{
    items.resize(to);
    items.erase(items.begin() + 1, items.begin() + static_cast<std::ptrdiff_t>(from));
}

} // namespace

Tone toneOf(doc::Tone tone)
{
    constexpr std::array tones{Tone::Plain, Tone::Muted, Tone::Good, Tone::Warning, Tone::Bad};
    return tones.at(static_cast<std::size_t>(tone));
}

QString signedText(const std::string& text, doc::Tone tone)
{
    constexpr std::array signs{"", "", "✓\u00a0", "⚠\u00a0", "✕\u00a0"};
    const QString words = sentenceText(text);
    const bool needsNone = words.isEmpty() || QString("✓⚠✕").contains(words.front());
    return needsNone ? words : signs.at(static_cast<std::size_t>(tone)) + words;
}

CellLayout::CellLayout(const doc::Cell& cell, doc::Column::Kind kind)
    : text_(signedText(cell.text, cell.tone)),
      note_(sentenceText(cell.note)),
      kind_(kind),
      tone_(toneOf(cell.tone)),
      strong_(cell.strong),
      candidate_(cell.candidate)
{
}

CellLayout::CellLayout(const doc::Column& heading)
    : text_(qtText(heading.title)),
      kind_(heading.kind),
      tone_(heading.candidate ? Tone::Plain : Tone::Muted),
      isHeading_(true),
      candidate_(heading.candidate)
{
}

QFont CellLayout::font() const
{
    if (isHeading_) {
        return fontOf(12, QFont::DemiBold);
    }
    QFont font = fontOf(kind_ == doc::Column::Kind::Code ? 12 : 13, strong_ ? QFont::DemiBold : QFont::Normal);
    if (kind_ == doc::Column::Kind::Code) {
        font.setFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
    }
    return font;
}

int CellLayout::indent() const
{
    return candidate_ ? markerRoom : 0;
}

int CellLayout::leastWidth() const
{
    const bool staysWhole = kind_ == doc::Column::Kind::Figures && !isHeading_;
    const int text = staysWhole ? std::min(widestLine(text_, font()), 2 * longestWord) : widestWord(text_, font());
    return std::max(text, widestWord(note_, noteFont())) + indent() + (2 * across);
}

int CellLayout::fullWidth() const
{
    return std::max(widestLine(text_, font()), widestLine(note_, noteFont())) + indent() + (2 * across);
}

int CellLayout::heightAt(int width) const
{
    const QRect room(0, 0, width - indent() - (2 * across), 0);
    const auto heightOf = [&](const QString& text, const QFont& type) {
        return remembered(text, type, room.width(),
                          [&] { return static_cast<int>(layText(text, type, room, false, nullptr).height()); });
    };
    return heightOf(text_, font()) + (note_.isEmpty() ? 0 : aboveNote + heightOf(note_, noteFont())) + (2 * down) + 1;
}

void CellLayout::paint(QPainter& painter, const QRect& room) const
{
    const bool flushRight = kind_ == doc::Column::Kind::Figures;
    QRect inside = room.adjusted(across + indent(), down, -across, 0);
    painter.setPen(colourOf(tone_));
    const QRectF text = layText(text_, font(), inside, flushRight, &painter);
    if (candidate_) {
        const double middle = text.top() + (QFontMetricsF(font()).height() / 2);
        paintMarker(painter, {text.left() - markerRoom + 6, middle}, *candidate_, 10);
    }
    inside.translate(0, static_cast<int>(text.height()) + aboveNote);
    painter.setPen(theme().muted);
    layText(note_, noteFont(), inside, flushRight, &painter);
}

ColumnWidths widthsOf(const doc::Table& table)
{
    ColumnWidths widths{std::vector<int>(table.columns.size()), std::vector<int>(table.columns.size())};
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto allow = [&](const CellLayout& cell) {
            widths.least[column] = std::max(widths.least[column], cell.leastWidth());
            widths.full[column] = std::max(widths.full[column], std::min(cell.fullWidth(), widestColumn));
        };
        allow(CellLayout(table.columns[column]));
        for (const doc::Row& row : table.rows) {
            if (column < row.cells.size()) {
                allow(CellLayout(row.cells[column], table.columns[column].kind));
            }
        }
    }
    return widths;
}

std::vector<doc::Table> splitToFit(const doc::Table& table, const std::vector<int>& least, int room)
{
    if (least.size() < 3) {
        return {table};
    }
    const auto isTooWide = [&](std::size_t from, std::size_t to) {
        const std::span part = std::span(least).subspan(from, to - from);
        return std::accumulate(part.begin(), part.end(), least.front()) > room;
    };
    std::vector<std::size_t> cuts = cutsInto(1, least.size());
    while (cuts.size() < least.size() && std::ranges::adjacent_find(cuts, isTooWide) != cuts.end()) {
        cuts = cutsInto(cuts.size(), least.size());
    }
    std::vector<doc::Table> parts(cuts.size() - 1, table);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        keepFirstAnd(parts[part].columns, cuts[part], cuts[part + 1]);
        for (doc::Row& row : parts[part].rows) {
            keepFirstAnd(row.cells, cuts[part], cuts[part + 1]);
        }
    }
    return parts;
}

std::vector<int> shareWidth(const std::vector<int>& least, const std::vector<int>& full, int room)
{
    std::vector<int> widths = least;
    int spare = room - std::accumulate(least.begin(), least.end(), 0);
    while (spare > 0) {
        int* narrowest = nullptr;
        for (std::size_t column = 0; column < widths.size(); ++column) {
            if (widths[column] < full[column] && (narrowest == nullptr || widths[column] < *narrowest)) {
                narrowest = &widths[column];
            }
        }
        if (narrowest == nullptr) {
            break;
        }
        ++*narrowest;
        --spare;
    }
    for (std::size_t column = 0; column < widths.size() && spare > 0; ++column) {
        const int share = spare / static_cast<int>(widths.size() - column);
        widths[column] += share;
        spare -= share;
    }
    return widths;
}

} // namespace fg
