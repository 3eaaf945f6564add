#pragma once

#include "core/measure/quantity.h"

#include <string>

namespace fg {

/// Something about a run that its watcher should know. It is told once, and brought up to date while it lasts.
struct Alert {
    enum class Kind : std::uint8_t { Slow, Fault, Note };

    Kind kind = Kind::Slow;
    /// "read_p99", "drive_temperature".
    std::string code;
    /// When it began.
    RunTime at{};
    /// "Read p99 over 2 ms".
    std::string heading;
    /// "First at 0:12, last at 0:40 (9 ticks). At worst 8.10 ms, at 0:31."
    std::string detail;
    /// Greater in a worse case of the same code.
    double gravity = 0;
    /// "small reads · rack · Vendor A · repeat 2".
    std::string source;

    bool operator==(const Alert&) const = default;
};

} // namespace fg
