#include "core/analysis/decision/cost_model.h"

#include "core/terms/tables.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr double terabyte = 1e12;
constexpr double hour = 3600e9;

constexpr auto allInputs = std::to_array<CostInput>({
    {"years", true, "years"},
    {"gpus", true, ""},
    {"gpu_hour", true, moneyUnit},
    {"gpu_use", true, "%", 1, 100},
    {"kilowatt_hour", true, moneyUnit},
    {"staff_year", true, moneyUnit},
    {"downtime_hour", true, moneyUnit},
    {"usable", false, "TB", terabyte},
    {"appliance", false, moneyUnit},
    {"fabric", false, moneyUnit},
    {"support", false, moneyUnit},
    {"kilowatts", false, "kW"},
    {"staff", false, ""},
    {"downtime", false, "h", hour, 8760},
    {"egress", false, "TB", terabyte},
    {"egress_price", false, moneyUnit},
    {"stall", false, "%", 1, 100},
    {"bucket_read", true, "TB", terabyte},
    {"bucket_written", true, "TB", terabyte},
    {"get_price", false, moneyUnit},
    {"put_price", false, moneyUnit},
    {"delete_price", false, moneyUnit},
    {.key = "gets_per_tb", .measured = "GETs per TB read"},
    {.key = "egress_per_tb", .unit = "TB", .measured = "Egress per TB read"},
    {.key = "puts_per_tb", .measured = "PUTs per TB written"},
    {.key = "deletes_per_tb", .measured = "DELETEs per TB written"},
});
/// The last so many inputs and lines are those of buckets.
constexpr std::size_t bucketInputs = 9;
constexpr std::size_t bucketLines = 4;

constexpr auto lines = std::to_array<CostFigure>({
    {"appliance_cost", "Appliance", "{appliance}"},
    {"fabric_cost", "Fabric and adapters", "{fabric}"},
    {"support_cost", "Support", "{support}*{years}"},
    {"power_cost", "Power", "{kilowatts}*8760*{kilowatt_hour}*{years}"},
    {"staff_cost", "Staff", "{staff}*{staff_year}*{years}"},
    {"downtime_cost", "Downtime", "{downtime}*{downtime_hour}*{years}"},
    {"egress_cost", "Egress", "{egress}*1000*{egress_price}*{years}"},
    {"stall_cost", "GPU time lost to stall", "{gpus}*{gpu_hour}*8760*{gpu_use}/100*{stall}/100*{years}"},
    {"get_cost", "GET requests", "{bucket_read}*{gets_per_tb}/1000*{get_price}*{years}", moneyUnit, "Requests"},
    {"put_cost", "PUT requests", "{bucket_written}*{puts_per_tb}/1000*{put_price}*{years}", moneyUnit, "Requests"},
    {"delete_cost", "DELETE requests", "{bucket_written}*{deletes_per_tb}/1000*{delete_price}*{years}", moneyUnit,
     "Requests"},
    {"read_egress_cost", "Egress of reads", "{bucket_read}*{egress_per_tb}*1000*{egress_price}*{years}"},
});

constexpr auto results = std::to_array<CostFigure>({
    {"total", "Total",
     "{appliance_cost}+{fabric_cost}+{support_cost}+{power_cost}+{staff_cost}+{downtime_cost}+{egress_cost}+"
     "{stall_cost}"},
    {"per_usable_gb", "Per usable GB", "{total}/({usable}*1000)"},
    {"busy_gpu_hours", "Busy GPU-hours", "{gpus}*8760*{gpu_use}/100*(100-{stall})/100*{years}", "h"},
    {"per_busy_gpu_hour", "Per busy GPU-hour", "{total}/{busy_gpu_hours}"},
    {"stall_cost_per_year", "Lost to stall each year", "{gpus}*{gpu_hour}*8760*{gpu_use}/100*{stall}/100"},
});

constexpr auto resultsWithBuckets = [] {
    auto all = results;
    all.front().formula =
        "{appliance_cost}+{fabric_cost}+{support_cost}+{power_cost}+{staff_cost}+{downtime_cost}+{egress_cost}+"
        "{stall_cost}+{get_cost}+{put_cost}+{delete_cost}+{read_egress_cost}";
    return all;
}();

/// Whether `name` is unknown, and `input` is a reason.
bool lacks(std::string_view name, std::string_view input, const Amounts& cost)
{
    if (cost.contains(name)) {
        return false;
    }
    for (const std::span<const CostFigure> figures : {costLines(cost), costResults(cost)}) {
        if (const auto figure = std::ranges::find(figures, name, &CostFigure::key); figure != figures.end()) {
            return std::ranges::any_of(namesIn(figure->formula),
                                       [&](const std::string& part) { return lacks(part, input, cost); });
        }
    }
    return name == input;
}

} // namespace

std::string_view CostInput::label() const
{
    if (!measured.empty()) {
        return measured;
    }
    return std::ranges::find((shared ? costTable() : quoteTable()).keys, key, &TermKey::name)->label;
}

std::span<const CostInput> costInputs(const Amounts& cost)
{
    return std::span(allInputs).first(allInputs.size() - (cost.contains(withBucketsKey) ? 0 : bucketInputs));
}

const CostInput& costInput(std::string_view key)
{
    return allInputs.at(std::ranges::find(allInputs, key, &CostInput::key) - allInputs.begin());
}

std::span<const CostFigure> costLines(const Amounts& cost)
{
    return std::span(lines).first(lines.size() - (cost.contains(withBucketsKey) ? 0 : bucketLines));
}

std::span<const CostFigure> costResults(const Amounts& cost)
{
    return cost.contains(withBucketsKey) ? resultsWithBuckets : results;
}

Amounts costInputsIn(const Terms& terms, std::string_view candidate, bool withBuckets)
{
    const Term shared = termIn(terms, "cost");
    const Term own = termIn(terms, "quote", candidate);
    Amounts amounts;
    if (withBuckets) {
        amounts.emplace(withBucketsKey, 1);
    }
    for (const CostInput& input : costInputs(amounts)) {
        if (!input.measured.empty()) {
            continue;
        }
        if (const std::optional<double> value = (input.shared ? shared : own).number(input.key)) {
            amounts.emplace(input.key, *value / input.termUnits);
        }
    }
    return amounts;
}

Amounts withCost(Amounts inputs)
{
    for (const std::span<const CostFigure> figures : {costLines(inputs), costResults(inputs)}) {
        for (const CostFigure& figure : figures) {
            const std::string key(figure.key);
            inputs.erase(key);
            if (const std::optional<double> value = evaluate(figure.formula, inputs)) {
                inputs.emplace(key, *value);
            }
        }
    }
    return inputs;
}

double knownCost(const Amounts& cost)
{
    double sum = 0;
    for (const CostFigure& line : costLines(cost)) {
        sum += amountIn(cost, line.key).value_or(0);
    }
    return sum;
}

std::vector<const CostInput*> lackingFor(std::string_view figure, const Amounts& cost)
{
    std::vector<const CostInput*> lacking;
    for (const CostInput& input : costInputs(cost)) {
        if (lacks(figure, input.key, cost)) {
            lacking.push_back(&input);
        }
    }
    return lacking;
}

} // namespace fg
