#include "core/measure/bisection.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace fg {
namespace {

/// How many counts between the ends, and within reach, have not been tried.
std::uint64_t untried(const Bisection::Bracket& bracket, std::uint64_t most)
{
    const std::uint64_t last = std::min(bracket.high.value_or(most + 1) - 1, most);
    return last > bracket.low ? last - bracket.low : 0;
}

/// The repeats that the bracket's ends lack, with the two taking turns.
std::vector<Bisection::Trial> repeatsMissing(const Bisection& search, const Scores& scores)
{
    const Bisection::Bracket bracket = search.bracket(scores);
    std::vector<Bisection::Trial> missing;
    for (int repeat = 1; repeat <= search.repeats; ++repeat) {
        for (const std::uint64_t count : {bracket.low, bracket.high.value_or(0)}) {
            if (count >= 1 && count <= search.most && !scores.at(count).contains(repeat)) {
                missing.push_back({count, repeat});
            }
        }
    }
    return missing;
}

} // namespace

double meanOf(const std::map<int, double>& repeats)
{
    double sum = 0;
    for (const auto& [repeat, score] : repeats) {
        sum += score;
    }
    return sum / static_cast<double>(repeats.size());
}

Bisection::Bracket Bisection::bracket(const Scores& scores) const
{
    const auto isGood = [&](const auto& trial) { return trial.second >= target; };
    Bracket found;
    bool allGood = true;
    for (const auto& [count, trials] : scores) {
        if (!found.high && meanOf(trials) < target) {
            found.high = count;
        }
        found.low = found.high ? found.low : count;
        allGood = allGood && !found.high && std::ranges::all_of(trials, isGood);
        found.atWorst = allGood ? count : found.atWorst;
        found.atBest = std::ranges::any_of(trials, isGood) ? count : found.atBest;
    }
    return found;
}

std::optional<Bisection::Trial> Bisection::next(const Scores& scores) const
{
    const Bracket found = bracket(scores);
    if (const std::uint64_t between = untried(found, most); between > 0) {
        return Trial{found.low + ((between + 1) / 2)};
    }
    const std::vector<Trial> missing = repeatsMissing(*this, scores);
    return missing.empty() ? std::nullopt : std::optional(missing.front());
}

std::size_t Bisection::trialsLeft(const Scores& scores) const
{
    if (const std::uint64_t between = untried(bracket(scores), most); between > 0) {
        return std::bit_width(between) + (std::min<std::uint64_t>(most, 2) * (repeats - 1));
    }
    return repeatsMissing(*this, scores).size();
}

} // namespace fg
