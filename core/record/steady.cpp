#include "core/record/steady.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/rounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace fg {
namespace {

constexpr const char* roundFact = "steady.round_ns";
constexpr const char* throughputFact = "steady.bytes_per_s";

} // namespace

bool Variation::isSteady() const
{
    return rangePercent <= steadyRangePercent && std::abs(slopePercent) <= steadySlopePercent;
}

std::optional<Variation> variationOf(std::span<const double> rounds)
{
    if (rounds.size() < steadyWindow) {
        return std::nullopt;
    }
    const std::span<const double> window = rounds.last(steadyWindow);
    const double mean = std::accumulate(window.begin(), window.end(), 0.0) / steadyWindow;
    if (mean <= 0) {
        return std::nullopt;
    }
    constexpr double width = steadyWindow - 1;
    double products = 0;
    double squares = 0;
    for (std::size_t index = 0; index < steadyWindow; ++index) {
        const double fromMiddle = static_cast<double>(index) - (width / 2);
        products += fromMiddle * (window[index] - mean);
        squares += fromMiddle * fromMiddle;
    }
    const auto [lowest, highest] = std::ranges::minmax(window);
    return Variation{100 * (highest - lowest) / mean, 100 * products * width / squares / mean};
}

std::optional<bool> Settling::reached() const
{
    if (const std::optional<Variation> variation = variationOf(rounds); variation && variation->isSteady()) {
        return true;
    }
    return std::ssize(rounds) >= mostRounds ? std::optional(false) : std::nullopt;
}

std::string Settling::text() const
{
    std::string text = fmt::format("{} of {}", plural(rounds.size(), "round"), spell(round));
    if (const std::optional<Variation> variation = variationOf(rounds)) {
        text += fmt::format(" (over the last {}: range {:.1f}%, slope {:+.1f}%)", steadyWindow, variation->rangePercent,
                            variation->slopePercent);
    }
    return text;
}

Facts Settling::facts() const
{
    std::vector<std::string> values;
    values.reserve(rounds.size());
    for (const double value : rounds) {
        values.push_back(fmt::format("{}", value));
    }
    Facts facts{{roundFact, std::to_string(round.count())},
                {throughputFact, join(values, ",")},
                {"steady.rounds", std::to_string(rounds.size())}};
    // The rest follows from the values, and is there for those who read the file with SQL.
    if (const std::optional<bool> outcome = reached()) {
        facts["steady.reached"] = *outcome ? "true" : "false";
        if (const std::optional<Variation> variation = variationOf(rounds)) {
            facts["steady.range_percent"] = fmt::format("{:.2f}", variation->rangePercent);
            facts["steady.slope_percent"] = fmt::format("{:.2f}", variation->slopePercent);
        }
    }
    return facts;
}

std::optional<Settling> settlingOf(const Run& run)
{
    const RunNode& first = run.nodes.front();
    const double round = first.number(roundFact).value_or(0);
    if (round <= 0 || round > Duration(24h).count()) {
        return std::nullopt;
    }
    Settling settling{.round = Duration(std::llround(round))};
    const std::string values = first.fact(throughputFact);
    for (const std::string_view text : split(values, ',')) {
        double value = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{} && std::isfinite(value)) {
            settling.rounds.push_back(value);
        }
    }
    return settling;
}

} // namespace fg
