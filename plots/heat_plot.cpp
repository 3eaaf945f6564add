#include "plots/heat_plot.h"

#include "core/measure/units.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace fg {
namespace {

constexpr int keyGap = 5;

int barWidth()
{
    return scaled(1) * HeatScale::levels;
}

/// Hosts differ at the end of their first part: "gpu042.rack3.example" becomes "gpu042".
std::string rowLabel(const std::string& row, bool isHost, int width)
{
    const QFontMetrics metrics(fontOf(12));
    QString text = QString::fromStdString(row);
    if (isHost && metrics.horizontalAdvance(text) > width && !text.section('.', -1).left(1).isEmpty() &&
        text.section('.', -1).front().isLetter()) {
        text = text.section('.', 0, 0);
    }
    return metrics.elidedText(text, Qt::ElideLeft, width).toStdString();
}

QString valueText(const Heat& heat, double value)
{
    if (heat.shares && value > 0 && value < 1) {
        return QString::number(value, 'f', 1 - static_cast<int>(std::floor(std::log10(value)))) + '%';
    }
    return QString::fromStdString(std::isnan(value) ? "–" : format(value, heat.unit));
}

} // namespace

HeatPlot::HeatPlot(TimeCursor& cursor, QWidget* parent) : TimeChart(cursor, parent) {}

void HeatPlot::plot(Heat heat, double from, double to)
{
    if (heat.rows != heat_.rows) {
        row_.reset();
    }
    heat_ = std::move(heat);
    setExtent({from, to});
    colour();
    followCursor();
}

void HeatPlot::setRange(std::optional<Band> range)
{
    if (range != range_) {
        range_ = range;
        colour();
    }
}

void HeatPlot::colour()
{
    scale_ = HeatScale(heat_, range_ ? *range_ : heatRange({&heat_, 1}));
    cells_ = HeatCells(heat_, scale_);
    relayout();
}

double HeatPlot::heightOf(std::size_t row) const
{
    return static_cast<double>(heat_.rows.size() - row) - 0.5;
}

std::vector<std::size_t> HeatPlot::labelledRows(int height) const
{
    const std::size_t count = heat_.rows.size();
    const std::size_t apart = ceilDivide(count * scaled(15), height);
    std::vector<std::size_t> rows;
    const auto offer = [&](std::size_t row, std::size_t clear) {
        if (std::ranges::none_of(rows, [&](std::size_t other) { return other < row + clear && row < other + clear; })) {
            rows.push_back(row);
        }
    };
    if (heat_.shares) {
        // The bands that start at a round number come first.
        for (const char* start : {"1 ", "10 ", "100 "}) {
            for (std::size_t row = 0; row < count; ++row) {
                if (heat_.rows[row].starts_with(start)) {
                    offer(row, apart);
                }
            }
        }
        if (rows.size() > 1) {
            return rows;
        }
    } else if (const std::optional<std::size_t> outlier = cells_.outlier(inSight())) {
        rows.push_back(*outlier);
    }
    offer(0, apart);
    offer(count - 1, apart);
    for (std::size_t row = 0; row < count; ++row) {
        offer(row, apart > 1 ? 2 * apart : 1);
    }
    return rows;
}

void HeatPlot::fitAxes(Drawing& drawing, QSize size) const
{
    drawing.x = timeAxisFor(size.width());
    drawing.y = {.high = std::max(static_cast<double>(heat_.rows.size()), 1.0)};
    if (cells_.empty()) {
        return;
    }
    for (const std::size_t row : labelledRows(size.height())) {
        // A band is labelled where it starts: "1 ms to 1.5 ms" by "1 ms", at its foot.
        const std::string& name = heat_.rows[row];
        const std::string label = heat_.shares ? name.substr(0, name.find(" to ")) : name;
        drawing.y.ticks.push_back(
            {heightOf(row) - (heat_.shares ? 0.5 : 0), rowLabel(label, !heat_.shares, labelWidth() + scaled(6))});
    }
}

std::vector<Series> HeatPlot::legend() const
{
    if (heat_.candidate.empty() && !heat_.simulated) {
        return {};
    }
    return {{.name = heat_.candidate, .simulated = heat_.simulated}};
}

void HeatPlot::setMoment(Heat moment)
{
    moment_ = std::move(moment);
    followCursor();
}

bool HeatPlot::hasMoment() const
{
    return heat_.joined && moment_.columns() == 1 && !moment_.joined && moment_.rows == heat_.rows;
}

std::optional<std::size_t> HeatPlot::worstIn(const Heat& heat, std::size_t column) const
{
    std::optional<std::size_t> worst;
    for (std::size_t row = 0; row < heat.rows.size(); ++row) {
        const float value = heat.at(row, column);
        if (!std::isnan(value) && (!worst || scale_.isWorse(value, heat.at(*worst, column)))) {
            worst = row;
        }
    }
    return worst;
}

Readout HeatPlot::readout(double time) const
{
    if (cells_.empty()) {
        return {};
    }
    const Heat& heat = hasMoment() ? moment_ : heat_;
    time = hasMoment() ? moment_.edges.back() : time;
    Readout shown{.place = QString::fromStdString(clockText(time)), .readings = {{.value = "–", .marked = false}}};
    // As for a point on a line, a moment belongs to the column that ends at it.
    const auto end = std::ranges::lower_bound(heat.edges, time - 1e-6);
    if (end == heat.edges.begin() || end == heat.edges.end()) {
        return shown;
    }
    const auto column = static_cast<std::size_t>(end - heat.edges.begin()) - 1;
    if (heat.joined) {
        shown.place = QString::fromStdString(clockText(*(end - 1)) + "–" + clockText(*end));
    }
    if (const std::optional<std::size_t> row = row_ ? row_ : worstIn(heat, column)) {
        Reading& reading = shown.readings.front();
        const double value = heat.at(*row, column);
        const bool chosen = row_ || heat.rows.size() == 1;
        shown.place += chosen ? "" : (heat.shares ? " · most" : " · worst");
        reading.name = QString::fromStdString(heat.rows[*row]);
        reading.point = {time, heightOf(*row)};
        reading.value = valueText(heat, value);
    }
    return shown;
}

std::optional<Spot> HeatPlot::spotOf(std::pair<std::size_t, std::size_t> rows,
                                     std::pair<std::size_t, std::size_t> columns) const
{
    std::optional<std::pair<std::size_t, std::size_t>> worst;
    for (std::size_t row = rows.first; row < rows.second; ++row) {
        for (std::size_t column = columns.first; column < columns.second; ++column) {
            const float value = heat_.at(row, column);
            if (!std::isnan(value) && (!worst || scale_.isWorse(value, heat_.at(worst->first, worst->second)))) {
                worst = {row, column};
            }
        }
    }
    if (!worst) {
        return std::nullopt;
    }
    const auto [row, column] = *worst;
    const std::string start = heat_.joined ? clockText(heat_.edges[column]) + "–" : "";
    return Spot{.area = {positionOf({heat_.edges[columns.first], heightOf(rows.first) + 0.5}),
                         positionOf({heat_.edges[columns.second], heightOf(rows.second - 1) - 0.5})},
                .readout = {.place = QString::fromStdString(start + clockText(heat_.edges[column + 1])),
                            .readings = {{.name = QString::fromStdString(heat_.rows[row]),
                                          .value = valueText(heat_, heat_.at(row, column)),
                                          .marked = false}}}};
}

std::vector<Spot> HeatPlot::spots() const
{
    constexpr int leastPixels = 9;
    const std::size_t down = ceilDivide(heat_.rows.size() * leastPixels, area().height());
    const std::size_t across = ceilDivide(heat_.columns() * leastPixels, area().width());
    std::vector<Spot> spots;
    for (std::size_t row = 0; row < heat_.rows.size(); row += down) {
        for (std::size_t column = 0; column < heat_.columns(); column += across) {
            if (std::optional<Spot> spot = spotOf({row, std::min(row + down, heat_.rows.size())},
                                                  {column, std::min(column + across, heat_.columns())})) {
                spots.push_back(std::move(*spot));
            }
        }
    }
    return spots;
}

Spreadsheet HeatPlot::table() const
{
    Spreadsheet table{.headings = {"From (s)", "To (s)"}};
    for (const std::string& row : heat_.rows) {
        table.headings << headingOf(labelledName({.name = row, .simulated = heat_.simulated}), heat_.unit);
    }
    for (std::size_t column = 0; column < heat_.columns(); ++column) {
        if (heat_.edges[column + 1] > inSight().from && heat_.edges[column] < inSight().to) {
            auto& cells =
                table.rows.emplace_back(std::vector<Spreadsheet::Cell>{heat_.edges[column], heat_.edges[column + 1]});
            for (std::size_t row = 0; row < heat_.rows.size(); ++row) {
                cells.emplace_back(static_cast<double>(heat_.at(row, column)));
            }
        }
    }
    return table;
}

void HeatPlot::paintUnder(QPainter& painter) const
{
    cells_.paint(painter, area(), inSight(), scale_.colours());
}

void HeatPlot::paintOver(QPainter& painter) const
{
    if (hasMoment()) {
        const int centre = static_cast<int>(positionOf({.x = moment_.edges.back()}).x());
        const QRect strip = QRect(centre - scaled(6), area().top(), scaled(12) + 1, area().height()) & area();
        painter.fillRect(strip.adjusted(-1, 0, 1, 0), theme().page);
        HeatCells(moment_, scale_)
            .paint(painter, strip, {moment_.edges.front(), moment_.edges.back()}, scale_.colours());
    }
    TimeChart::paintOver(painter);
}

int HeatPlot::keyWidth() const
{
    if (cells_.empty() || bounds().width() < scaled(320)) {
        return 0;
    }
    const QFontMetrics metrics(fontOf(11));
    return metrics.horizontalAdvance(scale_.quietText()) + metrics.horizontalAdvance(scale_.loudText()) + barWidth() +
           scaled(4 * keyGap) + bounds().right() - area().right();
}

void HeatPlot::paintFigure(QPainter& painter) const
{
    if (keyWidth() > 0) {
        painter.setFont(fontOf(11));
        painter.setPen(theme().muted);
        QRect rest(bounds().width() - keyWidth() + scaled(2 * keyGap), 0, keyWidth(), titleHeight());
        painter.drawText(rest, Qt::AlignVCenter, scale_.quietText());
        int x = rest.left() + painter.fontMetrics().horizontalAdvance(scale_.quietText()) + scaled(keyGap);
        rest.setLeft(x + barWidth() + scaled(keyGap));
        for (const QRgb colour : scale_.colours().mid(1)) {
            painter.fillRect(QRect(QPoint(x, scaled(9)), QPoint(rest.left() - scaled(keyGap) - 1, scaled(17))),
                             QColor(colour));
            x += scaled(1);
        }
        painter.drawText(rest, Qt::AlignVCenter, scale_.loudText());
    }
    TimeChart::paintFigure(painter);
}

void HeatPlot::pointAt(std::optional<std::size_t> row)
{
    if (row != row_) {
        row_ = row;
        followCursor();
    }
}

void HeatPlot::mouseMoveEvent(QMouseEvent* event)
{
    const QPoint position = event->position().toPoint();
    const bool inside = area().contains(position) && !cells_.empty();
    pointAt(inside ? std::optional((position.y() - area().top()) * heat_.rows.size() / area().height()) : std::nullopt);
    TimeChart::mouseMoveEvent(event);
}

void HeatPlot::leaveEvent(QEvent* event)
{
    pointAt(std::nullopt);
    TimeChart::leaveEvent(event);
}

void HeatPlot::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) || cells_.empty()) {
        TimeChart::keyPressEvent(event);
        return;
    }
    // Past either end, the read-out goes back to the worst row.
    const std::size_t count = heat_.rows.size();
    const std::size_t next = (row_.value_or(count) + (event->key() == Qt::Key_Down ? 1 : count)) % (count + 1);
    pointAt(next < count ? std::optional(next) : std::nullopt);
}

} // namespace fg
