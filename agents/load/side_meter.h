#pragma once

#include "core/measure/immovable.h"
#include "core/record/interval.h"

namespace fg {

/// Series and counters that only an engine or a library knows. The reporter calls it, so it must never wait for
/// storage or a GPU, also not on being destroyed.
class SideMeter : Immovable {
public:
    virtual ~SideMeter() = default;

    /// `zero` is the clock's reading at run time zero. No worker has begun yet.
    virtual void start(Duration /*zero*/) {}
    /// Adds its part of `interval.tick`, which ended at `end`, to what the workers gave. Ticks come in order. An Error
    /// from it fails the run.
    virtual void collect(RunTime end, bool last, Interval& interval) = 0;
};

} // namespace fg
