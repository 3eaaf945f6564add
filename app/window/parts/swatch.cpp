#include "app/window/parts/swatch.h"

#include "plots/marker.h"
#include "plots/theme.h"

#include <QPainter>

namespace fg {

Swatch::Swatch(std::size_t candidate) : candidate_(candidate)
{
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

QSize Swatch::sizeHint() const
{
    return {scaled(16), scaled(16)};
}

void Swatch::setCandidate(std::size_t candidate)
{
    candidate_ = candidate;
    update();
}

void Swatch::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintMarker(painter, QRectF(rect()).center(), candidate_, scaled(11));
}

} // namespace fg
