#pragma once

class QWidget;

namespace fg {

class TermBook;

/// Opens the form of the alerts' thresholds. What is typed there is saved at once, as in any form of terms.
void editThresholds(QWidget& parent, TermBook& book);

} // namespace fg
