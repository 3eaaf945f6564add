#include "core/analysis/capacity.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg {
namespace {

std::string countText(const Capacity& capacity)
{
    const Bisection::Bracket& bracket = capacity.bracket;
    switch (capacity.state()) {
    case Capacity::State::Found:
        return std::to_string(bracket.low);
    case Capacity::State::AtLeast:
        return fmt::format("at least {}", bracket.low);
    case Capacity::State::None:
        return "not even one";
    case Capacity::State::Unfinished:
        break;
    }
    return bracket.high ? fmt::format("{} to {}", bracket.low, *bracket.high - 1) : "not known";
}

std::string remarkOn(const Capacity& capacity)
{
    const std::string remark = capacity.state() == Capacity::State::Unfinished ? "unfinished" : capacity.doubt();
    return remark.empty() ? "" : fmt::format(" ({})", remark);
}

} // namespace

Capacity::State Capacity::state() const
{
    if (bracket.isClosed()) {
        return bracket.low > 0 ? State::Found : State::None;
    }
    return bracket.low > 0 && !bracket.high ? State::AtLeast : State::Unfinished;
}

std::string Capacity::answer() const
{
    if (scores.empty()) {
        return "no complete trial";
    }
    const auto busyAt = [&](std::uint64_t count) { return busyText(meanOf(scores.at(count))); };
    const std::uint64_t high = bracket.high.value_or(0);
    if (bracket.low == 0) {
        return fmt::format("{}: {} busy{}", high == 1 ? "not even one GPU" : "not " + plural(high, "GPU"), busyAt(high),
                           remarkOn(*this));
    }
    return fmt::format("{}{}: {} busy{}{}", state() == State::Found ? "" : "at least ", plural(bracket.low, "GPU"),
                       busyAt(bracket.low), high > 0 ? fmt::format("; {}: {}", high, busyAt(high)) : "",
                       remarkOn(*this));
}

std::string Capacity::doubt() const
{
    return bracket.isClear() ? "" : fmt::format("unclear: {} to {}", bracket.atWorst, bracket.atBest);
}

std::string_view nameOf(Capacity::State state)
{
    constexpr std::array<std::string_view, 4> names{"found", "at_least", "none", "unfinished"};
    return names.at(static_cast<std::size_t>(state));
}

std::string busyText(double percent)
{
    return fmt::format("{:.1f}%", std::floor((percent * 10) + 1e-9) / 10);
}

std::string capacityFinding(std::span<const Capacity> capacities, double busy)
{
    std::vector<std::string> parts;
    parts.reserve(capacities.size());
    for (const Capacity& each : capacities) {
        parts.push_back(fmt::format("{} on {}{}", countText(each), each.candidate, remarkOn(each)));
    }
    return fmt::format("GPUs per node that stay at least {}% busy: {}.", busy, join(parts, "; "));
}

} // namespace fg
