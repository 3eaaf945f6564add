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

/// The application's font at a size in pixels.
QFont fontOf(int pixels, QFont::Weight weight = QFont::Normal);

} // namespace fg
