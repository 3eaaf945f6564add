#pragma once

class QWidget;

namespace fg {

/// Makes Tab go through what is in sight in the order of the layouts. Qt's own order is that of creation, which is no
/// use where forms grow.
void orderTabsByLayout(QWidget& root);

} // namespace fg
