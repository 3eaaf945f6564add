#pragma once

#include <QIcon>

namespace fg {

/// For a field that also has a list to pick from. In the theme as it is now.
QIcon chevronIcon();

} // namespace fg
