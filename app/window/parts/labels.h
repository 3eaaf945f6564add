#pragma once

#include "app/window/parts/look.h"

#include <QLabel>

namespace fg {

// Every label in the window is one of these two, and neither reads markup.

/// One line. What does not fit is cut, and the tool tip then has it whole.
class Line : public QLabel {
    Q_OBJECT

public:
    Line(const char* role, Tone tone, const QString& text = {});

    void setElideMode(Qt::TextElideMode mode) { mode_ = mode; }
    /// The text as it is painted.
    [[nodiscard]] QString shownText() const;

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    Qt::TextElideMode mode_ = Qt::ElideRight;
};

/// Wraps, and can be selected with the mouse.
class Paragraph : public QLabel {
    Q_OBJECT

public:
    Paragraph(const char* role, Tone tone, const QString& text = {});

    /// A word wider than the window must not widen it.
    [[nodiscard]] QSize minimumSizeHint() const override;
};

/// Sets the text, and hides the label while there is none.
void showText(QLabel& label, const QString& text);

} // namespace fg
