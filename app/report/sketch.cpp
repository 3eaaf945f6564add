#include "app/report/sketch.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// Curves become lines, and type is laid out, at this many times their size, so that both bear enlarging.
constexpr double fineness = 8;

bool isFinite(const QPolygonF& outline)
{
    return std::ranges::all_of(outline, [](QPointF point) { return std::isfinite(point.x() + point.y()); });
}

bool needsNoShaping(QChar letter)
{
    const QChar::Script script = letter.script();
    return script == QChar::Script_Common || script == QChar::Script_Latin || script == QChar::Script_Greek ||
           script == QChar::Script_Cyrillic;
}

class Recorder : public QPaintEngine {
public:
    explicit Recorder(Sketch& sketch) : QPaintEngine(AllFeatures), sketch_(&sketch) {}

    bool begin(QPaintDevice* /*device*/) override { return true; }
    bool end() override { return true; }
    [[nodiscard]] Type type() const override { return User; }
    void updateState(const QPaintEngineState& /*state*/) override {}
    void drawPixmap(const QRectF& /*target*/, const QPixmap& /*pixmap*/, const QRectF& /*source*/) override {}

    void drawPath(const QPainterPath& path) override
    {
        const QTransform enlarged = QTransform::fromScale(fineness, fineness);
        QList<QPolygonF> outlines = path.toSubpathPolygons(enlarged);
        for (QPolygonF& outline : outlines) {
            outline = enlarged.inverted().map(outline);
        }
        add(outlines, true);
    }

    using QPaintEngine::drawPolygon;
    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override
    {
        QPolygonF outline(QList<QPointF>(points, points + count));
        if (mode != PolylineMode && count > 0) {
            outline << *points;
        }
        add({outline}, mode != PolylineMode);
    }

    void drawTextItem(const QPointF& start, const QTextItem& item) override
    {
        const QFont font = item.font();
        Sketch::Words words{.text = item.text(),
                            .start = painter()->transform().map(start),
                            .width = item.width(),
                            .colour = painter()->pen().color(),
                            .families = font.families(),
                            .pixels = font.pixelSize(),
                            .weight = font.weight()};
        // Qt hands a line over in pieces, one for each script or font, which a search would not find as one. Those
        // that run from right to left come in the eye's order, and must stay apart.
        const bool forwards = !item.renderFlags().testFlag(QTextItem::RightToLeft);
        auto* last = sketch_->marks.empty() ? nullptr : std::get_if<Sketch::Words>(&sketch_->marks.back());
        if (std::exchange(forwards_, forwards) && forwards && last != nullptr && continues(*last, words)) {
            last->text += words.text;
            last->width += words.width;
        } else {
            sketch_->marks.emplace_back(std::move(words));
        }
    }

private:
    static bool continues(const Sketch::Words& first, const Sketch::Words& second)
    {
        return first.colour == second.colour && first.pixels == second.pixels && first.weight == second.weight &&
               (first.start + QPointF(first.width, 0) - second.start).manhattanLength() < 0.1;
    }

    [[nodiscard]] Sketch::Look lookOf(bool filled) const
    {
        Sketch::Look look;
        if (filled && painter()->brush().style() != Qt::NoBrush) {
            look.fill = painter()->brush().color();
        }
        if (const QPen& pen = painter()->pen(); pen.style() != Qt::NoPen) {
            look.stroke = pen.color();
            look.width = pen.widthF() > 0 ? pen.widthF() : 1;
            look.dashes = pen.dashPattern();
        }
        return look;
    }

    void add(const QList<QPolygonF>& outlines, bool filled)
    {
        const Sketch::Look look = lookOf(filled);
        if (outlines.isEmpty() || (look.fill.alpha() == 0 && look.stroke.alpha() == 0)) {
            return;
        }
        // Filled shapes that have an outline must cover each other in turn.
        auto* shape = sketch_->marks.empty() ? nullptr : std::get_if<Sketch::Shape>(&sketch_->marks.back());
        if (shape == nullptr || shape->look != look || (look.fill.alpha() > 0 && look.stroke.alpha() > 0)) {
            shape = &std::get<Sketch::Shape>(sketch_->marks.emplace_back(Sketch::Shape{.look = look}));
        }
        for (const QPolygonF& outline : outlines) {
            if (outline.size() > 1 && isFinite(outline)) {
                shape->outlines.push_back(painter()->transform().map(outline));
            }
        }
    }

    Sketch* sketch_;
    bool forwards_ = true;
};

void paintMark(QPainter& painter, const Sketch::Shape& shape)
{
    QPainterPath path;
    path.setFillRule(Qt::WindingFill);
    for (const QPolygonF& outline : shape.outlines) {
        path.addPolygon(outline);
        if (outline.isClosed()) {
            path.closeSubpath();
        }
    }
    const Sketch::Look& look = shape.look;
    QPen pen(look.stroke, look.width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    pen.setDashPattern(look.dashes);
    painter.setPen(look.stroke.alpha() > 0 ? pen : QPen(Qt::NoPen));
    painter.setBrush(look.fill.alpha() > 0 ? QBrush(look.fill) : QBrush());
    painter.drawPath(path);
}

void paintMark(QPainter& painter, const Sketch::Words& words)
{
    QFont font(words.families);
    font.setPixelSize(qRound(words.pixels * fineness));
    font.setWeight(static_cast<QFont::Weight>(words.weight));
    font.setHintingPreference(QFont::PreferNoHinting);
    if (std::ranges::all_of(words.text, needsNoShaping)) {
        // Shaping swaps dashes, colons and brackets for glyphs that a PDF cannot trace back to their characters.
        font.setStyleStrategy(QFont::PreferNoShaping);
    }
    const QTransform before = painter.transform();
    painter.translate(words.start);
    painter.scale(1 / fineness, 1 / fineness);
    painter.setFont(font);
    painter.setPen(words.colour);
    painter.drawText(QPointF(), words.text);
    painter.setTransform(before);
}

} // namespace

void Sketch::paint(QPainter& painter) const
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& mark : marks) {
        std::visit([&](const auto& one) { paintMark(painter, one); }, mark);
    }
    painter.restore();
}

SketchDevice::SketchDevice(Sketch& sketch) : engine_(std::make_unique<Recorder>(sketch)) {}

SketchDevice::~SketchDevice() = default;

int SketchDevice::metric(PaintDeviceMetric metric) const
{
    constexpr int pixelsPerInch = 96;
    constexpr int roomEnough = 4096;
    switch (metric) {
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY:
        return pixelsPerInch;
    case PdmDepth:
        return 32;
    case PdmDevicePixelRatio:
        return 1;
    case PdmDevicePixelRatioScaled:
        return qRound(devicePixelRatioFScale());
    default:
        return roomEnough;
    }
}

} // namespace fg
