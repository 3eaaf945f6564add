#pragma once

class QWidget;

namespace fg {

/// Scrolls whatever scrolls around it, as little as need be, to show all of it or else its top. It may be new.
void bringIntoSight(QWidget& widget);

} // namespace fg
