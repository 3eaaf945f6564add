#include "app/window/parts/swatch.h"

#include "plots/marker.h"

#include <QPainter>

namespace fg {

Swatch::Swatch(std::size_t candidate) : candidate_(candidate)
{
    setFixedSize(16, 16);
}

void Swatch::setCandidate(std::size_t candidate)
{
    candidate_ = candidate;
    update();
}

void Swatch::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintMarker(painter, QRectF(rect()).center(), candidate_, 11);
}

} // namespace fg
