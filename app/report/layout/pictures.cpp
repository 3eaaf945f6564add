#include "app/report/layout/blocks.h"
#include "app/report/layout/text.h"

namespace fg::layout {
namespace {

constexpr double gutter = 14;
constexpr double pointsPerPixel = 0.75;

/// Empty for one that was not drawn, as its caption stands in for it.
Box drawingOf(const doc::Picture& picture, const DrawnPictures& pictures, QSizeF room)
{
    const auto found = pictures.find(&picture);
    if (found == pictures.end() || found->second.size.isEmpty()) {
        return {};
    }
    const QSizeF natural = found->second.size * pointsPerPixel;
    const QSizeF size = natural.scaled(room.boundedTo(natural * 1.05), Qt::KeepAspectRatio);
    return {size.height(), {{{{}, size}, std::make_shared<const DrawnPicture>(found->second)}}};
}

} // namespace

void add(Flow& flow, std::span<const doc::Picture* const> row, const DrawnPictures& pictures)
{
    const double width = row.size() > 1 ? (flow.width() - gutter) / 2 : flow.width();
    const QSizeF room(width * flow.scale(), flow.pageHeight() / 2);
    Box titles;
    Box drawings;
    double x = 0;
    for (const doc::Picture* picture : row) {
        titles.place(set({picture->title, style::label.times(flow.scale())}, width), x, 0);
        Box drawing = drawingOf(*picture, pictures, room);
        drawing.stack(set({picture->caption, style::note.times(flow.scale())}, width), 4);
        drawings.place(drawing, x, 0);
        x += width + gutter;
    }
    flow.space(11);
    titles.stack(drawings, 4);
    flow.add(titles);
    flow.space(14);
}

} // namespace fg::layout
