#pragma once

#include "app/report/drawings.h"
#include "app/report/layout/styles.h"

#include <memory>

namespace fg::layout {

class Logo;

/// Something to paint, and where. It holds no font or layout, as those belong to one thread.
struct Mark {
    struct Line {
        QString text;
        Style style;
        bool flushRight = false;
        bool rightToLeft = false;
    };
    struct Fill {
        QRgb colour = 0;
    };
    struct Marker {
        std::size_t candidate = 0;
    };
    struct Sign {
        doc::Tone tone = doc::Tone::Plain;
    };

    QRectF area;
    std::variant<Line, Fill, Marker, Sign, std::shared_ptr<const DrawnPicture>, std::shared_ptr<const Logo>> what;
};

/// Marks, measured from its top left corner.
struct Box {
    double height = 0;
    std::vector<Mark> marks;

    /// The height grows to hold it.
    void place(const Box& other, double x, double y);
    /// Beneath what is there. An empty box takes no gap, and neither does the first.
    void stack(const Box& other, double gap = 0, double x = 0);
    void fill(const QRectF& area, QRgb colour) { marks.push_back({area, Mark::Fill{colour}}); }
};

void paint(QPainter& painter, const Box& box);

} // namespace fg::layout
