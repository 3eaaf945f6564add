#include "workloads/arrivals.h"

#include "core/settings/workload_settings.h"

#include <cmath>

namespace fg {

Arrivals::Arrivals(const WorkloadSettings& settings, double perSecond, std::uint64_t nodeSeed, std::uint64_t worker)
    : random_(deriveSeed(~nodeSeed, worker)),
      poisson_(settings.choice("arrivals") == "poisson"),
      period_(1e9 / perSecond * static_cast<double>(settings.count("workers"))),
      start_(-settings.time("warmup"))
{
    if (poisson_) {
        advance();
        return;
    }
    // A node's workers take turns, and each node has a phase of its own, so that requests don't come in volleys.
    const double turn = static_cast<double>(worker) + Random(nodeSeed).fraction();
    start_ += Duration(static_cast<std::int64_t>(period_ * turn / static_cast<double>(settings.count("workers"))));
    next_ = start_;
}

void Arrivals::advance()
{
    periods_ += poisson_ ? -std::log(random_.fraction()) : 1;
    next_ = start_ + Duration(static_cast<std::int64_t>(periods_ * period_));
}

} // namespace fg
