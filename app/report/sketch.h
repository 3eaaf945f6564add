#pragma once

#include <QColor>
#include <QPaintDevice>
#include <QPolygonF>
#include <QStringList>

#include <memory>
#include <variant>
#include <vector>

class QPainter;

namespace fg {

/// What was painted, as plain values that any number of threads may read. A QPicture would rescale its type to each
/// device's resolution, and Qt's own SVG repeats the painter's whole state for every stroke.
struct Sketch {
    struct Look {
        /// Each is transparent where there is none.
        QColor fill = Qt::transparent;
        QColor stroke = Qt::transparent;
        double width = 0;
        /// In the pen's widths.
        QList<qreal> dashes;

        bool operator==(const Look&) const = default;
    };
    struct Shape {
        Look look;
        std::vector<QPolygonF> outlines;
    };
    struct Words {
        QString text;
        /// The left end of its baseline.
        QPointF start;
        double width = 0;
        QColor colour;
        QStringList families;
        int pixels = 0;
        int weight = 0;
    };

    /// From the bottom up.
    std::vector<std::variant<Shape, Words>> marks;

    /// As vectors and real text.
    void paint(QPainter& painter) const;
};

/// Adds whatever is painted on it to a sketch. It takes solid colours and upright text, and neither clips nor keeps
/// images: figures need no more.
class SketchDevice : public QPaintDevice {
public:
    explicit SketchDevice(Sketch& sketch);
    ~SketchDevice() override;

    [[nodiscard]] QPaintEngine* paintEngine() const override { return engine_.get(); }

protected:
    [[nodiscard]] int metric(PaintDeviceMetric metric) const override;

private:
    std::unique_ptr<QPaintEngine> engine_;
};

} // namespace fg
