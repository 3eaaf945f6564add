#pragma once

#include "core/record/interval.h"

#include <span>

namespace fg {

/// One node's completions in a stretch of time: a tick, or in a slim copy the whole run.
struct Stretch {
    RunTime from{};
    RunTime to{};
    Flow flow;
};

/// A time in which a node completed nothing.
struct Gap {
    /// For a gap within one stretch, only the length is exact, and this is the soonest that it can have begun.
    RunTime from{};
    Duration length{};
    /// The run ended first, so the length is a lower bound.
    bool open = false;

    [[nodiscard]] RunTime to() const { return from + length; }
};

struct NodeGaps {
    /// The longest before the moment.
    Duration usual{};
    /// The longest from that moment on, and the one in which the run ended.
    Gap longest;
    Gap last;
};

/// The stretches are in order, with none missing. A gap that spans `moment` is cut in two there.
NodeGaps gapsAround(RunTime moment, std::span<const Stretch> stretches);

} // namespace fg
