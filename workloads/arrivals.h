#pragma once

#include "core/measure/quantity.h"
#include "core/measure/random.h"

namespace fg {

class WorkloadSettings;

/// When one worker's paced requests are due. That never depends on how the storage does.
class Arrivals {
public:
    /// `perSecond` is the node's. The settings give `arrivals`, `workers` and `warmup`.
    Arrivals(const WorkloadSettings& settings, double perSecond, std::uint64_t nodeSeed, std::uint64_t worker);

    [[nodiscard]] RunTime next() const { return next_; }
    void advance();
    [[nodiscard]] double periodNanoseconds() const { return period_; }

private:
    Random random_;
    bool poisson_;
    double period_;
    RunTime start_;
    /// From the start to the next, in periods.
    double periods_ = 0;
    RunTime next_{};
};

} // namespace fg
