#include "plots/heat_cells.h"

#include "plots/canvas.h"
#include "plots/paper.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

namespace fg {
namespace {

/// One shape for each level, from the runs of equal pixels, so that the file stays small.
void paintAsShapes(QPainter& painter, const QImage& levels, const QRect& area, const QList<QRgb>& colours)
{
    std::vector<QPainterPath> shapes(colours.size());
    const auto width = static_cast<std::size_t>(levels.width());
    const auto corner = [&](int x, int y) {
        return QPointF(area.topLeft() + QPoint(x * area.width() / levels.width(), y * area.height() / levels.height()));
    };
    for (int y = 0, below = 1; y < levels.height(); y = below++) {
        const std::span line(levels.constScanLine(y), width);
        while (below < levels.height() && std::memcmp(line.data(), levels.constScanLine(below), width) == 0) {
            ++below;
        }
        for (int x = 0, after = 1; x < levels.width(); x = after++) {
            while (after < levels.width() && line[after] == line[x]) {
                ++after;
            }
            shapes.at(line[x]).addRect({corner(x, y), corner(after, below)});
        }
    }
    for (std::size_t level = 1; level < shapes.size(); ++level) {
        // Without an outline, viewers leave pale seams between the shapes.
        const QColor colour(colours[static_cast<qsizetype>(level)]);
        painter.setPen(QPen(colour, 0.4, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
        painter.setBrush(colour);
        painter.drawPath(shapes[level]);
    }
    painter.setBrush(Qt::NoBrush);
}

} // namespace

HeatCells::HeatCells(const Heat& heat, const HeatScale& scale)
    : rows_(heat.rows.size()), edges_(heat.edges), levels_(heat.values.size())
{
    std::ranges::transform(heat.values, levels_.begin(), [&](float value) { return scale.levelOf(value); });
    empty_ = std::ranges::all_of(levels_, [](std::uint8_t level) { return level == 0; });
}

std::pair<std::size_t, std::size_t> HeatCells::columnsIn(Band time) const
{
    constexpr double slack = 1e-7;
    const auto first = std::upper_bound(edges_.begin() + 1, edges_.end(), time.from + slack) - 1;
    const auto end = std::lower_bound(first, edges_.end() - 1, time.to - slack);
    return {first - edges_.begin(), end - edges_.begin()};
}

std::optional<std::size_t> HeatCells::outlier(Band sight) const
{
    if (empty_) {
        return std::nullopt;
    }
    // Every node is slow in a checkpoint, so each is held against the mean of its moment.
    const auto [first, end] = columnsIn(sight);
    const std::size_t columns = edges_.size() - 1;
    std::vector<int> sums(columns);
    std::vector<int> known(columns);
    for (std::size_t row = 0; row < rows_; ++row) {
        for (std::size_t column = first; column < end; ++column) {
            sums[column] += levels_[(row * columns) + column];
            known[column] += levels_[(row * columns) + column] > 0 ? 1 : 0;
        }
    }
    constexpr int clearly = HeatScale::levels / 6;
    std::ranges::transform(sums, known, sums.begin(),
                           [](int sum, int count) { return (sum / std::max(count, 1)) + clearly; });
    std::vector<int> excess(rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
        for (std::size_t column = first; column < end; ++column) {
            excess[row] += std::max(levels_[(row * columns) + column] - sums[column], 0);
        }
    }
    const auto worst = std::ranges::max_element(excess);
    return *worst > 0 ? std::optional<std::size_t>(worst - excess.begin()) : std::nullopt;
}

QImage HeatCells::levelsAt(QSize size, Band sight) const
{
    const auto width = static_cast<std::size_t>(size.width());
    const auto height = static_cast<std::size_t>(size.height());
    const double perPixel = (sight.to - sight.from) / size.width();
    std::vector<std::pair<std::size_t, std::size_t>> spans(width);
    for (int x = 0; x < size.width(); ++x) {
        spans[x] = columnsIn({sight.from + (x * perPixel), sight.from + ((x + 1) * perPixel)});
    }
    QImage image(size, QImage::Format_Indexed8);
    const std::size_t columns = edges_.size() - 1;
    std::vector<std::uint8_t> worst(columns);
    std::pair<std::size_t, std::size_t> above;
    for (std::size_t y = 0; y < height; ++y) {
        const std::pair<std::size_t, std::size_t> rows{y * rows_ / height, ceilDivide((y + 1) * rows_, height)};
        std::uint8_t* line = image.scanLine(static_cast<int>(y));
        if (std::exchange(above, rows) == rows) {
            std::memcpy(line, line - image.bytesPerLine(), width);
            continue;
        }
        std::ranges::fill(worst, 0);
        for (std::size_t row = rows.first; row < rows.second; ++row) {
            std::ranges::transform(worst, std::span(levels_).subspan(row * columns, columns), worst.begin(),
                                   [](std::uint8_t one, std::uint8_t other) { return std::max(one, other); });
        }
        std::ranges::transform(spans, line, [&](const auto& span) {
            return std::accumulate(worst.data() + span.first, worst.data() + span.second, std::uint8_t{0},
                                   [](std::uint8_t one, std::uint8_t other) { return std::max(one, other); });
        });
    }
    return image;
}

void HeatCells::paint(QPainter& painter, const QRect& area, Band sight, const QList<QRgb>& colours) const
{
    if (empty_ || sight.to <= sight.from) {
        return;
    }
    if (!paintsPixels(painter)) {
        // A page has many figures, and a shape for every pixel would make each a megabyte.
        const auto grain = [](int pixels, std::size_t cells, int least) {
            return onPaper() && std::cmp_greater(cells * least, pixels) ? std::max(pixels / least, 1) : pixels;
        };
        const QSize size(grain(area.width(), edges_.size() - 1, 3), grain(area.height(), rows_, 2));
        paintAsShapes(painter, levelsAt(size, sight), area, colours);
        return;
    }
    const double ratio = painter.device()->devicePixelRatioF();
    QImage image = levelsAt(area.size() * ratio, sight);
    image.setColorTable(colours);
    image.setDevicePixelRatio(ratio);
    painter.drawImage(area.topLeft(), image.convertToFormat(QImage::Format_RGB32));
}

} // namespace fg
