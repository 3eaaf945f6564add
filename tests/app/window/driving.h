#pragma once

#include "app/window/parts/labels.h"
#include "plots/time_plot.h"
#include "tests/support/checks.h"

#include <QAbstractButton>
#include <QTextEdit>

#include <stdexcept>

namespace fg::test {

// Tests find things as a user or a screen reader does: in sight, and by name.

template <class Widget>
QList<Widget*> allInSight(const QWidget& root)
{
    QList<Widget*> widgets = root.findChildren<Widget*>();
    widgets.removeIf([](const Widget* widget) { return !widget->isVisible(); });
    return widgets;
}

/// Null when there is none. A button without an accessible name goes by its text.
template <class Widget>
Widget* inSight(const QWidget& root, const QString& name)
{
    for (Widget* widget : allInSight<Widget>(root)) {
        const QString own = widget->accessibleName();
        if ((own.isEmpty() ? widget->property("text").toString() : own) == name) {
            return widget;
        }
    }
    return nullptr;
}

/// Waits for it to come into sight.
template <class Widget = QWidget>
Widget& find(const QWidget& root, const QString& name)
{
    if (!QTest::qWaitFor([&] { return inSight<Widget>(root, name) != nullptr; }, 20'000)) {
        throw std::runtime_error("not in sight: " + name.toStdString());
    }
    return *inSight<Widget>(root, name);
}

inline void click(const QWidget& root, const QString& name)
{
    QTest::mouseClick(&find<QAbstractButton>(root, name), Qt::LeftButton);
}

/// All the words in sight.
inline QString textOf(const QWidget& root)
{
    QStringList texts;
    for (const QLabel* label : allInSight<QLabel>(root)) {
        texts << label->text();
    }
    for (const QTextEdit* notes : allInSight<QTextEdit>(root)) {
        texts << notes->toPlainText();
    }
    return texts.join('\n');
}

} // namespace fg::test

/// Waits for the words to come into sight.
#define VERIFY_SHOWS(root, words)                                                                                      \
    do {                                                                                                               \
        (void)QTest::qWaitFor([&] { return fg::test::textOf(root).contains(words); }, 20'000);                         \
        VERIFY_CONTAINS(fg::test::textOf(root), words);                                                                \
    } while (false)
