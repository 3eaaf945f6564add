#pragma once

class QWidget;

namespace fg {

class TermBook;
struct TermPlace;

/// It asks, unless the term is blank. Undoing would not do: a term that came back would count as set after the runs.
void askToRemove(QWidget& parent, TermBook& book, const TermPlace& place);

} // namespace fg
