#pragma once

class QWidget;

namespace fg {

/// The layout that sweeps and searches share: a finding above cards, above one large figure with notes beside it.
void layOutSweep(QWidget& sheet, QWidget* finding, QWidget* cards, QWidget* figure, QWidget* notes);

} // namespace fg
