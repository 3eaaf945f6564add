#include "core/analysis/decision/growth_model.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fg {
namespace {

constexpr double rounding = 1e-12;

/// Within this file, what is unknown is not a number, and so is all that is worked out from it.
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

std::optional<double> known(double value)
{
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

double larger(double one, double other)
{
    return std::isnan(one) || std::isnan(other) ? unknown : std::max(one, other);
}

/// 100 GPUs and 10% are 110, though 100 * 1.1 is a hair more.
double wholeUp(double value)
{
    const double nearest = std::round(value);
    return std::abs(value - nearest) <= rounding * nearest ? nearest : std::ceil(value);
}

/// `have` less `need`, which it covers but for rounding.
double spare(double have, double need)
{
    return have - need <= rounding * have ? 0 : have - need;
}

class Model {
public:
    explicit Model(const Amounts& inputs) : inputs_(inputs) {}

    [[nodiscard]] GrowthYear after(const GrowthYear& before, int year) const
    {
        const double gpus = wholeUp(grown("gpus", "gpu_growth", year));
        const double data = grown("data", "data_growth", year);
        const double gpuNodes = wholeUp(gpus / input("gpus_per_node"));
        GrowthYear result{year, known(gpus), known(data)};

        const double copy = input("node_copy") == 0 ? 0 : grown("node_copy", "data_growth", year);
        const double spread = spare(data, copy) * input("replicas");
        const double capacity = input("node_capacity");
        const double room = spare(capacity, copy);
        result.outgrowsNode = room == 0 && (spread > 0 || spare(copy, capacity) > 0);
        const double dataNodes = spread == 0 ? 0 : wholeUp(spread / room);
        const double nodes = result.outgrowsNode || std::isnan(room) ? unknown : larger(gpuNodes, dataNodes);
        result.copiedBytes = known(spare((nodes * copy) + spread, data));
        result.converged = build(before.converged, nodes, 0, gpus, spare(nodes * room, spread));
        pay(result.converged, before.converged, bought(nodes, before.converged.nodes) * input("converged_node"));

        const double feeding = inputs_.contains("unit_gpus") ? wholeUp(gpus / input("unit_gpus")) : 0;
        const double units = larger(wholeUp(data / input("unit_capacity")), feeding);
        const Build& earlier = before.disaggregated;
        result.disaggregated = build(earlier, gpuNodes, units, gpus, spare(units * input("unit_capacity"), data));
        pay(result.disaggregated, earlier,
            (bought(gpuNodes, earlier.nodes) * input("gpu_node")) +
                (bought(units, earlier.units) * input("storage_unit")) + (year == 0 ? input("storage_base") : 0));
        return result;
    }

private:
    [[nodiscard]] double input(std::string_view key) const { return amountIn(inputs_, key).value_or(unknown); }

    [[nodiscard]] double grown(std::string_view key, std::string_view rate, int year) const
    {
        return year == 0 ? input(key) : input(key) * std::pow(1 + (input(rate) / 100), year);
    }

    static double bought(double now, std::optional<double> before) { return now - before.value_or(unknown); }

    [[nodiscard]] Build build(const Build& before, double nodes, double units, double gpus, double spareBytes) const
    {
        return {.nodes = known(nodes),
                .units = known(units),
                .nodesBought = known(bought(nodes, before.nodes)),
                .unitsBought = known(bought(units, before.units)),
                .strandedGpus = known(spare(nodes * input("gpus_per_node"), gpus)),
                .strandedBytes = known(spareBytes)};
    }

    static void pay(Build& build, const Build& before, double amount)
    {
        build.spent = known(amount);
        build.spentSoFar = known(before.spentSoFar.value_or(unknown) + amount);
    }

    const Amounts& inputs_;
};

} // namespace

std::vector<GrowthYear> growthOver(const Amounts& inputs)
{
    const Build nothing{.nodes = 0, .units = 0, .spentSoFar = 0};
    const GrowthYear start{.converged = nothing, .disaggregated = nothing};
    const Model model(inputs);
    const int last = static_cast<int>(std::clamp(amountIn(inputs, "years").value_or(0), 0.0, 100.0));
    std::vector<GrowthYear> years;
    years.reserve(last + 1);
    for (int year = 0; year <= last; ++year) {
        years.push_back(model.after(years.empty() ? start : years.back(), year));
    }
    return years;
}

std::vector<Crossing> crossingsIn(const std::vector<GrowthYear>& years)
{
    std::vector<Crossing> crossings;
    double lastGap = 0;
    double lastGapThatWasOne = 0;
    for (const GrowthYear& year : years) {
        const std::optional<double> converged = year.converged.spentSoFar;
        const std::optional<double> disaggregated = year.disaggregated.spentSoFar;
        if (!converged || !disaggregated) {
            break;
        }
        const double gap = spare(*converged, *disaggregated) - spare(*disaggregated, *converged);
        if (gap * lastGapThatWasOne < 0) {
            crossings.push_back({year.year - (gap / (gap - lastGap)), year.year, gap < 0});
        }
        lastGap = gap;
        lastGapThatWasOne = gap == 0 ? lastGapThatWasOne : gap;
    }
    return crossings;
}

} // namespace fg
