#pragma once

#include <functional>

class QWidget;

namespace fg {

class TermBook;
struct TermPlace;

/// Calls `discard` at once if only the wrong value would go. Otherwise it asks, and offers to drop that value alone.
void askToDiscard(QWidget& parent, TermBook& book, const TermPlace& place, const std::function<void()>& discard);

} // namespace fg
