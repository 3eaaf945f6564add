#include "plots/readout.h"

#include "core/measure/units.h"
#include "plots/axes.h"
#include "plots/marker.h"
#include "plots/theme.h"
#include "plots/unshaped.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr int padding = 9;
constexpr int markerWidth = 23;
constexpr int nameGap = 5;
constexpr int shortestName = 40;
constexpr int longestName = 160;
constexpr double slack = 1e-6;

QFont nameFont()
{
    return fontOf(12);
}

QFont valueFont()
{
    return unshaped(fontOf(12, QFont::DemiBold));
}

/// A point stands for the tick that ends at it, which matters when candidates were recorded at different intervals.
std::optional<Point> pointCovering(const Series& series, double time)
{
    const auto point = std::ranges::lower_bound(series.points, time - slack, {}, &Point::x);
    if (point == series.points.end() || !std::isfinite(point->y) ||
        (point == series.points.begin() && point->x > time + slack)) {
        return std::nullopt;
    }
    return *point;
}

bool liesInBand(const Series& series, double time)
{
    const auto band = std::ranges::lower_bound(series.bands, time - slack, {}, &Band::to);
    return band != series.bands.end() && band->from < time - slack;
}

/// The strips above the plot tell whose it is.
QString shownPlace(const Readout& readout)
{
    return readout.place + (std::ranges::any_of(readout.readings, &Reading::inCheckpoint) ? " · checkpoint" : "");
}

int widthOf(const Reading& reading)
{
    const int name = reading.name.isEmpty() ? 0 : QFontMetrics(nameFont()).horizontalAdvance(reading.name) + nameGap;
    return scaled(reading.marked ? markerWidth : padding) + name +
           QFontMetrics(valueFont()).horizontalAdvance(reading.value);
}

int widthOf(const Readout& readout)
{
    int width = (2 * padding) + QFontMetrics(valueFont()).horizontalAdvance(shownPlace(readout));
    for (const Reading& reading : readout.readings) {
        width += widthOf(reading);
    }
    return width;
}

Readout withNamesOf(int width, Readout readout)
{
    const QFontMetrics metrics(nameFont());
    for (Reading& reading : readout.readings) {
        const int own = reading.marked ? width : std::max(width, scaled(2 * shortestName));
        reading.name = own < scaled(shortestName) ? "" : metrics.elidedText(reading.name, Qt::ElideMiddle, own);
    }
    return readout;
}

/// "Vendor A flash" and "Vendor B flash" become "A" and "B".
Readout withoutSharedWords(Readout readout)
{
    std::vector<QStringList> names;
    names.reserve(readout.readings.size());
    for (const Reading& reading : readout.readings) {
        names.push_back(reading.name.split(' '));
    }
    const auto isShared = [&](const QString& word) {
        return std::ranges::all_of(names, [&](const QStringList& name) { return name.contains(word); });
    };
    for (Reading& reading : readout.readings) {
        QStringList words = reading.name.split(' ');
        words.removeIf(isShared);
        reading.name = words.isEmpty() ? reading.name : words.join(' ');
    }
    return readout;
}

Readout elided(const Readout& readout, int width)
{
    const int spare = width - widthOf(withNamesOf(0, readout));
    const int each = (spare / std::max(static_cast<int>(readout.readings.size()), 1)) - nameGap;
    const int longest = scaled(longestName);
    return withNamesOf(widthOf(readout) <= width ? longest : std::min(each, longest), readout);
}

/// Paints at the left of `rest`, and takes that much from it.
void paintWord(QPainter& painter, QRect& rest, const QString& word, const QFont& font, const QColor& colour)
{
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(rest, Qt::AlignVCenter | Qt::TextSingleLine, word);
    rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(word));
}

void paintReading(QPainter& painter, QRect& rest, const Reading& reading)
{
    if (reading.marked) {
        const QPointF centre(rest.left() + scaled(markerWidth - 9), QRectF(rest).center().y());
        paintMarker(painter, centre, reading.candidate, scaled(8));
    }
    rest.setLeft(rest.left() + scaled(reading.marked ? markerWidth : padding));
    if (!reading.name.isEmpty()) {
        paintWord(painter, rest, reading.name, nameFont(), theme().muted);
        rest.setLeft(rest.left() + nameGap);
    }
    paintWord(painter, rest, reading.value, valueFont(), theme().text);
}

void paintBox(QPainter& painter, const QRect& box, int alpha)
{
    QColor fill = theme().side;
    fill.setAlpha(alpha);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().border);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

void paintLine(QPainter& painter, const Readout& readout, const QRect& box)
{
    paintBox(painter, box, 255);
    QRect rest = box.adjusted(padding, 0, 0, 0);
    paintWord(painter, rest, shownPlace(readout), valueFont(), theme().text);
    for (const Reading& reading : readout.readings) {
        paintReading(painter, rest, reading);
    }
}

/// The place, and the readings under it in as few columns as the height allows, so that it can keep to one side.
void paintBlock(QPainter& painter, const Readout& readout, const QRect& area, int centre)
{
    constexpr int seeThrough = 232;
    const int line = scaled(16);
    const int count = std::max(static_cast<int>(readout.readings.size()), 1);
    const auto columns = static_cast<int>(ceilDivide(count, std::max(((area.height() - 6) / line) - 1, 1)));
    const auto rows = static_cast<int>(ceilDivide(count, columns));
    const int room = (area.width() / 2 / columns) - scaled(markerWidth + 60);
    const Readout shown = withNamesOf(std::min(room, scaled(longestName)), withoutSharedWords(readout));
    int cell = 0;
    for (const Reading& reading : shown.readings) {
        cell = std::max(cell, widthOf(reading));
    }
    const QFontMetrics metrics(valueFont());
    const bool roomy = metrics.horizontalAdvance(shownPlace(shown)) < std::max(cell * columns, area.width() / 3);
    const QString place = roomy ? shownPlace(shown) : shown.place;
    QRect box(area.left(), area.top(), std::max(cell * columns, metrics.horizontalAdvance(place) + padding) + padding,
              ((rows + 1) * line) + 6);
    if (centre < area.center().x() || box.right() > area.right()) {
        box.moveRight(area.right());
        box.moveLeft(std::max(box.left(), 0));
    }
    paintBox(painter, box, seeThrough);
    QRect rest(box.left() + padding, box.top() + 3, box.width(), line);
    paintWord(painter, rest, place, valueFont(), theme().text);
    for (int at = 0; const Reading& reading : shown.readings) {
        rest = {box.left() + (at / rows * cell), box.top() + 3 + (((at % rows) + 1) * line), cell + padding, line};
        paintReading(painter, rest, reading);
        ++at;
    }
}

} // namespace

QString Readout::text() const
{
    QString line = place;
    for (const Reading& reading : readings) {
        line += ", " + reading.name + " " + reading.value + (reading.inCheckpoint ? " in a checkpoint" : "");
    }
    return line;
}

void shareColumns(std::span<Spot> spots, const QRect& area)
{
    double left = area.left();
    for (std::size_t at = 0; at < spots.size(); ++at) {
        const double right = at + 1 < spots.size() ? (*spots[at].x + *spots[at + 1].x) / 2 : area.right() + 2;
        spots[at].area = QRectF(left, area.top(), right - left, area.height());
        left = right;
    }
}

Readout readoutAt(double time, std::span<const Series> series, Unit unit)
{
    Readout readout{.place = QString::fromStdString(clockText(time))};
    for (const Series& one : series) {
        const std::optional<Point> point = pointCovering(one, time);
        readout.readings.push_back({.candidate = one.candidate,
                                    .name = QString::fromStdString(one.name),
                                    .value = QString::fromStdString(point ? format(point->y, unit) : "–"),
                                    .point = point,
                                    .inCheckpoint = liesInBand(one, time)});
    }
    return readout;
}

Readout fitted(const Readout& readout, int width)
{
    const Readout whole = elided(readout, width);
    const bool uncut = std::ranges::equal(whole.readings, readout.readings, {}, &Reading::name, &Reading::name);
    return uncut ? whole : elided(withoutSharedWords(readout), width);
}

void paintReadout(QPainter& painter, const Readout& readout, const QRect& row, const QRect& area, int centre)
{
    Readout terse = readout;
    std::ranges::for_each(terse.readings, [](Reading& reading) { reading.inCheckpoint = false; });
    const QRect below(0, area.bottom() + scaled(3), area.right() + scaled(15), scaled(20));
    for (const auto& [words, place] : {std::pair(&readout, row), {&terse, row}, {&terse, below}}) {
        if (widthOf(withNamesOf(0, *words)) > place.width()) {
            continue;
        }
        const Readout shown = fitted(*words, place.width());
        const int width = std::min(widthOf(shown), place.width());
        const int left = std::clamp(centre - (width / 2), place.left(), place.right() + 1 - width);
        if (place == below) {
            // Half of a label would be misread.
            painter.fillRect(below.adjusted(0, scaled(5), scaled(15), 0), theme().page);
            painter.fillRect(below.adjusted(area.left(), 0, scaled(15), 0), theme().page);
        }
        paintLine(painter, shown, {left, place.top(), width, place.height()});
        return;
    }
    paintBlock(painter, readout, area, centre);
}

} // namespace fg
