#include "plots/readout.h"

#include "core/measure/units.h"
#include "plots/marker.h"
#include "plots/theme.h"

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
    return fontOf(12, QFont::DemiBold);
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

QString timeText(double time)
{
    const long long tenths = std::llround(std::abs(time) * 10);
    const QString clock = QString::fromStdString(formatClock(std::chrono::seconds(tenths / 10)));
    return (time < 0 ? "-" : "") + clock + (tenths % 10 == 0 ? "" : "." + QString::number(tenths % 10));
}

int widthOf(const Readout& readout)
{
    const QFontMetrics names(nameFont());
    const QFontMetrics values(valueFont());
    int width = (2 * padding) + values.horizontalAdvance(shownPlace(readout));
    for (const Reading& reading : readout.readings) {
        width += markerWidth + values.horizontalAdvance(reading.value);
        width += reading.name.isEmpty() ? 0 : names.horizontalAdvance(reading.name) + nameGap;
    }
    return width;
}

Readout withNamesOf(int width, Readout readout)
{
    const QFontMetrics metrics(nameFont());
    for (Reading& reading : readout.readings) {
        reading.name = width < shortestName ? "" : metrics.elidedText(reading.name, Qt::ElideMiddle, width);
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
    return withNamesOf(widthOf(readout) <= width ? longestName : std::min(each, longestName), readout);
}

/// Paints at the left of `rest`, and takes that much from it.
void paintWord(QPainter& painter, QRect& rest, const QString& word, const QFont& font, const QColor& colour)
{
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(rest, Qt::AlignVCenter | Qt::TextSingleLine, word);
    rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(word));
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

Readout readoutAt(double time, std::span<const Series> series, Unit unit)
{
    Readout readout{.place = timeText(time)};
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

void paintReadout(QPainter& painter, const Readout& readout, const QRect& row, int keepClear, int centre)
{
    const Readout shown = fitted(readout, row.right() - keepClear);
    const int width = widthOf(shown);
    const int left = std::max(std::min(std::max(centre - (width / 2), keepClear), row.right() - width), row.left());
    const QRect box(left, row.top(), width, row.height());

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().border);
    painter.setBrush(theme().side);
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    QRect rest = box.adjusted(padding, 0, 0, 0);
    paintWord(painter, rest, shownPlace(shown), valueFont(), theme().text);
    for (const Reading& reading : shown.readings) {
        paintMarker(painter, {rest.left() + markerWidth - 9.0, QRectF(rest).center().y()}, reading.candidate, 8);
        rest.setLeft(rest.left() + markerWidth);
        if (!reading.name.isEmpty()) {
            paintWord(painter, rest, reading.name, nameFont(), theme().muted);
            rest.setLeft(rest.left() + nameGap);
        }
        paintWord(painter, rest, reading.value, valueFont(), theme().text);
    }
}

} // namespace fg
