#pragma once

#include <functional>

class QWidget;

namespace fg {

class TermBook;

/// For before closing, or opening something else. It waits for what can be saved, and asks whether to discard the rest.
void whenTermsAreSettled(QWidget& parent, TermBook& book, const std::function<void()>& then);

} // namespace fg
