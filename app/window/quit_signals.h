#pragma once

#include "core/measure/descriptor.h"

#include <QSocketNotifier>

#include <functional>

namespace fg {

/// While it lives, Ctrl-C in the terminal and SIGTERM call `quit` on the window's thread, so that agents are stopped
/// and their files removed. The same signal a second time ends the program at once.
class QuitSignals {
public:
    explicit QuitSignals(const std::function<void()>& quit);
    ~QuitSignals();
    Q_DISABLE_COPY_MOVE(QuitSignals)

    /// The exit status that shells expect: 128 and the signal's number, or 0 if none came.
    [[nodiscard]] int status() const { return status_; }

private:
    Descriptor event_;
    QSocketNotifier notifier_;
    int status_ = 0;
};

} // namespace fg
