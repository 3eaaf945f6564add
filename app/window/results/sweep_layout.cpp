#include "app/window/results/sweep_layout.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"

namespace fg {

void layOutSweep(QWidget& sheet, QWidget* finding, QWidget* cards, QWidget* figure, QWidget* notes)
{
    QVBoxLayout* aside = makeColumn(8);
    aside->setContentsMargins(0, 4, 0, 4);
    aside->addWidget(new Line("heading", Tone::Plain, notes->accessibleName()));
    aside->addWidget(notes);
    notes->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);

    QHBoxLayout* figures = makeRow(18);
    figures->addWidget(figure, 76);
    figures->addLayout(aside, 24);

    QVBoxLayout* column = makeColumn(12, &sheet);
    column->setContentsMargins(24, 0, 20, 10);
    column->addWidget(finding);
    column->addWidget(cards);
    column->addLayout(figures, 1);
}

} // namespace fg
