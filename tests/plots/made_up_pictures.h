#pragma once

#include "core/record/document.h"

#include <cmath>

// A picture of each kind, with made-up figures, for candidates of any names.
namespace fg::made_up {

using Names = std::vector<std::string>;

template <typename Value>
std::vector<Series> lines(const Names& names, const std::vector<double>& xs, Value value)
{
    std::vector<Series> all(names.size());
    for (std::size_t place = 0; place < names.size(); ++place) {
        all[place] = {.name = names[place], .candidate = place, .simulated = place == 1};
        for (const double x : xs) {
            all[place].points.push_back({x, value(static_cast<double>(place), x)});
        }
    }
    return all;
}

/// Between 0.8 and 1.2.
inline double noise(double place, double time)
{
    return 1 + (0.2 * std::sin((time * time * 7.3) + (place * 11)));
}

/// Near 1 ms, but for 66 ms in the first candidate's 37th second.
inline doc::Picture overTime(const Names& names, int seconds = 120)
{
    std::vector<double> times(seconds);
    for (double time = 0; double& one : times) {
        one = ++time;
    }
    doc::OverTime figure{.to = times.back(), .limits = {{2e8, "required ≤ 200 ms"}}};
    figure.series = lines(names, times, [](double place, double time) {
        return place == 0 && time == 37 ? 66e6 : 1e6 * (1 + (place / 2)) * noise(place, time);
    });
    figure.series[0].bands = {{35, 40}};
    return {.title = "Read p99", .caption = "One slow second.", .figure = figure};
}

/// Near 1 ms, but for 66 ms on the second node in its 37th second.
inline doc::Picture heat(const std::string& name, int nodes = 8, int seconds = 120)
{
    Heat heat{.edges = {0}, .candidate = name, .simulated = true};
    for (int time = 1; time <= seconds; ++time) {
        heat.edges.push_back(time);
    }
    for (int node = 1; node <= nodes; ++node) {
        heat.rows.push_back("gpu" + std::to_string(node));
        for (int time = 1; time <= seconds; ++time) {
            heat.values.push_back(static_cast<float>(node == 2 && time == 37 ? 66e6 : 1e6 * noise(node, time)));
        }
    }
    return {.title = "Read p99 by node", .figure = heat};
}

inline doc::Picture repeats(const Names& names)
{
    doc::Repeats figure{.limits = {{2e7, "required ≤ 20.0 ms"}}};
    for (std::size_t place = 0; place < names.size(); ++place) {
        const double mean = 1e6 * static_cast<double>(place + 1);
        figure.lines.push_back(
            {names[place], place, place == 1, {0.9 * mean, mean, 1.1 * mean}, Band{0.75 * mean, 1.25 * mean}});
    }
    return {.title = "Read p99", .caption = "Three repeats each.", .figure = figure};
}

/// The second candidate's support is unknown.
inline doc::Picture bars(const Names& names)
{
    doc::Bars figure{
        .parts = {"Appliance", "Fabric", "Support", "Power", "Staff", "Downtime", "Egress", "GPU time lost"},
        .currency = "USD"};
    for (std::size_t place = 0; place < names.size(); ++place) {
        figure.bars.push_back(
            {names[place], place, {1250000, 2e5, 4e5, 1.5e5, 3e5, 1e5, 1e5, 897024}, "3,397,024 USD"});
    }
    if (names.size() > 1) {
        figure.bars[1].values[2] = NAN;
        figure.bars[1].label = "unknown: its quote lacks the price of support";
    }
    return {.title = "Cost over 5 years", .figure = figure};
}

/// They meet at 2.5 million, half-way through the third year.
inline doc::Picture byYear()
{
    doc::ByYear figure{.currency = "USD", .crossings = {2.5}, .extrapolatedFrom = 4};
    figure.series = lines({"Converged", "Disaggregated"}, {1, 2, 3, 4, 5},
                          [](double way, double year) { return way == 0 ? 1e6 * year : 1.5e6 + (4e5 * year); });
    figure.series[1].simulated = false;
    return {.title = "Cost so far", .figure = figure};
}

inline doc::Picture load(const Names& names)
{
    LoadFigure figure{.key = "queue_depth", .values = {"1", "4", "16", "64"}};
    for (Series& line : lines(names, {1, 2, 3, 4}, [](double place, double x) { return 1e5 * (place + 1) * x * x; })) {
        for (Point& point : line.points) {
            point.x = 1e9 * std::sqrt(point.x * static_cast<double>(line.candidate + 1));
        }
        figure.lines.push_back({.pooled = line, .least = line.points, .most = line.points, .knee = 2});
    }
    return {.title = "p99 against throughput", .figure = figure};
}

inline std::vector<doc::Picture> everyKind(const Names& names)
{
    const auto tail = [](double place, double percentile) { return 1e6 * (place + 1) / std::sqrt(100 - percentile); };
    const auto growing = [](double place, double nodes) { return 1e9 * std::pow(nodes, 1 - (place / 20)); };
    const auto busy = [](double place, double gpus) { return 100 - (gpus * gpus * (place + 1) / 8); };
    return {overTime(names),
            {"By percentile", "", doc::ByPercentile{lines(names, {50, 90, 99, 99.9}, tail)}, true},
            {"By scale", "", doc::ByScale{lines(names, {1, 8, 64}, growing)}, true},
            {"GPUs busy", "", doc::Busy{lines(names, {1, 2, 4, 8}, busy), 90}},
            load(names),
            heat(names[0]),
            repeats(names),
            bars(names),
            byYear()};
}

} // namespace fg::made_up
