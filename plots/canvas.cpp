#include "plots/canvas.h"

#include "plots/marker.h"
#include "plots/paper.h"
#include "plots/theme.h"
#include "plots/unshaped.h"

#include <qcustomplot.h>

#include <cmath>

namespace fg {
namespace {

constexpr double lineWidth = 1.6;
constexpr double markerSize = 7.5;

/// Strokes are cut to the area already, and a marker or a line on its edge should show whole.
class Curve : public QCPCurve {
public:
    Curve(QCustomPlot& plot, const Stroke& stroke) : QCPCurve(plot.xAxis, plot.yAxis), stroke_(&stroke) {}

protected:
    [[nodiscard]] QRect clipRect() const override { return mParentPlot->viewport(); }

    void draw(QCPPainter* painter) override
    {
        const QRect area = mKeyAxis->axisRect()->rect();
        QPolygonF piece;
        piece.reserve(std::ssize(stroke_->points));
        applyDefaultAntialiasingHint(painter);
        for (const Point& point : stroke_->points) {
            if (std::isnan(point.y)) {
                drawPiece(*painter, piece);
                piece.clear();
            } else {
                piece.append({area.left() + point.x, area.bottom() - point.y});
            }
        }
        drawPiece(*painter, piece);
    }

private:
    void drawPiece(QCPPainter& painter, const QPolygonF& piece) const
    {
        const QColor colour = candidateColour(stroke_->candidate);
        if (piece.size() < 2) {
            return;
        }
        if (!paintsPixels(painter)) {
            QPen pen(colour, (stroke_->fine ? 1 : lineWidth) * textScale());
            if (stroke_->dashed) {
                pen.setCapStyle(Qt::FlatCap);
                pen.setDashPattern(candidateDashes(stroke_->candidate));
            }
            painter.setPen(pen);
            painter.drawPolyline(piece);
        } else if (stroke_->fine) {
            // Only a pen of one device pixel takes Qt's quickest path, so a wider line is several of those.
            const double ratio = painter.device()->devicePixelRatioF();
            const int passes = qRound(ratio * textScale());
            painter.setPen(QPen(colour, 0));
            for (int pass = 0; pass < passes; ++pass) {
                const double shift = (pass - ((passes - 1) / 2.0)) / ratio;
                painter.drawPolyline(piece.translated(shift, shift));
            }
        } else {
            // Qt fills a wide polyline as one self-crossing outline, which takes seconds for a noisy series. Separate
            // segments with square caps take a short cut in its rasteriser.
            QList<QLineF> segments;
            segments.reserve(piece.size());
            for (qsizetype at = 1; at < piece.size(); ++at) {
                segments.append({piece[at - 1], piece[at]});
            }
            painter.setPen(QPen(colour, lineWidth * textScale(), Qt::SolidLine, Qt::SquareCap));
            painter.drawLines(segments);
        }
    }

    const Stroke* stroke_;
};

void setAxis(QCPAxis& target, const Axis& axis)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const Tick& tick : axis.ticks) {
        ticker->addTick(axis.shareOf(tick.value), QString::fromStdString(tick.label));
    }
    target.setTicker(ticker);
    target.setRange(0, 1);
    target.setTickLabelFont(unshaped(fontOf(12)));
    target.setTickLabelColor(theme().muted);
    target.setTickPen(Qt::NoPen);
    target.setSubTicks(false);
    target.setBasePen(Qt::NoPen);
    target.grid()->setPen(Qt::NoPen);
    target.grid()->setZeroLinePen(Qt::NoPen);
}

} // namespace

/// Never shown: it draws with the painter that it is given.
class Canvas::Plot : public QCustomPlot {
public:
    using QCustomPlot::draw;
    using QCustomPlot::QCustomPlot;
};

Canvas::Canvas(QWidget& owner) : plot_(new Plot(&owner))
{
    plot_->hide();
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->setViewport({0, 0, 1, 1});
    plot_->axisRect()->setAutoMargins(QCP::msNone);
    // Beneath the data, or it would hide a line at zero.
    plot_->xAxis->setLayer("grid");
    // Its cache would keep labels of the wrong sharpness when the device changes.
    plot_->setPlottingHint(QCP::phCacheLabels, false);
}

void Canvas::draw(QPaintDevice& device, const Scene& scene)
{
    const QRect& area = scene.area;
    plot_->setViewport({{}, scene.size});
    plot_->axisRect()->setMargins(
        {area.left(), area.top(), scene.size.width() - area.right() - 1, scene.size.height() - area.bottom() - 1});
    setAxis(*plot_->xAxis, scene.x);
    setAxis(*plot_->yAxis, scene.y);
    plot_->xAxis->setTickLabelPadding(scaled(5));
    plot_->yAxis->setTickLabelPadding(scaled(7));
    if (scene.grid) {
        plot_->xAxis->setBasePen(QPen(theme().border, 0));
        plot_->yAxis->grid()->setPen(QPen(theme().grid, 0));
    }
    for (const Stroke& line : scene.strokes.lines) {
        new Curve(*plot_, line);
    }

    QCPPainter painter(&device);
    if (!paintsPixels(painter)) {
        painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    }
    if (!onPaper()) {
        painter.fillRect(QRect({}, scene.size), theme().page);
    }
    scene.under(painter);
    plot_->draw(&painter);
    for (const Stroke& markers : scene.strokes.markers) {
        for (const Point& point : markers.points) {
            const QPointF centre(area.left() + point.x + 0.5, area.bottom() - point.y + 0.5);
            paintMarker(painter, centre, markers.candidate, markerSize * textScale());
        }
    }
    scene.over(painter);

    plot_->clearPlottables();
    plot_->setViewport({0, 0, 1, 1});
}

bool paintsPixels(const QPainter& painter)
{
    return painter.paintEngine()->type() == QPaintEngine::Raster;
}

} // namespace fg
