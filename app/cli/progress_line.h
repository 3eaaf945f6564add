#pragma once

#include "core/measure/immovable.h"

#include <fmt/core.h>
#include <unistd.h>

#include <functional>
#include <optional>

namespace fg {

/// A percentage on a terminal, which is gone when the work ends.
class ProgressLine : Immovable {
public:
    explicit ProgressLine(std::string_view doing) : doing_(doing) {}
    ~ProgressLine()
    {
        if (shown_) {
            std::ignore = std::fputs("\r\x1b[K", stderr);
        }
    }

    std::function<void(double)> teller()
    {
        return [this, isTerminal = isatty(STDERR_FILENO) != 0](double share) {
            if (const int percent = static_cast<int>(100 * share); isTerminal && shown_ != percent) {
                fmt::print(stderr, "\r{}: {}%", doing_, percent);
                shown_ = percent;
            }
        };
    }

private:
    std::string_view doing_;
    std::optional<int> shown_;
};

} // namespace fg
