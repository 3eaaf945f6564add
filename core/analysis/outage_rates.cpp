#include "core/analysis/outage_rates.h"

#include <algorithm>

namespace fg {
namespace {

constexpr Duration shortestWindow = 1s;
/// Well above the recovered share, or chance alone would take it below that later.
constexpr double steadyShare = 0.95;

} // namespace

Levels::Levels(std::span<const TickRate> ticks, RunTime moment) : ticks_(ticks), before_(ticksEndedBy(moment))
{
    sums_.reserve(ticks.size() + 1);
    sums_.push_back(0);
    for (const TickRate& tick : ticks) {
        sums_.push_back(sums_.back() + (tick.perSecond * toSeconds(tick.to - tick.from)));
    }
    if (before_ == 0 || before_ == ticks.size() || sums_[before_] <= 0) {
        return;
    }
    former_ = sums_[before_] / toSeconds(ticks[before_ - 1].to - ticks.front().from);
    const std::size_t widest = std::max<std::size_t>(std::min(before_, ticks.size() - before_) / 2, 1);
    width_ = std::clamp<std::size_t>(ticksEndedBy(ticks.front().from + shortestWindow), 1, widest);
    // Every width is tried while there are few, as only some fit the period of bursts.
    std::size_t steadiest = width_;
    for (double best = -1; width_ <= widest && best < steadyShare; width_ += 1 + (width_ / 64)) {
        if (const double lowest = lowestShare(0, before_); lowest > best) {
            best = lowest;
            steadiest = width_;
        }
    }
    width_ = steadiest;
}

Duration Levels::window() const
{
    return ticks_[width_ - 1].to - ticks_.front().from;
}

std::size_t Levels::ticksEndedBy(RunTime time) const
{
    return static_cast<std::size_t>(std::ranges::upper_bound(ticks_, time, {}, &TickRate::to) - ticks_.begin());
}

double Levels::shareOver(std::size_t first, std::size_t count) const
{
    // A level of exactly 90% must not fall short by rounding.
    constexpr double slack = 1e-9;
    const Duration time = ticks_[first + count - 1].to - ticks_[first].from;
    return ((sums_[first + count] - sums_[first]) / toSeconds(time) / former_) * (1 + slack);
}

double Levels::lowestShare(std::size_t first, std::size_t end) const
{
    double lowest = 1;
    for (; first + width_ <= end; ++first) {
        lowest = std::min(lowest, shareOver(first, width_));
    }
    return lowest;
}

double Levels::lowestUntil(RunTime to) const
{
    return lowestShare(before_, ticksEndedBy(to));
}

const TickRate* Levels::firstLow() const
{
    for (std::size_t first = before_; first + width_ <= ticks_.size(); ++first) {
        for (std::size_t at = first; at < first + width_ && shareOver(first, width_) < recoveredShare; ++at) {
            if (shareOver(at, 1) < recoveredShare) {
                return &ticks_[at];
            }
        }
    }
    return nullptr;
}

std::optional<RunTime> Levels::holdsFrom(RunTime soonest, RunTime calm) const
{
    std::size_t first = std::max(before_, ticksEndedBy(soonest));
    bool wasLow = false;
    for (std::size_t at = first; at + width_ <= ticks_.size(); ++at) {
        if (at > first && ticks_[at + width_ - 1].to > std::max({soonest, calm, ticks_[first].from}) + holdFor) {
            break;
        }
        if (shareOver(at, width_) < recoveredShare) {
            first = at + 1;
            wasLow = true;
        }
    }
    if (first + width_ > ticks_.size()) {
        return std::nullopt;
    }
    // The burst of a paced load that catches up can lift a window that begins in the dip.
    while (wasLow && first + 1 < ticks_.size() && shareOver(first, 1) < recoveredShare) {
        ++first;
    }
    return wasLow ? ticks_[first].from : soonest;
}

} // namespace fg
