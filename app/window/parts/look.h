#pragma once

#include <QColor>
#include <QString>

#include <cstdint>

class QWidget;

namespace fg {

/// What a text says about its subject, which gives it its colour.
enum class Tone : std::uint8_t { Plain, Muted, Good, Warning, Bad };

QColor colourOf(Tone tone);
void setTone(QWidget& widget, Tone tone);
/// One of the roles that the style sheet knows: "headline", "panel", "primary" and so on.
void setRole(QWidget& widget, const char* role);

/// Sets the application's style, font and icon. The palette stays the system's.
void adoptLook();
/// For the theme as it is now.
QString windowStyleSheet();

} // namespace fg
