#pragma once

#include <QColor>
#include <QFont>

namespace fg {

/// The colours that plots and window share. Every text colour has a contrast of 4.5 or more on `page` and `side`.
struct Theme {
    QColor page;
    QColor side;
    QColor border;
    QColor grid;
    /// Behind the lines, while a checkpoint is written.
    QColor band;
    QColor text;
    QColor muted;
    QColor accent;
    QColor accentWash;
    QColor good;
    QColor goodWash;
    QColor warning;
    QColor warningWash;
    QColor bad;
    QColor badWash;
};

/// Light or dark, as the system's palette is now.
const Theme& theme();

/// Enlarges the figures' text, margins, lines and markers, for the back of a room. Figures take it up with the next
/// change of style.
void setTextScale(double scale);
double textScale();
/// A length in pixels, times the text scale.
int scaled(int pixels);

/// The application's font at a size in pixels, times the text scale.
QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal);

} // namespace fg
