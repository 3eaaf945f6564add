#pragma once

#include "core/record/document.h"

#include <QLine>
#include <QRect>

class QPainter;

// What a requirement asks for looks the same in every figure.
namespace fg {

void paintLimitLine(QPainter& painter, QLine line);
QSize limitLabelSize(const doc::Limit& limit, int room);
void paintLimitLabel(QPainter& painter, const doc::Limit& limit, const QRect& box);

} // namespace fg
