#pragma once

#include "app/window/parts/look.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "tests/app/window/driving.h"
#include "tests/lab/files.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QWindow>

namespace fg::test {

/// Gives the test a home of its own, and the program's look.
inline void moveIn(const lab::TempDir& home)
{
    for (const char* variable : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
        qputenv(variable, home.path().c_str());
    }
    qputenv("FEEDGAUGE_AGENT", lab::binary("feedgauge-agent").c_str());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    adoptLook();
}

template <class Dialog>
Dialog& dialogOf(const QWidget& window)
{
    if (!QTest::qWaitFor([&] { return !allInSight<Dialog>(window).isEmpty(); }, 20'000)) {
        throw std::runtime_error("no dialog appeared: " + textOf(window).toStdString());
    }
    return *allInSight<Dialog>(window).front();
}

inline void typeFileName(const QWidget& window, const std::filesystem::path& file)
{
    auto* field = dialogOf<QFileDialog>(window).findChild<QLineEdit*>("fileNameEdit");
    // Pasted: typing would open the completer, which takes the Enter.
    field->setText(pathText(file));
    QTest::keyClick(field, Qt::Key_Return);
}

/// Types over what the field holds.
inline void typeInto(QLineEdit& field, const QString& text)
{
    field.setFocus();
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&field, Qt::Key_Backspace);
    QTest::keyClicks(&field, text);
}

inline void fill(const QWidget& root, const QString& name, const QString& text)
{
    typeInto(find<QLineEdit>(root, name), text);
}

/// A question with a field.
inline void answer(const QWidget& window, const QString& text)
{
    auto* field = dialogOf<Question>(window).findChild<QLineEdit*>();
    typeInto(*field, text);
    QTest::keyClick(field, Qt::Key_Return);
}

/// On the keyboard, for whatever has the focus or a shortcut.
inline void pressKey(QWidget& window, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    // Without a window manager, nothing gives the focus back after a dialog or a list.
    window.windowHandle()->requestActivate();
    (void)QTest::qWaitFor([&] { return QGuiApplication::focusWindow() == window.windowHandle(); });
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

/// Opens the list, and walks to the item.
inline void pick(const QWidget& root, const QString& name, const QString& item)
{
    auto& picker = find<QComboBox>(root, name);
    if (!QTest::qWaitFor([&] { return picker.findText(item) >= 0; }, 20'000)) {
        throw std::runtime_error("not in the list: " + item.toStdString());
    }
    QTest::keyClick(&picker, Qt::Key_F4);
    QTest::keyClick(picker.view(), Qt::Key_Home);
    for (int row = 0; row < picker.findText(item); ++row) {
        QTest::keyClick(picker.view(), Qt::Key_Down);
    }
    QTest::keyClick(picker.view(), Qt::Key_Return);
    // The list blinks before it closes, and has the keyboard until then.
    (void)QTest::qWaitFor([] { return QApplication::activePopupWidget() == nullptr; });
}

/// From one time to another.
inline void drag(Chart& plot, double from, double to)
{
    const auto at = [&](double time) {
        return QPoint(plot.positionOf({.x = time}).toPoint().x(), plot.area().center().y());
    };
    QTest::mousePress(&plot, Qt::LeftButton, {}, at(from));
    QTest::mouseMove(&plot, at(to));
    QTest::mouseRelease(&plot, Qt::LeftButton, {}, at(to));
}

} // namespace fg::test
