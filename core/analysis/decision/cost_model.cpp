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
});

constexpr auto lines = std::to_array<CostFigure>({
    {"appliance_cost", "Appliance", "{appliance}"},
    {"fabric_cost", "Fabric and adapters", "{fabric}"},
    {"support_cost", "Support", "{support}*{years}"},
    {"power_cost", "Power", "{kilowatts}*8760*{kilowatt_hour}*{years}"},
    {"staff_cost", "Staff", "{staff}*{staff_year}*{years}"},
    {"downtime_cost", "Downtime", "{downtime}*{downtime_hour}*{years}"},
    {"egress_cost", "Egress", "{egress}*1000*{egress_price}*{years}"},
    {"stall_cost", "GPU time lost to stall", "{gpus}*{gpu_hour}*8760*{gpu_use}/100*{stall}/100*{years}"},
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

/// Whether `name` is unknown, and `input` is a reason.
bool lacks(std::string_view name, std::string_view input, const Amounts& cost)
{
    if (cost.contains(name)) {
        return false;
    }
    for (const std::span<const CostFigure> figures : {costLines(), costResults()}) {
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
    return std::ranges::find((shared ? costTable() : quoteTable()).keys, key, &TermKey::name)->label;
}

std::span<const CostInput> costInputs()
{
    return allInputs;
}

const CostInput& costInput(std::string_view key)
{
    return allInputs.at(std::ranges::find(allInputs, key, &CostInput::key) - allInputs.begin());
}

std::span<const CostFigure> costLines()
{
    return lines;
}

std::span<const CostFigure> costResults()
{
    return results;
}

Amounts costInputsIn(const Terms& terms, std::string_view candidate)
{
    const Term shared = termIn(terms, "cost");
    const Term own = termIn(terms, "quote", candidate);
    Amounts amounts;
    for (const CostInput& input : allInputs) {
        if (const std::optional<double> value = (input.shared ? shared : own).number(input.key)) {
            amounts.emplace(input.key, *value / input.termUnits);
        }
    }
    return amounts;
}

Amounts withCost(Amounts inputs)
{
    for (const std::span<const CostFigure> figures : {costLines(), costResults()}) {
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
    for (const CostFigure& line : lines) {
        sum += amountIn(cost, line.key).value_or(0);
    }
    return sum;
}

std::vector<const CostInput*> lackingFor(std::string_view figure, const Amounts& cost)
{
    std::vector<const CostInput*> lacking;
    for (const CostInput& input : allInputs) {
        if (lacks(figure, input.key, cost)) {
            lacking.push_back(&input);
        }
    }
    return lacking;
}

} // namespace fg
