#include "plots/canvas.h"

#include "plots/marker.h"
#include "plots/reduce.h"
#include "plots/theme.h"

#include <qcustomplot.h>

#include <cmath>

namespace fg {
namespace {

constexpr double lineWidth = 1.6;
constexpr double markerSize = 7;
constexpr double pixelsBetweenMarkers = 110;
/// Lets a marker or a line on the axis' end show whole.
constexpr int overhang = 6;

template <class Plottable>
class Overhanging : public Plottable {
public:
    using Plottable::Plottable;

protected:
    [[nodiscard]] QRect clipRect() const override
    {
        return Plottable::clipRect().adjusted(-overhang, -overhang, overhang, overhang);
    }
};

QCPScatterStyle markerOf(std::size_t candidate, double size)
{
    const QColor colour = candidateColour(candidate);
    return {candidateShape(candidate, size), QPen(colour.darker(120), 0.8), colour};
}

void setAxis(QCPAxis& target, const Axis& axis)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const Tick& tick : axis.ticks) {
        ticker->addTick(tick.value, QString::fromStdString(tick.label));
    }
    target.setTicker(ticker);
    target.setScaleType(axis.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    target.setRange(axis.low, axis.high);
    target.setTickLabelFont(fontOf(12));
    target.setTickLabelColor(theme().muted);
    target.setTickLabelPadding(8);
    target.setTickPen(Qt::NoPen);
    target.setSubTicks(false);
    target.setBasePen(Qt::NoPen);
    target.grid()->setPen(Qt::NoPen);
    target.grid()->setZeroLinePen(Qt::NoPen);
}

void setFrame(QCustomPlot& plot, const Drawing& drawing)
{
    plot.setBackground(theme().page);
    setAxis(*plot.xAxis, drawing.x);
    setAxis(*plot.yAxis, drawing.y);
    plot.xAxis->setBasePen(QPen(theme().border, 0));
    plot.yAxis->grid()->setPen(QPen(theme().grid, 0));
}

/// `top` and `bottom` are in pixels from the top of the data's area.
void addBox(QCustomPlot& plot, Band span, int top, int bottom, const QColor& colour)
{
    auto* box = new QCPItemRect(&plot);
    box->setLayer("background");
    box->setClipToAxisRect(false);
    box->setAntialiased(false);
    box->setPen(Qt::NoPen);
    box->setBrush(colour);
    const auto place = [&](QCPItemPosition* corner, double x, int y) {
        corner->setTypeY(QCPItemPosition::ptAbsolute);
        corner->setCoords(x, plot.axisRect()->margins().top() + y);
    };
    place(box->topLeft, span.from, top);
    place(box->bottomRight, span.to, bottom);
}

/// Washes mix where they overlap, so each candidate also has a strip of its own along the top.
void addBands(QCustomPlot& plot, const Drawing& drawing, const QRect& area)
{
    constexpr int strip = 3;
    int top = -2 * strip;
    for (const Series& series : drawing.series) {
        for (const Band& band : reduceToColumns(series.bands, drawing.x.low, drawing.x.high, area.width())) {
            addBox(plot, band, 0, area.height(), bandColour(series.candidate));
            addBox(plot, band, top, top + strip, candidateColour(series.candidate));
        }
        top += strip;
    }
}

QCPGraph& addGraph(QCustomPlot& plot, std::span<const Point> points, const Axis& y)
{
    QVector<QCPGraphData> data;
    data.reserve(std::ssize(points));
    for (const Point& point : points) {
        // Zero has no place on a logarithmic axis.
        data.append({point.x, std::isnan(point.y) ? point.y : std::clamp(point.y, y.low, y.high)});
    }
    auto* graph = new Overhanging<QCPGraph>(plot.xAxis, plot.yAxis);
    graph->setAdaptiveSampling(false);
    graph->data()->set(data, true);
    return *graph;
}

void addSeries(QCustomPlot& plot, const Drawing& drawing, std::size_t index, int width)
{
    const Series& series = drawing.series.at(index);
    const Axis& x = drawing.x;
    const QColor colour = candidateColour(series.candidate);
    const std::vector<Point> points = reduceToColumns(series.points, x.low, x.high, width);
    addGraph(plot, points, drawing.y).setPen(QPen(colour, lineWidth, Qt::SolidLine, Qt::SquareCap));

    // Staggered, so that lines which coincide still show whose they are.
    const double spacing = (x.high - x.low) * pixelsBetweenMarkers / std::max(width, 1);
    const double stagger = (static_cast<double>(index) + 0.5) / static_cast<double>(drawing.series.size());
    QCPGraph& markers = addGraph(plot, markedPoints(points, x.low + (stagger * spacing), spacing), drawing.y);
    markers.setLayer("axes");
    markers.setLineStyle(QCPGraph::lsNone);
    markers.setScatterStyle(markerOf(series.candidate, markerSize));
}

void addPath(QCustomPlot& plot, const Series& series, Trace trace)
{
    QCPCurve* piece = nullptr;
    for (const Point& point : series.points) {
        if (std::isnan(point.y)) {
            piece = nullptr;
            continue;
        }
        if (piece == nullptr) {
            piece = new Overhanging<QCPCurve>(plot.xAxis, plot.yAxis);
            piece->setLineStyle(trace == Trace::Path ? QCPCurve::lsLine : QCPCurve::lsNone);
            piece->setPen(QPen(candidateColour(series.candidate), lineWidth));
            piece->setScatterStyle(markerOf(series.candidate, markerSize + 1));
        }
        piece->addData(point.x, point.y);
    }
}

} // namespace

Canvas::Canvas(QWidget* parent) : QWidget(parent)
{
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* plot = new QCustomPlot(this);
    plot->setFocusPolicy(Qt::NoFocus);
    plot->axisRect()->setAutoMargins(QCP::msNone);
    // Beneath the data, or it would hide a line at zero.
    plot->xAxis->setLayer("grid");
    // Qt fills a wide polyline as one self-crossing outline, which takes seconds for a noisy series. Separate
    // segments with square caps take a short cut in its rasteriser.
    plot->setPlottingHint(QCP::phFastPolylines);
}

void Canvas::draw(const Drawing& drawing, const QRect& area)
{
    auto& plot = *findChild<QCustomPlot*>();
    plot.clearPlottables();
    plot.clearItems();
    plot.setBufferDevicePixelRatio(devicePixelRatioF());
    plot.resize(size());
    plot.axisRect()->setMargins({area.left(), area.top(), width() - area.right() - 1, height() - area.bottom() - 1});

    setFrame(plot, drawing);
    if (drawing.shadedTo > drawing.x.low) {
        addBox(plot, {drawing.x.low, drawing.shadedTo}, 0, area.height(), theme().side);
    }
    addBands(plot, drawing, area);
    for (std::size_t index = 0; index < drawing.series.size(); ++index) {
        if (drawing.trace == Trace::Line) {
            addSeries(plot, drawing, index, area.width());
        } else {
            addPath(plot, drawing.series[index], drawing.trace);
        }
    }
    plot.replot(QCustomPlot::rpQueuedRefresh);
}

} // namespace fg
