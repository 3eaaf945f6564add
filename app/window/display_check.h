#pragma once

#include "core/measure/immovable.h"

#include <QtGlobal>

namespace fg {

/// Lives while the QApplication is made. Qt aborts when it finds no display, and lets no exception through; this ends
/// the process instead with status 2, and names the commands that need none.
class DisplayCheck : Immovable {
public:
    DisplayCheck();
    /// Passes on whatever Qt said meanwhile.
    ~DisplayCheck();

private:
    QtMessageHandler usual_;
};

} // namespace fg
