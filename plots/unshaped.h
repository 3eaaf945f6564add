#pragma once

#include <QFont>

namespace fg {

/// For numbers and our own words, which change with every frame: shaping them was a third of its time. Never for a
/// name, as Arabic would lose its joins.
inline QFont unshaped(QFont font)
{
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

} // namespace fg
