#pragma once

#include "core/terms/term.h"

class QWidget;

namespace fg {

class TermBook;

/// Asks for a caption, and pins the figure to the report. One that is there already gets the new caption.
void askToPin(QWidget& parent, TermBook& book, const Term& figure);

} // namespace fg
