#include "app/report/drawings.h"

#include "app/report/svg.h"
#include "plots/paper.h"
#include "plots/pictures.h"

#include <QPainter>

namespace fg {
namespace {

constexpr int fullWidth = 640;
constexpr int halfWidth = 310;
constexpr int usualHeight = 205;

/// With the title's row, and without the legend.
int heightOf(const doc::Picture& picture, const Chart& chart)
{
    if (chart.sizePolicy().verticalPolicy() == QSizePolicy::Fixed) {
        // As high as the picture that may stand beside it.
        return std::max(chart.sizeHint().height(), picture.half ? usualHeight - 20 : 0);
    }
    // Labels beside points need room.
    if (std::holds_alternative<LoadFigure>(picture.figure) && !picture.half) {
        return 290;
    }
    return std::holds_alternative<doc::ByYear>(picture.figure) ? 240 : usualHeight;
}

QString linesOf(const Readout& readout)
{
    QString text = readout.place.simplified();
    for (const Reading& reading : readout.readings) {
        text += '\n' + reading.name.simplified() + '\t' + reading.value.simplified() +
                (reading.inCheckpoint ? ", in a checkpoint" : "");
    }
    return text;
}

} // namespace

void DrawnPicture::paint(QPainter& painter, const QRectF& target) const
{
    if (!sketch || size.isEmpty()) {
        return;
    }
    painter.save();
    painter.translate(target.topLeft());
    painter.scale(target.width() / size.width(), target.height() / size.height());
    sketch->paint(painter);
    painter.restore();
}

std::vector<const doc::Picture*> picturesIn(const doc::Document& document)
{
    std::vector<const doc::Picture*> pictures;
    for (const doc::Section& section : document.sections) {
        for (const doc::Block& block : section.blocks) {
            if (const auto* picture = std::get_if<doc::Picture>(&block)) {
                pictures.push_back(picture);
            }
        }
    }
    return pictures;
}

DrawnPicture draw(const doc::Picture& picture)
{
    const OnPaper paper;
    const std::unique_ptr<Chart> chart(makeChart(picture, nullptr));
    const int width = picture.half ? halfWidth : fullWidth;
    chart->resize(width, chart->height());
    auto sketch = std::make_shared<Sketch>();
    SketchDevice device(*sketch);
    const Chart::Print print = chart->print(device, {width, heightOf(picture, *chart)});

    DrawnPicture drawn{.size = print.size, .svg = svgOf(*sketch, {{}, QSizeF(print.size)}), .sketch = sketch};
    drawn.spots.reserve(print.spots.size());
    for (const Spot& spot : print.spots) {
        drawn.spots.push_back({spot.area, linesOf(spot.readout)});
    }
    return drawn;
}

} // namespace fg
