#include "plots/bars_plot.h"

#include "plots/patterns.h"
#include "plots/theme.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

constexpr int swatchWidth = 20;
constexpr int keyRow = 20;
constexpr int stubWidth = 16;
constexpr int labelGap = 7;

/// What is unknown, or a gain, takes no room.
double lengthOf(double amount)
{
    return std::isfinite(amount) ? std::max(amount, 0.0) : 0;
}

double lengthOf(const doc::Bars::Bar& bar)
{
    return std::accumulate(bar.values.begin(), bar.values.end(), 0.0,
                           [](double sum, double amount) { return sum + lengthOf(amount); });
}

bool lacksAPart(const doc::Bars::Bar& bar)
{
    return std::ranges::any_of(bar.values, [](double amount) { return !std::isfinite(amount); });
}

QFont labelFont(const doc::Bars::Bar& bar)
{
    return fontOf(12, lacksAPart(bar) ? QFont::Normal : QFont::DemiBold);
}

/// One line, or two of which the second may be cut short.
QStringList wrapped(const QString& text, const QFontMetrics& metrics, int width)
{
    qsizetype end = text.size();
    while (metrics.horizontalAdvance(text.left(end)) > width && text.lastIndexOf(' ', end - 1) > 0) {
        end = text.lastIndexOf(' ', end - 1);
    }
    QStringList lines{metrics.elidedText(text.left(end), Qt::ElideRight, width + 1)};
    if (end < text.size()) {
        lines << metrics.elidedText(text.mid(end + 1), Qt::ElideRight, width);
    }
    return lines;
}

} // namespace

BarsPlot::BarsPlot(QWidget* parent) : RowChart(parent)
{
    setEmptyText("No price is entered yet.");
}

void BarsPlot::plot(doc::Bars bars)
{
    bars_ = std::move(bars);
    key_ = {};
    std::vector<Series> rows;
    rows.reserve(bars_.bars.size());
    for (doc::Bars::Bar& bar : bars_.bars) {
        bar.values.resize(bars_.parts.size(), NAN);
        rows.push_back({.name = bar.name, .candidate = bar.candidate});
    }
    setRows(std::move(rows));
}

void BarsPlot::fitAxes(Drawing& drawing, QSize size) const
{
    // The longest that lets every bar's label follow it.
    std::vector<Series> ends(1);
    double high = 0;
    for (const doc::Bars::Bar& bar : bars_.bars) {
        const int label = QFontMetrics(labelFont(bar)).horizontalAdvance(QString::fromStdString(bar.label)) +
                          scaled(labelGap + (lacksAPart(bar) ? stubWidth : 0));
        const double share = static_cast<double>(label - scaled(12)) / size.width();
        high = std::max(high, lengthOf(bar) / (1 - std::clamp(share, 0.0, 0.45)));
    }
    ends[0].points.push_back({.y = high});
    Axis axis = moneyAxis(ends, bars_.currency, labelsAcross(size.width()) + 1);
    axis.high = high;
    std::erase_if(axis.ticks, [&](const Tick& tick) { return tick.value > high; });
    drawing.x = high > 0 ? axis : Axis{};
}

const BarsPlot::Key& BarsPlot::key() const
{
    if (key_.width == bounds().width() && key_.font == fontOf(12)) {
        return key_;
    }
    key_ = {.width = bounds().width(), .font = fontOf(12)};
    const QFontMetrics metrics(key_.font);
    QPoint next(0, titleHeight());
    for (std::size_t part = 0; part < bars_.parts.size(); ++part) {
        if (std::ranges::none_of(bars_.bars, [&](const auto& bar) { return lengthOf(bar.values[part]) > 0; })) {
            continue;
        }
        const int width =
            scaled(swatchWidth + 22) + metrics.horizontalAdvance(QString::fromStdString(bars_.parts[part]));
        if (next.x() > 0 && next.x() + width > bounds().width()) {
            next = {0, next.y() + scaled(keyRow)};
        }
        key_.parts.emplace_back(part, QRect(next, QSize(std::min(width, bounds().width()), scaled(keyRow))));
        next.rx() += width;
    }
    return key_;
}

int BarsPlot::headroom() const
{
    const auto& parts = key().parts;
    return parts.empty() ? 0 : parts.back().second.bottom() - titleHeight() + scaled(8);
}

QRectF BarsPlot::pieceOf(std::size_t row, double from, double to) const
{
    const double half = 11 * textScale();
    const double middle = rowArea(row).center().y();
    return {QPointF(xOf(from), middle - half), QPointF(xOf(to), middle + half)};
}

void BarsPlot::paintBar(QPainter& painter, std::size_t row) const
{
    const doc::Bars::Bar& bar = bars_.bars[row];
    double sum = 0;
    for (std::size_t part = 0; part < bar.values.size(); ++part) {
        if (const double length = lengthOf(bar.values[part]); length > 0) {
            const QRectF piece = pieceOf(row, sum, sum + length);
            paintPattern(painter, piece, part);
            paintOnPattern(painter, piece, part, QString::fromStdString(bars_.parts[part]));
            sum += length;
        }
    }
    QRectF end = pieceOf(row, sum, sum);
    if (lacksAPart(bar)) {
        end.setWidth(scaled(stubWidth));
        painter.setPen(QPen(theme().muted, 1, Qt::DashLine, Qt::FlatCap));
        painter.setBrush(theme().page);
        painter.drawRect(end);
        painter.setFont(fontOf(11));
        painter.drawText(end, Qt::AlignCenter, "?");
    }
    const int left = qRound(end.right()) + scaled(labelGap);
    painter.setFont(labelFont(bar));
    painter.setPen(theme().text);
    const QFontMetrics metrics = painter.fontMetrics();
    const QStringList lines = wrapped(QString::fromStdString(bar.label), metrics, bounds().width() - left);
    double top = end.center().y() - (static_cast<double>(lines.size()) * metrics.height() / 2);
    for (const QString& line : lines) {
        const QRectF box(left, top, metrics.horizontalAdvance(line) + 2, metrics.height());
        painter.fillRect(box, theme().page);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine, line);
        top = box.bottom();
    }
}

void BarsPlot::paintFigure(QPainter& painter) const
{
    for (const auto& [part, box] : key().parts) {
        paintPattern(painter, QRectF(box.left() + 1, box.top() + scaled(4), scaled(swatchWidth), scaled(12)), part);
        const QRect words = box.adjusted(scaled(swatchWidth + 7), 0, 0, 0);
        painter.setFont(fontOf(12));
        painter.setPen(theme().text);
        painter.drawText(
            words, Qt::AlignVCenter | Qt::TextSingleLine,
            painter.fontMetrics().elidedText(QString::fromStdString(bars_.parts[part]), Qt::ElideRight, words.width()));
    }
    for (std::size_t row = 0; row < bars_.bars.size(); ++row) {
        paintBar(painter, row);
    }
}

std::vector<Spot> BarsPlot::spots() const
{
    std::vector<Spot> spots;
    for (std::size_t row = 0; row < bars_.bars.size(); ++row) {
        const doc::Bars::Bar& bar = bars_.bars[row];
        const auto add = [&](const QRectF& box, const std::string& name, const std::string& value) {
            spots.push_back({box,
                             {.place = QString::fromStdString(bar.name),
                              .readings = {{.name = QString::fromStdString(name),
                                            .value = QString::fromStdString(value),
                                            .marked = false}}}});
        };
        double sum = 0;
        for (std::size_t part = 0; part < bar.values.size(); ++part) {
            if (const double length = lengthOf(bar.values[part]); length > 0) {
                add(pieceOf(row, sum, sum + length), bars_.parts[part], moneyText(length, bars_.currency));
                sum += length;
            }
        }
        QRectF rest = pieceOf(row, sum, sum);
        rest.setRight(bounds().right() - 1);
        add(rest, "In all", bar.label);
    }
    return spots;
}

Spreadsheet BarsPlot::table() const
{
    Spreadsheet table{.headings = {"Candidate"}};
    for (const std::string& part : bars_.parts) {
        table.headings << QString::fromStdString(bars_.currency.empty() ? part : part + " (" + bars_.currency + ")");
    }
    table.headings << "In all";
    for (const doc::Bars::Bar& bar : bars_.bars) {
        std::vector<Spreadsheet::Cell>& cells = table.rows.emplace_back(1, QString::fromStdString(bar.name));
        cells.insert(cells.end(), bar.values.begin(), bar.values.end());
        cells.emplace_back(QString::fromStdString(bar.label));
    }
    return table;
}

} // namespace fg
